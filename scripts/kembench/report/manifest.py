"""Keep a list of the files that a report wrote in a folder, so that the next touches only those."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from kembench.util.errors import KembenchError
from kembench.util.files import write_text

MANIFEST = ".report-files"


def listed(folder: Path) -> set[str]:
    manifest = folder / MANIFEST
    return set(manifest.read_text("utf-8", "replace").splitlines() if manifest.exists() else [])


def remove_stale(folder: Path, made: Iterable[str]) -> None:
    """Remove what an earlier report made in `folder` and this one did not, and nothing else."""
    earlier, names = listed(folder), set(made)
    for path in folder.iterdir() if earlier else []:
        if path.name in earlier - names:
            path.unlink()
    if names or earlier:
        write_text(folder / MANIFEST, "".join(f"{name}\n" for name in sorted(names)))


@contextmanager
def writing(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise KembenchError(
            f"{folder} cannot be written: {error.strerror}. Name another folder with --out."
        ) from error
