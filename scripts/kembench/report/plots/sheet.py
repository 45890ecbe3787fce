"""Figures laid out in inches from the top left corner: far faster than a layout engine."""

import math
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from kembench.analysis.ranking import groups, kind_name
from kembench.analysis.report_data import ReportData
from kembench.analysis.rows import Row
from kembench.model.primitive import KEM
from kembench.report.document import Plot
from kembench.report.plots.style import INK, PAGE, WIDTH, Look
from kembench.report.setting import setting
from kembench.report.table import INPUT_DEPENDENT, MARKS, NOISY, Cell, flagged, group_notes, marks
from kembench.util.text import compact

Point = tuple[float, float]
FEW_ROWS = 8  # Up to this many, portable and vectorised share a figure.


class Sheet:
    def __init__(self, height: float) -> None:
        self.height = height
        self.figure = Figure(figsize=(WIDTH, height))

    def _fraction(self, x: float, y: float) -> Point:
        return x / WIDTH, 1 - y / self.height

    def axes(self, left: float, top: float, width: float, height: float) -> Axes:
        corner = self._fraction(left, top + height)
        return self.figure.add_axes((*corner, width / WIDTH, height / self.height))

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


def flags(row: Row, *metrics: str) -> Cell:
    """A cell without text, noisy or input-dependent if one of these metrics is in the KEM."""
    return flagged(
        Cell(), (row.get(each, name) for each in metrics for name in ("", *KEM.operation_names))
    )


def name_of(data: ReportData, row: Row, prefix: str = "", memory: bool = False) -> str:
    return prefix + Cell(data.label(row), marks=marks(row, memory)).marked


def pages(
    rows: list[Row], height: Callable[[list[Row]], float], most: int | None = None
) -> Iterator[tuple[str, dict[str, list[Row]]]]:
    """Groups of rows by title, shared out over figures, each with the ending of its file's name."""
    kinds = sorted({row.entry.kind for row in rows})
    for kind in kinds if len(rows) > FEW_ROWS else [""][: len(rows)]:
        chosen = [row for row in rows if kind in ("", row.entry.kind)]
        filled: list[dict[str, list[Row]]] = [{}]
        for group, peers in groups(chosen).items():
            step = most or len(peers)
            for start in range(0, len(peers), step):
                part = peers[start : start + step]
                full = sum(map(height, [*filled[-1].values(), part])) > PAGE - 0.6
                if filled[-1] and (full or start):
                    filled.append({})
                filled[-1][group.title + ", continued" * (start > 0)] = part
        for index, page in enumerate(filled):
            yield f"-{kind}" * bool(kind) + f"-{index + 1}" * (index > 0), page


def described(
    data: ReportData,
    page: dict[str, list[Row]],
    name: str,
    title: str,
    caption: str,
    prefix: Callable[[Row], str] = lambda _: "",
    timed: bool = True,
    memory: bool = False,
) -> Plot:
    """The caption, with the marks that the page uses and the setting of the run."""
    rows = [row for peers in page.values() for row in peers]
    kinds = {row.entry.kind for row in rows}
    key = key_to_marks(rows, map(prefix, rows), memory)
    return Plot(
        name,
        title + (f", {kind_name(kinds.pop())}" if len(kinds) == 1 else ""),
        " ".join(filter(None, [caption, key, setting(data, timed)])),
    )


def key_to_marks(rows: list[Row], prefixes: Iterable[str], memory: bool = False) -> str:
    """The meaning of the rows' marks and of those before their values, and the groups' notes."""
    used = {mark for row in rows for mark in marks(row, memory)}
    before = "".join(prefixes)
    key = [f"({mark}) {word}" for mark, (word, _) in MARKS.items() if mark in used]
    key += [f"{NOISY} noisy, not to be quoted"] * (NOISY in before)
    key += [f"{INPUT_DEPENDENT} input-dependent cost"] * (INPUT_DEPENDENT in before)
    return " ".join(filter(None, ["; ".join(key) + "." * bool(key), *group_notes(rows)]))
