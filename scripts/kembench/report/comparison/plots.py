"""A comparison's figure: the ratios, or both sides' own proportions if none can be formed."""

from collections.abc import Iterator
from functools import partial
from statistics import geometric_mean

from matplotlib.figure import Figure

from kembench.analysis.comparison.changes import TIMED, Change, Comparison
from kembench.analysis.ranking import amount, bounds
from kembench.analysis.rows import Row
from kembench.report.document import Plot
from kembench.report.plots.ladder import Ladder, Rung, ladder_pages
from kembench.report.plots.saving import Drawing
from kembench.report.plots.sheet import Scale, key_to_marks
from kembench.report.plots.style import INK, look
from kembench.report.plots.times import whiskers
from kembench.report.setting import describe
from kembench.report.table import Cell, flagged, marks, number

# Drawing is slow, so the comparisons share out this many rows. The tables have them all.
MOST_ROWS = 240
_EXTREMES = 30  # The rows that are drawn of a comparison that has more than its share.


def drawings(each: Comparison, most: int = MOST_ROWS) -> Iterator[Drawing]:
    shared = ((name, [c for c in each.of(name) if c.first and c.second]) for name in TIMED)
    measure, found = next(((name, found) for name, found in shared if found), ("", []))
    first, second = each.first.letter, each.second.letter
    caption = f"The {measure} time of {second} over that of {first}, with any 95% interval."
    if not each.metrics.alike:
        caption = (
            f"The units are unlike, so each {measure} time is over the geometric mean of its own "
            f"side: filled for {first}, hollow for {second}."
        )
    if len(found) > most:
        most = min(most, _EXTREMES)
        caption += f" Only the {most} of {len(found)} rows with the most extreme ratios are drawn."
        found.sort(key=lambda change: amount(change.second) / amount(change.first))
        found = found[: most // 2] + found[most // 2 - most :]
    changes = {change.pair.row: change for change in found}
    order = sorted(changes, key=lambda row: amount(changes[row].first))
    for ending, page in ladder_pages(order):
        key = key_to_marks(order, map(_prefix, found))
        sides = [f"{side.letter}: {describe(side)}" for side in (each.first, each.second)]
        plot = Plot(
            f"compare-{second.lower()}{ending}",
            f"{second} against {first}",
            " ".join(filter(None, [caption, key, *sides])),
        )
        yield Drawing(plot, partial(_draw, each, page, changes))


def _prefix(change: Change) -> str:
    return flagged(Cell(), (change.first, change.second)).prefix


def _draw(each: Comparison, page: dict[str, list[Row]], changes: dict[Row, Change]) -> Figure:
    def rung(row: Row) -> Rung:
        change = changes[row]
        name = _prefix(change) + Cell(each.label(change.pair), marks=marks(row)).marked
        return Rung(
            name, number(change.ratio, "{:.3f}".format).text if change.ratio else "", row.ours
        )

    shown = [changes[row] for rows in page.values() for row in rows]
    first, second = each.first.letter, each.second.letter
    if each.metrics.alike and all(change.ratio for change in shown):
        footer = f"{shown[0].operation} time, {second} / {first}"
        series = [[amount(change.ratio) for change in shown]]
    else:
        footer = f"{shown[0].operation} time over its side's mean: ● {first}, ○ {second}"
        times = [amount(c.first) for c in shown], [amount(c.second) for c in shown]
        series = [[time / geometric_mean(side) for time in side] for side in times]
    ladder = Ladder({title: list(map(rung, rows)) for title, rows in page.items()}, footer)
    (axes,) = ladder.axes()
    intervals = {
        y: bounds(change.ratio)
        for y, change in zip(ladder.positions, shown, strict=True)
        if change.ratio and change.error
    }
    values = [1, *(value for side in series for value in side)]
    values += [end for ends in intervals.values() for end in ends if 0.5 < end < 2]
    scale = Scale(min(values) * 0.97, max(values) * 1.03, log=False)
    if max(values) > 1.5 * min(values):
        scale = Scale.around(values, 0.08)
    scale.apply(axes, "x", most=4)
    axes.axvline(1, color=INK, linewidth=0.5)
    whiskers(axes, intervals, scale.low)
    for hollow, side in enumerate(series):
        for y, value, change in zip(ladder.positions, side, shown, strict=True):
            colour = look(change.pair.row.info.family).colour
            fill = "none" if hollow else colour
            axes.plot(value, y, "o", mfc=fill, mec=INK, mew=0.5, markersize=3.5 + 2 * hollow)
    return ladder.sheet.figure
