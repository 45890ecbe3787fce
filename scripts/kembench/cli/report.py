"""kembench report"""

import os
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
        help="The schemes that the report is about, or none. By default the added ones, or else "
        "KINDI.",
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


def _names_a_run(word: str) -> bool:
    """Any other word that no option took names a table."""
    return os.sep in word or Path(word, "run.json").exists() or Path(word).is_file()


def command(
    context: typer.Context,
    folder: Annotated[
        Path,
        typer.Argument(
            metavar="DIR...",
            help="A results folder or a file that the app saved, or one for each machine.",
        ),
    ],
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
    """Make the rankings, tables, plots and report.html of a stored run, or of several."""
    limits = Limits.parse(max_stack, max_ram, max_rom)
    others = [x for x in context.args if _names_a_run(x)]
    more, folders = [x for x in context.args if x not in others], [folder, *map(Path, others)]
    names = tables + more if others and tables else table_names(tables, more)
    if paper is None and columns:
        raise UsageError("--columns chooses the columns of a paper. Add --paper CLASS.")
    if paper is not None and (names or limits.given()):
        raise UsageError("--paper takes neither --tables nor --max-*. Choose with --columns.")
    if others and limits.given():
        raise UsageError("--max-* is for one machine. Name only its folder.")

    from kembench.analysis.filters import RowFilter
    from kembench.analysis.report_data import ReportData
    from kembench.cli.report_output import report, report_on_machines
    from kembench.report.machines import MOST_MACHINES
    from kembench.results.read import read

    if len(folders) > MOST_MACHINES:
        raise UsageError(f"A report takes at most {MOST_MACHINES} runs. Name fewer.")
    results = list(map(read, folders))
    if paper is not None:
        from kembench.report.paper import anonymous

        for each in results:
            each.info = anonymous.of(each.info)
    row_filter = RowFilter(kem or [], impl or [], category or [], suite or [], sig or [])
    if others:
        runs = ReportData.of_several(results, row_filter, baseline, focus or [])
    else:
        runs = [ReportData.of(results[0], row_filter, baseline, limits, focus or [])]
    if paper is not None:
        from kembench.report.paper.folder import write

        written, notes = write(runs, paper, columns or [], out)
        for note in [*notes, *(printable(x) for each in results for x in each.problems)]:
            say(note, "yellow")
        say(f"Wrote {printable(str(written))}. Its example.tex shows how to use it.")
    elif others:
        report_on_machines(runs, out, names)
    else:
        report(runs[0], out, names)
    for each in (each for each in results if each.problems):
        raise KembenchError(
            f"{each.folder} could be read only in part: the report's notes say why."
        )
