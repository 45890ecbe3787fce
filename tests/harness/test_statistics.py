import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import trim_mean

from kembench.measure.options import STATISTICS
from kembench.util.statistics import estimate, point

VALUES = st.lists(st.floats(1, 1e9), min_size=4, max_size=60).map(np.array)


@pytest.mark.parametrize("statistic", STATISTICS)
def test_the_interval_covers_95_percent_when_processes_differ(statistic):
    """Processes differ far more than their samples, which are therefore not independent."""
    random, covered = np.random.default_rng(1), 0
    for _ in range(600):
        processes = np.repeat(np.arange(25), random.integers(5, 25, 25))
        values = 1000 + random.normal(0, 5, 25)[processes] + random.normal(0, 1, len(processes))
        found = estimate(values, processes, statistic)
        covered += abs(found.value - 1000) <= found.half_width
    assert 0.92 <= covered / 600 <= 0.99


@given(VALUES)
def test_the_headline_is_the_mean_of_the_middle_half(values):
    found = estimate(values, np.arange(len(values)), "iqm")
    assert found.value == pytest.approx(trim_mean(values, 0.25))


@given(VALUES, st.sampled_from(list(STATISTICS)))
def test_repeating_the_samples_of_each_process_adds_no_certainty(values, statistic):
    values = values[: len(values) // 4 * 4]
    processes = np.arange(len(values))
    once = estimate(values, processes, statistic)
    often = estimate(np.repeat(values, 8), np.repeat(processes, 8), statistic)
    assert often.half_width >= 0.999 * once.half_width - 1e-5


@pytest.mark.parametrize("statistic", STATISTICS)
def test_one_process_gives_no_interval(statistic):
    assert math.isinf(estimate(np.arange(1.0, 9), np.zeros(8, int), statistic).half_width)


@given(VALUES, st.sampled_from([*STATISTICS, "p99"]))
def test_the_quick_statistic_is_the_one_that_gets_an_interval(values, statistic):
    assert point(values, statistic) == estimate(values, np.arange(len(values)), statistic).value


def test_a_mode_just_outside_the_middle_half_still_widens_the_interval():
    """With 27% of slow inputs, more than one sample in five has fewer than 25%."""
    random, covered = np.random.default_rng(2), 0
    for _ in range(400):
        values = np.where(random.random(300) < 0.27, 300.0, 100.0)
        found = estimate(values, np.arange(300), "iqm")
        covered += abs(found.value - 108) <= found.half_width
    assert covered / 400 >= 0.93
