"""Figures with one named line for each row, so that no two labels can meet."""

from collections.abc import Iterator
from typing import NamedTuple

from matplotlib.axes import Axes

from kembench.analysis.rows import Row
from kembench.report.plots.sheet import Sheet, pages
from kembench.report.plots.style import PAGE, WIDTH, fitted, width

PITCH = 0.13  # Inches from line to line.
_MARGIN = 0.04
_WIDEST_NAME = 1.6


class Rung(NamedTuple):
    name: str
    figure: str = ""  # At the right-hand edge.
    bold: bool = False


def ladder_pages(
    rows: list[Row], pitch: float = PITCH
) -> Iterator[tuple[str, dict[str, list[Row]]]]:
    return pages(rows, lambda peers: pitch * (len(peers) + 1), most=int((PAGE - 0.6) / pitch) - 1)


class Ladder:
    """`positions` holds each rung's y in the axes, which count lines downwards."""

    def __init__(
        self,
        sections: dict[str, list[Rung]],
        footer: str,
        above: float = 0.02,
        pitch: float = PITCH,
    ) -> None:
        rungs = [rung for section in sections.values() for rung in section]
        self.top, self.pitch, self.lines = above, pitch, len(sections) + len(rungs)
        self.sheet = Sheet(above + pitch * self.lines + 0.36)
        names = {rung: fitted(rung.name, _WIDEST_NAME, rung.bold) for rung in rungs}
        self.left = max(width(names[rung], rung.bold) for rung in rungs) + 3 * _MARGIN
        self.right = WIDTH - max(0.1, *(width(rung.figure) + 3 * _MARGIN for rung in rungs))
        self.positions: list[int] = []
        line = 0
        for title, section in sections.items():
            blank = {"facecolor": "white", "edgecolor": "none", "pad": 0.5}
            heading = fitted(title, WIDTH - 2 * _MARGIN)
            self.sheet.text(_MARGIN, self._y(line), heading, style="italic", bbox=blank)
            for rung in section:
                line += 1
                self.positions.append(line)
                weight = "bold" if rung.bold else "normal"
                x = self.left - _MARGIN
                self.sheet.text(x, self._y(line), names[rung], "right", weight=weight)
                if rung.figure:
                    self.sheet.text(WIDTH - _MARGIN, self._y(line), rung.figure, "right")
            line += 1
        footer = fitted(footer, WIDTH - 2 * _MARGIN)
        centre = min((self.left + self.right) / 2, WIDTH - _MARGIN - width(footer) / 2)
        self.sheet.text(centre, self.sheet.height - 0.1, footer, "center")

    def _y(self, line: int) -> float:
        return self.top + self.pitch * (line + 0.5)

    def axes(self, titles: tuple[str, ...] = ("",), gap: float = 0.07) -> list[Axes]:
        """A panel for each title, side by side."""
        each = (self.right - self.left - gap * (len(titles) - 1)) / len(titles)
        panels = []
        for index, title in enumerate(titles):
            left = self.left + index * (each + gap)
            axes = self.sheet.axes(left, self.top, each, self.pitch * self.lines)
            axes.set_ylim(self.lines - 0.5, -0.5)
            axes.yaxis.set_visible(False)
            axes.spines["left"].set_visible(False)
            if title:
                self.sheet.text(left + each / 2, self.top - 0.08, title, "center")
            panels.append(axes)
        return panels


def boxes(
    starts: list[float], ends: list[float], positions: list[int], half: float = 0.36
) -> list[list[tuple[float, float]]]:
    """Corners of horizontal bars: one collection of them draws far faster than patches."""
    return [
        [(start, y - half), (end, y - half), (end, y + half), (start, y + half)]
        for start, end, y in zip(starts, ends, positions, strict=True)
    ]
