"""The plot of a comparison: the ratios, or each run's own proportions if the units are unlike."""

from collections.abc import Iterator
from functools import partial
from statistics import geometric_mean

from matplotlib.figure import Figure

from kembench.analysis.comparison.changes import TIMED, Change, Comparison
from kembench.analysis.ranking import amount, bounds
from kembench.analysis.report_data import total_name
from kembench.analysis.rows import TOTAL, Row
from kembench.report.document import Plot
from kembench.report.footnotes import Marks, marked, prefix_of
from kembench.report.plots.canvas import Scale
from kembench.report.plots.pages import Drawing, Page, rows_on
from kembench.report.plots.row_chart import RowChart, row_pages
from kembench.report.plots.style import INK, look

# Drawing is slow, so the comparisons share out this many rows. The tables have them all.
MOST_ROWS = 240
_EXTREMES = 30  # The rows that are drawn of a comparison that has more than its share.


def drawings(each: Comparison, most: int = MOST_ROWS) -> Iterator[Drawing]:
    """The plot is of the totals, or else of the first operation that both runs timed."""
    shared = ((name, [change for change in each.of(name) if change.in_both]) for name in TIMED)
    operation, found = next(((name, found) for name, found in shared if found), ("", []))
    a, b = each.first.letter, each.second.letter
    operation = _name(each, operation)
    caption = f"The {operation} time of {b} over that of {a}, with any 95% interval."
    if not each.metrics.alike:
        caption = (
            f"The units are unlike, so each {operation} time is over the geometric mean of its own "
            f"run: filled for {a}, hollow for {b}."
        )
    if len(found) > most:
        most = min(most, _EXTREMES)
        caption += f" Only the {most} of {len(found)} rows with the most extreme ratios are drawn."
        found.sort(key=lambda change: amount(change.second) / amount(change.first))
        found = found[: most // 2] + found[most // 2 - most :]
    changes = {change.pair.row: change for change in found}
    order = sorted(changes, key=lambda row: amount(changes[row].first))
    for ending, page in row_pages(order):
        times = (x for row in rows_on(page) for x in (changes[row].first, changes[row].second))
        key = Marks(rows_on(page)).caption(prefix_of(times))
        plot = Plot(each.file_name("compare") + ending, each.title, f"{caption} {key}".strip())
        yield Drawing(plot, partial(_draw, each, page, changes))


def _name(each: Comparison, operation: str) -> str:
    return total_name(each.primitive) if operation == TOTAL else operation


def _draw(each: Comparison, page: Page, changes: dict[Row, Change]) -> Figure:
    marks = Marks(rows_on(page))

    def name(row: Row) -> str:
        label = marked(each.label(changes[row].pair), marks.of(row))
        return prefix_of([changes[row].first, changes[row].second]) + label

    def ratio(row: Row) -> str:
        return f"{amount(changes[row].ratio):.3f}" if changes[row].ratio else ""

    shown, a, b = [changes[row] for row in rows_on(page)], each.first.letter, each.second.letter
    if all(change.ratio for change in shown):
        footer = f"{_name(each, shown[0].operation)} time, {b} / {a}"
        series = [[amount(change.ratio) for change in shown]]
    else:
        footer = f"{_name(each, shown[0].operation)} time over its run's mean: ● {a}, ○ {b}"
        times = [amount(c.first) for c in shown], [amount(c.second) for c in shown]
        series = [[time / geometric_mean(own) for time in own] for own in times]
    chart = RowChart(page, each.subject.schemes, name, ratio)
    chart.label(footer)
    (axes,) = chart.axes()
    intervals = {c.pair.row: bounds(c.ratio) for c in shown if c.ratio and c.error}
    values = [1, *(value for own in series for value in own)]
    values += [end for ends in intervals.values() for end in ends if 0.5 < end < 2]
    scale = Scale(min(values) * 0.97, max(values) * 1.03, log=False)
    if max(values) > 1.5 * min(values):
        scale = Scale.around(values, 0.08)
    scale.apply(axes, "x", most=4)
    axes.axvline(1, color=INK, linewidth=0.5)
    chart.whiskers(axes, intervals, scale.low)
    for hollow, own in enumerate(series):
        for (row, y), value in zip(chart.y.items(), own, strict=True):
            fill = "none" if hollow else look(row, each.subject.schemes).colour
            axes.plot(value, y, "o", mfc=fill, mec=INK, mew=0.5, markersize=3.5 + 2 * hollow)
    return chart.figure
