"""A matplotlib figure laid out in inches, which is far faster than a layout engine."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from kembench.report.plots.style import INK, WIDTH, Look
from kembench.util.text import compact

Point = tuple[float, float]


class Canvas:
    """Positions are in inches from the top left corner."""

    def __init__(self, height: float, width: float = WIDTH) -> None:
        self.height, self.width = height, width
        self.figure = Figure(figsize=(width, height))

    def _fraction(self, x: float, y: float) -> Point:
        return x / self.width, 1 - y / self.height

    def axes(self, left: float, top: float, width: float, height: float) -> Axes:
        corner = self._fraction(left, top + height)
        return self.figure.add_axes((*corner, width / self.width, height / self.height))

    def text(self, x: float, y: float, text: str, ha: str = "left", **style: Any) -> None:
        self.figure.text(*self._fraction(x, y), text, ha=ha, va="center", color=INK, **style)

    def leaders(self, segments: Sequence[tuple[Point, Point]], weight: float = 0.3) -> None:
        lines = [[self._fraction(*end) for end in segment] for segment in segments]
        self.figure.add_artist(
            LineCollection(lines, transform=self.figure.transFigure, colors="#666666", lw=weight)
        )

    def marker(self, x: float, y: float, look: Look) -> None:
        across, up = self._fraction(x, y)
        line = Line2D([across], [up], marker=look.marker, color=look.colour, markersize=2.8)
        self.figure.add_artist(line)


@dataclass
class Scale:
    """The range of one axis."""

    low: float
    high: float
    log: bool

    @classmethod
    def around(cls, values: Sequence[float], margin: float) -> "Scale":
        """Logarithmic if the values lie far apart, with `margin` of the span free at each end."""
        low, high = min(values), max(values)
        if low > 0 and high / low > 4:
            room = (high / low) ** margin
            return cls(low / room, high * room, log=True)
        room = margin * max(high - low, high / 2, 1e-9)
        return cls(max(low - room, 0), high + room, log=False)

    def fraction(self, value: float) -> float:
        if self.log:
            return math.log(value / self.low) / math.log(self.high / self.low)
        return (value - self.low) / (self.high - self.low)

    def ticks(self, most: int) -> list[float]:
        if not self.log:
            locator = MaxNLocator(most, steps=[1, 2, 5, 10])
            return self._inside(list(locator.tick_values(self.low, self.high)))
        powers = range(math.floor(math.log10(self.low)), math.ceil(math.log10(self.high)) + 1)
        for steps in ((1, 2, 5), (1, 3), (1,)):
            ticks = self._inside([step * 10.0**power for power in powers for step in steps])
            if len(ticks) <= most:
                break
        return ticks[:: math.ceil(len(ticks) / most) or 1]

    def _inside(self, ticks: list[float]) -> list[float]:
        return [tick for tick in ticks if self.low <= tick <= self.high]

    def apply(self, axes: Axes, axis: str, most: int = 5) -> None:
        ticks = self.ticks(most)
        labels = [re.sub(r"\.0+(?=\D)|(?<=\.\d)0(?=\D)", "", compact(tick)) for tick in ticks]
        axes.set(**{f"{axis}scale": "log" if self.log else "linear"})
        getattr(axes, f"{axis}axis").set_ticks(ticks, labels)
        axes.set(**{f"{axis}lim": (self.low, self.high)})
        axes.minorticks_off()
        axes.grid(True, axis="x" if axis == "x" else "y")
