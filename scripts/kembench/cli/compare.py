"""kembench compare"""

import time
from itertools import count
from pathlib import Path
from typing import Annotated

import typer


def command(
    sources: Annotated[
        list[str],
        typer.Argument(
            metavar="A B...",
            help="Results folders, CSV files of a paper's figures, published:kindi, "
            "published:kpqclean or published:raspberry-pi. Each is set against the first.",
        ),
    ],
    fail_above: Annotated[
        str | None,
        typer.Option(
            metavar="PERCENT", help="Exit with 1 on a clear slowdown past this, as in 3%."
        ),
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Write here, not to results/compare-<date>-<time>."),
    ] = None,
) -> None:
    """Set runs and published figures side by side: ratios, significance and changes of rank."""
    from kembench.analysis.comparison.gate import threshold
    from kembench.report.comparison.publishing import compare

    limit = None if fail_above is None else threshold(fail_above)
    compare(sources, out or _new_folder(), limit)


def _new_folder() -> Path:
    name = time.strftime("compare-%Y-%m-%d-%H%M%S")
    folders = (Path("results", name + f"-{number}" * (number > 1)) for number in count(1))
    return next(folder for folder in folders if not folder.exists())
