import json
import subprocess
from pathlib import Path

import pytest

from kembench.build.plan import harness_flags
from kembench.measure.time import counters
from kembench.util.errors import KembenchError, UsageError
from support import ROOT, need

HERE = Path(__file__).parent


def compiled(output, *arguments):
    subprocess.run([need("cc"), *harness_flags(), *arguments, "-o", output], check=True)
    return output


@pytest.fixture(scope="module")
def verdicts(tmp_path_factory):
    sources = [
        ROOT / "bench" / name for name in ("timing/selftest.c", "timing/stopwatch.c", "core/fail.c")
    ]
    program = tmp_path_factory.mktemp("counters") / "injected"
    compiled(program, HERE / "injected_counters.c", *sources)
    return [json.loads(line) for line in subprocess.check_output([program]).splitlines()]


def without(verdicts, *names):
    return [verdict for verdict in verdicts if verdict["name"] not in names]


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("shut", "needs root"),
        ("traps", "traps"),
        ("stands", "stands still"),
        ("creeps", "absurd"),
        ("backwards", "backwards"),
        ("scaled", "a chain of known length reads as another"),
        ("multiplexed", "never scheduled"),
    ],
)
def test_a_faulty_counter_is_refused_with_its_reason(verdicts, name, reason):
    assert reason in counters.choose(verdicts, None).refused[name]
    with pytest.raises(UsageError, match=reason):
        counters.choose(verdicts, name)


@pytest.mark.parametrize(
    ("absent", "name", "unit"),
    [
        ([], "sound", "cycles"),
        (["sound"], "coarse", "est-cycles"),
        (["sound", "coarse"], "fine", "ns"),
    ],
)
def test_the_best_working_counter_is_chosen(verdicts, absent, name, unit):
    watch = counters.choose(without(verdicts, *absent), None)
    assert (watch.counter.name, watch.unit) == (name, unit)


def test_no_timer_at_all_is_an_error(verdicts):
    with pytest.raises(KembenchError, match="No timer works"):
        counters.choose(without(verdicts, "coarse", "fine"), None)


def test_overhead_step_and_rate_are_measured(verdicts):
    coarse, sound = (counters.choose(verdicts, name).counter for name in ("coarse", "sound"))
    assert coarse.step == 42
    assert coarse.per_ns == pytest.approx(1, rel=1e-3)
    assert (sound.overhead, sound.instruction_overhead) == (3 * 37, 6 * 37)


def test_a_coarse_timer_gets_longer_probes(verdicts):
    coarse, fine = (counters.choose(verdicts, name) for name in ("coarse", "fine"))
    assert coarse.scale > 4 * fine.scale


def test_kperf_looks_its_events_up_and_configures_before_counting(tmp_path):
    source = HERE / "fake_kperf.c"
    for name in ("kperf", "kperfdata"):
        (tmp_path / f"{name}.framework").mkdir()
        compiled(tmp_path / f"{name}.framework" / name, "-shared", "-fPIC", source)
    defines = ["-DCLIENT", f'-DKEMBENCH_FRAMEWORKS="{tmp_path}"']
    client = compiled(
        tmp_path / "client", *defines, source, ROOT / "platforms/counter_kperf.c", "-ldl"
    )

    def read(**env):
        return subprocess.check_output([client], env=env, text=True)

    assert read() == "1000 2500 0\n"
    assert "needs root" in read(NOT_ROOT="1")
    assert "no cycle event" in read(NO_EVENTS="1")
