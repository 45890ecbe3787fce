"""A statistic and its 95% interval.

Samples are not independent: those of one process share its addresses, and those of one key share
its cost. So every variance is cluster-robust, over the clusters that the caller names."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from kembench.util.student import t_quantile

Values = NDArray[np.float64]
Clusters = NDArray[np.int64]

QUANTILES = {"min": 0, "q1": 0.25, "median": 0.5, "q3": 0.75, "p99": 0.99, "max": 1}


@dataclass(frozen=True)
class Estimate:
    value: float
    half_width: float  # Infinite if the samples are too few to tell.

    @property
    def percent(self) -> float:
        return 100 * self.half_width / self.value


def half_width(influence: Values, clusters: Clusters) -> float:
    """For a statistic whose error is the mean of each sample's influence."""
    sizes = np.bincount(clusters)
    sizes = sizes[sizes > 0]
    if len(sizes) < 2:
        return math.inf
    # A few large clusters among small ones count as few.
    effective = max(2.0, sizes.sum() ** 2 / (sizes**2).sum())
    sums = np.bincount(clusters, influence - influence.mean())
    deviation = math.sqrt((sums**2).sum() * effective / (effective - 1)) / len(influence)
    return t_quantile(effective - 1, 0.975) * deviation


def _independent_count(values: Values, clusters: Clusters) -> float:
    """How many independent samples these are worth: their number over Kish's design effect. That
    is taken from their ranks, so that it serves every quantile."""
    ordered = np.sort(values)
    ranks = np.searchsorted(ordered, values) + np.searchsorted(ordered, values, "right")
    squares = (ranks - ranks.mean()) ** 2
    clustered = (np.bincount(clusters, ranks - ranks.mean()) ** 2).sum()
    return len(values) / max(1.0, clustered / squares.sum()) if squares.any() else len(values)


def _share_error(share: float, count: float) -> float:
    """The least error of a share, since a few clusters can agree by chance."""
    return 1.96 * math.sqrt(share * (1 - share) / count)


def _quantile(values: Values, clusters: Clusters, share: float) -> Estimate:
    """Woodruff's interval: that of the share below the quantile, mapped through the quantiles."""
    value = float(np.quantile(values, share))
    error = half_width(np.sign(values - value) / 2, clusters)
    error = max(error, _share_error(share, _independent_count(values, clusters)))
    if math.isinf(error) or (share > 0.5 and share + error > 1):
        return Estimate(value, math.inf)
    ends = np.clip([share - error, share + error], 0, 1)
    bounds = np.quantile(values, ends, method="inverted_cdf")
    return Estimate(value, float(np.abs(bounds - value).max()))


def _interquartile_mean(values: Values, clusters: Clusters) -> Estimate:
    """Its influence is the winsorised value over the share used. A mode that lies just outside this
    sample's middle half may lie inside the true one, so the values are winsorised a standard error
    beyond the quartiles."""
    ordered, count = np.sort(values), len(values)
    cut = count // 4
    middle = ordered[cut : count - cut]
    least = _share_error(0.25, _independent_count(values, clusters))
    errors = [
        max(half_width(1.0 * outside, clusters), least) / 2
        for outside in (values < middle[0], values > middle[-1])
    ]
    below, above = (int(max(0, cut - count * error)) for error in errors)
    influence = np.clip(values, ordered[below], ordered[-1 - above]) * count / len(middle)
    return Estimate(float(middle.mean()), half_width(influence, clusters))


def estimate(values: Values, clusters: Clusters, statistic: str) -> Estimate:
    """`statistic` is `iqm`, `mean` or a key of QUANTILES."""
    if statistic == "mean":
        return Estimate(float(values.mean()), half_width(values, clusters))
    if statistic == "iqm":
        return _interquartile_mean(values, clusters)
    return _quantile(values, clusters, QUANTILES[statistic])


def point(values: Values, statistic: str) -> float:
    """The statistic alone, which is far quicker than its interval."""
    if statistic == "iqm":
        cut = len(values) // 4
        return float(np.sort(values)[cut : len(values) - cut].mean())
    return float(
        values.mean() if statistic == "mean" else np.quantile(values, QUANTILES[statistic])
    )


def distribution(values: Values) -> dict[str, float | None]:
    """The mean, the standard deviation and each of QUANTILES."""
    return {
        "mean": float(values.mean()),
        "sd": float(values.std(ddof=1)) if len(values) > 1 else None,
        **{name: float(np.quantile(values, share)) for name, share in QUANTILES.items()},
    }


def overhead(empty_laps: Values) -> float:
    """What reading a timer costs: the mean of the lower three quarters, which drops interrupts and
    blends a coarse timer's steps."""
    return float(np.sort(empty_laps)[: len(empty_laps) - len(empty_laps) // 4].mean())
