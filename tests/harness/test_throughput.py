"""--measure throughput: whole runs for what is written, and made-up windows for the statistics."""

import os
import re
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kembench.measure.options import TimingOptions
from kembench.measure.throughput import cores, windows
from kembench.measure.throughput.windows import LoadSeries, LoadWindow
from kembench.measure.time import samples
from kembench.model.noise import Cause
from kembench.targets import linux
from toys import BRIEF, run_toys

# Each goes wrong only in a process that the runner forked, and so passes verification.
IN_FORKS = """
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>
#include "fips202.h"
static int forked;
static void note_fork(void) { forked = 1; }
__attribute__((constructor)) static void watch(void) { pthread_atfork(0, 0, note_fork); }
static void hooked(uint8_t *out, size_t n, const uint8_t *in, size_t length) {
    static uint8_t calls;
    shake256(out, n, in, length);
    calls++;
    if (forked) FAULT;
}
#define shake256 hooked
"""
FAULTS = {
    "toy-sleeps": "usleep(1000)",
    "toy-crashes": "abort()",
    "toy-quits": "exit(0)",
    "toy-differs": "out[0]^=calls",
}


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("throughput")
    (folder / "hook.h").write_text(IN_FORKS)
    hooked = {"clean": {"flags": ["-include", str(folder / "hook.h")]}}
    sets = {name: [f"FAULT={fault}"] for name, fault in FAULTS.items()}
    return run_toys(folder, sets, "--measure", "throughput", *BRIEF, implementations=hooked)


def test_each_number_of_cores_has_a_rate_and_an_efficiency(run):
    rows = run.summary.query("scheme == 'toy-sleeps'").set_index("metric")
    counts = [int(name.rpartition("_")[2]) for name in rows.index if "throughput_on" in name]
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    assert (counts[0], counts[-1]) == (1, usable)
    assert rows.value["throughput"] == rows.value[f"throughput_on_{usable}"]
    for count in counts:
        rate = rows.loc[f"throughput_on_{count}"]
        assert 0 < rate.value <= 500 * count  # It sleeps for 2 ms in each exchange.
        assert (rate.unit, rate.low <= rate.value < rate.high) == ("exchanges/s", True)
        assert rate.status == "noisy"  # A process that sleeps does not load its core.
    for count in counts[1:]:
        share = rows.value[f"throughput_on_{count}"] / count / rows.value["throughput_on_1"]
        assert rows.value[f"efficiency_on_{count}"] == pytest.approx(100 * share, rel=1e-5)
    assert re.search(r"Throughput\..*exchanges/s.*toy-sleeps", run.done.stdout, re.DOTALL)


@pytest.mark.parametrize(
    ("scheme", "status"),
    [("toy-crashes", "crashed"), ("toy-quits", "crashed"), ("toy-differs", "mismatch")],
)
def test_a_fault_under_load_costs_only_the_throughput(run, scheme, status):
    row = run.row(scheme, "", "throughput")
    assert (row.status, np.isnan(row.value)) == (status, True)
    assert (run.entry(scheme)["status"], run.done.returncode) == ("ok", 1)


def test_physical_cores_are_loaded_before_their_siblings():
    files = {f"{linux.CPU}/online": "0-5", "/proc/self/status": "Cpus_allowed_list:\t1-5\n"}
    for core, pair in enumerate(["0-1", "0-1", "2-3", "2-3", "4", "5"]):
        files[f"{linux.CPU}/cpu{core}/topology/thread_siblings_list"] = pair
    files["/sys/devices/cpu_core/cpus"] = "0-3"
    target = SimpleNamespace(read=lambda name: {name: files[name]} if name in files else {})
    target.machine = SimpleNamespace(system="Linux")
    assert cores.available(target) == ([3, 1, 5, 4], [2])
    target.machine = SimpleNamespace(system="Darwin", cores=3)
    assert cores.available(target) == ([0, 1, 2], [])


@given(st.integers(1, 512), st.integers(0, 512))
def test_the_counts_run_from_one_core_to_all(physical, siblings):
    counts = cores.counts(physical, physical + siblings)
    assert counts == sorted(set(counts))
    assert (counts[0], counts[-1], physical in counts) == (1, physical + siblings, True)
    assert len(counts) <= 12


def window(rate, ratio=0.25, preempted=0.0):
    probes = np.zeros(2, samples.DTYPE)
    probes["ratio_before"] = probes["ratio_after"] = ratio
    probes["latency"] = 8000
    return LoadWindow(rate, preempted, probes)


def judge(taken):
    return LoadSeries(1, taken).judge({0: 0.25}, TimingOptions(precision=3))


def test_disturbed_and_preempted_windows_are_dropped():
    disturbed = [window(600, ratio=0.4), window(500, preempted=0.5)] * 4
    rate = judge([window(1000)] * 6 + disturbed)
    assert (rate.interval.value, rate.noise) == (1000, None)
    rate = judge(disturbed)
    assert (rate.interval.value, rate.noise.cause) == (550, Cause.DISTURBED)


def test_the_interval_of_an_efficiency_holds_the_true_one():
    random, held = np.random.default_rng(1), 0
    for _ in range(200):
        one, two = (judge([*map(window, random.normal(x, x / 20, 8))]) for x in (1000, 1300))
        value, half_width = windows.efficiency(two, 2, one)
        held += abs(value - 65) <= half_width
        assert half_width < 10
    assert held >= 188
