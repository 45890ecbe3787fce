"""Tests of significance: Welch's t-test, and Holm's correction for multiple comparisons."""

from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np
import pandas as pd

from kembench.analysis.ranking import amount, half_width
from kembench.analysis.rows import Row
from kembench.results.columns import KEY_COLUMNS

ALPHA = 0.05


class Observation(NamedTuple):
    """A value, half the width of its 95% interval, and the number of clusters behind it."""

    value: float
    half_width: float
    clusters: float


def clusters(samples: pd.DataFrame) -> dict[tuple[str, ...], float]:
    """The effective number of independent clusters, by scheme, implementation, build and
    operation. It is Kish's, so clusters of unequal sizes count as fewer."""
    whose = [*KEY_COLUMNS, "operation"]
    kept = samples[samples["kept"] == 1]
    sizes = kept.groupby([*whose, "group"], sort=False).size()
    effective = sizes.groupby(whose).sum() ** 2 / (sizes**2).groupby(whose).sum()
    return dict(effective.clip(lower=2).items())


def welch(pairs: Sequence[tuple[Observation, Observation]]) -> list[float]:
    """Two-sided p-values of Welch's t-test, with the variances that the intervals imply."""
    if not pairs:
        return []
    from scipy.special import stdtr, stdtrit  # Slow to import, and one scheme needs no test.

    values, margins, counts = np.array(pairs, dtype=float).transpose(2, 1, 0)
    variances = (margins / stdtrit(counts - 1, 1 - ALPHA / 2)) ** 2  # Of the two means.
    variance = variances.sum(axis=0)
    with np.errstate(divide="ignore", invalid="ignore"):
        freedom = np.nan_to_num(variance**2 / (variances**2 / (counts - 1)).sum(axis=0), nan=1)
        found = 2 * stdtr(freedom, -np.abs(values[0] - values[1]) / np.sqrt(variance))
    return [float(p) for p in np.nan_to_num(found, nan=1)]  # NaN is two equal exact values.


def holm(p_values: Sequence[float]) -> list[float]:
    """The p-values corrected for their number, by Holm's step-down method."""
    corrected = [1.0] * len(p_values)
    highest = 0.0
    for step, index in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        highest = max(highest, (len(p_values) - step) * p_values[index])
        corrected[index] = min(1.0, highest)
    return corrected


def p_values(groups: list[list[Row]], samples: pd.DataFrame) -> dict[tuple[Row, Row, str], float]:
    """The corrected p-value of each operation, for every two rows of a group. All the pairs count
    towards the correction, even if only neighbours are shown, since the data chose those."""
    counts = clusters(samples)
    observed = {
        (row, name): Observation(amount(time), amount(time) * half_width(time), count)
        for rows in groups
        for row in rows
        for name in row.operations
        if (time := row.time(name)) and time.low is not None
        if (count := counts.get((*row.entry.key, name)))
    }
    tests = {
        (first, second, name): (observed[first, name], observed[second, name])
        for rows in groups
        for first, second in combinations(rows, 2)
        for name in first.operations
        if (first, name) in observed and (second, name) in observed
    }
    return dict(zip(tests, holm(welch(list(tests.values()))), strict=True))
