"""The plots with a line for each row: total time, distributions, memory and kinds of work."""

from collections.abc import Iterable, Iterator

import numpy as np
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure

from kembench.analysis.ranking import amount, bounds, ordered
from kembench.analysis.report_data import ReportData, sum_of_operations, total_name
from kembench.analysis.rows import TOTAL, Row, all_known, is_noisy
from kembench.model.metrics import WORK
from kembench.report.chart import BarChart, Panel
from kembench.report.footnotes import NOISY
from kembench.report.plots import bars
from kembench.report.plots.pages import Drawing, Page, PlotSpec, marks_of, rows_on
from kembench.report.plots.row_chart import RowChart, row_pages
from kembench.report.plots.style import COLUMN, INK
from kembench.report.table import number
from kembench.report.tables.profile import Breakdown
from kembench.util.text import compact

_QUANTILES = [f"time_{name}" for name in ("min", "q1", "median", "q3", "p99")]


def _colours(spec: PlotSpec, rows: Iterable[Row]) -> list[str]:
    return [spec.look(row).colour for row in rows]


def ranking(data: ReportData) -> Iterator[Drawing]:
    caption = f"Time of {sum_of_operations(data.rows)}, with its 95% interval."
    spec = PlotSpec(data, "ranking", "Speed", caption, marks_of("total_time"))

    def value(row: Row) -> str:
        return number(row.time(TOTAL), compact).shown if row.completed else row.entry.status

    def draw(spec: PlotSpec, page: Page) -> Figure:
        rows = rows_on(page)
        totals = {row: total for row in rows if (total := row.time(TOTAL))}
        panel = Panel(
            f"{total_name(data.primitive)}, {data.unit}",
            [TOTAL],
            {row: [amount(total)] for row, total in totals.items()},
            {row: bounds(total) for row, total in totals.items() if total.low is not None},
            frozenset(row for row, total in totals.items() if is_noisy(total)),
        )
        names = {row: spec.label(row, with_prefix=False) for row in rows}
        values = {row: value(row) for row in rows}
        return bars.draw(BarChart(page, names, [panel], data.subject.schemes, values))

    paged = row_pages(ordered(data.rows))
    return spec.drawings((x for x in paged if any(r.time(TOTAL) for r in rows_on(x[1]))), draw)


def _spread(row: Row, operation: str) -> list[float]:
    """The quantiles in percent above the median, or an empty list if one is missing."""
    values = all_known(row.value(metric, operation) for metric in _QUANTILES)
    return [100 * (value / values[2] - 1) for value in values if values[2]]


def distributions(data: ReportData) -> Iterator[Drawing]:
    caption = (
        "The kept samples of each operation around their own median. A box spans the quartiles, "
        "and its line runs from the minimum to the 99th percentile. The scale is linear within "
        "1% and logarithmic outside."
    )
    spec = PlotSpec(data, "distributions", "Distributions", caption, marks_of("time", *_QUANTILES))

    def draw(spec: PlotSpec, page: Page) -> Figure:
        chart = RowChart(page, data.subject.schemes, spec.label, above=0.17)
        chart.label("% from the median")
        values = [x for row in chart.y for name in row.operations for x in _spread(row, name)]
        for name, axes in zip(data.operations, chart.axes(data.operations), strict=True):
            axes.set_xscale("symlog", linthresh=1, linscale=0.7)
            axes.set_xticks([-10, 0, 10], ["−10", "0", "10"], fontsize=5.5)
            axes.set_xticks([-1, 1, 100], minor=True, labels=[""] * 3)
            axes.set_xlim(min(-20, 1.5 * min(values)), max(20, 1.5 * max(values)))
            axes.grid(True, axis="x", which="both")
            spreads = {row: spread for row in chart.y if (spread := _spread(row, name))}
            lines = [chart.y[row] for row in spreads]
            least, most = ([each[end] for each in spreads.values()] for end in (0, -1))
            axes.hlines(lines, least, most, colors=INK, linewidths=0.5, zorder=2)
            boxes = {row: (each[1], each[3]) for row, each in spreads.items()}
            chart.bars(axes, boxes, 0.3, fc=_colours(spec, boxes), ec=INK, lw=0.3, zorder=3)
            axes.plot([0] * len(lines), lines, "|", color=INK, markersize=5.5, mew=0.5, zorder=4)
        return chart.figure

    rows = (row for row in data.rows if any(_spread(row, name) for name in row.operations))
    return spec.drawings(row_pages(ordered(rows)), draw)


def memory_over_time(data: ReportData) -> Iterator[Drawing]:
    caption = (
        "Stack, over any heap in black, against the instructions executed in each operation, by "
        "massif. Each line is scaled to its own peak, given in bytes on the right."
    )
    spec = PlotSpec(data, "memory", "Memory over time", caption, marks_of())
    timeline, style = data.results.timeline, COLUMN._replace(spacing=0.034)
    timeline = timeline[timeline["operation"].isin(data.operations)]
    heap = timeline["heap"] + timeline["heap_extra"]
    timeline = timeline.assign(heap=heap, total=timeline["stack"] + heap)
    snapshots = data.split(timeline.sort_values("instructions", kind="stable"))
    peaks = {row: max(row.value("ram") or own["total"].max(), 1) for row, own in snapshots.items()}

    def draw(spec: PlotSpec, page: Page) -> Figure:
        subject = data.subject.schemes
        chart = RowChart(page, subject, spec.label, lambda row: compact(peaks[row]), 0.17, style)
        chart.label("% of the operation's instructions")
        for name, axes in zip(data.operations, chart.axes(data.operations), strict=True):
            axes.set(xlim=(0, 100), xticks=[0, 50])
            areas, colours = [], []
            for row, y in chart.y.items():
                own = snapshots[row][snapshots[row]["operation"] == name]
                for column, colour in (("total", spec.look(row).colour), ("heap", INK)):
                    if own[column].any():
                        executed = own["instructions"].to_numpy()
                        x = 100 * (executed - executed[0]) / max(executed[-1] - executed[0], 1)
                        heights = np.r_[0, own[column] / peaks[row], 0]
                        areas.append(np.column_stack([np.r_[0, x, 100], y + 0.42 - 0.84 * heights]))
                        colours.append(colour)
            axes.add_collection(PolyCollection(areas, fc=colours, ec=colours, linewidths=0.2))
        return chart.figure

    return spec.drawings(row_pages(ordered(snapshots, "ram"), style.pitch), draw)


def kinds_of_work(data: ReportData) -> Iterator[Drawing]:
    chosen, title = Breakdown.of(data), "Where the work goes"
    spec = PlotSpec(data, "profile", title, chosen.caption, lambda r: NOISY * chosen.noisy(r))

    def draw(spec: PlotSpec, page: Page) -> Figure:
        shares = {row: chosen.shares(row) for row in rows_on(page)}
        panel = Panel(f"% of the {chosen.basis} of {chosen.title}", WORK, shares)
        names = {row: spec.label(row) for row in shares}
        return bars.draw(BarChart(page, names, [panel], data.subject.schemes))

    return spec.drawings(row_pages(ordered(filter(chosen.shares, data.rows))), draw)
