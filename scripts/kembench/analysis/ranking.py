"""Ranks and ratios, only among rows of the same primitive, category, kind and unit."""

import math
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from kembench.analysis.rows import Row, is_noisy
from kembench.model import metrics
from kembench.model.run import Quantity
from kembench.model.status import Status

NOISE_LIMIT = 2  # Other work on the machine slows code by less than this factor.


def kind_name(kind: str) -> str:
    return "unknown kind" if kind == "unknown" else kind


class Group(NamedTuple):
    """What rows must share to be ranked together."""

    category: int | None
    kind: str  # Empty for values that do not depend on the implementation, such as a key's size.
    primitive: str = ""  # Empty if all the rows are of one primitive.

    @property
    def title(self) -> str:
        name = "No claimed category" if self.category is None else f"Category {self.category}"
        return ", ".join(filter(None, [name, kind_name(self.kind), self.primitive]))


@dataclass
class RankedRow:
    row: Row
    quantity: Quantity | None  # What it is ranked by.
    group: Group
    best: Row  # The first row of the group.
    rank: int | None = None  # 1 + the number of rows that are clearly better; None if unranked.
    out_of: int = 0
    shared: bool = False


def groups(rows: Iterable[Row], by_kind: bool = True) -> dict[Group, list[Row]]:
    rows, found = list(rows), defaultdict(list)
    mixed = len({row.primitive.name for row in rows}) > 1
    for row in rows:
        kind = row.entry.kind if by_kind else ""
        found[Group(row.info.category, kind, row.primitive.name * mixed)].append(row)
    order = sorted(found, key=lambda each: (each.primitive, each.category or math.inf, each.kind))
    return {group: found[group] for group in order}


def amount(quantity: Quantity | None) -> float:
    """The value, or infinity if it is missing, so that it sorts last."""
    return math.inf if quantity is None or quantity.value is None else quantity.value


def bounds(quantity: Quantity) -> tuple[float, float]:
    """The 95% interval, which is a point if the value has none."""
    if quantity.low is None or quantity.high is None:
        return amount(quantity), amount(quantity)
    return quantity.low, quantity.high


def ranking_bounds(quantity: Quantity) -> tuple[float, float]:
    """The interval by which a value is ranked. A noisy one is cut off, since two slow samples can
    give an interval that reaches zero, and so a share of first place."""
    low, high = bounds(quantity)
    return max(low, amount(quantity) / NOISE_LIMIT) if is_noisy(quantity) else low, high


def below(first: Quantity, second: Quantity) -> bool:
    """Whether the first is smaller by more than the uncertainty of both."""
    return first.unit == second.unit and ranking_bounds(first)[1] < ranking_bounds(second)[0]


def _order(row: Row, quantity: Quantity | None) -> tuple[bool, float, tuple[str, ...]]:
    return not row.completed, amount(quantity), row.entry.key


def ordered(rows: Iterable[Row], metric: str = "total_time") -> list[Row]:
    """The rows from best to worst, whatever their groups."""
    return sorted(rows, key=lambda row: _order(row, row.get(metric)))


def rank_by(
    rows: Iterable[Row], metric: str, operation: str = "", by_kind: bool = True
) -> list[RankedRow]:
    return rank({row: row.get(metric, operation) for row in rows}, by_kind)


def _as_cost(quantity: Quantity | None) -> Quantity | None:
    """A value of which less is better: the quantity itself, or the inverse of a rate."""
    if not (quantity and metrics.find(quantity.metric).more_is_better):
        return quantity
    value, high, low = (1 / x if x else math.inf for x in (quantity.value, *bounds(quantity)))
    return quantity._replace(value=value, low=low, high=high)


def rank(quantities: dict[Row, Quantity | None], by_kind: bool = True) -> list[RankedRow]:
    """All the rows, group after group and best first. Overlapping intervals share a rank."""
    costs = {row: _as_cost(quantity) for row, quantity in quantities.items()}
    result = []
    for group, rows in groups(quantities, by_kind).items():
        rows.sort(key=lambda row: _order(row, costs[row]))
        members = [RankedRow(row, quantities[row], group, rows[0]) for row in rows]
        ranked = [(x, cost) for x in members if (cost := costs[x.row]) and x.row.rankable]
        highs = defaultdict(list)  # The upper ends of the intervals in each unit, in order.
        for unit, high in sorted((quantity.unit, bounds(quantity)[1]) for _, quantity in ranked):
            highs[unit].append(high)
        for each, quantity in ranked:
            each.rank = 1 + bisect_left(highs[quantity.unit], ranking_bounds(quantity)[0])
            each.out_of = len(highs[quantity.unit])
        counts = Counter(each.rank for each in members)
        for each, _ in ranked:
            each.shared = counts[each.rank] > 1
        result += members
    return result


def rests_on_noise(own: RankedRow, group: list[RankedRow]) -> bool:
    """Whether a noisy value, the row's own or one near it, could have changed its rank."""
    low, high = amount(own.quantity) / NOISE_LIMIT, amount(own.quantity) * NOISE_LIMIT
    return any(
        each.rank and is_noisy(each.quantity) and low < amount(each.quantity) < high
        for each in group
    )


def ratio(
    top: Quantity | None, bottom: Quantity | None, *further_uncertainties: float
) -> Quantity | None:
    """top / bottom, with the relative uncertainties added in quadrature."""
    if not top or not bottom or top.value is None or not bottom.value or top.unit != bottom.unit:
        return None
    status = Status.NOISY if is_noisy(top) or is_noisy(bottom) else Status.OK
    quotient = Quantity(top.operation, top.metric, top.value / bottom.value, "ratio", status)
    if top is bottom or top.low is None or bottom.low is None:
        return quotient
    spread = math.hypot(half_width(top), half_width(bottom), *further_uncertainties)
    if spread >= 1:  # Either value might be nearly zero, and the ratio anything.
        return quotient._replace(status=Status.NOISY)
    factor = math.exp(spread)
    return quotient._replace(low=amount(quotient) / factor, high=amount(quotient) * factor)


def half_width(quantity: Quantity) -> float:
    """Half the width of the interval, as a fraction of the value."""
    low, high = bounds(quantity)
    return (high - low) / 2 / quantity.value if quantity.value else 0


def scaled(quantity: Quantity | None, factor: float, unit: str) -> Quantity | None:
    if quantity is None:
        return None
    numbers = quantity.value, quantity.low, quantity.high
    value, low, high = (None if number is None else number * factor for number in numbers)
    return quantity._replace(value=value, low=low, high=high, unit=unit)
