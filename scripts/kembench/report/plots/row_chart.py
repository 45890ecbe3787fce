"""The frame of a plot that gives each row a line of its own, so that no two labels can meet."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection

from kembench.analysis.rows import Row
from kembench.report.plots.canvas import Canvas
from kembench.report.plots.pages import ROOM, Pages, pages
from kembench.report.plots.style import COLUMN, INK, PlotStyle, fitted, width

_MARGIN = 0.04
_WIDEST_NAME = 0.47  # Of the plot's width.


def row_pages(rows: list[Row], pitch: float = COLUMN.pitch) -> Pages:
    return pages(rows, lambda peers: pitch * (len(peers) + 1), most=int(ROOM / pitch) - 1)


class RowChart:
    """Each row has its `name` on the left, in bold if its scheme is of the `subject`, and its
    `value` on the right. `y` gives its line in the axes, which count lines downwards."""

    def __init__(
        self,
        page: Mapping[str, list[Row]],
        subject: frozenset[str],
        name: Callable[[Row], str],
        value: Callable[[Row], str] = lambda _: "",
        above: float = 0.02,
        style: PlotStyle = COLUMN,
    ) -> None:
        bold = {row: row.scheme in subject for rows in page.values() for row in rows}
        room = _WIDEST_NAME * style.width
        names = {row: fitted(name(row), room, bold[row], style) for row in bold}
        self.top, self.style, self.lines = above, style, len(page) + len(names)
        self.canvas = Canvas(above + style.pitch * self.lines + 0.36, style.width)
        self.figure = self.canvas.figure
        self.left = max(width(names[row], bold[row], style) for row in names) + 3 * _MARGIN
        values = (width(value(row), style=style) + 3 * _MARGIN for row in names)
        self.right = style.width - max(style.points / 65, *values)
        self.y: dict[Row, int] = {}
        for index, (title, rows) in enumerate(page.items()):
            first = index + len(self.y)
            blank = {"facecolor": "white", "edgecolor": "none", "pad": 0.5}
            self._text(_MARGIN, first, self._fitted(title), style="italic", bbox=blank)
            for line, row in enumerate(rows, first + 1):
                self.y[row], weight = line, "bold" if bold[row] else "normal"
                self._text(self.left - _MARGIN, line, names[row], ha="right", weight=weight)
                if value(row):
                    self._text(style.width - _MARGIN, line, value(row), ha="right")

    def _fitted(self, text: str) -> str:
        return fitted(text, self.style.width - 2 * _MARGIN, style=self.style)

    def _text(self, x: float, line: int, text: str, **style: Any) -> None:
        self.canvas.text(x, self.top + self.style.pitch * (line + 0.5), text, **style)

    def _centre(self, axes: Axes | None, room: float) -> float:
        """The middle of one panel or of all, moved left if `room` inches would not fit there."""
        middle = (self.left + self.right) / 2
        if axes:
            middle = self.style.width * float(axes.get_position().intervalx.mean())
        return min(middle, self.style.width - _MARGIN - room / 2)

    def label(self, text: str, axes: Axes | None = None) -> None:
        """Name the axis of one panel, or of all."""
        text = self._fitted(text)
        centre = self._centre(axes, width(text, style=self.style))
        self.canvas.text(centre, self.canvas.height - 0.1, text, "center")

    def legend(self, axes: Axes, handles: list[Artist], columns: int) -> None:
        names = [str(each.get_label()) for each in handles][:columns]
        room = sum(width(name, style=self.style) + 2.2 * self.style.points / 72 for name in names)
        self.figure.legend(
            handles=handles,
            loc="upper center",
            bbox_to_anchor=(self._centre(axes, room) / self.style.width, 1),
            ncols=columns,
            frameon=False,
            handlelength=0.9,
            handletextpad=0.4,
            columnspacing=0.9,
            labelspacing=0.1,
            borderaxespad=0.1,
        )

    def axes(self, titles: Sequence[str] = ("",), gap: float = 0.07) -> list[Axes]:
        """A panel for each title, side by side."""
        each = (self.right - self.left - gap * (len(titles) - 1)) / len(titles)
        panels = []
        for index, title in enumerate(titles):
            left = self.left + index * (each + gap)
            panels.append(self.canvas.axes(left, self.top, each, self.style.pitch * self.lines))
            panels[-1].set_ylim(self.lines - 0.5, -0.5)
            panels[-1].yaxis.set_visible(False)
            panels[-1].spines["left"].set_visible(False)
            if title:
                self.canvas.text(left + each / 2, self.top - 0.08, title, "center")
        return panels

    def bars(
        self, axes: Axes, spans: dict[Row, tuple[float, float]], half: float = 0.36, **style: Any
    ) -> None:
        """One collection of polygons draws far faster than matplotlib's own bars."""
        corners = [
            [(start, y - half), (end, y - half), (end, y + half), (start, y + half)]
            for row, (start, end) in spans.items()
            for y in [self.y[row]]
        ]
        axes.add_collection(PolyCollection(corners, **style))

    def whiskers(self, axes: Axes, intervals: dict[Row, tuple[float, float]], floor: float) -> None:
        lines = [self.y[row] for row in intervals]
        lows = [max(low, floor) for low, _ in intervals.values()]
        highs = [high for _, high in intervals.values()]
        axes.hlines(lines, lows, highs, colors=INK, linewidths=0.6)
        axes.plot(lows + highs, lines * 2, "|", color=INK, markersize=4, mew=0.6)
