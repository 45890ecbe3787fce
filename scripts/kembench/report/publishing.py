"""From a results folder to a report, on disk and in the terminal."""

from pathlib import Path

from kembench.analysis import category_notes
from kembench.analysis.baseline import choose
from kembench.analysis.filters import Selection
from kembench.analysis.rows import ReportData, rows_of
from kembench.report import contents, output
from kembench.report.document import Document
from kembench.report.formats import terminal
from kembench.report.limits import Limits
from kembench.results.read import read
from kembench.util import console
from kembench.util.errors import UsageError
from kembench.util.text import listing, printable


def make_report(
    folder: Path,
    *,
    limits: Limits | None = None,
    baseline: str | None = None,
    selection: Selection | None = None,
    out: Path | None = None,
) -> list[str]:
    """Write and print the report, and return what was wrong with the folder."""
    results = read(folder)
    results.load()
    selection = selection or Selection()
    rows = rows_of(results)
    category_notes.fill_in(rows)
    selected, bases = selection.apply(rows), choose(rows, selection, baseline)
    shown = {*selected, *bases}  # A ratio's base is always a row of the table.
    data = ReportData(
        results, [row for row in rows if row in shown], limits or Limits(), bases, str(selection)
    )
    document = contents.document(data)
    if added := [" ".join(row.key[:2]) for row in bases if row not in selected]:
        document.warnings.append(f"The baseline is shown and ranked as well: {listing(added)}.")
    out = out or _destination(data)
    taken = any((out / name).exists() for name in ("run.json", "compare.md"))
    if taken and not out.samefile(results.folder):
        raise UsageError(f"{out} holds another run or a comparison. Give --out its own folder.")
    # The files come first, so that a closed pipe cannot cost them, nor a full disk the tables.
    try:
        with output.writing(out):
            if output.wants_plots():
                from kembench.report.plots import draw  # matplotlib is slow to import.

                console.say("Drawing the figures...", "dim")
                document.plots = draw(data, out / "plots")
            output.write(document, out, "report")
    finally:
        _show(document)
    console.out.print(f"\nReport, tables and plots: {out}", soft_wrap=True)
    return results.problems


def _destination(data: ReportData) -> Path:
    """A lesser report never takes the place of a whole one."""
    folder = data.results.folder
    if data.selection:
        return folder / "filtered"
    if data.results.problems and (folder / "report.md").exists():
        return folder / "salvaged"
    return folder


def _show(document: Document) -> None:
    for warning in document.warnings:
        console.say(printable(warning), "yellow")
    for note in document.notes:
        console.out.print(printable(note), style="yellow", soft_wrap=True)
    console.out.print(printable(document.subtitle))
    tables = {table.name: table for table in document.tables()}
    # The speed ranking comes last, where it stays on the screen.
    names = ["profile", "footprint", "audit", "builds", "input-dependent", "ranking", "fit"]
    if "ranking" not in tables:
        names = ["wire", *["operation-shares"] * ("profile" in tables), *names]
    elif not terminal.has_room(tables["ranking"], "pk", console.out):
        names.insert(0, "wire")
    seen = set(document.notes)
    for name in filter(tables.__contains__, names):
        terminal.show(tables[name], console.out, seen)
