"""Columns and cells that many tables share."""

from collections.abc import Callable, Iterable

from kembench.analysis.ranking import RankedRow, groups, kind_name, places
from kembench.analysis.report_data import ReportData
from kembench.analysis.rows import Row
from kembench.model.status import Status
from kembench.report.setting import setting
from kembench.report.table import MISSING, Cell, Column, Line, Section, Table, marks, number, words
from kembench.util.text import factor, listing, whole

RANK = Column("#")
WHO = [words("scheme"), words("impl"), words("build")]


def who(data: ReportData, row: Row, memory: bool = False) -> list[Cell]:
    return [
        Cell(row.scheme, marks=marks(row, memory)),
        Cell(row.entry.implementation),
        Cell(row.entry.build if len(data.builds) > 1 else ""),
    ]


def rank_cell(place: RankedRow) -> Cell:
    if place.rank is None or place.quantity is None:
        return Cell(MISSING)
    text = f"{place.rank}=" if place.shared else str(place.rank)
    return Cell(text, place.rank, noisy=place.quantity.status == Status.NOISY)


def or_status(row: Row, cells: list[Cell]) -> list[Cell]:
    """The cells, with the row's status in the first gap if it did not run to the end."""
    gap = next((index for index, cell in enumerate(cells) if cell.text == MISSING), None)
    if row.completed or gap is None:
        return cells
    return [*cells[:gap], Cell(row.entry.status), *cells[gap + 1 :]]


def by_group(
    rows: Iterable[Row], metric: str, lines: Callable[[Row], Iterable[list[Cell]]]
) -> list[Section]:
    """A section for each category and kind, with the rows in order of `metric`."""
    return [
        Section(
            group.title,
            [
                Line(cells, [place.row])
                for place in places(peers, metric)
                for cells in lines(place.row)
            ],
        )
        for group, peers in groups(rows).items()
    ]


def per_operation(
    data: ReportData,
    name: str,
    title: str,
    caption: str,
    metrics: dict[str, Column],
    form: Callable[[float], str] = whole,
    timed: bool = True,
) -> Table:
    """A table with a line for each operation and a column for each metric."""

    def lines(row: Row) -> list[list[Cell]]:
        return [
            [
                *who(data, row),
                Cell(operation),
                *(number(row.get(metric, operation), form) for metric in metrics),
            ]
            for operation in row.operations_with(*metrics)
        ]

    columns = [*WHO, words("operation"), *metrics.values()]
    sections = by_group(data.rows, "total_time", lines)
    return Table(name, title, caption, columns, sections, setting=setting(data, timed))


def abreast(
    rows: list[Row],
    measures: dict[str, tuple[str, str]],
    header: str,
    name: Callable[[Row], Cell],
    by_kind: bool = True,
) -> tuple[list[Column], list[Section]]:
    """Rankings side by side, one under each heading, by its metric and operation."""
    columns = [
        column
        for over in measures
        for column in (Column("#", over), words("scheme", over), Column(header, over))
    ]
    sections = []
    for group, peers in groups(rows, by_kind).items():
        lines = []
        for level in zip(*(places(peers, *measure) for measure in measures.values()), strict=True):
            cells = []
            for at in level:
                cells += [rank_cell(at), name(at.row), *or_status(at.row, [number(at.quantity)])]
            lines.append(Line(cells, [place.row for place in level]))
        sections.append(Section(group.title, lines))
    return columns, sections


def ratio_column(data: ReportData) -> Column:
    return Column("vs base" if data.baseline else "vs best")


def ratio_caption(data: ReportData) -> str:
    if not data.baseline:
        return "Ratios are to the best of the group."
    names = {row.entry.kind: row.name for row in data.baseline_rows}
    if not any(row.completed for row in data.baseline_rows):
        return f"There are no ratios, since the baseline {listing(names.values())} did not finish."
    bases = [
        f"to {name}" + f" ({kind_name(kind)} rows)" * (len(names) > 1)
        for kind, name in sorted(names.items())
    ]
    text = f"Ratios are {listing(bases)}" + ", in the same build" * (len(data.builds) > 1) + "."
    if len(names) > 1 and any(row.entry.kind not in names for row in data.rows):
        text += " Other rows have no base: --baseline SCHEME/IMPL gives all rows the same one."
    return text


def ratio_cell(
    data: ReportData, place: RankedRow, standings: list[RankedRow], by_kind: bool = True
) -> Cell:
    """A row's figure over the baseline's, or else over the best in its group."""
    if by_kind:
        place.group = place.group._replace(kind=place.row.entry.kind)
    return number(data.ratio(place), factor)


def lineage(rows: Iterable[Row]) -> list[str]:
    """A remark that gives each family's version and standing."""
    described = dict.fromkeys(
        f"{row.info.family} ({facts})"
        for row in rows
        if (facts := ", ".join(filter(None, [row.info.version, row.info.standing])))
    )
    return [f"Versions and standing: {listing(described)}."] if described else []
