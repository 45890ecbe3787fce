"""From the command's arguments to a comparison, on disk and in the terminal."""

from pathlib import Path
from string import ascii_uppercase

from kembench.analysis.comparison import gate
from kembench.analysis.comparison.changes import Comparison, judge
from kembench.analysis.comparison.pairing import pairs
from kembench.analysis.comparison.sources import Side, load
from kembench.report import output
from kembench.report.comparison import contents
from kembench.report.document import Document
from kembench.report.formats import terminal
from kembench.util import console
from kembench.util.errors import KembenchError, UsageError
from kembench.util.text import listing, printable


def compare(arguments: list[str], out: Path, limit: float | None) -> None:
    """Set each source against the first. `limit` is the gate's, as a fraction."""
    if any((out / name).exists() for name in ("run.json", "report.md")):
        raise UsageError(f"{out} holds a run or its report. Give --out a folder of its own.")
    comparisons, notes = compared([side for argument in arguments for side in load(argument)])
    outcome = None if limit is None else gate.apply(comparisons, limit)
    document = contents.document(comparisons, notes)
    if outcome:
        document.answer["Regression gate"] = [outcome.summary]
    with output.writing(out):
        if output.wants_plots():
            from kembench.report.comparison.plots import (
                MOST_ROWS,
                drawings,  # Slow to import.
            )
            from kembench.report.plots.saving import save

            most = MOST_ROWS // len(comparisons)
            figures = [drawing for each in comparisons for drawing in drawings(each, most)]
            document.plots = save(figures, out / "plots")
        output.write(document, out, "compare")
    _show(document)
    console.out.print(f"\nComparison, tables and plots: {out}", soft_wrap=True)
    if outcome and outcome.failures:
        raise KembenchError(printable(outcome.summary))
    if document.warnings:
        raise KembenchError("A results folder could be read only in part: the notes say why.")


def compared(sides: list[Side]) -> tuple[list[Comparison], list[str]]:
    """The first side against each other that shares a row with it, and notes on the rest."""
    first, *others = sides
    if not others:
        raise UsageError(f"Name something to compare {first.name} with: a run, a CSV or a paper.")
    if len(sides) > len(ascii_uppercase):
        raise UsageError(f"That makes {len(sides)} sides; compare at most {len(ascii_uppercase)}.")
    shared = [side for side in others if pairs(first, side)]
    apart = [side for side in others if not any(side is other for other in shared)]
    # A paper may hold machines without a shared row; a whole argument without one is a mistake.
    matched = {side.source for side in shared} | ({first.source} if shared else set())
    for side in (side for side in apart if side.source not in matched):
        raise UsageError(
            f"{first.name} and {side.source} have no scheme, implementation and build in common. "
            f"The first has {_names(first)}; the second has {_names(side)}."
        )
    for side, letter in zip([first, *shared], ascii_uppercase, strict=False):
        side.letter = letter
    comparisons = [Comparison(first, side) for side in shared]
    judge(comparisons)
    left = listing(side.name for side in apart)
    return comparisons, [f"Nothing in common with {first.letter}: {left}."] if apart else []


def _names(side: Side) -> str:
    builds = listing(row.entry.build for row in side.rows if row.entry.build)
    implementations = listing((row.entry.implementation for row in side.rows), most=6)
    names = f"{listing((row.scheme for row in side.rows), most=6)} as {implementations}"
    return printable(names + (f", built by {builds}" if builds else ""))


def _show(document: Document) -> None:
    for warning in document.warnings:
        console.say(printable(warning), "yellow")
    for letter, side in document.provenance.items():
        console.out.print(printable(f"{letter}: {side}"))
    seen: set[str] = set()
    for chapter in document.chapters:
        for table in chapter.tables:
            terminal.show(table, console.out, seen)
    if document.notes:
        console.out.print()
    for note in document.notes:
        console.out.print(printable(note), style="yellow")
    for heading, sentences in document.answer.items():
        console.out.print(f"\n{heading}", style="bold")
        for sentence in sentences:
            console.out.print(printable(sentence), soft_wrap=True)
