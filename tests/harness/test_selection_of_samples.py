"""Which samples count, and how sure their statistic is, on a simulated core."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kembench.measure.options import TimingOptions
from kembench.measure.time import samples, selection, summary, uncertainty
from kembench.model.noise import Cause
from simulated import PMU, RATIO, TIMER, Core, constant, retries, true_values, two_modes

DISTRIBUTIONS = [
    *(two_modes(fast, 3 * fast, share) for fast in (1e5, 6e5) for share in (0.2, 0.55, 0.8)),
    retries(5e4, 0.3),
    retries(6e5, 0.6),
]


def rows_of(series):
    return {row.metric: row for row in summary.of_series(series, series.verdict)}


def cause_of(series):
    return series.verdict.noise and series.verdict.noise.cause


@pytest.mark.parametrize(("busy", "bursts"), [(0, 0), (0.3, 0.5), (0.7, 0.5)])
@pytest.mark.parametrize("cycles", [5e4, 1e6])
def test_a_constant_cost_is_read_through_noise(cycles, busy, bursts):
    series = Core(constant(cycles), busy=busy, bursts=bursts).time()
    assert series.settled and cause_of(series) is None and not series.input_dependent
    found = series.verdict.interval.estimate
    assert abs(found.value - cycles) <= found.half_width <= 0.005 * cycles


@pytest.mark.parametrize("noise", [{}, {"busy": 0.3, "bursts": 0.2}], ids=["idle", "disturbed"])
def test_intervals_hold_the_true_values(noise):
    held = []
    for index, cost in enumerate(DISTRIBUTIONS):
        truth = true_values(cost)
        for trial in range(12):
            series = Core(cost, 100 * index + trial, **noise).time(
                options=TimingOptions(precision=8, statistic="iqm")
            )
            rows = rows_of(series)
            assert rows["input_dependent"].value == 1 and rows["time"].status == "ok"
            for metric, value in (
                ("time", truth["iqm"]),
                ("time_mean", truth["mean"]),
            ):
                held.append(rows[metric].low <= value <= rows[metric].high)
    assert np.mean(held) >= 0.93


@pytest.mark.parametrize("cost", DISTRIBUTIONS)
def test_by_default_the_time_is_the_mean(cost):
    rows = rows_of(Core(cost).time(options=TimingOptions(precision=8)))
    assert rows["time"].status == "ok"
    assert rows["time"].value == rows["time_mean"].value
    assert rows["time"].value == pytest.approx(true_values(cost)["mean"], rel=0.08)


def test_slow_inputs_are_kept_as_often_as_they_are_drawn():
    """Most slow calls are disturbed, so keeping only the undisturbed ones would prefer the fast."""
    core = Core(two_modes(5e4, 2e6, 0.62), bursts=0.5)
    series = core.time()
    kept = series.samples[series.verdict.chosen.kept]
    is_slow = core.chances[: kept["input"].max() + 1] < 0.62
    assert len(kept) == len(is_slow) > 1000
    assert np.array_equal(kept["value"] > 1e6, is_slow)
    _, first = np.unique(series.samples["input"], return_index=True)
    filtered = series.samples[first][samples.undisturbed(series.samples[first], RATIO)]
    assert (filtered["value"] > 1e6).mean() < 0.56


@settings(max_examples=25)
@given(st.integers(0, 1000), st.randoms(use_true_random=False))
def test_nothing_that_happens_after_a_call_starts_changes_which_inputs_count(seed, random):
    taken = Core(retries(1e5, 0.5), seed, busy=0.4, bursts=1).time(12).samples
    changed, generator = taken.copy(), np.random.default_rng(random.getrandbits(32))
    for column in ("value", "ratio_after", "drift", "preempted"):
        changed[column] = generator.permutation(changed[column]) * generator.uniform(1, 1.03)
    counted = [
        set(each["input"][selection.select(each, RATIO, 1).kept]) for each in (taken, changed)
    ]
    assert counted[0] == counted[1]


def test_a_cost_that_depends_on_the_input_is_ok_at_three_percent():
    rows = rows_of(Core(retries(1e5, 0.25)).time(400))
    assert {rows[name].status for name in ("time", "time_mean", "time_p99")} == {"ok"}
    assert 1 < 100 * (rows["time"].high / rows["time"].value - 1) <= 3
    assert rows["time_p99"].low <= 17e5 <= rows["time_p99"].high
    assert rows["time_median"].value == pytest.approx(3e5, rel=0.01)


def test_the_99th_percentile_of_few_inputs_is_noisy():
    row = rows_of(Core(retries(1e5, 0.25)).time(16))["time_p99"]
    assert (row.status, row.high) == ("noisy", None)


@pytest.mark.parametrize("seed", range(10))
def test_processes_that_differ_do_not_pass_for_inputs_that_differ(seed):
    assert not Core(constant(1e6), seed, bursts=1, process_spread=0.04).time(60).input_dependent


@pytest.mark.parametrize("seed", range(5))
def test_a_slow_path_that_one_input_in_ten_takes_is_detected(seed):
    assert Core(two_modes(1e5, 2e5, 0.1), seed).time(30).input_dependent


@pytest.mark.parametrize(("cost", "varies"), [(retries(1e8, 0.3), True), (constant(1e8), False)])
def test_calls_too_long_to_be_undisturbed_still_show_their_dependence_on_inputs(cost, varies):
    taken = Core(cost).time(30).samples.copy()
    taken["drift"] = 1
    assert selection.select(taken, RATIO, 1).input_dependent == varies


def test_a_frequency_that_changes_during_every_call_is_named_as_the_cause():
    series = Core(constant(1e8)).time(30)
    series.samples["drift"] = 0.05
    series.review(RATIO)
    assert cause_of(series) is Cause.TOO_LONG


def test_a_cost_that_follows_a_few_keys_gets_a_wide_interval_and_more_keys():
    cost = two_modes(1e5, 3e5, 0.5)
    few, many = (Core(cost, follows="key", keys=n).time(100, has_keys=True) for n in (12, 4096))
    assert few.needs_more_keys and not many.needs_more_keys
    assert few.verdict.interval.estimate.percent > 20 > 5 > many.verdict.interval.estimate.percent


def test_a_scheme_with_its_own_randomness_is_not_given_the_best_of_several_tries():
    cost = retries(1e5, 0.3)
    series = Core(cost, follows="nothing", own_randomness=True, bursts=0.02).time(400)
    row = rows_of(series)["time"]
    assert series.input_dependent and row.status == "ok"
    assert row.low <= true_values(cost)["mean"] <= row.high


@pytest.mark.parametrize(
    ("core", "processes", "options", "cause"),
    [
        (Core(constant(5e4), busy=1), 30, TimingOptions(), Cause.DISTURBED),
        (Core(constant(5e4)), 8, TimingOptions(precision=2), Cause.FEW_PROCESSES),
        (Core(constant(5e4), process_spread=0.02), 20, TimingOptions(), Cause.PROCESSES_DIFFER),
        (Core(retries(1e5, 0.3)), 20, TimingOptions(), Cause.FEW_INPUTS),
        (
            Core(two_modes(1e5, 3e5, 0.5), follows="nothing"),
            40,
            TimingOptions(),
            Cause.UNREPEATABLE,
        ),
        (Core(constant(1e7), bursts=1), 40, TimingOptions(), Cause.UNREPEATABLE),
        (Core(constant(5e4)), 40, TimingOptions(precision=0.1), Cause.BEYOND_ONE_RUN),
        (
            Core(constant(5e4), busy=0.3),
            20,
            TimingOptions(None, "mean", 9, None, 99),
            Cause.KEEPS_DISTURBED,
        ),
        (Core(constant(5e4)), 20, TimingOptions(iterations=100), Cause.FREQUENCY),
        (Core(constant(5e4), frequencies=(1, 1)), 20, TimingOptions(iterations=100), None),
    ],
)
def test_a_noisy_time_names_its_cause(core, processes, options, cause):
    series = core.time(processes, options)
    assert cause_of(series) is cause
    assert rows_of(series)["time"].status == ("noisy" if cause else "ok")
    assert cause is None or series.verdict.noise.text.endswith(cause.cure)


@pytest.mark.parametrize("cycles", [2000, 2030, 2060, 2090])
def test_a_coarse_timer_widens_the_interval_of_single_calls(cycles):
    coarse = replace(TIMER, step=100)
    series = Core(constant(cycles), counter=coarse, timer=coarse, frequencies=(0.8, 0.8)).time()
    row = rows_of(series)["time"]
    assert cause_of(series) is Cause.RESOLUTION and not series.input_dependent
    assert row.low <= cycles <= row.high


def test_a_hardware_counter_gives_cycles_instructions_and_the_estimates_error():
    rows = rows_of(Core(constant(50_000), busy=0.3, counter=PMU, process_spread=0).time())
    assert (rows["time"].value, rows["time"].unit) == (50_000, "cycles")
    assert rows["time"].high == pytest.approx(50_000 * (1 + uncertainty.BETWEEN_RUNS), abs=1)
    assert rows["instructions"].value == 150_000
    assert rows["estimate_error"].value == pytest.approx(0, abs=0.05)


def test_wall_time_allows_for_the_cores_frequency():
    rows = rows_of(Core(constant(50_000), frequencies=(0.7, 0.9)).time())
    assert rows["wall"].high / rows["wall"].value > 1.05 > rows["time"].high / rows["time"].value


def test_a_preempted_call_is_disturbed_and_one_that_the_counter_missed_is_dropped():
    rows = [[0, 0, 0, *[8222] * 4, 1e6, 1e6, 0, 30, 30, *end] for end in ((0, 1), (9e4, 1), (0, 0))]
    taken = samples.convert(rows, Core(None).watch, 0)
    assert list(samples.undisturbed(taken, RATIO)) == [True, False]
