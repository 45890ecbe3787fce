"""kembench compare"""

import time
from itertools import count
from pathlib import Path
from typing import Annotated

import typer

from kembench.util.errors import KembenchError, UsageError
from kembench.util.files import write_text
from kembench.util.text import printable


def command(
    sources: Annotated[
        list[str],
        typer.Argument(
            metavar="A B...",
            help="Results folders, files that the app saved, CSV files of a paper's values, "
            "published:kindi, published:kpqclean, published:newhope or published:raspberry-pi. "
            "Each is compared with the first.",
        ),
    ],
    fail_above: Annotated[
        str | None,
        typer.Option(
            metavar="PERCENT",
            help="Exit with 1 unless nothing has grown by more than this, as in 3%.",
        ),
    ] = None,
    on: Annotated[
        list[str] | None,
        typer.Option(
            metavar="LIST",
            help="What --fail-above judges: time (the default), instructions, stack, heap, ram, "
            "rom, outputs. Given alone, it allows 0%.",
        ),
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Write here, not to results/compare-<date>-<time>."),
    ] = None,
) -> None:
    """Compare runs and published values: ratios, significance and changes of rank."""
    from kembench.analysis.comparison import changes, gate
    from kembench.cli.report_output import show_comparison
    from kembench.report import output
    from kembench.report.comparison import contents, summary

    limit = gate.threshold(fail_above) if fail_above is not None else 0 if on else None
    criteria = gate.criteria(on or [])
    out = out or _new_folder()
    if any((out / name).exists() for name in ("run.json", "report.md")):
        raise UsageError(f"{out} holds a run or its report. Give --out a folder of its own.")
    comparisons, unrelated = changes.compare(sources)
    result = None if limit is None else gate.apply(comparisons, limit, criteria)
    document = contents.document(comparisons, unrelated)
    if result:
        document.findings["Regression gate"] = [result.summary]
    output.write_comparison(comparisons, document, out)
    write_text(out / "summary.md", summary.markdown_of(comparisons, document))
    show_comparison(document, out)
    if result and not result.passes:
        raise KembenchError(printable(result.summary))
    if document.warnings:
        raise KembenchError("A results folder could be read only in part: the notes say why.")


def _new_folder() -> Path:
    name = time.strftime("compare-%Y-%m-%d-%H%M%S")
    folders = (Path("results", name + f"-{number}" * (number > 1)) for number in count(1))
    return next(folder for folder in folders if not folder.exists())
