"""Choose one sample for each input, so that whether an input counts never depends on its cost.

An input counts once two of its calls have started on an undisturbed core, whatever happened after
they started. Its time is that of its fastest undisturbed call. It is timed again, up to a limit,
until a second undisturbed call confirms that time."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from kembench.measure.time import samples as sampling
from kembench.measure.time.samples import Mask, Samples
from kembench.model.cost import LEAST_SPREAD

AGREEMENT = 0.03
_MOST_ATTEMPTS = 6
_RARE = 0.15  # Of the inputs.

Indices = NDArray[np.intp]


@dataclass(frozen=True)
class KeptSamples:
    """The arrays hold one element for each input that counts."""

    kept: Indices  # The sample that gives its time.
    groups: NDArray[np.int64]  # The process that first timed it.
    # Another defensible choice of samples. If that gives another result, neither can be trusted.
    alternative: Indices
    confirmed: Mask
    input_dependent: bool

    @property
    def group_count(self) -> int:
        return len(np.unique(self.groups))


def is_repeatable(samples: Samples) -> bool:
    """Whether each input always gave the same bytes. A scheme's own generator prevents that."""
    ordered = samples[["input", "digest"]][np.argsort(samples["input"])]
    return not np.any((np.diff(ordered["input"]) == 0) & (np.diff(ordered["digest"]) != 0))


class _Inputs:
    """The samples of one operation, by input."""

    def __init__(self, samples: Samples, ratio: float | None, step: float) -> None:
        started = sampling.started_undisturbed(samples, ratio)
        undisturbed, values = sampling.undisturbed(samples, ratio), samples["value"]
        _, self.earliest, owner, counts = np.unique(
            samples["input"], return_index=True, return_inverse=True, return_counts=True
        )
        starts = np.cumsum(counts) - counts
        by_merit = np.lexsort((values, ~undisturbed, ~started, owner))
        self.best, self.second = by_merit[starts], by_merit[starts + (counts > 1)]
        self.first = np.lexsort((~undisturbed, ~started, owner))[starts]
        self.attempts = np.bincount(owner, started, len(counts))

        fastest = values[self.best]

        def agree(calls: int) -> Mask:
            last = by_merit[starts + np.minimum(counts, calls) - 1]
            is_close = values[last] <= (1 + AGREEMENT) * fastest + step
            return np.asarray((counts >= calls) & undisturbed[last] & is_close)

        self.confirmed = agree(2)
        # Two calls may be disturbed alike, so where few inputs are slow, those need a third call.
        is_slow = self.confirmed & (fastest > (1 + 2 * AGREEMENT) * np.median(fastest))
        if 0 < is_slow.sum() <= max(2, _RARE * self.confirmed.sum()):
            self.confirmed &= ~is_slow | agree(3)


def to_repeat(samples: Samples, ratio: float | None, step: float) -> tuple[Samples, Samples]:
    """A sample of each input that needs its second attempt, and of each that needs confirming."""
    if not is_repeatable(samples):
        return samples[:0], samples[:0]
    inputs = _Inputs(samples, ratio, step)
    doubtful = ~inputs.confirmed & (inputs.attempts >= 2) & (inputs.attempts < _MOST_ATTEMPTS)
    return samples[inputs.earliest[inputs.attempts == 1]], samples[inputs.earliest[doubtful]]


def _deviations(values: NDArray[np.float64], groups: NDArray[np.int64]) -> NDArray[np.float64]:
    """From the mean of each value's group, scaled so that their squares estimate the variance."""
    _, owner, sizes = np.unique(groups, return_inverse=True, return_counts=True)
    size, mean = sizes[owner], (np.bincount(owner, values) / sizes)[owner]
    return np.asarray(((values - mean) * np.sqrt(size / np.maximum(size - 1, 1)))[size > 1])


def _depends_on_input(samples: Samples, inputs: _Inputs, counted: Mask, step: float) -> bool:
    """Inputs must differ from each other by much more than the calls of one input do."""
    chosen = counted & inputs.confirmed
    is_reliable = 2 * chosen.sum() > counted.sum()  # Very long calls are seldom undisturbed.
    chosen = chosen if is_reliable else counted
    values = samples["value"][inputs.best[chosen]]
    deviations = np.sort(np.abs(_deviations(values, samples["process"][inputs.earliest[chosen]])))
    if len(deviations) < 2:
        return False
    # The largest is left out, since one input may have been disturbed alike in all its calls.
    spread = np.sqrt(np.mean(deviations[:-1] ** 2)) if is_reliable else np.median(deviations)
    gaps = samples["value"][inputs.second[counted]] - samples["value"][inputs.best[counted]]
    least = max(LEAST_SPREAD * values.mean(), 3 * np.median(np.abs(gaps)), step)
    return bool(spread > least)


def each_sample(samples: Samples, kept: Mask, ratio: float | None, step: float) -> KeptSamples:
    """Treat each kept sample as an input of its own, for when calls are not repeated. Dependence
    on the input is then judged by the median deviation of the undisturbed samples, so that a few
    outliers cannot pass for it."""
    undisturbed = sampling.undisturbed(samples, ratio)
    values = samples["value"][undisturbed]
    deviations = _deviations(values, samples["process"][undisturbed])
    varies = len(deviations) >= 2 and np.median(np.abs(deviations)) > max(
        LEAST_SPREAD * values.mean(), step
    )
    indices = np.flatnonzero(kept)
    alternative = np.flatnonzero(undisturbed)
    return KeptSamples(
        indices, samples["process"][indices], alternative, undisturbed[indices], bool(varies)
    )


def select(samples: Samples, ratio: float | None, step: float) -> KeptSamples:
    """`step` is the resolution of the counter, in the unit of the samples' values."""
    if not is_repeatable(samples):
        return each_sample(samples, sampling.started_undisturbed(samples, ratio), ratio, step)
    inputs = _Inputs(samples, ratio, step)
    counted = inputs.attempts >= 2
    return KeptSamples(
        kept=inputs.best[counted],
        groups=samples["process"][inputs.earliest[counted]],
        alternative=inputs.first[counted],
        confirmed=inputs.confirmed[counted],
        input_dependent=_depends_on_input(samples, inputs, counted, step),
    )


def least_disturbed(samples: Samples) -> KeptSamples:
    """For want of an undisturbed core: the samples that started on the least disturbed one, and
    of those the fastest of each input."""
    share = min(1, max(0.25, 8 / len(samples)))
    kept = samples["ratio_before"] <= np.quantile(samples["ratio_before"], share)
    if len(np.unique(samples["process"][kept])) < 2:
        kept[:] = True  # One process would give no interval.
    fastest_first = np.flatnonzero(kept)[np.argsort(samples["value"][kept])]
    once = fastest_first[np.unique(samples["input"][fastest_first], return_index=True)[1]]
    return each_sample(samples, np.isin(np.arange(len(samples)), once), None, 0)
