"""The one definition of a time's 95% interval: where the same run, made again, would centre."""

import math
from dataclasses import dataclass

import numpy as np

from kembench.measure.time.samples import Samples
from kembench.measure.time.selection import KeptSamples
from kembench.model.noise import BETWEEN_RUNS
from kembench.util.statistics import Estimate, Values, estimate

# The most that a counter's steps can shift each statistic of a constant time, in steps.
_ROUNDING = {"mean": 0.25, "iqm": 0.5}


@dataclass(frozen=True)
class Interval:
    """A statistic, with the parts of its half-width."""

    value: float
    by_groups: float  # From sampling processes and inputs.
    by_keys: float  # From sampling keys, which many inputs may share.
    resolution: float
    frequency: float  # A time in ticks or nanoseconds follows the core's frequency.
    between_runs: float = BETWEEN_RUNS  # As a share of the value.

    @property
    def sampling(self) -> float:
        """The part that more samples would narrow."""
        return max(self.by_groups, self.by_keys)

    @property
    def fixed(self) -> float:
        return math.hypot(self.between_runs * self.value, self.resolution, self.frequency)

    @property
    def estimate(self) -> Estimate:
        return Estimate(self.value, math.hypot(self.sampling, self.fixed))


def frequency_spread(samples: Samples) -> float:
    """How far the core's frequency varied, as a share."""
    shortest, longest = np.quantile(samples["latency"], [0.1, 0.9])
    return float(longest / shortest - 1)


def interval(
    samples: Samples,
    selection: KeptSamples,
    values: Values,
    statistic: str,
    *,
    step: float,
    is_in_cycles: bool,
    has_keys: bool,
    between_runs: float = BETWEEN_RUNS,
    known_spread: float = 0,
) -> Interval:
    """`values` holds one value for each of the samples, in the same unit as `step`.

    The inputs are known to differ by `known_spread`. If those that were timed differ far less, the
    rare slow inputs or keys are still to come, and the mean is as uncertain as that makes it."""
    kept, values = samples[selection.kept], values[selection.kept]
    found = estimate(values, selection.groups, statistic)
    by_keys = estimate(values, kept["key"], statistic) if has_keys else found
    is_unseen = statistic == "mean" and values.std() < known_spread * found.value / 2
    unseen = 1.96 * known_spread * found.value * is_unseen
    keys = len(np.unique(kept["key"])) if has_keys else 0
    return Interval(
        value=found.value,
        by_groups=max(found.half_width, unseen / math.sqrt(len(values))),
        by_keys=max(by_keys.half_width, unseen / math.sqrt(keys)) if has_keys else 0,
        resolution=_ROUNDING.get(statistic, 1) * step,
        frequency=0 if is_in_cycles else found.value * frequency_spread(kept),
        between_runs=between_runs,
    )
