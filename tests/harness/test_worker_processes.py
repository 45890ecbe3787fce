"""What a worker process does, so that nothing it has seen before sways a time."""

import re
import subprocess
import sys

import numpy as np
import pytest

from kembench.catalogue.selection import Selection
from kembench.measure.time import counters, selection
from kembench.measure.time.inputs import Input, InputSource
from kembench.measure.time.workers import Calls, Workers
from kembench.runner.matrix import BuildOptions, open_matrix
from simulated import RATIO, Core, constant
from support import ROOT, need
from toys import catalogue


@pytest.fixture(scope="module")
def toys(tmp_path_factory):
    sets = {"toy": [], "toy-remembers": ["REMEMBERS_KEY"], "toy-random": ["OWN_RANDOMNESS"]}
    with pytest.MonkeyPatch.context() as patch:
        for name, value in catalogue(tmp_path_factory.mktemp("toys"), sets).items():
            patch.setenv(name, value)
        with open_matrix(BuildOptions(Selection(["toy*"]))) as matrix:
            matrix.build()
            workers = Workers(
                matrix.target, counters.of(matrix.running, None), 1, recalibrate=False
            )
            sources = {
                each.entry.scheme: InputSource(each, workers.random) for each in matrix.running
            }
            for source in sources.values():
                source.add_keys()
                source.options["input_seed"] = "5"
                source.options["store"] = sources["toy"].options["store"]
            yield workers, sources


def encapsulate(toys, scheme, inputs):
    workers, sources = toys
    return workers.time(sources[scheme], {"encaps": Calls(inputs)}, patience=0)["encaps"]


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux allows it")
@pytest.mark.parametrize("linking", ["-pie", "-static"])
def test_code_moves_to_pages_of_its_own_and_is_not_left_writable(linking, tmp_path):
    (tmp_path / "main.c").write_text("""
        #include <stdio.h>
        #include "platform.h"
        int main(int argc, char **argv) {
            if (argc > 1) platform_move_code(5);
            FILE *maps = fopen("/proc/self/smaps", "r");
            for (int c; (c = getc(maps)) != EOF;) putchar(c);
        }""")
    program, sources = tmp_path / "mover", [tmp_path / "main.c", ROOT / "platforms/system_linux.c"]
    flags = ["-D_GNU_SOURCE", f"-I{ROOT / 'platforms'}", "-fPIE", linking]
    subprocess.run([need("cc"), *flags, *sources, "-o", program], check=True)

    def share_moved(rights, *arguments):
        maps = subprocess.check_output([program, *arguments], text=True)
        found = re.search(rf" {rights} [^\n]*mover\nSize: +(\d+).*?Anonymous: +(\d+)", maps, re.S)
        return int(found[2]) / int(found[1])

    for rights in ("r-xp", "r-.p"):
        assert (share_moved(rights), share_moved(rights, "move")) == (0, 1)


def test_another_process_makes_the_same_calls_in_any_order(toys):
    inputs = [Input(number, number % 3) for number in range(6)]
    first, second = (encapsulate(toys, "toy", each) for each in (inputs, inputs[::-1]))
    assert list(first["digest"]) == list(second["digest"][::-1])
    assert len(set(first["digest"])) == 6
    assert selection.is_repeatable(np.concatenate([first, second]))


def test_a_scheme_with_its_own_randomness_is_noticed(toys):
    taken = [encapsulate(toys, "toy-random", [Input(0, 0)]) for _ in range(4)]
    assert not selection.is_repeatable(np.concatenate(taken))


def test_a_timed_call_never_follows_a_call_on_the_same_key(toys, monkeypatch):
    """This toy's ciphertext differs from the plain toy's when it has just seen the key."""

    def hits():
        inputs = [Input(number, key) for number, key in enumerate([0, 0, 1, 1, 1, 0])]
        plain, remembering = (encapsulate(toys, name, inputs) for name in ("toy", "toy-remembers"))
        return list(plain["digest"] != remembering["digest"])

    assert not any(hits())
    monkeypatch.setattr(InputSource, "new", lambda _: Input(9, 0))  # No other key to warm up on.
    assert hits() == [True, True, False, False, False, False]


def test_there_are_several_keys_however_slow_keygen_is(toys, monkeypatch, tmp_path):
    monkeypatch.setattr("kembench.measure.time.inputs._KEYGEN_NS", 0)
    source = InputSource(toys[1]["toy"].benchmark, toys[0].random)
    source.options["store"] = str(tmp_path / "keys")
    assert [source.new().key for _ in range(6)] == [0, 1, 2, 3, 0, 1]
    source.add_keys()
    assert [source.new().key for _ in range(2)] == [4, 0]
    keys = (tmp_path / "keys").read_bytes()
    assert len({keys[at : at + 64] for at in range(0, len(keys), 64)}) == 5


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_the_compiler_keeps_the_branches_of_the_flood(compiler):
    command = [need(compiler), "-O2", "-S", "-o", "-", f"-I{ROOT}/bench"]
    command += [ROOT / "bench/timing/predictor.c"]
    assembly = subprocess.check_output(command, text=True)
    assert len(re.findall(r"^\s+(j(?!mp)\w+|[tc]bn?z|b\.?(?:eq|ne|mi|pl))\s", assembly, re.M)) >= 64


@pytest.mark.parametrize(("busy", "core"), [(0, 5), (1, 7)])
def test_a_disturbed_core_is_left_for_the_spare_one(toys, monkeypatch, busy, core):
    workers, simulated = toys[0], Core(constant(1000), busy=busy)
    monkeypatch.setattr(workers, "cores", [5, 7])
    monkeypatch.setattr(workers.calibration, "ratio", RATIO)
    workers.leave_if_disturbed(simulated.run([simulated.new_input() for _ in range(8)]))
    assert workers.cores[0] == core
