"""Ranked bars with intervals, and box plots."""

from collections.abc import Iterator
from functools import partial

from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure

from kembench.analysis.ranking import amount, bounds, places
from kembench.analysis.report_data import ReportData
from kembench.analysis.rows import Row, known
from kembench.model.primitive import KEM
from kembench.model.status import Status
from kembench.report.plots.ladder import Ladder, Rung, boxes, ladder_pages
from kembench.report.plots.saving import Drawing
from kembench.report.plots.sheet import Scale, described, flags, name_of
from kembench.report.plots.style import INK, look
from kembench.report.table import number
from kembench.util.text import compact

_QUANTILES = ("min", "q1", "median", "q3", "p99")


def by_time(rows: list[Row]) -> list[Row]:
    return [place.row for place in places(rows, "total_time")]


def rung(data: ReportData, row: Row, figure: str = "", prefix: str = "") -> Rung:
    return Rung(name_of(data, row, prefix), figure, row.ours)


def total_prefix(row: Row) -> str:
    return flags(row, "total_time").prefix


def _quantiles_prefix(row: Row) -> str:
    return flags(row, "time", *(f"time_{name}" for name in _QUANTILES)).prefix


def rankings(data: ReportData) -> Iterator[Drawing]:
    caption = "Time of keygen + encaps + decaps, with its 95% interval."
    for ending, page in ladder_pages(by_time(data.rows)):
        if any(row.get("total_time") for rows in page.values() for row in rows):
            plot = described(data, page, f"ranking{ending}", "Speed", caption, total_prefix)
            yield Drawing(plot, partial(_bars, data, page))


def _bars(data: ReportData, page: dict[str, list[Row]]) -> Figure:
    rows = [row for peers in page.values() for row in peers]
    totals = {row: total for row in rows if (total := row.get("total_time"))}
    least, most = (end(map(amount, totals.values())) for end in (min, max))
    if most / least > 12:
        scale = Scale(least / 3, most * 1.3, log=True)
    else:
        scale = Scale(0, most * 1.05, log=False)

    def figure(row: Row) -> str:
        return number(row.get("total_time"), compact).shown if row.completed else row.entry.status

    ladder = Ladder(
        {title: [rung(data, row, figure(row)) for row in peers] for title, peers in page.items()},
        f"total, {data.unit}" + " (log scale)" * scale.log,
    )
    (axes,) = ladder.axes()
    scale.apply(axes, "x", most=4)
    position = dict(zip(rows, ladder.positions, strict=True))
    for noisy in (False, True):
        chosen = [row for row, total in totals.items() if (total.status == Status.NOISY) == noisy]
        colours = [look(row.info.family).colour for row in chosen]
        ends = [amount(totals[row]) for row in chosen]
        axes.add_collection(
            PolyCollection(
                boxes([scale.low] * len(chosen), ends, [position[row] for row in chosen]),
                facecolors="white" if noisy else colours,
                edgecolors=colours,
                linewidths=0.5,
                hatch="//////" if noisy else None,
            )
        )
    intervals = {position[row]: bounds(at) for row, at in totals.items() if at.low is not None}
    whiskers(axes, intervals, scale.low)
    return ladder.sheet.figure


def whiskers(axes: Axes, intervals: dict[int, tuple[float, float]], floor: float) -> None:
    lows = [max(low, floor) for low, _ in intervals.values()]
    highs = [high for _, high in intervals.values()]
    axes.hlines(list(intervals), lows, highs, colors=INK, linewidths=0.6)
    axes.plot(lows + highs, [*intervals, *intervals], "|", color=INK, markersize=4, mew=0.6)


def _spread(row: Row, operation: str) -> list[float]:
    """The quantiles, in percent above the median; empty if any is missing."""
    values = known(row.value(f"time_{name}", operation) for name in _QUANTILES)
    if len(values) < len(_QUANTILES) or not values[2]:
        return []
    return [100 * (value / values[2] - 1) for value in values]


def distributions(data: ReportData) -> Iterator[Drawing]:
    caption = (
        "The kept samples of each operation around their own median. A box spans the quartiles, "
        "and its line runs from the minimum to the 99th percentile. The scale is linear within "
        "1% and logarithmic outside."
    )
    rows = [row for row in data.rows if any(_spread(row, name) for name in KEM.operation_names)]
    for ending, page in ladder_pages(by_time(rows)):
        name = f"distributions{ending}"
        plot = described(data, page, name, "Distributions", caption, _quantiles_prefix)
        yield Drawing(plot, partial(_box_plots, data, page))


def _box_plots(data: ReportData, page: dict[str, list[Row]]) -> Figure:
    rows = [row for peers in page.values() for row in peers]
    ladder = Ladder(
        {
            title: [rung(data, row, prefix=_quantiles_prefix(row)) for row in peers]
            for title, peers in page.items()
        },
        "% from the median",
        above=0.17,
    )
    everything = [
        value for row in rows for name in KEM.operation_names for value in _spread(row, name)
    ]
    limits = min(-20, 1.5 * min(everything)), max(20, 1.5 * max(everything))
    for name, axes in zip(KEM.operation_names, ladder.axes(KEM.operation_names), strict=True):
        drawn = {
            y: row for y, row in zip(ladder.positions, rows, strict=True) if _spread(row, name)
        }
        spreads = [_spread(row, name) for row in drawn.values()]
        least, first, _, third, most = ([each[i] for each in spreads] for i in range(5))
        axes.set_xscale("symlog", linthresh=1, linscale=0.7)
        axes.set_xticks([-10, 0, 10], ["−10", "0", "10"], fontsize=5.5)
        axes.set_xticks([-1, 1, 100], minor=True, labels=[""] * 3)
        axes.set_xlim(limits)
        axes.grid(True, axis="x", which="both")
        axes.hlines(list(drawn), least, most, colors=INK, linewidths=0.5, zorder=2)
        colours = [look(row.info.family).colour for row in drawn.values()]
        corners = boxes(first, third, list(drawn), half=0.3)
        axes.add_collection(
            PolyCollection(corners, facecolors=colours, edgecolors=INK, linewidths=0.3, zorder=3)
        )
        axes.plot([0] * len(drawn), list(drawn), "|", color=INK, markersize=5.5, mew=0.5, zorder=4)
    return ladder.sheet.figure
