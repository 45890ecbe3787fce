"""Each scheme against itself: in several builds, vectorised, and on invalid inputs."""

from collections.abc import Iterator

from kembench.analysis.ranking import rank_by, ratio
from kembench.analysis.report_data import ReportData, sum_of_operations, total_name
from kembench.analysis.rows import TOTAL, Row
from kembench.model.metrics import ROM
from kembench.model.primitive import operation_of
from kembench.report.table import Cells, Line, Table, named, number, numeric, text
from kembench.report.tables.common import by_row, or_status, table
from kembench.util.text import factor, listing


@table("builds", "Build against build", main=True)
def builds(data: ReportData) -> Table:
    metrics = {"time": "total_time", "RAM": "ram", "ROM": ROM}
    by_name: dict[tuple[str, str], list[Row]] = {}
    for row in data.rows if len(data.builds) > 1 and data.having(*metrics.values()) else []:
        by_name.setdefault(row.entry.key[:2], []).append(row)
    lines = []
    for row, first in ((row, rows[0]) for rows in by_name.values() for row in rows):
        cells: Cells = {}
        for over, metric in metrics.items():
            own, unit = row.get(metric), data.unit if over == "time" else "bytes"
            quotient = number(ratio(own, first.get(metric)), factor)
            cells |= numeric({unit: number(own), "ratio": quotient}, over)
        build = text({"build": named(row, row.entry.build)})
        lines.append(Line(row.name, build | or_status(row, cells), [row]))
    caption = (
        f"The time of {sum_of_operations(data.rows)}, peak RAM, and ROM with the common code, "
        "each over the first build's."
    )
    return Table(caption, lines, about=["memory", "size"])


@table("vectorisation", "Portable against vectorised")
def vectorisation(data: ReportData) -> Table:
    timed = (row for row in data.having("total_time") if row.completed)
    ranking = rank_by(timed, "total_time", by_kind=False)
    portable = [each.row for each in ranking if each.row.entry.kind == "portable"]
    fastest_portable = {(row.scheme, row.entry.build): row for row in reversed(portable)}
    total, lines = total_name(data.primitive), []
    headers = {name: name for name in data.operations} | {total: TOTAL}
    for each in ranking:
        fast, slow = each.row, fastest_portable.get((each.row.scheme, each.row.entry.build))
        if fast.entry.kind == "vectorised" and slow:
            totals = {"portable": number(slow.time(TOTAL)), "vectorised": number(fast.time(TOTAL))}
            speed_ups = {
                header: number(ratio(slow.time(name), fast.time(name)), factor)
                for header, name in headers.items()
            }
            cells = text({"scheme": fast.scheme})
            cells |= text({"portable": named(slow, slow.entry.implementation)})
            cells |= text({"vectorised": named(fast, data.variant(fast))})
            cells |= numeric(totals, total) | numeric(speed_ups, "speed-up")
            lines.append(Line(each.group.title, cells, [slow, fast]))
    caption = (
        f"Totals in {data.unit}, and how many times as fast the vectorised code is as the "
        "scheme's fastest portable code."
    )
    return Table(caption, lines)


@table("rejection", "Rejecting an invalid input")
def rejection(data: ReportData) -> Table:
    def cells(row: Row) -> Iterator[Cells]:
        for each in row.primitive.rejections:
            if invalid := row.get(f"{each.name}_time", each.operation):
                valid = row.time(each.operation)
                times = numeric({"valid": number(valid), "invalid": number(invalid)})
                yield times | numeric({"invalid/valid": number(ratio(invalid, valid), factor)})

    titles = listing(operation_of(r.name).title for p in data.primitives for r in p.rejections)
    caption = f"{titles.capitalize()} in {data.unit}. Equal times are no proof of constant time."
    return Table(caption, by_row(data, data.rows, cells))
