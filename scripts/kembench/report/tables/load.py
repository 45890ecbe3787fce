"""Time as a server meets it: on empty caches, and with every core at work."""

from collections.abc import Iterator

from kembench.analysis.ranking import half_width, rank_by, ratio
from kembench.analysis.report_data import ReportData
from kembench.analysis.rows import TOTAL, Row
from kembench.model import metrics
from kembench.report.table import MISSING, Cells, Line, Table, number, numeric, plain, text
from kembench.report.tables.common import by_row, names, or_status, table
from kembench.util.text import factor, significant


@table("cold", "Cold against warm", main=True)
def cold(data: ReportData) -> Table:
    def cells(row: Row) -> Iterator[Cells]:
        found: Cells = {}
        for name in [*data.operations, TOTAL]:
            warm, cold = row.time(name), row.time(name, "cold_time")
            times = {"warm": number(warm), "cold": number(cold)}
            found |= numeric(times, name, optional=0 if name == TOTAL else 1)
        found |= numeric({"ratio": number(ratio(cold, warm), factor)}, TOTAL)
        yield or_status(row, found)

    caption = (
        f"In {data.unit}. A cold call starts with its code, tables, keys, stack and heap in no "
        f"cache. The total is {' + '.join(data.primitive.summed)}, each cold by itself."
    )
    rows = data.rows if data.having("cold_time") else []
    return Table(caption, by_row(data, rows, cells, "total_cold_time"), terminal=81)


@table("throughput", "Throughput", main=True)
def throughput(data: ReportData) -> Table:
    def cells(row: Row) -> Iterator[Cells]:
        for count in sorted({metrics.find(name).cores for name, _ in row.quantities} - {0}):
            rate, efficiency = (row.get(f"{x}_on_{count}") for x in ("throughput", "efficiency"))
            spread = 100 * half_width(rate) if rate and rate.low is not None else None
            yield text({"cores": str(count)}) | numeric(
                {
                    "exchanges/s": number(rate, significant),
                    "95%": plain(spread, "±{:.1f}%".format, "percent"),
                    "efficiency": number(efficiency, "{:.0f}%".format),
                }
            )

    caption = (
        f"Exchanges a second by the wall clock, where one is {' + '.join(data.primitive.summed)}, "
        "with a process on each core. The efficiency is the rate on N cores over N times the rate "
        "on one."
    )
    rows = data.rows if data.having("throughput_on_1") else []
    lines = [
        Line(each.group.title, names(each.row, len(data.builds) > 1) | line, [each.row])
        for each in rank_by(rows, "throughput")
        for line in list(cells(each.row)) or [text({"cores": MISSING})]
    ]
    return Table(caption, lines, timed=False, terminal=82)
