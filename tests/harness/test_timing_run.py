"""Whole runs. They check what is written, never how fast anything was."""

import json
import sys

import pytest
from scipy.stats import trim_mean

from kembench.results.columns import SUMMARY_COLUMNS
from support import ROOT, kembench, need
from toys import BRIEF, catalogue, run_toys


@pytest.fixture(scope="module")
def sweep(tmp_path_factory):
    builds = ["--cc", need("cc"), "--cc", need("clang"), "--cflags", "-O3", "--cflags", "-O3"]
    folder = tmp_path_factory.mktemp("sweep")
    return run_toys(folder, {"toy": ["WORK"]}, "--measure", "time", *builds, *BRIEF)


def test_every_build_is_verified_and_has_its_own_rows(sweep):
    assert sweep.done.returncode == 0
    assert list(sweep.summary.columns) == SUMMARY_COLUMNS
    assert len(set(sweep.summary.build)) == 4
    assert set(sweep.summary.build) == set(sweep.run["builds"])
    assert [entry["kat"] for entry in sweep.run["entries"]] == ["matched"] * 4


def test_builds_are_interleaved(sweep):
    slices = sweep.table("samples.csv.gz").groupby("build").slice
    assert slices.min().max() < slices.max().min()


def test_the_raw_samples_give_every_time_again(sweep):
    kept = sweep.table("samples.csv.gz").query("kept == 1").groupby(["build", "operation"]).value
    times = sweep.summary[sweep.summary.metric.isin(["time", "reject_time"])]
    assert len(times) == 16
    summary = sweep.summary.set_index(["build", "operation", "metric"]).value
    for row in times.itertuples():
        values = kept.get_group((row.build, row.operation if row.metric == "time" else "reject"))
        flag = row.metric.replace("time", "input_dependent")  # Noise may set it, in so short a run.
        cut = 0 if summary[row.build, row.operation, flag] else 0.25
        assert row.value == pytest.approx(trim_mean(values, cut), abs=0.1, rel=1e-6)
        assert row.unit == sweep.run["timing"]["unit"]
        assert row.status in ("ok", "noisy")


def test_every_sample_is_one_call_and_no_input_is_kept_twice(sweep):
    samples = sweep.table("samples.csv.gz")
    assert set(samples.batch) == {1}
    assert samples.groupby(["build", "operation", "input"]).kept.sum().max() <= 1
    assert sweep.run["timing"]["covers_other_runs"]
    assert (sweep.run["timing"]["precision"], sweep.run["timing"]["input_precision"]) == (2, 6)


def test_ticks_are_never_called_cycles(sweep):
    timing = sweep.run["timing"]
    units = {"rdtsc": "est-cycles", "cntvct": "est-cycles", "clock": "ns"}
    assert timing["unit"] == units.get(timing["counter"], "cycles")


def test_totals_and_rates_follow_from_the_operations(sweep):
    for _, rows in sweep.summary.groupby("build"):
        by = rows.groupby("metric").value
        assert by.sum()["total_time"] == pytest.approx(by.sum()["time"], rel=1e-5)
        assert by.max()["wall"] * by.min()["ops_per_second"] == pytest.approx(1e9, rel=1e-5)


def test_a_precision_out_of_reach_is_noisy_everywhere(tmp_path):
    options = ["--precision", "0.01", "--budget", "0.1"]
    results = run_toys(tmp_path, {"toy": []}, "--measure", "time", *options)
    assert results.done.returncode == 0
    assert results.row("toy", "", "total_time").status == "noisy"
    assert "times are noisy because" in results.done.stderr
    assert set(results.entry("toy")["noise"]) == {"keygen", "encaps", "decaps", "reject"}
    assert "noisy" in (results.folder / "report.md").read_text()


def test_iterations_and_mean_repeat_kpqcleans_method(tmp_path):
    method = ["--iterations", "1003", "--statistic", "mean"]
    results = run_toys(tmp_path, {"toy": []}, "--measure", "time", *method)
    samples = results.table("samples.csv.gz").query("operation == 'encaps'")
    assert len(samples) == samples.kept.sum() == 1003
    row = results.row("toy", "encaps", "time")
    assert row.unit != "est-cycles"
    assert row.value == pytest.approx(samples.value.mean(), abs=0.1, rel=1e-6)


@pytest.mark.parametrize("counter", ["clock", *(["perf-task-clock"] * (sys.platform == "linux"))])
def test_a_forced_counter_is_used_under_its_own_unit(tmp_path, counter):
    env = catalogue(tmp_path, {"toy": ["WORK"]})
    arguments = ["--kem", "toy", "--measure", "time", "--counter", counter, *BRIEF]
    done = kembench("run", *arguments, "--out", tmp_path / "out", env=env)
    if "not permitted" in done.stderr:
        pytest.skip("perf_event_paranoid forbids perf events")
    timing = json.loads((tmp_path / "out" / "run.json").read_text())["timing"]
    assert (timing["counter"], timing["unit"]) == (counter, "ns")


def test_google_benchmark_runs_only_what_is_verified(tmp_path):
    need("c++")
    env = catalogue(tmp_path, {"toy": [], "toy-wrong": ["WRONG_KAT"]})
    flags = ["--benchmark_format=json", "--benchmark_min_time=0.001", "--benchmark_filter=caps"]
    done = kembench("gbench", "--kem", "toy*", "--", *flags, env=env)
    assert done.returncode == 1
    benchmarks = json.loads(done.stdout)["benchmarks"]
    assert [each["name"] for each in benchmarks] == ["toy/clean/encaps", "toy/clean/decaps"]
    for each in benchmarks:
        assert sum(each.get(unit, 0) for unit in ("cycles", "est-cycles", "ns")) > 0


def test_the_schemes_of_check_timing_build_and_verify():
    schemes = ["synthetic-short-20", "footprint-none"]
    catalogue = {"KEMBENCH_CATALOGUE": ROOT / "scripts"}
    done = kembench("verify", "--kem", ",".join(schemes), env=catalogue)
    assert done.returncode == 0, done.stdout + done.stderr
    assert [scheme for scheme in schemes if scheme in done.stdout] == schemes
