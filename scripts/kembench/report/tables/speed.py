"""The rankings by time."""

from collections.abc import Iterator

from kembench.analysis.ranking import amount, below, groups, half_width, rank_by, ratio, scaled
from kembench.analysis.report_data import ReportData
from kembench.analysis.rows import TOTAL, InputDependent, Row
from kembench.model.status import Status
from kembench.report.setting import entry_notes
from kembench.report.table import Cell, Cells, Line, marks, number, numeric, plain, text
from kembench.report.tables import checks, common
from kembench.report.tables.common import Body, by_row, or_status, table, values
from kembench.report.tables.timing import FEW_INPUTS
from kembench.util.text import factor, listing, ordinal, percent, significant


@table("ranking", "Speed", main=True)
def ranking(data: ReportData) -> Body:
    lines = []
    for each in rank_by(data.rows if data.unit or data.lacks("time") else [], "total_time"):
        row, total, status = each.row, each.quantity, each.row.timing_status
        times = numeric({name: number(row.time(name)) for name in (*data.operations, TOTAL)})
        spread = 100 * half_width(total) if total and total.low is not None else None
        cells = (
            numeric({"#": common.rank_cell(each)})
            | common.names(row, len(data.builds) > 1)
            | (or_status(row, times) if data.unit else times)
            | numeric({"±": plain(spread, percent, "percent")}, optional=2)
            | common.ratio_cells(data, each)
            | numeric({name: number(row.get(f"{name}_bytes")) for name in data.sent}, optional=1)
            | text({"status": "" if status == Status.OK else status}, optional=3 * bool(data.unit))
        )
        lines.append(Line(each.group.title, cells, [row]))
    caption = (
        f"In {data.unit}, ranked by total; = marks a rank shared within the 95% intervals. "
        f"{common.ratio_caption(data)} Sizes are in bytes."
    )
    remarks = entry_notes(data, of_profiles=False) + list(_without_category(data))
    remarks += checks.summary(data) + _versions(data)
    # It is printed late, so that it stays on the screen.
    return Body(caption if data.unit else "Nothing was timed.", lines, remarks, terminal=80)


def _without_category(data: ReportData) -> Iterator[str]:
    """How each row without a category would rank if it claimed one."""
    for row in data.rows:
        total = row.time(TOTAL)
        if row.info.category is not None or not row.completed or total is None:
            continue
        ranks = []
        alike = (peer for peer in data.rows if peer.rankable and peer.primitive == row.primitive)
        for group, peers in groups(alike).items():
            totals = [time for peer in peers if (time := peer.time(TOTAL))]
            if totals and group.kind == row.entry.kind:
                rank = 1 + sum(below(other, total) for other in totals)
                ranks.append(f"{ordinal(rank)} of {len(totals) + 1} in category {group.category}")
        if ranks:
            yield (
                f"{row.scheme} {data.variant(row)} claims no category and is not ranked; "
                f"by total it would be {listing(ranks)}."
            )


def _versions(data: ReportData) -> list[str]:
    """A remark with each family's version, and its standing in standardisation."""
    described = [
        f"{row.info.family} ({facts})"
        for row in data.rows
        if (facts := ", ".join(filter(None, [row.info.version, row.info.standing])))
    ]
    return [f"Versions and standing: {listing(described)}."] if described else []


@table("input-dependent", "Operations whose cost depends on the input", main=True)
def input_dependent(data: ReportData) -> Body:
    statistics = {name: f"time_{name}" for name in ("mean", "median", "p99")}

    def cells(row: Row) -> Iterator[Cells]:
        times = {name: row.time(name) for name in row.operations_with("time")}
        times |= {r.name: row.get(f"{r.name}_time", r.operation) for r in row.primitive.rejections}
        for name, time in times.items():
            if isinstance(time, InputDependent):
                start = text({"operation": name}) | numeric({"time": number(time)})
                yield start | values(row, statistics, name)

    timing = data.results.info.timing
    goal = timing.input_precision if timing else None
    caption = (
        f"In {data.unit}, over single calls: the {data.statistic} that is ranked"
        + (f" (precision goal ±{goal:g}%)" if goal else "")
        + ", the mean, which predicts the cost of many calls, the median and the 99th "
        f"percentile. {FEW_INPUTS}"
    )
    # A rejection has no statistics and is not ranked, so rejections alone are not worth printing.
    times = (row.time(name) for row in data.rows for name in row.operations_with("time"))
    printed = any(isinstance(time, InputDependent) for time in times)
    return Body(caption, by_row(data, data.rows, cells), terminal=70 if printed else 0)


@table("milliseconds", "Wall time and speed factors", main=True)
def milliseconds(data: ReportData) -> Body:
    peers = {
        row: rows for rows in groups(r for r in data.rows if r.rankable).values() for row in rows
    }

    def cells(row: Row) -> Iterator[Cells]:
        found: Cells = {}
        for name in (*data.operations, TOTAL):
            own, others = row.time(name, "wall"), (x.time(name, "wall") for x in peers.get(row, []))
            slowest = max(filter(None, others), key=amount, default=None)
            time = number(scaled(own, 1e-6, "ms"), significant)
            found |= numeric({"ms": time, "factor": number(ratio(slowest, own), factor)}, name)
        yield or_status(row, found)

    caption = (
        "Milliseconds for each operation. A factor says how many times as fast a row is as the "
        "slowest of its group."
    )
    return Body(
        caption, by_row(data, data.rows if data.having("wall") else [], cells, "total_wall")
    )


@table("ranking-operations", "Speed by operation")
def by_operation(data: ReportData) -> Body:
    rankings = {name: rank_by(data.rows, "time", name) for name in data.operations if data.unit}
    lines = common.side_by_side(rankings, "time", lambda r: Cell(data.label(r), marks=marks(r)))
    return Body(f"Each operation ranked by itself, in {data.unit}.", lines)
