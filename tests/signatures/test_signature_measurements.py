"""A signature gets every measurement that a KEM gets, in a run that holds both."""

import json
import os
import subprocess
import sys
from collections import Counter
from pathlib import Path

import numpy as np
import pytest

import toys as toy_kem
from kembench.catalogue.selection import Selection
from kembench.measure.energy import trials
from kembench.measure.time import counters
from kembench.measure.time.inputs import InputSource
from kembench.measure.time.samples import undisturbed
from kembench.measure.time.workers import Calls, Workers
from kembench.runner.matrix import BuildOptions, open_matrix
from signatures.toy_signature import catalogue, hashes, toy
from simulated import RATIO, Core, retries
from support import kembench, need
from toys import BRIEF, Results

FRAME = 12 << 20  # More than the usual limit of a main thread's stack.
SETS = {
    "retries": toy("RETRIES"),
    "varies": toy("VARIES"),
    "deep": toy("ATTACHED", f"FRAME={FRAME}"),
    "slow": toy("SLEEPS=550000"),
}


@pytest.fixture(scope="module")
def environment(tmp_path_factory):
    folder = tmp_path_factory.mktemp("toys")
    return toy_kem.catalogue(folder, {"toy": []}) | catalogue(folder, SETS)


@pytest.fixture(scope="module")
def run(environment, tmp_path_factory):
    need("valgrind")
    out = tmp_path_factory.mktemp("run") / "out"
    options = ["--kem", "toy", "--sig", "retries,varies,deep", "--message-bytes", 40, *BRIEF]
    done = kembench("run", *options, "--statistic", "median", "--out", out, env=environment)
    assert done.returncode == 0, done.stderr
    return Results(out, done)


@pytest.fixture
def built(environment, monkeypatch):
    monkeypatch.setenv("KEMBENCH_CATALOGUE", environment["KEMBENCH_CATALOGUE"])
    with open_matrix(BuildOptions(Selection(sigs=["varies"]), message_bytes=300)) as matrix:
        matrix.build()
        yield matrix


def logged(path):
    lines = [line.split() for line in path.read_text().splitlines()]
    path.unlink()
    return lines


def test_the_run_records_the_message_and_each_primitive(run):
    assert run.run["message_bytes"] == run.value("varies", "", "message_bytes") == 40
    assert [run.run["schemes"][name]["primitive"] for name in ("toy", "deep")] == ["kem", "sign"]
    assert run.entry("toy")["form"] is None


def test_only_a_signature_that_varies_has_a_mean_size(run):
    assert run.value("varies", "", "sig_bytes") == run.value("deep", "", "sig_bytes") == 64
    (mean,) = run.summary.query("metric == 'sig_bytes_mean'").itertuples()
    assert mean.scheme == "varies"
    assert mean.low < mean.value < mean.high
    assert abs(mean.value - 56.5) < 2 * (mean.high - mean.value)  # It is 64 less 0 to 15.


def test_signing_is_ranked_by_its_mean_and_the_total_leaves_out_keygen(run):
    kept = run.table("samples.csv.gz").query("scheme == 'retries' and kept == 1")
    values = kept.groupby("operation")["value"]
    sign, verify = (run.value("retries", each, "time") for each in ("sign", "verify"))
    assert sign == pytest.approx(values.mean()["sign"], abs=1)
    assert verify == pytest.approx(values.median()["verify"], abs=1)
    assert run.value("retries", "", "total_time") == pytest.approx(sign + verify, abs=1)
    assert run.value("retries", "sign", "time_p99") > run.value("retries", "sign", "time_median")
    kem = sum(run.value("toy", each, "time") for each in ("keygen", "encaps", "decaps"))
    assert run.value("toy", "", "total_time") == pytest.approx(kem, abs=2)


def test_a_stack_of_megabytes_is_measured(run):
    for metric in ("stack", "stack_painted"):
        assert FRAME <= run.value("deep", "sign", metric) < FRAME + 8192
    assert run.value("deep", "verify", "stack") < 8192


def test_each_operation_has_its_rom_and_profile(run):
    for operation in ("keygen", "sign", "verify"):
        assert 0 < run.value("varies", operation, "rom") < run.value("varies", "", "rom")
        assert run.value("varies", operation, "executed_instructions") > 0
    assert run.value("varies", "sign", "random_bytes") == 16
    assert not run.table("profiles.csv")["function"].str.contains("kembench_|run_").any()


def test_counts_of_signing_are_means_over_many_messages(run):
    """Four attempts on average, each of one permutation, and then one for the signature."""
    assert run.value("retries", "sign", "counted_calls") == 16384
    assert run.value("retries", "sign", "keccak_permutations") == pytest.approx(5, abs=0.15)
    assert run.value("varies", "sign", "keccak_permutations") == 1


def test_each_timed_call_has_a_new_message(built, tmp_path, monkeypatch):
    monkeypatch.setenv("TOY_LOG", str(log := tmp_path / "log"))
    workers = Workers(built.target, counters.of(built.running, None), 1, recalibrate=False)
    source = InputSource(built.running[0], workers.random)
    for operation in ("sign", "verify"):
        workers.time(source, {operation: Calls([source.new() for _ in range(20)])}, patience=0)
        calls = [line for line in logged(log) if line[0] == operation]
        assert {length for _, length, _ in calls} == {"300"}
        assert len({digest for _, _, digest in calls}) == len(calls) == 20

    made = trials.loop(built.running[0], "sign", 20, idle=False)["calls"]
    assert len({digest for name, _, digest in logged(log) if name == "sign"}) == made + 1


