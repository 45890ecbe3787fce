"""A table, apart from the format that it is written in."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from kembench.analysis.ranking import Group
from kembench.analysis.rows import InputDependent, Row
from kembench.model.run import Quantity
from kembench.model.status import Status
from kembench.util.text import listing, whole

NOISY = "~"
INPUT_DEPENDENT = "*"
MISSING = "–"
MOST_CAUSES = 4  # Of noise, under one table.

# A mark's name in a CSV file, and its footnote.
MARKS = {
    NOISY: ("noisy", "noisy: too uncertain to quote, and so are the ranks around it."),
    INPUT_DEPENDENT: (
        "input-dependent",
        "input-dependent: the cost of the operation, or of a part of the total, varies with the "
        "input, so one call may take much more or less. The interval includes the sampling of "
        "inputs.",
    ),
    "c": ("CPA only", "CPA-secure only, by its own claim, which is weaker than CCA security."),
    "k": ("private Keccak", "Uses a private Keccak, not the common one."),
    "o": ("outside the common code", "Outside the common code: it runs a library's own code."),
    "p": ("painted", "Memory by stack painting and allocation counting, not by massif."),
    "u": ("no KAT", "No KAT came with it: only round trips were checked."),
    "x": ("not ranked", "Not ranked:"),
}
GENERAL_CURE = "Measure again for longer, or on an idle machine; kembench doctor gives advice."
UNKNOWN_KIND = (
    "Code of unknown kind could not be examined, as with a library's, so it is not ranked as "
    "portable or as vectorised. State `kind` in the folder's META.yml to rank it with either."
)


class Cell(NamedTuple):
    text: str = ""
    value: float | None = None
    low: float | None = None
    high: float | None = None
    unit: str = ""
    noisy: bool = False
    marks: str = ""
    input_dependent: bool = False

    @property
    def prefix(self) -> str:
        """The marks that stand before a number, where they leave its digits aligned."""
        return NOISY * self.noisy + INPUT_DEPENDENT * self.input_dependent

    @property
    def shown(self) -> str:
        return self.prefix + self.text

    @property
    def marked(self) -> str:
        """For formats without superscripts."""
        return f"{self.shown} ({','.join(self.marks)})" if self.marks else self.shown


@dataclass(frozen=True)
class Column:
    header: str
    over: str = ""  # A heading that neighbouring columns share.
    numeric: bool = True
    spare: int = 0  # A narrow terminal drops the highest first, and never 0.

    @property
    def name(self) -> str:
        return f"{self.over} {self.header}".strip()


@dataclass
class Line:
    cells: list[Cell]
    rows: Sequence[Row] = ()  # Whose figures these are.

    @property
    def ours(self) -> bool:
        return bool(self.rows) and all(row.ours for row in self.rows)


@dataclass
class Section:
    title: str
    lines: list[Line]


@dataclass
class Table:
    name: str  # Of its files.
    title: str
    caption: str
    columns: list[Column]
    sections: list[Section]
    remarks: list[str] = field(default_factory=list)
    setting: str = ""  # The machine, compiler and method, which end the caption.
    by_implementation: bool = True  # False if a line stands for all of a scheme's.

    def __post_init__(self) -> None:
        """Drop the sections and columns that hold nothing."""
        self.sections = [section for section in self.sections if section.lines]
        used = [
            index
            for index in range(len(self.columns))
            if any(line.cells[index].text not in ("", MISSING) for line in self.lines())
        ]
        self.columns = [self.columns[index] for index in used]
        self.sections = [
            Section(
                section.title,
                [Line([line.cells[i] for i in used], line.rows) for line in section.lines],
            )
            for section in self.sections
        ]

    def lines(self) -> Iterator[Line]:
        return (line for section in self.sections for line in section.lines)

    def cells(self) -> Iterator[Cell]:
        return (cell for line in self.lines() for cell in line.cells)

    @property
    def full_caption(self) -> str:
        return f"{self.caption} {self.setting}".strip()

    @cached_property
    def footnotes(self) -> list[tuple[str, str]]:
        """Each mark in use with its meaning, and then the remarks, which have no mark."""
        used = {mark for cell in self.cells() for mark in cell.marks + cell.prefix}
        notes = {mark: text for mark, (_, text) in MARKS.items() if mark in used}
        if "x" in notes:
            notes["x"] += f" {self._reasons()}."
        causes = self._causes_of_noise()
        if NOISY in notes and not causes:
            notes[NOISY] += f" {GENERAL_CURE}"
        remarks = dict.fromkeys([*causes, *self._group_notes(), *self.remarks])
        return [*notes.items(), *(("", remark) for remark in remarks)]

    def _group_notes(self) -> list[str]:
        rows = [
            row
            for section in self.sections
            for line in section.lines
            for row in line.rows
            if section.title.startswith(Group(row.info.category, "").title)
        ]
        return group_notes(rows) if self.by_implementation else category_notes(rows)

    def _causes_of_noise(self) -> list[str]:
        """The recorded causes of the noisy times, the commonest first. Shares have none."""
        times: dict[str, dict[str, None]] = {}
        for line in self.lines():
            if any(cell.noisy and cell.unit != "percent" for cell in line.cells):
                for row in line.rows:
                    for operation, cause in row.entry.noise.items():
                        times.setdefault(cause, {})[" ".join([*row.entry.key[:2], operation])] = (
                            None
                        )
        causes = sorted(times, key=lambda cause: -len(times[cause]))
        said = [f"Noisy {listing(times[each], most=2)}: {each}" for each in causes[:MOST_CAUSES]]
        if len(causes) > MOST_CAUSES:
            said.append("The run's table named noise gives the causes of the other noisy times.")
        return said

    def _reasons(self) -> str:
        names: dict[str, dict[str, None]] = {}
        for row in (row for line in self.lines() for row in line.rows if not row.completed):
            detail = row.entry.detail.strip().partition("\n")[0][:160].rstrip(".")
            why = ", ".join(filter(None, [row.entry.status, detail, row.entry.log]))
            names.setdefault(why, {})[f"{row.scheme} {row.entry.implementation}"] = None
        return "; ".join(
            f"{', '.join(who) if len(who) < 4 else f'{len(who)} rows'} ({why})"
            for why, who in names.items()
        )


def category_notes(rows: Iterable[Row]) -> list[str]:
    return list(dict.fromkeys(row.info.category_note for row in rows if row.info.category_note))


def group_notes(rows: list[Row]) -> list[str]:
    """What a reader must know wherever these rows are grouped by category and kind."""
    return category_notes(rows) + [UNKNOWN_KIND] * any(row.entry.kind == "unknown" for row in rows)


def flagged(cell: Cell, figures: Iterable[Quantity | None]) -> Cell:
    """The cell, marked as noisy or input-dependent if any of the values behind it is."""
    sources = list(map(number, figures))
    return cell._replace(
        noisy=any(source.noisy for source in sources),
        input_dependent=any(source.input_dependent for source in sources),
    )


def number(figure: Quantity | None, form: Callable[[float], str] = whole) -> Cell:
    if figure is None or figure.value is None:
        return Cell(MISSING)
    return Cell(
        form(figure.value),
        figure.value,
        figure.low,
        figure.high,
        figure.unit,
        noisy=figure.status == Status.NOISY,
        input_dependent=isinstance(figure, InputDependent),
    )


def plain(
    value: float | None, form: Callable[[float], str] = whole, unit: str = "", noisy: bool = False
) -> Cell:
    """A number that is not one of the run's figures."""
    return Cell(MISSING) if value is None else Cell(form(value), value, unit=unit, noisy=noisy)


def words(header: str, over: str = "", spare: int = 0) -> Column:
    return Column(header, over, numeric=False, spare=spare)


def marks(row: Row, memory: bool = False) -> str:
    """What sets a row apart from those beside it."""
    applies = {
        "c": "CPA" in row.info.security.upper() and "CCA" not in row.info.security.upper(),
        "k": row.entry.keccak == "private",
        "o": row.entry.keccak == "outside",
        "p": memory and row.entry.memory_method == "painting",
        "u": row.entry.kat == "none",
        "x": not row.completed,
    }
    return "".join(mark for mark, holds in applies.items() if holds)
