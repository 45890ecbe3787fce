"""The samples of one operation of one implementation: what to time next, and what they show."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from kembench.measure.options import TimingOptions
from kembench.measure.rounds import Repeated
from kembench.measure.time import noise, selection, uncertainty
from kembench.measure.time import samples as sampling
from kembench.measure.time.counters import Stopwatch
from kembench.measure.time.inputs import MOST_INPUTS, Input
from kembench.measure.time.samples import Samples
from kembench.measure.time.selection import KeptSamples
from kembench.measure.time.uncertainty import Interval
from kembench.model.noise import BETWEEN_RUNS, Noise
from kembench.model.primitive import find_operation
from kembench.util.statistics import Values, point
from kembench.util.student import t_quantile

# The nanoseconds of timed calls, and the most inputs, that one process gives to one operation.
_CONSTANT_COST_GROUP = 700_000, 12
_INPUT_DEPENDENT_GROUP = 20_000_000, 2048
_LEAST_GROUP = {1_000_000: 8, 5_000_000: 4, math.inf: 2}  # For calls up to this many nanoseconds.
_PROCESSES_FOR_ITERATIONS = 20
_INPUTS_FOR_P99 = 1000
_GROUPS_TO_FORESEE, _MANY_GROUPS = 4, 20  # Enough to judge a series' needs, and what it will have.
_LEAST_GROWTH = (
    1.25  # Of the samples of a series that is unsettled for another cause than its width.
)
_NANOSECONDS_FOR_RETRIES = 200_000_000  # Of inputs, in which to look for retries that are rare.


class Verdict(NamedTuple):
    """A time, the samples that it rests on, and whether it can be quoted."""

    chosen: KeptSamples
    interval: Interval
    noise: Noise | None  # None if the time is `ok`.


@dataclass(eq=False)
class Series(Repeated):
    operation: str
    watch: Stopwatch
    options: TimingOptions
    nanoseconds: float = 0  # Of one call, roughly.
    has_keys: bool = True
    repeats: bool = True  # Whether calls on one input should take the same time.
    known_dependence: bool | None = None  # On the input, if the samples cannot show it.
    known_spread: float = 0  # Between inputs, as a share of their mean, by the round trips.
    between_runs: float = BETWEEN_RUNS
    batch: int = 1  # The calls in each sample. Samples and verdicts are those of whole batches.
    preparation: float = 0  # The nanoseconds that making one input takes.
    most_inputs: int = MOST_INPUTS  # In one process.
    verdict: Verdict | None = None  # As of the last review.
    _parts: list[Samples] = field(default_factory=lambda: [np.zeros(0, sampling.DTYPE)])
    _count: int = 0

    def add(self, samples: Samples) -> None:
        self._parts.append(samples)
        self._count += len(samples)
        if self.options.iterations:
            self.settled = self._count >= self.options.iterations

    @property
    def samples(self) -> Samples:
        if len(self._parts) > 1:
            self._parts = [np.concatenate(self._parts)]
        return self._parts[0]

    @property
    def input_dependent(self) -> bool:
        return self.verdict is not None and self.verdict.chosen.input_dependent

    @property
    def by_mean(self) -> bool:
        operation = find_operation(self.operation)
        return operation is not None and operation.by_mean

    def statistic(self, chosen: KeptSamples) -> str:
        return (
            "mean"
            if self.by_mean
            else self.options.statistic_for(input_dependent=chosen.input_dependent)
        )

    @property
    def cost(self) -> float:
        """The nanoseconds of one call, with its share of making an input that is timed twice."""
        return self.nanoseconds + self.preparation / 2

    @property
    def group_size(self) -> int:
        """How many new inputs one process should time."""
        if iterations := self.options.iterations:
            share = min(500, math.ceil(iterations / _PROCESSES_FOR_ITERATIONS))
            return min(share, self.most_inputs, iterations - self._count)
        allowed, most = _CONSTANT_COST_GROUP
        if self.verdict and (self.input_dependent or self.by_mean):
            # Groups grow gradually, so that none outweighs all those before it.
            allowed, limit = _INPUT_DEPENDENT_GROUP
            most = min(limit, max(most, len(self.verdict.chosen.kept) // 3))
        elif self.verdict and self.preparation > _CONSTANT_COST_GROUP[0]:
            # Inputs that are slow to make start in small groups, but hundreds may be needed.
            allowed = _INPUT_DEPENDENT_GROUP[0]
            most = max(2, min(most, len(self.verdict.chosen.kept) // 3))
        least = next(size for limit, size in _LEAST_GROUP.items() if self.cost <= limit)
        return min(most, self.most_inputs, max(least, math.ceil(allowed / self.nanoseconds)))

    @property
    def turn_seconds(self) -> float:
        return self.cost * self.group_size / 1e9

    @property
    def _column(self) -> str:
        return "raw" if self.options.iterations else "value"

    @property
    def unit(self) -> str:
        return self.watch.counter.unit if self.options.iterations else self.watch.unit

    def next_inputs(self, ratio: float | None, new_input: Callable[[], Input]) -> list[Input]:
        """Processes alternate between a group of new inputs and the second attempts at them. The
        few inputs that remain unconfirmed go along with either."""
        size, repeats = self.group_size, []
        if self._count and self.repeats and not self.options.iterations:
            second, doubtful = selection.to_repeat(self.samples, ratio, self.step("value"))
            chosen = np.concatenate([second, doubtful[:size]])[: self.most_inputs]
            repeats = [Input(*each) for each in chosen[["input", "key"]].tolist()]
            if 2 * len(second) >= size:
                return repeats
        return repeats + [new_input() for _ in range(min(size, self.most_inputs - len(repeats)))]

    def step(self, column: str) -> float:
        """The resolution of one column of the samples."""
        counter, timer = self.watch.counter, self.watch.timer
        if column == "ns":
            return timer.step / timer.per_ns
        is_estimated = column == "value" and self.watch.unit == "est-cycles"
        return counter.step / (timer.per_cycle if is_estimated else 1)

    def interval(self, chosen: KeptSamples, statistic: str, column: str | None = None) -> Interval:
        column = column or self._column
        return uncertainty.interval(
            self.samples,
            chosen,
            self.samples[column],
            statistic,
            step=self.step(column),
            is_in_cycles=column != "ns" and self.unit.endswith("cycles"),
            has_keys=self.has_keys,
            between_runs=self.between_runs,
            known_spread=self.known_spread,
        )

    def values(self, indices: selection.Indices) -> Values:
        return np.asarray(self.samples[self._column][indices])

    def _select(self, ratio: float | None) -> KeptSamples:
        if self.options.iterations:
            everything = np.ones(len(self.samples), dtype=bool)
            return selection.each_sample(self.samples, everything, ratio, self.step("value"))
        if not self.repeats:
            started = sampling.started_undisturbed(self.samples, ratio)
            return selection.each_sample(self.samples, started, ratio, self.step("value"))
        return selection.select(self.samples, ratio, self.step("value"))

    def judge(self, ratio: float | None) -> Verdict | None:
        """`ratio` is that of the probes on an undisturbed core. None if there are no samples."""
        samples = self.samples
        if len(samples) == 0:
            return None
        chosen = self._select(ratio)
        groups = chosen.group_count
        if groups < 2 and not self.options.iterations:
            chosen = selection.least_disturbed(samples)
        if self.known_spread or self.known_dependence is not None:
            chosen = replace(
                chosen, input_dependent=bool(self.known_spread or self.known_dependence)
            )
        statistic = self.statistic(chosen)
        found, values = self.interval(chosen, statistic), self.values(chosen.kept)
        other = self.values(chosen.alternative)
        started = sampling.started_undisturbed(samples, ratio)
        evidence = noise.Evidence(
            interval=found,
            groups=groups,
            inputs=len(values),
            input_dependent=chosen.input_dependent,
            undisturbed_share=float(started.mean()),
            finished_share=sampling.undisturbed(samples, ratio).sum() / max(1, started.sum()),
            confirmed_share=float(values[chosen.confirmed].sum() / values.sum()),
            alternative=point(other, statistic) if len(other) else 0,
        )
        return Verdict(chosen, found, noise.diagnose(evidence, self.options))

    def _widest(self, found: Interval, groups: int) -> float:
        """The sampling error at which to stop. It is past the goal, since stopping at the first
        lucky round would flatter the interval. The fewer the groups, the wider the margin."""
        goal = self.options.goal(input_dependent=self.input_dependent) / 100 * found.value
        room = math.sqrt(goal**2 - found.fixed**2) if goal > found.fixed else goal
        return (1 - 2 / max(4, groups)) * room

    def _is_narrow(self, found: Interval, groups: int) -> bool:
        return found.sampling <= self._widest(found, groups)

    @property
    def seconds_needed(self) -> float:
        """Roughly the time that more inputs would need to settle it. It is 0 while the
        groups are too few to tell."""
        if self.verdict is None or self.verdict.chosen.group_count < _GROUPS_TO_FORESEE:
            return 0
        chosen, found = self.verdict.chosen, self.verdict.interval
        spent = self._count * self.nanoseconds + len(chosen.kept) * self.preparation
        # With more groups, Student's t falls to about 2.
        error = 2 * found.sampling / t_quantile(chosen.group_count - 1, 0.975)
        growth = (error / self._widest(found, _MANY_GROUPS)) ** 2
        if self.verdict.noise is None and self.input_dependent:
            growth = max(growth, _INPUTS_FOR_P99 / len(chosen.kept))
        return (max(growth, _LEAST_GROWTH) - 1) * spent / 1e9 if math.isfinite(growth) else 0

    def review(self, ratio: float | None) -> None:
        """Judge the samples so far, and decide whether they are enough."""
        self.verdict = verdict = self.judge(ratio)
        if verdict is None or self.options.iterations:
            return
        chosen, groups = verdict.chosen, verdict.chosen.group_count
        self.nanoseconds = float(self.samples["ns"][chosen.kept].mean())
        self.settled = (
            (verdict.noise is None or not verdict.noise.cause.more_samples_help)
            and groups > self.options.least_groups
            and self._is_narrow(verdict.interval, groups)
        )
        if self.settled and chosen.input_dependent:
            enough = self.options.quick or len(chosen.kept) >= _INPUTS_FOR_P99
            self.settled = enough and self._is_narrow(self.interval(chosen, "mean"), groups)
        elif self.settled and self.by_mean and not self.options.quick:
            # A few slow calls in a hundred would move the mean, and the first inputs may have none.
            wanted = min(_INPUTS_FOR_P99, _NANOSECONDS_FOR_RETRIES / self.nanoseconds)
            self.settled = len(chosen.kept) >= wanted

    @property
    def needs_more_keys(self) -> bool:
        if self.settled or self.verdict is None or self.verdict.chosen.group_count < 3:
            return False
        found = self.verdict.interval
        goal = self.options.goal(input_dependent=self.input_dependent) / 100 * found.value
        return found.by_keys > max(1.3 * found.by_groups, goal / 2)
