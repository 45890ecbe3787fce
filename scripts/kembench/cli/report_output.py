"""Write a report or a comparison, and show its main tables in the terminal."""

from pathlib import Path

from kembench.analysis.filters import RowFilter, match_baseline
from kembench.analysis.limits import Limits
from kembench.analysis.report_data import ReportData
from kembench.report import contents, output
from kembench.report.document import Document
from kembench.report.formats import terminal
from kembench.results.read import read
from kembench.util import console
from kembench.util.errors import UsageError
from kembench.util.text import printable


def publish(folder: Path, *, limits: Limits | None = None, baseline: str | None = None) -> None:
    """Report on a run that has just ended, even if it skipped its baseline."""
    results = read(folder)
    if baseline:
        try:
            match_baseline(baseline, [entry.key[:2] for entry in results.info.entries])
        except UsageError as error:
            console.say(f"{error} Ratios are to the best of each group instead.", "yellow")
            baseline = None
    report(ReportData.of(results, RowFilter(), baseline, limits))


def report(data: ReportData, out: Path | None = None) -> None:
    data.results.load()
    document, out = contents.document(data), output.report_folder(data, out)
    if output.wants_plots():
        console.say("Drawing the plots...", "dim")
    # The files are written even if the pipe is closed, and the tables shown even on a full disk.
    try:
        output.write_report(data, document, out)
    finally:
        _show_report(data, document)
    console.out.print(f"\nReport, tables and plots: {out}", soft_wrap=True)


def _show_report(data: ReportData, document: Document) -> None:
    for warning in document.warnings:
        console.say(printable(warning), "yellow")
    for note in document.notes:
        console.out.print(printable(note), style="yellow", soft_wrap=True)
    console.out.print(printable(document.subtitle))
    tables = {table.name: table for table in document.tables() if table.terminal}
    # Two tables are printed only for what the speed ranking does not show.
    ranking = tables.get("ranking")
    if ranking or "profile" not in tables:
        tables.pop("operation-shares", None)
    if ranking and any(each.header in data.sent for each in terminal.columns(ranking, console.out)):
        tables.pop("wire", None)
    seen = set(document.notes)
    for table in sorted(tables.values(), key=lambda table: table.terminal):
        terminal.show(table, console.out, seen)


def show_comparison(document: Document, out: Path) -> None:
    for warning in document.warnings:
        console.say(printable(warning), "yellow")
    for letter, description in document.provenance.items():
        console.out.print(printable(f"{letter}: {description}"))
    seen: set[str] = set()
    for chapter in document.chapters:
        for table in chapter.tables:
            terminal.show(table, console.out, seen)
    if document.notes:
        console.out.print()
    for note in document.notes:
        console.out.print(printable(note), style="yellow")
    for heading, sentences in document.findings.items():
        console.out.print(f"\n{heading}", style="bold")
        for sentence in sentences:
            console.out.print(printable(sentence), soft_wrap=True)
    console.out.print(f"\nComparison, tables and plots: {out}", soft_wrap=True)
