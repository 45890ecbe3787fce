"""Ratios between two sides, and whether they are more than noise."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from statistics import NormalDist
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kembench.analysis.comparison.pairing import MEASURES, TOTAL, Pair, basis, pairs, time_of
from kembench.analysis.comparison.sources import Side
from kembench.analysis.inference import ALPHA, holm
from kembench.analysis.ranking import Place, amount, groups, half_width, rank, ranking_bounds
from kembench.model.run import Quantity
from kembench.model.status import Status
from kembench.report.setting import covers_other_runs

_Z95 = NormalDist().inv_cdf(1 - ALPHA / 2)
# How far a whole run may lie from the next, at 95%: more for times that move with the core's
# frequency. It is added only to intervals that do not allow for it, as those of version 1.0.0.
BETWEEN_RUNS = {"cycles": 0.01, "est-cycles": 0.01}
BETWEEN_RUNS_BY_CLOCK = 0.03


@dataclass
class Change:
    pair: Pair
    measure: str
    first: Quantity | None
    second: Quantity | None
    ratio: Quantity | None = None  # second / first.
    error: float | None = None  # The standard error of its logarithm.
    p: float | None = None  # Corrected for the number of comparisons.

    @property
    def noisy(self) -> bool:
        return any(figure and figure.status == Status.NOISY for figure in (self.first, self.second))

    @property
    def verdict(self) -> str:
        if self.noisy:
            return "noisy"
        if self.p is None:
            return ""
        if self.p >= ALPHA:
            return "same"
        return "slower" if amount(self.ratio) > 1 else "faster"


class Agreement(NamedTuple):
    """How two sides order the pairs of rows that both have."""

    rows: int
    same: int
    opposite: int
    tied: int

    @property
    def tau(self) -> float:
        """Kendall's, with a pair that either side cannot tell apart counting for neither."""
        return (self.same - self.opposite) / (self.same + self.opposite + self.tied)


class Comparison:
    def __init__(self, first: Side, second: Side) -> None:
        self.first, self.second = first, second
        self.pairs = pairs(first, second)
        self.basis = basis(first, second, self.pairs)
        self.several_builds = len({pair.row.entry.build for pair in self.pairs}) > 1
        self.widened = [side for side in (first, second) if not covers_other_runs(side.run)]
        self.changes = {
            (pair, measure): change
            for pair in self.pairs
            for measure in MEASURES
            if (change := self._change(pair, measure)).first or change.second or measure == TOTAL
        }

    def _change(self, pair: Pair, measure: str) -> Change:
        first = time_of(pair.first, self.basis.first, measure)
        second = time_of(pair.second, self.basis.second, measure)
        change = Change(pair, measure, first, second)
        if not (first and second and self.basis.alike and first.unit == second.unit):
            return change
        value = amount(second) / amount(first)
        change.ratio = Quantity(
            measure, "ratio", value, "ratio", Status.NOISY if change.noisy else Status.OK
        )
        if first.low is not None and second.low is not None:
            between = BETWEEN_RUNS.get(first.unit, BETWEEN_RUNS_BY_CLOCK)
            added = [between for _ in self.widened]
            spread = min(math.hypot(half_width(first), half_width(second), *added), 50)
            change.error = spread / _Z95
            low, high = value / math.exp(spread), value * math.exp(spread)
            change.ratio = change.ratio._replace(low=low, high=high)
        return change

    def label(self, pair: Pair) -> str:
        entry = pair.row.entry
        return f"{entry.scheme} {entry.implementation}" + f" {entry.build}" * self.several_builds

    def of(self, measure: str) -> list[Change]:
        return [change for change in self.changes.values() if change.measure == measure]

    def ranked(self, measure: str) -> Iterator[tuple[str, list[tuple[Change, Place, Place]]]]:
        """Each group's changes, with their places on either side among the rows that both have."""
        changes = {change.pair.row: change for change in self.of(measure)}
        for group, rows in groups(changes).items():
            both = {row for row in rows if changes[row].first and changes[row].second}
            before = rank({row: changes[row].first if row in both else None for row in rows})
            after = rank({row: changes[row].second if row in both else None for row in rows})
            later = {place.row: place for place in after}
            yield group.title, [(changes[place.row], place, later[place.row]) for place in before]

    def shared(self, measure: str, kind: str) -> list[Change]:
        """The changes of the rows of one kind that finished, and have this time in both sources."""
        return [
            change
            for change in self.of(measure)
            if change.pair.row.entry.kind == kind and change.pair.row.sound
            if change.first and change.second
        ]

    def agreement(self, measure: str, kind: str) -> Agreement | None:
        changes = self.shared(measure, kind)
        if len(changes) < 2:
            return None
        same = opposite = 0
        for signs in orders(changes):
            same += int(np.count_nonzero(signs > 0))
            opposite += int(np.count_nonzero(signs < 0))
        return Agreement(len(changes), same, opposite, math.comb(len(changes), 2) - same - opposite)


def orders(changes: list[Change]) -> Iterator[NDArray[np.int8]]:
    """For each change against the later ones: 1 if both sources order them alike, -1 if they
    order them oppositely, and 0 if either cannot tell them apart."""
    before = _orders([change.first for change in changes if change.first])
    after = _orders([change.second for change in changes if change.second])
    return (first * second for first, second in zip(before, after, strict=True))


def _orders(times: list[Quantity]) -> Iterator[NDArray[np.int8]]:
    """As `below`, for one time against all the later ones at once."""
    low, high = np.array([ranking_bounds(time) for time in times]).reshape(-1, 2).T.copy()
    unit = np.unique([time.unit for time in times], return_inverse=True)[1]
    for index in range(len(times)):
        later = slice(index + 1, None)
        signs = (high[index] < low[later]).astype(np.int8) - (high[later] < low[index])
        yield signs * (unit[later] == unit[index])


def tested(comparisons: list[Comparison]) -> list[Change]:
    changes = (change for each in comparisons for change in each.changes.values())
    return [change for change in changes if change.error and not change.noisy]


def judge(comparisons: list[Comparison]) -> None:
    """Give each ratio that has an interval its p-value, corrected over all the comparisons."""
    changes = tested(comparisons)
    scores = [abs(math.log(amount(change.ratio))) / (change.error or 1) for change in changes]
    for change, p in zip(changes, holm([math.erfc(z / math.sqrt(2)) for z in scores]), strict=True):
        change.p = p


def detectable(change: Change, tests: int) -> float:
    """The slowdown, as a fraction, from which `change` is sure to count as significant."""
    return math.expm1(NormalDist().inv_cdf(1 - ALPHA / 2 / tests) * (change.error or 0))
