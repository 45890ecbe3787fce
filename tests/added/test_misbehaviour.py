"""Whatever a scheme does, and at whatever stage, it fails only its own row."""

import os
import random
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from added import toys
from kembench.catalogue.selection import Selection
from kembench.model.failure import Failure
from kembench.runner.matrix import BuildOptions, open_matrix
from kembench.targets.process import run_process
from kembench.util import progress
from support import kembench, need
from toys import BRIEF, Results

CRASHES = ["exit", "_exit", "exit-71", "pthread_exit", "exec", "abort", "interrupt", "kill-group"]
CRASHES += ["close-all", "rubbish", "list", "flood"]
HANGS = ["hang", "ignore-alarm", "stop"]
HARMLESS = ["close-standard", "chatter", "stdin", "fork", "linger"]
COMMANDS = {
    "kat": {"count": 2},
    "check": {"count": 20, "least": 20},
    "loop": {"operation": "decaps", "ms": 0},
}


def scheme(folder, when="", how=""):
    top = f'#define WHEN "{when}"\n#define HOW "{how}"\n#include "misbehave.h"'
    files = {"misbehave.h": Path(__file__).with_name("misbehave.h").read_text()}
    return toys.write(toys.bare(folder, top, dec="misbehave();"), files | {"a.rsp": toys.kat()})


@pytest.fixture
def built(tmp_path):
    folder = scheme(tmp_path / "any")
    with open_matrix(BuildOptions(Selection(["any"], added=[folder]))) as matrix:
        matrix.build()
        yield matrix.running[0]


def test_every_misbehaviour_in_every_command_gives_a_failure_or_the_right_answer(built):
    def outcome(case):
        command, how, early = case
        options = COMMANDS[command] | {"how": how, "early": early}
        options["expected"] = 1 - built.runner.timeout if how in HANGS else 0
        try:
            if command == "kat":
                return built.runner.kat(**options)
            return [sorted(answer) for answer in built.runner.ask(command, **options)]
        except Failure as failure:
            return failure.status

    expected = {}
    for command in COMMANDS:
        right = outcome((command, "nothing", 0))
        assert right not in ("crashed", "timeout")
        for hows, result in [(CRASHES, "crashed"), (HANGS, "timeout"), (HARMLESS, right)]:
            expected |= {(command, how, 0): result for how in hows}
        expected |= {(command, how, 1): "crashed" for how in CRASHES}
        expected |= {(command, how, 1): "timeout" for how in HANGS}
    with ThreadPoolExecutor(12) as pool:
        assert dict(zip(expected, pool.map(outcome, expected), strict=True)) == expected


def test_a_child_ends_with_the_process_that_started_it(tmp_path):
    os.mkfifo(tmp_path / "held")
    reader = os.open(tmp_path / "held", os.O_RDONLY | os.O_NONBLOCK)
    outcome = run_process(["sh", "-c", "exec 5>held; sleep 600 & echo done"], 600, tmp_path)
    assert (outcome.status, outcome.stdout) == (0, "done\n")
    os.set_blocking(reader, True)
    assert os.read(reader, 1) == b""  # It would wait for as long as the child lives.
    os.close(reader)


def test_an_interruption_ends_the_processes_of_worker_threads(tmp_path):
    def work(item):
        if item == "sleep":
            endings.append("started")
            run_process(["sh", "-c", ": >started; sleep 600"], 600, tmp_path)
            endings.append("ended by itself")
        while not (tmp_path / "started").exists():
            time.sleep(0.01)
        raise KeyboardInterrupt

    endings = []
    with pytest.raises(KeyboardInterrupt):
        progress.each("Waiting", ["sleep", "interrupt"], work, 2)
    assert endings == ["started"]


def test_an_unexpected_error_fails_one_entry_and_leaves_a_log(built):
    with built.attempt():
        built.runner.ask("loop", operation="decaps", ms=0, how="object")[0]["calls"]
    assert (built.entry.status, built.entry.detail) == ("error", "KeyError: 'calls'")
    assert Path(__file__).name in built.results.files[built.entry.log]


# The runner's arguments at each stage, and the measurements that a failure there costs.
STAGES = {
    "start-up": ("info", None),
    "trial-build": ("count=3", None),
    "kat": ("count=10", None),
    "round-trips": ("check", None),
    "timing": ("time", None),
    "painting-and-sampling": ("paint sample", ["memory", "profile"]),
    "valgrind": ("massif callgrind audit", []),
}
CASES = dict(zip(STAGES, random.Random(1).sample(CRASHES, len(STAGES)), strict=True))
CASES["valgrind"] = "exit"


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    need("valgrind")
    root = tmp_path_factory.mktemp("stages")
    folders = [scheme(root / name, STAGES[name][0], how) for name, how in CASES.items()]
    folders.append(scheme(root / "well"))
    options = [word for each in folders for word in ("--add", each)]
    options += ["--kem", "well", "--measure", "time,memory,profile,audit", *BRIEF]
    env = {"KEMBENCH_PLOTS": "0", "KEMBENCH_ROUND_TRIP_SECONDS": "0.01"}
    done = kembench("run", *options, "--out", root / "out", env=env)
    return Results(root / "out", done)


@pytest.mark.parametrize("name", CASES)
def test_a_failure_at_any_stage_is_recorded_on_its_own_row(results, name):
    entry, lost = results.entry(name), STAGES[name][1]
    if lost is None:
        assert entry["status"] == "crashed"
        assert entry["detail"] in (results.folder / entry["log"]).read_text()
        return
    assert entry["status"] == "ok" and results.value(name, "decaps", "time") > 0
    notes = " ".join([note["text"] for note in entry["notes"]])
    for measurement in lost:
        assert f"No {measurement}: crashed" in notes
    if not lost:
        assert entry["memory_method"] == "painting"
        assert "No instruction counts" in notes and "were not audited" in notes


def test_the_others_are_measured_in_full(results):
    assert results.done.returncode == 1 and not results.run["interrupted"]
    for metric in ("time", "stack", "executed_instructions"):
        assert results.value("well", "decaps", metric) > 0
    assert results.value("well", "", "secret_branches") == 0


def test_flags_that_the_cpu_lacks_are_named(tmp_path):
    asked = subprocess.run([need("cc"), "-mxop", "-E", "-xc", os.devnull], capture_output=True)
    if sys.platform != "linux" or asked.returncode or " xop " in Path("/proc/cpuinfo").read_text():
        pytest.skip("this needs an x86-64 CPU without XOP")
    folder = toys.bare(tmp_path / "old", dec='__asm__ volatile("vprotd $1, %xmm0, %xmm0");')
    toys.write(folder, {"META.yml": "flags: [-mxop, -msse2, -mtbm, -mno-avx, -mtune=generic]"})
    assert "compiled with -mxop -mtbm, for instructions" in toys.verify(folder).rows["old ref"]
