"""A table, independent of the format that it is written in."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

from kembench.analysis.rows import InputDependent, Row, is_noisy
from kembench.model.noise import Cause
from kembench.model.note import Note
from kembench.model.run import Quantity
from kembench.report.footnotes import INPUT_DEPENDENT, NOISY, Footnote, Marks, marked
from kembench.util.text import capitalised, listing, whole

MISSING = "–"
_MOST_CAUSES = 4  # How many causes of noise the footnotes of one table give.


class Cell(NamedTuple):
    text: str = ""
    value: float | None = None
    low: float | None = None
    high: float | None = None
    unit: str = ""
    noisy: bool = False
    input_dependent: bool = False
    row: Row | None = None  # The row that it names. Its table gives it that row's `marks`.
    marks: tuple[tuple[str, Note], ...] = ()
    citation: str = ""  # A key of the bibliography.

    @property
    def prefix(self) -> str:
        """The marks that stand before a number, where they leave its digits aligned."""
        return NOISY * self.noisy + INPUT_DEPENDENT * self.input_dependent

    @property
    def shown(self) -> str:
        return self.prefix + self.text

    @property
    def marked(self) -> str:
        return marked(self.shown, dict(self.marks))


class Column(NamedTuple):
    header: str
    over: str = ""  # A heading that neighbouring columns share.
    numeric: bool = True
    optional: int = 0  # A narrow terminal drops the highest first, and never 0.

    @property
    def name(self) -> str:
        return f"{self.over} {self.header}".strip()


Cells = dict[Column, Cell]


class Line(NamedTuple):
    section: str  # The title that it stands under, with its neighbours that have the same.
    cells: Cells
    rows: Sequence[Row] = ()  # The rows whose values it shows.


@dataclass
class Table:
    """Its columns are those of its lines, in order, less any that holds nothing. The notes of the
    lines' rows become its footnotes, so no table can leave one out."""

    caption: str
    lines: list[Line]
    remarks: Sequence[str] = ()
    name: str = ""  # The stem of its files' names.
    title: str = ""
    setting: str = ""  # The machine, compiler and method, which end the caption in its own files.
    subject: frozenset[str] = frozenset()  # The schemes whose lines are highlighted.
    about: Sequence[str] = ()  # The measurements whose details it shows too.
    also_noted: Sequence[Row] = ()  # Rows that it does not show, and whose notes it gives.
    timed: bool = True  # Whether `setting` has the counter and the statistic.
    measured: bool = True  # Whether there is a `setting` at all.
    by_implementation: bool = True  # False if each line stands for a whole scheme.
    terminal: int = 0  # Its position after the first screen, or 0 to print it only with --tables.
    if_room: bool = False  # Whether it joins the first screen, if that has room for it.
    brief: bool = False  # Whether the usual marks get a word each, in place of a footnote.
    advice: bool = True  # Whether its footnotes say how to get a better result.

    def __post_init__(self) -> None:
        used: dict[Column, bool] = {}
        for column, cell in (item for line in self.lines for item in line.cells.items()):
            used[column] = used.get(column) or cell.text not in ("", MISSING)
        self.columns = [column for column in used if used[column]]
        rows = [*(row for line in self.lines for row in line.rows), *self.also_noted]
        self._marks = Marks((cell.row for cell in self.cells() if cell.row), self.about, rows)
        self.lines = [
            Line(section, {x: self._with_marks(cells.get(x, Cell())) for x in self.columns}, rows)
            for section, cells, rows in self.lines
        ]

    def _with_marks(self, cell: Cell) -> Cell:
        return cell._replace(marks=tuple(self._marks.of(cell.row).items())) if cell.row else cell

    def sections(self) -> list[tuple[str, list[Line]]]:
        return [(title, list(lines)) for title, lines in groupby(self.lines, lambda x: x.section)]

    def cells(self) -> Iterator[Cell]:
        return (cell for line in self.lines for cell in line.cells.values())

    def highlights(self, line: Line) -> bool:
        return bool(line.rows) and all(row.scheme in self.subject for row in line.rows)

    @property
    def full_caption(self) -> str:
        return f"{self.caption} {self.setting}".strip()

    @cached_property
    def footnotes(self) -> list[Footnote]:
        """Each mark in use with its meaning, and then the remarks, which have no mark."""
        prefixes = "".join({cell.prefix for cell in self.cells()})
        notes = self._marks.footnotes(prefixes, brief=self.brief, advice=self.advice)
        has_causes = NOISY in prefixes and self.advice and not self.brief
        remarks = [*(self._causes_of_noise() if has_causes else []), *self.remarks]
        return notes + [Footnote("", text) for text in dict.fromkeys(remarks)]

    def _causes_of_noise(self) -> list[str]:
        """The recorded causes of the noisy times, the commonest first. Noisy shares have none."""
        times: dict[Cause, dict[str, None]] = {}
        for line in self.lines:
            if any(cell.noisy and cell.unit != "percent" for cell in line.cells.values()):
                for row in line.rows:
                    for operation, noise in row.entry.noise.items():
                        times.setdefault(noise.cause, {})[f"{row.name} {operation}"] = None
        causes = sorted(times, key=lambda cause: -len(times[cause]))
        found = [
            f"Noisy {listing(times[each], most=2)}: {capitalised(each.advice)}"
            for each in causes[:_MOST_CAUSES]
        ]
        if len(causes) > _MOST_CAUSES:
            found.append("The run's table named noise gives the causes of the other noisy times.")
        return found or [Cause.UNKNOWN.cure]


def named(row: Row, name: str | None = None) -> Cell:
    """A cell that says whose values a line has. It gets the marks of the row's notes."""
    return Cell(row.scheme if name is None else name, row=row)


def number(quantity: Quantity | None, form: Callable[[float], str] = whole) -> Cell:
    """A value of the run, with its interval, unit and marks."""
    if quantity is None or quantity.value is None:
        return Cell(MISSING)
    numbers = quantity.value, quantity.low, quantity.high
    varies = isinstance(quantity, InputDependent)
    return Cell(form(quantity.value), *numbers, quantity.unit, is_noisy(quantity), varies)


def plain(
    value: float | None, form: Callable[[float], str] = whole, unit: str = "", noisy: bool = False
) -> Cell:
    """A number that has no interval."""
    return Cell(MISSING) if value is None else Cell(form(value), value, unit=unit, noisy=noisy)


def numeric(cells: dict[str, Cell], over: str = "", optional: int = 0) -> Cells:
    """Cells in columns of numbers, from their headers."""
    return {Column(header, over, True, optional): cell for header, cell in cells.items()}


def text(cells: dict[str, str | Cell | None], over: str = "", optional: int = 0) -> Cells:
    """Cells in columns of text, from their headers."""
    return {
        Column(header, over, False, optional): cell if isinstance(cell, Cell) else Cell(cell or "")
        for header, cell in cells.items()
    }
