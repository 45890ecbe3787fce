"""The ratios between the times of compared runs, and whether they are significant."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import NormalDist
from string import ascii_uppercase
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kembench.analysis.comparison.pairing import Pair, pairs, time_metrics
from kembench.analysis.comparison.sources import ComparedRun, load
from kembench.analysis.inference import ALPHA, holm
from kembench.analysis.ranking import RankedRow, amount, rank, ranking_bounds, ratio
from kembench.analysis.report_data import Part, default_subject, primitives_of
from kembench.analysis.rows import TOTAL, Row, all_known, is_noisy
from kembench.model.primitive import OPERATIONS, Primitive
from kembench.model.run import Quantity
from kembench.model.status import Status
from kembench.results.read import Results
from kembench.util.errors import UsageError
from kembench.util.text import listing, printable, signed_percent

TIMED = (TOTAL, *OPERATIONS)
_Z95 = NormalDist().inv_cdf(1 - ALPHA / 2)
# How far a whole run may lie from the next, at 95%: more for times that move with the core's
# frequency. It is added only to intervals that do not allow for it.
BETWEEN_RUNS = {"cycles": 0.01, "est-cycles": 0.01}
BETWEEN_RUNS_BY_CLOCK = 0.03


@dataclass
class Change:
    """The two times of one operation, or of the total, in one pair of rows."""

    pair: Pair
    operation: str
    first: Quantity | None
    second: Quantity | None
    ratio: Quantity | None = None  # second / first.
    p: float | None = None  # Corrected for the number of comparisons.

    @property
    def in_both(self) -> bool:
        return bool(self.first and self.second)

    @property
    def noisy(self) -> bool:
        return is_noisy(self.first) or is_noisy(self.second)

    @property
    def error(self) -> float:
        """The standard error of the ratio's logarithm, or 0 if the ratio has no interval."""
        high = self.ratio.high if self.ratio else None
        return math.log(high / amount(self.ratio)) / _Z95 if high else 0

    @property
    def percent(self) -> str:
        return signed_percent(100 * (amount(self.ratio) - 1))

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
    """How two runs order the pairs of rows that both have."""

    rows: int
    same: int
    opposite: int
    tied: int

    @property
    def tau(self) -> float:
        """Kendall's tau, with a pair that either run cannot tell apart counting for neither."""
        return (self.same - self.opposite) / (self.same + self.opposite + self.tied)


def _by_mean(row: Row, operation: str) -> Quantity | None:
    """The time with the mean for each input-dependent part, as the other run has it. None if it has
    no such part."""
    names = row.summed if operation == TOTAL else [operation]
    varying = [name for name in names if row.value("input_dependent", name)]
    parts = [x for n in names if (x := row.get("time_mean" if n in varying else "time", n))]
    if not (varying and (time := row.time(operation))) or len(parts) < len(names):
        return None
    value, low, high = (
        sum(ends) if (ends := all_known(each)) else None
        for each in zip(*((x.value, x.low, x.high) for x in parts), strict=True)
    )
    status = Status.NOISY if any(map(is_noisy, parts)) else time.status
    return time._replace(value=value, low=low, high=high, status=status)


