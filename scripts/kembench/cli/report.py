"""kembench report"""

from pathlib import Path
from typing import Annotated

import typer

from kembench.analysis.limits import Limits
from kembench.cli import options
from kembench.util.console import say
from kembench.util.errors import KembenchError, UsageError
from kembench.util.text import printable

Focus = Annotated[
    list[str] | None,
    typer.Option(
        metavar="GLOB",
        help="The schemes that the report is about. By default the added ones, or else KINDI.",
        rich_help_panel="Report",
    ),
]
Tables = Annotated[
    list[str] | None,
    typer.Option(
        metavar="NAME...",
        help="Print these tables as well, such as ranking or footprint, or all.",
        rich_help_panel="Report",
    ),
]


def table_names(tables: list[str] | None, more: list[str]) -> list[str]:
    """The tables that --tables names, with the `more` words that no option took."""
    if not tables:
        if more:
            raise UsageError(f"No option takes {more[0]!r}. Put a list of names in quotes.")
        return []
    from kembench.report.contents import match_tables

    return match_tables(tables + more)


def command(
    context: typer.Context,
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A folder that `run` wrote.")],
    kem: options.Kem = None,
    sig: options.Sig = None,
    impl: options.Impl = None,
    category: options.Category = None,
    suite: options.Suite = None,
    focus: Focus = None,
    tables: Tables = None,
    baseline: Annotated[
        str | None,
        typer.Option(
            metavar="SCHEME[/IMPL]",
            help="Give ratios to this, not to the best.",
            rich_help_panel="Report",
        ),
    ] = None,
    max_stack: Annotated[
        str | None,
        typer.Option(
            metavar="SIZE", help="Show what fits this stack, as in 16KiB.", rich_help_panel="Report"
        ),
    ] = None,
    max_ram: Annotated[
        str | None,
        typer.Option(
            metavar="SIZE",
            help="Show what fits this much RAM, buffers included.",
            rich_help_panel="Report",
        ),
    ] = None,
    max_rom: Annotated[
        str | None,
        typer.Option(
            metavar="SIZE", help="Show what fits this much ROM.", rich_help_panel="Report"
        ),
    ] = None,
    paper: Annotated[
        str | None,
        typer.Option(
            metavar="CLASS",
            help="Write a folder for a manuscript instead: llncs, iacrtrans, ieee or acm.",
            rich_help_panel="Paper",
        ),
    ] = None,
    columns: Annotated[
        list[str] | None,
        typer.Option(
            metavar="LIST",
            help="Make the paper one table of these columns, as in total,ratio,pk,ct,ram.",
            rich_help_panel="Paper",
        ),
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Write here, not to the run's folder or its filtered/."),
    ] = None,
) -> None:
    """Make the rankings, tables, plots and report.html of a stored run."""
    limits = Limits.parse(max_stack, max_ram, max_rom)
    names = table_names(tables, context.args)
    if paper is None and columns:
        raise UsageError("--columns chooses the columns of a paper. Add --paper CLASS.")
    if paper is not None and (names or max_stack or max_ram or max_rom):
        raise UsageError("--paper takes neither --tables nor --max-*. Choose with --columns.")

    from kembench.analysis.filters import RowFilter
    from kembench.analysis.report_data import ReportData
    from kembench.cli.report_output import report
    from kembench.results.read import read

    results = read(folder)
    if paper is not None:
        from kembench.report.paper import anonymous

        results.info = anonymous.of(results.info)
    row_filter = RowFilter(kem or [], impl or [], category or [], suite or [], sig or [])
    data = ReportData.of(results, row_filter, baseline, limits, focus or [])
    if paper is None:
        report(data, out, names)
    else:
        from kembench.report.paper.folder import write

        written, notes = write(data, paper, columns or [], out)
        for note in [*notes, *map(printable, results.problems)]:
            say(note, "yellow")
        say(f"Wrote {printable(str(written))}. Its example.tex shows how to use it.")
    if results.problems:
        raise KembenchError(f"{folder} could be read only in part: the report's notes say why.")
