"""The frame of a plot that gives each row a line of its own, so that no two labels can meet."""

from collections.abc import Callable, Sequence
from typing import Any

from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection

from kembench.analysis.rows import Row
from kembench.report.plots.canvas import Canvas
from kembench.report.plots.pages import ROOM, Page, Pages, pages, rows_on
from kembench.report.plots.style import INK, WIDTH, fitted, width

PITCH = 0.13  # Inches from line to line.
_MARGIN = 0.04
_WIDEST_NAME = 1.6


def row_pages(rows: list[Row], pitch: float = PITCH) -> Pages:
    return pages(rows, lambda peers: pitch * (len(peers) + 1), most=int(ROOM / pitch) - 1)


class RowChart:
    """Each row has its `name` on the left, in bold if its scheme is of the `subject`, and its
    `value` on the right. `y` gives its line in the axes, which count lines downwards."""

    def __init__(
        self,
        page: Page,
        subject: frozenset[str],
        name: Callable[[Row], str],
        footer: str,
        value: Callable[[Row], str] = lambda _: "",
        above: float = 0.02,
        pitch: float = PITCH,
    ) -> None:
        bold = {row: row.scheme in subject for row in rows_on(page)}
        names = {row: fitted(name(row), _WIDEST_NAME, bold[row]) for row in bold}
        self.top, self.pitch, self.lines = above, pitch, len(page) + len(names)
        self.canvas = Canvas(above + pitch * self.lines + 0.36)
        self.figure = self.canvas.figure
        self.left = max(width(names[row], bold[row]) for row in names) + 3 * _MARGIN
        self.right = WIDTH - max(0.1, *(width(value(row)) + 3 * _MARGIN for row in names))
        self.y: dict[Row, int] = {}
        for index, (title, rows) in enumerate(page.items()):
            first = index + len(self.y)
            blank = {"facecolor": "white", "edgecolor": "none", "pad": 0.5}
            self._text(
                _MARGIN, first, fitted(title, WIDTH - 2 * _MARGIN), style="italic", bbox=blank
            )
            for line, row in enumerate(rows, first + 1):
                self.y[row], weight = line, "bold" if bold[row] else "normal"
                self._text(self.left - _MARGIN, line, names[row], ha="right", weight=weight)
                if value(row):
                    self._text(WIDTH - _MARGIN, line, value(row), ha="right")
        footer = fitted(footer, WIDTH - 2 * _MARGIN)
        centre = min((self.left + self.right) / 2, WIDTH - _MARGIN - width(footer) / 2)
        self.canvas.text(centre, self.canvas.height - 0.1, footer, "center")

    def _text(self, x: float, line: int, text: str, **style: Any) -> None:
        self.canvas.text(x, self.top + self.pitch * (line + 0.5), text, **style)

    def axes(self, titles: Sequence[str] = ("",), gap: float = 0.07) -> dict[str, Axes]:
        """A panel for each title, side by side."""
        each = (self.right - self.left - gap * (len(titles) - 1)) / len(titles)
        panels = {}
        for index, title in enumerate(titles):
            left = self.left + index * (each + gap)
            panels[title] = axes = self.canvas.axes(left, self.top, each, self.pitch * self.lines)
            axes.set_ylim(self.lines - 0.5, -0.5)
            axes.yaxis.set_visible(False)
            axes.spines["left"].set_visible(False)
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