def test_a_slow_signature_is_made_once_for_all_processes(built, tmp_path, monkeypatch):
    monkeypatch.setenv("TOY_LOG", str(log := tmp_path / "log"))
    workers = Workers(built.target, counters.of(built.running, None), 1, recalibrate=False)
    source = InputSource(built.running[0], workers.random)
    source.learn({"keygen": 1e3, "sign": 1e9, "verify": 1e3})
    calls = {name: Calls([source.new() for _ in range(5)], 1e3) for name in ("keygen", "verify")}
    first = workers.time(source, calls, patience=0)["verify"]
    assert Counter(name for name, *_ in logged(log))["sign"] == 5 + len(source.warm_up())
    second = workers.time(source, calls, patience=0)["verify"]
    assert {name for name, *_ in logged(log)} == {"verify"}
    assert list(first["digest"]) == list(second["digest"])


def test_the_fastest_signer_makes_the_signatures_that_the_others_verify(tmp_path):
    implementations = {"slow": {"defines": ["SLEEPS=5000"]}, "fast": {}}
    sets = {"proved": toy(kats=hashes("sig")), "unproved": toy()}
    environment = catalogue(tmp_path, sets, implementations)
    options = "--sig", "*proved", "--measure", "time", "--iterations", 6, "--out", tmp_path / "out"
    run = Results(tmp_path / "out", kembench("run", *options, env=environment))
    assert run.done.returncode == 0, run.done.stderr
    verified = run.table("samples.csv.gz").query("operation == 'verify'")
    inputs = verified.groupby(["scheme", "implementation"])["input"].agg(frozenset)
    assert len(inputs["proved", "slow"]) == 6
    assert inputs["proved", "slow"] == inputs["proved", "fast"]
    assert inputs["unproved", "slow"] != inputs["unproved", "fast"]


def test_a_slow_signer_is_allowed_more_than_the_timeout(environment):
    """Its round trips make dozens of signatures, and only its first must end within 2 s."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("KEMBENCH_CATALOGUE", environment["KEMBENCH_CATALOGUE"])
        with open_matrix(BuildOptions(Selection(sigs=["slow"]), timeout=2)) as matrix:
            matrix.build()
            runner = matrix.running[0].runner
            assert runner.seconds_allowed == 2
            runner.kat(1)
            assert runner.ask("check", least=4)[0]["round_trips"] == 4
            assert runner.seconds_allowed > 20


def test_google_benchmark_signs_new_messages_on_a_deep_stack(environment, tmp_path):
    need("c++")
    flags = "--benchmark_min_time=0.01", "--benchmark_format=json"
    logging = environment | {"TOY_LOG": str(tmp_path / "log")}
    options = "--sig", "deep", "--message-bytes", 77
    # Verifying signs some messages twice. It is cached, and so stays out of the log.
    assert kembench("verify", *options, env=environment).returncode == 0
    done = kembench("gbench", *options, "--", *flags, env=logging)
    names = [each["name"] for each in json.loads(done.stdout)["benchmarks"]]
    assert names == [f"deep/clean/{each}" for each in ("keygen", "sign", "verify")]
    signed = [line[2] for line in logged(tmp_path / "log") if line[:2] == ["sign", "77"]]
    assert len(set(signed)) == len(signed) > 2


@pytest.mark.parametrize("attempts", [4.25, 5.1, 3.85])
def test_disturbance_does_not_shorten_the_mean_number_of_attempts(attempts):
    """ML-DSA's three sets, on a simulated core that disturbs a long call more often than a short
    one. Timing each input once and keeping what was undisturbed then gives too few."""
    cost, found, naive, held = retries(100_000, 1 / attempts), [], [], 0
    for seed in range(4):
        core = Core(cost, seed, busy=0.2, bursts=0.3)
        series = core.time(120, operation="sign")
        mean = series.verdict.interval.estimate
        found.append(mean.value / 100_000)
        first = series.samples[np.unique(series.samples["input"], return_index=True)[1]]
        naive.append(cost(core.chances[first["input"][undisturbed(first, RATIO)]]).mean())
        held += abs(mean.value - 100_000 * attempts) <= mean.half_width
    assert np.mean(found) == pytest.approx(attempts, rel=0.025)
    assert held >= 3
    assert np.mean(naive) < 0.975 * 100_000 * attempts


def test_the_longest_message_is_timed_in_400_megabytes(environment, tmp_path):
    largest = (
        "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True); "
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    options = ["--sig", "varies", "--message-bytes", 16 << 20, "--measure", "time", "--budget", 4]
    command = [Path(sys.executable).with_name("kembench"), "run", *options, "--out", tmp_path]
    brief = {"KEMBENCH_PLOTS": "0", "KEMBENCH_ROUND_TRIP_SECONDS": "0.1"}
    said = subprocess.check_output(
        [sys.executable, "-c", largest, *map(str, command)],
        env={**os.environ, **{k: str(v) for k, v in environment.items()}, **brief},
        text=True,
    )
    assert int(said.split()[-1]) * (1 if sys.platform == "darwin" else 1024) < 400e6
