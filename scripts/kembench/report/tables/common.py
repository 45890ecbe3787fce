"""The @table decorator, and the lines and cells that many tables share."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

from kembench.analysis.ranking import RankedRow, kind_name, rank_by
from kembench.analysis.report_data import ReportData
from kembench.analysis.rows import Row, is_noisy
from kembench.model.primitive import buffer_title
from kembench.report.setting import setting
from kembench.report.table import MISSING, Cell, Cells, Line, Table, named, number, numeric, text
from kembench.util.text import factor, listing, whole


@dataclass
class TableSpec:
    name: str
    title: str
    main: bool
    body: Callable[[ReportData], Table]

    def make(self, data: ReportData) -> Table:
        body = self.body(data)
        return replace(
            body,
            name=self.name + data.part.ending,
            title=data.part.title(self.title.format(subject=data.subject.name)),
            setting=setting(data, body.timed) if body.measured else "",
            subject=data.subject.schemes,
        )


def table(
    name: str, title: str, main: bool = False
) -> Callable[[Callable[[ReportData], Table]], TableSpec]:
    """Add a table to the report. report.md holds the `main` tables, and links to the others.

    The function is called once for each primitive, with that primitive's rows alone. A table
    without lines is left out."""
    return lambda body: TableSpec(name, title, main, body)


def names(row: Row, several_builds: bool) -> Cells:
    """The cells that say which row a line is about."""
    scheme, build = named(row), row.entry.build * several_builds
    return text({"scheme": scheme, "impl": row.entry.implementation, "build": build})


def rank_cell(ranked: RankedRow) -> Cell:
    if ranked.rank is None:
        return Cell(MISSING)
    return Cell(f"{ranked.rank}{'=' * ranked.shared}", ranked.rank, noisy=is_noisy(ranked.quantity))


def or_status(row: Row, cells: Cells) -> Cells:
    """The cells, with the row's status in the first gap if it did not complete."""
    gap = next((column for column, cell in cells.items() if cell.text == MISSING), None)
    return cells if row.completed or gap is None else cells | {gap: Cell(row.entry.status)}


def values(
    row: Row,
    metrics: dict[str, str],
    operation: str = "",
    over: str = "",
    form: Callable[[float], str] = whole,
) -> Cells:
    """A row's values, from each column's header to its metric."""
    cells = {header: number(row.get(metric, operation), form) for header, metric in metrics.items()}
    return numeric(cells, over)


def by_row(
    data: ReportData,
    rows: Iterable[Row],
    cells: Callable[[Row], Iterable[Cells]],
    order: str = "total_time",
) -> list[Line]:
    """The lines that `cells` gives for each row, after its names, grouped as in a ranking."""
    return [
        Line(each.group.title, names(each.row, len(data.builds) > 1) | line, [each.row])
        for each in rank_by(rows, order)
        for line in cells(each.row)
    ]


def by_operation(
    data: ReportData,
    metrics: Iterable[str],
    cells: Callable[[Row, str], Cells],
    order: str = "total_time",
) -> list[Line]:
    """A line for each row and each operation that has one of the metrics."""

    def lines(row: Row) -> Iterable[Cells]:
        return (text({"operation": op}) | cells(row, op) for op in row.operations_with(*metrics))

    return by_row(data, data.rows, lines, order)


def sent_sizes(row: Row, optional: int = 0) -> Cells:
    """The size of each buffer that is sent, and beside it the mean if its length varies."""
    cells = {}
    for name in row.primitive.sent:
        cells[name] = number(row.get(f"{name}_bytes"))
        mean = row.get(f"{name}_bytes_mean")
        cells[f"mean {name}"] = number(mean) if mean else Cell()
    return numeric(cells, optional=optional)


def sizes_caption(data: ReportData) -> str:
    varying = [name for name in data.sent if data.having(f"{name}_bytes_mean")]
    return "".join(
        f" Where the length of a {buffer_title(name)} varies, {name} is its maximum."
        for name in varying
    )


def side_by_side(
    rankings: dict[str, list[RankedRow]], header: str, name: Callable[[Row], Cell]
) -> list[Line]:
    """Several rankings of the same rows, each under its heading."""
    lines = []
    for level in zip(*rankings.values(), strict=True):
        cells: Cells = {}
        for over, each in zip(rankings, level, strict=True):
            cells |= numeric({"#": rank_cell(each)}, over) | text({"scheme": name(each.row)}, over)
            cells |= or_status(each.row, numeric({header: number(each.quantity)}, over))
        lines.append(Line(level[0].group.title, cells, [each.row for each in level]))
    return lines


def ratio_cells(data: ReportData, ranked: RankedRow, over: str = "", optional: int = 0) -> Cells:
    header = "vs base" if data.baseline else "vs best"
    return numeric({header: number(data.ratio(ranked), factor)}, over, optional)


def ratio_caption(data: ReportData) -> str:
    if not data.baseline:
        return "Ratios are to the best of the group."
    bases = {row.entry.kind: row.name for row in data.baseline_rows}
    if not any(row.completed for row in data.baseline_rows):
        return f"There are no ratios, since the baseline {listing(bases.values())} did not finish."
    named = listing(
        f"to {name}" + f" ({kind_name(kind)} rows)" * (len(bases) > 1)
        for kind, name in sorted(bases.items())
    )
    caption = f"Ratios are {named}" + ", in the same build" * (len(data.builds) > 1) + "."
    if len(bases) > 1 and any(row.entry.kind not in bases for row in data.rows):
        caption += " Other rows have no base: --baseline SCHEME/IMPL gives all rows the same one."
    return caption
