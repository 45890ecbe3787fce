"""Draw a bar chart with matplotlib, for a report or for a paper."""

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from kembench.report.chart import BarChart, Panel
from kembench.report.plots.canvas import Scale
from kembench.report.plots.row_chart import RowChart
from kembench.report.plots.style import COLUMN, INK, PlotStyle, look

# Parts are told apart by greys, since colours stand for families.
_SHADES = ("#2b2b2b", "#b4b4b4", "#6e6e6e", "#dedede", "#ffffff")
_MARKERS = "osD^v"
# Beyond these ratios between rows, the shortest bar, or its parts, could not be read.
_LINEAR_UP_TO, _STACKED_UP_TO = 12, 30


def draw(chart: BarChart, style: PlotStyle = COLUMN) -> Figure:
    columns = max(len(panel.parts) for panel in chart.panels) if len(chart.panels) == 1 else 2
    legend_lines = max(-(-len(x.parts) // columns) * (len(x.parts) > 1) for x in chart.panels)
    frame = RowChart(
        chart.sections,
        chart.subject,
        chart.names.__getitem__,
        lambda row: chart.totals.get(row, ""),
        above=0.02 + legend_lines * style.pitch + 0.05 * bool(legend_lines),
        style=style,
    )
    all_axes = frame.axes([""] * len(chart.panels), gap=0.2)
    for axes, panel in zip(all_axes, chart.panels, strict=True):
        scale = _scale(panel)
        scale.apply(axes, "x", most=4 if len(chart.panels) == 1 else 3)
        frame.label(panel.label + " (log scale)" * scale.log, axes)
        if len(panel.parts) == 1:
            _plain(frame, axes, panel, chart.subject, scale.low)
        else:
            frame.legend(axes, (_points if scale.log else _stacked)(frame, axes, panel), columns)
        shown = {row: ends for row, ends in panel.intervals.items() if row in frame.y}
        frame.whiskers(axes, shown, scale.low)
    return frame.figure


def _scale(panel: Panel) -> Scale:
    sums = [sum(parts) for parts in panel.values.values()]
    if max(sums) <= min(sums) * (_LINEAR_UP_TO if len(panel.parts) == 1 else _STACKED_UP_TO):
        return Scale(0, max(sums) * 1.05, log=False)
    values = [value for parts in panel.values.values() for value in parts if value]
    return Scale(min(values) / 3, max(values) * 1.3, log=True)


def _plain(frame: RowChart, axes: Axes, panel: Panel, subject: frozenset[str], low: float) -> None:
    for noisy in (False, True):
        rows = [row for row in frame.y if row in panel.values and (row in panel.noisy) == noisy]
        colours = [look(row, subject).colour for row in rows]
        fill, hatch = ("white", "//////") if noisy else (colours, None)
        spans = {row: (low, panel.values[row][0]) for row in rows}
        frame.bars(axes, spans, fc=fill, ec=colours, lw=0.5, hatch=hatch)


def _stacked(frame: RowChart, axes: Axes, panel: Panel) -> list[Artist]:
    values = {row: own for row, own in panel.values.items() if row in frame.y}
    for index in range(len(panel.parts)):
        spans = {row: (sum(own[:index]), sum(own[: index + 1])) for row, own in values.items()}
        frame.bars(axes, spans, fc=_SHADES[index], ec=INK, lw=0.3)
    pairs = zip(panel.parts, _SHADES, strict=False)
    return [Patch(fc=shade, ec=INK, lw=0.3, label=name) for name, shade in pairs]


def _points(frame: RowChart, axes: Axes, panel: Panel) -> list[Artist]:
    """Parts cannot be stacked on a logarithmic axis."""
    rows, drawn = [row for row in frame.y if row in panel.values], list[Artist]()
    for index, name in enumerate(panel.parts):
        points = [panel.values[row][index] for row in rows], [frame.y[row] for row in rows]
        fill = _SHADES[index]
        drawn += axes.plot(*points, _MARKERS[index], ms=3.7, mfc=fill, mec=INK, mew=0.4, label=name)
    return drawn
