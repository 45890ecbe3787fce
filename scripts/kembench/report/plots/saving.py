"""Draw plots and save each as PDF, SVG and PNG."""

import multiprocessing
import sys
from pathlib import Path

import matplotlib.style

from kembench.report.document import Plot
from kembench.report.manifest import remove_stale
from kembench.report.plots.pages import Drawing
from kembench.report.plots.style import COLUMN
from kembench.util.files import replacing

# Without dates, the same run gives the same files.
FORMATS: dict[str, dict[str, None]] = {
    "pdf": {"CreationDate": None},
    "svg": {"Date": None},
    "png": {},
}


def save(drawings: list[Drawing], folder: Path) -> list[Plot]:
    # Forking shares the loaded run and matplotlib with a second process; macOS cannot do it safely.
    if len(drawings) > 1 and sys.platform == "linux":
        child = multiprocessing.get_context("fork").Process(
            target=_save_in_child, args=(drawings[1::2], folder), daemon=True
        )
        child.start()
        _save_each(drawings[::2], folder)
        child.join()
        if child.exitcode:
            _save_each(drawings[1::2], folder)  # Raises the child's error where it can be shown.
    else:
        _save_each(drawings, folder)
    remove_stale(folder, {f"{plot.name}.{suffix}" for plot, _ in drawings for suffix in FORMATS})
    return [drawing.plot for drawing in drawings]


def _save_in_child(drawings: list[Drawing], folder: Path) -> None:
    try:
        _save_each(drawings, folder)
    except (OSError, KeyboardInterrupt):
        sys.exit(1)


def _save_each(drawings: list[Drawing], folder: Path) -> None:
    with matplotlib.style.context(COLUMN.settings):
        for plot, draw in drawings:
            figure = draw()
            for suffix, metadata in FORMATS.items():
                with replacing(folder / f"{plot.name}.{suffix}") as scratch:
                    figure.savefig(scratch, metadata=metadata)
