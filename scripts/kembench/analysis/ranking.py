"""Ranks and ratios, of like with like."""

import math
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from kembench.analysis.rows import Row
from kembench.model.run import Quantity
from kembench.model.status import Status

NOISE_LIMIT = 2  # A busy neighbour slows code by less than this factor.


def kind_name(kind: str) -> str:
    return "unknown kind" if kind == "unknown" else kind


class Group(NamedTuple):
    category: int | None
    kind: str  # Empty for figures that do not depend on the implementation.

    @property
    def title(self) -> str:
        name = "No claimed category" if self.category is None else f"Category {self.category}"
        return f"{name}, {kind_name(self.kind)}" if self.kind else name


@dataclass
class Place:
    """Where a row stands among its peers by one figure."""

    row: Row
    figure: Quantity | None
    rank: int | None  # 1 + the rows that are clearly better; None if the row is not ranked.
    peers: int = 0  # Ranked rows, this one among them.
    shared: bool = False


def groups(rows: Iterable[Row], by_kind: bool = True) -> dict[Group, list[Row]]:
    found = defaultdict(list)
    for row in rows:
        found[Group(row.info.category, row.entry.kind if by_kind else "")].append(row)
    order = sorted(found, key=lambda group: (group.category is None, group.category, group.kind))
    return {group: found[group] for group in order}


def amount(figure: Quantity | None) -> float:
    """A figure's value, for sorting: what is missing comes last."""
    return math.inf if figure is None or figure.value is None else figure.value


def bounds(figure: Quantity) -> tuple[float, float]:
    """The 95% interval; a point, for a figure that has none."""
    if figure.low is None or figure.high is None:
        return amount(figure), amount(figure)
    return figure.low, figure.high


def ranking_bounds(figure: Quantity) -> tuple[float, float]:
    """The interval by which a value is ranked."""
    low, high = bounds(figure)
    if figure.status == Status.NOISY:
        # Two slow samples can give an interval that reaches zero, and so a share of first place.
        low = max(low, amount(figure) / NOISE_LIMIT)
    return low, high


def below(first: Quantity, second: Quantity) -> bool:
    """Whether the first is smaller by more than the uncertainty of both."""
    return first.unit == second.unit and ranking_bounds(first)[1] < ranking_bounds(second)[0]


def places(peers: list[Row], metric: str, operation: str = "") -> list[Place]:
    """The rows of one group, best first. A rank is 1 + the rows wholly below this one."""
    return rank({row: row.get(metric, operation) for row in peers})


def rank(figures: dict[Row, Quantity | None]) -> list[Place]:
    order = sorted(figures, key=lambda row: (not row.sound, amount(figures[row]), row.key))
    ranked = {row: figure for row in order if (figure := figures[row]) and row.rankable}
    highs = defaultdict(list)  # The upper ends of the intervals in each unit, in order.
    for figure in sorted(ranked.values(), key=lambda figure: bounds(figure)[1]):
        highs[figure.unit].append(bounds(figure)[1])
    result = []
    for row in order:
        if row not in ranked:
            result.append(Place(row, figures[row], None))
            continue
        own = ranked[row]
        ahead = bisect_left(highs[own.unit], ranking_bounds(own)[0])
        result.append(Place(row, own, 1 + ahead, len(highs[own.unit])))
    ranks = Counter(place.rank for place in result)
    for place in result:
        place.shared = place.rank is not None and ranks[place.rank] > 1
    return result


def shaky(place: Place, standings: list[Place]) -> bool:
    """Whether a noisy figure, its own or one near it, could have moved this rank."""
    own = amount(place.figure)
    return any(
        other.figure.status == Status.NOISY
        and own / NOISE_LIMIT < amount(other.figure) < own * NOISE_LIMIT
        for other in standings
        if other.figure and other.rank
    )


def ratio(top: Quantity | None, bottom: Quantity | None) -> Quantity | None:
    """top / bottom, with the two relative uncertainties added in quadrature."""
    if not top or not bottom or top.value is None or not bottom.value or top.unit != bottom.unit:
        return None
    status = Status.NOISY if "noisy" in (top.status, bottom.status) else Status.OK
    quotient = Quantity(top.operation, top.metric, top.value / bottom.value, "ratio", status)
    if top is bottom or top.low is None or bottom.low is None:
        return quotient
    spread = math.exp(min(math.hypot(half_width(top), half_width(bottom)), 50))
    return quotient._replace(low=amount(quotient) / spread, high=amount(quotient) * spread)


def half_width(figure: Quantity) -> float:
    """Of the interval, as a fraction of the value."""
    low, high = bounds(figure)
    return (high - low) / 2 / figure.value if figure.value else 0


def scaled(figure: Quantity | None, factor: float, unit: str) -> Quantity | None:
    if figure is None:
        return None
    value, low, high = (
        None if number is None else number * factor
        for number in (figure.value, figure.low, figure.high)
    )
    return figure._replace(value=value, low=low, high=high, unit=unit)