class Comparison:
    """The schemes of one primitive in one run, or one machine of a paper, against the first's."""

    def __init__(
        self, first: ComparedRun, second: ComparedRun, paired: list[Pair], primitive: Primitive
    ) -> None:
        self.first, self.second, self.runs = first, second, (first, second)
        self.between_runs = bool(first.data and second.data)  # Neither is a paper.
        self.primitive, self.primitives = primitive, primitives_of(pair.row for pair in paired)
        self.part = Part.of(primitive, self.primitives)
        self.pairs = [pair for pair in paired if pair.row.primitive == primitive]
        self._paired = {row for pair in paired for row in (pair.first, pair.second)}
        self.metrics = time_metrics(first, second, self.pairs)
        self.subject = default_subject(pair.row for pair in self.pairs)
        self.several_builds = len({pair.row.entry.build for pair in self.pairs}) > 1
        self.widened = [r for r in self.runs if not (r.timing and r.timing.covers_other_runs)]
        changes = (self._change(pair, name) for pair in self.pairs for name in TIMED)
        self.changes = [c for c in changes if c.first or c.second or c.operation == TOTAL]

    def _change(self, pair: Pair, operation: str) -> Change:
        first = pair.first.time(operation, self.metrics.first)
        second = pair.second.time(operation, self.metrics.second)
        if self.metrics[:2] == ("time", "time") and self.first.timing and self.second.timing:
            by_mean = [run.timing.mean_if_input_dependent for run in self.runs if run.timing]
            if by_mean == [False, True]:
                first = _by_mean(pair.first, operation) or first
            elif by_mean == [True, False]:
                second = _by_mean(pair.second, operation) or second
        if not (first and self.metrics.alike):
            return Change(pair, operation, first, second)
        added = [BETWEEN_RUNS.get(first.unit, BETWEEN_RUNS_BY_CLOCK)] * len(self.widened)
        return Change(pair, operation, first, second, ratio(second, first, *added))

    @property
    def title(self) -> str:
        return self.part.title(f"{self.second.letter} against {self.first.letter}")

    def file_name(self, stem: str) -> str:
        return f"{stem}-{self.second.letter.lower()}{self.part.ending}"

    def unpaired(self, run: ComparedRun) -> list[Row]:
        """The run's rows without a partner. Those of a primitive that is not compared at all go
        with the first that is, except a paper's, which may well cover more than was run."""
        others = bool(run.data) and self.primitive == self.primitives[0]
        return [
            row
            for row in run.rows
            if row not in self._paired
            and (
                row.primitive == self.primitive or (others and row.primitive not in self.primitives)
            )
        ]

    def label(self, pair: Pair) -> str:
        return pair.row.name + f" {pair.row.entry.build}" * self.several_builds

    def of(self, operation: str) -> list[Change]:
        return [change for change in self.changes if change.operation == operation]

    def ranked(self, operation: str) -> list[tuple[Change, RankedRow, RankedRow]]:
        """Each change with its rank in either run, among the rows that both runs timed."""
        changes = {change.pair.row: change for change in self.of(operation)}
        before = rank({row: c.first if c.in_both else None for row, c in changes.items()})
        after = rank({row: c.second if c.in_both else None for row, c in changes.items()})
        later = {each.row: each for each in after}
        return [(changes[each.row], each, later[each.row]) for each in before]

    def shared(self, operation: str, kind: str) -> list[Change]:
        """The changes of the rows of one kind that completed, and that both runs timed."""
        changes = (change for change in self.of(operation) if change.in_both)
        return [c for c in changes if c.pair.row.entry.kind == kind and c.pair.row.completed]

    def agreement(self, operation: str, kind: str) -> Agreement | None:
        changes = self.shared(operation, kind)
        if len(changes) < 2:
            return None
        same = opposite = 0
        for signs in orders(changes):
            same += int(np.count_nonzero(signs > 0))
            opposite += int(np.count_nonzero(signs < 0))
        return Agreement(len(changes), same, opposite, math.comb(len(changes), 2) - same - opposite)


def orders(changes: list[Change]) -> Iterator[NDArray[np.int8]]:
    """For each change against the later ones: 1 if both runs order them alike, -1 if they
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


def compare(sources: Sequence[Results | str]) -> tuple[list[Comparison], list[ComparedRun]]:
    """Compare each source with the first. Also return the papers' machines that share no row."""
    first, *others = (run for source in sources for run in load(source))
    if not others:
        raise UsageError(f"Name something to compare {first.name} with: a run, a CSV or a paper.")
    if len(others) >= len(ascii_uppercase):
        raise UsageError(f"That makes {len(others) + 1} runs and machines. Compare at most 26.")
    paired = {run: pairs(first, run) for run in others}
    related = [run for run in others if paired[run]]
    unrelated = [run for run in others if run not in related]
    # Only a whole argument without a shared row is a mistake.
    matched = {run.argument for run in [first, *related] if related}
    for run in (run for run in unrelated if run.argument not in matched):
        raise UsageError(
            f"{first.name} and {run.argument} have no scheme, implementation and build in common. "
            f"The first has {_names(first)}; the second has {_names(run)}."
        )
    for run, letter in zip([first, *related], ascii_uppercase, strict=False):
        run.letter = letter
    comparisons = [
        Comparison(first, run, paired[run], primitive)
        for run in related
        for primitive in primitives_of(pair.row for pair in paired[run])
    ]
    changes = tested(comparisons)
    scores = [abs(math.log(amount(change.ratio))) / change.error for change in changes]
    for change, p in zip(changes, holm([math.erfc(z / math.sqrt(2)) for z in scores]), strict=True):
        change.p = p
    return comparisons, unrelated


def _names(run: ComparedRun) -> str:
    builds = listing(row.entry.build for row in run.rows if row.entry.build)
    implementations = listing((row.entry.implementation for row in run.rows), most=6)
    names = f"{listing((row.scheme for row in run.rows), most=6)} as {implementations}"
    return printable(names + (f", built by {builds}" if builds else ""))


def compared_runs(comparisons: list[Comparison]) -> list[ComparedRun]:
    return [comparisons[0].first, *dict.fromkeys(each.second for each in comparisons)]


def problems(comparisons: list[Comparison]) -> list[str]:
    """What could not be read from the results folders."""
    return [f"{run.name}: {text}" for run in compared_runs(comparisons) for text in run.problems]


def tested(comparisons: list[Comparison]) -> list[Change]:
    """The changes that get a p-value: those that have an interval and are not noisy."""
    return [c for each in comparisons for c in each.changes if c.error and not c.noisy]
