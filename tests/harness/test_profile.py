import re
import shutil
import subprocess
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import kembench
from kembench.build import frames
from kembench.build.frames import Frame
from kembench.measure import profile
from kembench.measure.profile import aarch64, callgrind, sampler, shares
from kembench.measure.profile.callgraph import Costs, Function
from kembench.measure.time.calibration import Calibration
from kembench.measure.valgrind import CannotRun
from support import need
from toys import BRIEF, catalogue, run_toys


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    need("valgrind")
    return run_toys(tmp_path_factory.mktemp("profile"), {"toy": ["WORK"]}, "--measure", "profile")


def test_instructions_are_callgrinds_own_total(results):
    for operation in ("keygen", "encaps", "decaps"):
        (kept,) = (results.folder / "callgrind").glob(f"*.{operation}")
        total = int(re.search(r"^totals: (\d+)", kept.read_text(), re.MULTILINE)[1])
        row = results.row("toy", operation, "executed_instructions")
        assert row.unit == "instructions"
        calls = results.value("toy", operation, "counted_calls")
        assert 0 <= total / calls - row.value < 60  # The harness's own call.


def test_callgrind_annotate_reads_the_file_and_names_the_schemes_functions(results):
    (kept,) = (results.folder / "callgrind").glob("*.keygen")
    command = [need("callgrind_annotate"), kept]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    first = re.search(r"file:function\n-+\n *[\d,]+ \((.*)%\) +\S+:(\w+)", done.stdout)
    assert (first[2], done.stderr) == ("unpack_called_work", "")
    assert float(first[1]) == pytest.approx(75, abs=1)


def test_an_inlined_function_gets_its_own_share(results):
    rows = results.table("profiles.csv").query("operation == 'keygen'").set_index("function")
    counted, timed = (rows[rows.basis == basis] for basis in ("instructions", "time"))
    assert counted.loc["poly_inlined_work", "self"] == pytest.approx(25, abs=1)
    assert counted.loc["unpack_called_work", "self"] == pytest.approx(75, abs=1)
    assert results.value("toy", "keygen", "instruction_share_packing") == pytest.approx(75, abs=1)
    assert timed.loc["poly_inlined_work", "group"] == "arithmetic"
    assert not results.table("profiles.csv").function.str.contains("window|next_call").any()
    for table in (counted, timed):
        assert table.loc["crypto_kem_keypair", "inclusive"] == pytest.approx(100, abs=1)


def test_a_machine_whose_signals_are_slow_gets_a_true_profile(tmp_path):
    source = """#define _GNU_SOURCE
#include <dlfcn.h>
int setitimer(int which, const void *value, void *old) {
    int (*real)(int, const void *, void *) = dlsym(RTLD_NEXT, "setitimer");
    int status = real(which, value, old);
    for (volatile int i = 0; i < 400000; i++) {}
    return status;
}"""
    command = [need("cc"), "-shared", "-fPIC", "-xc", "-", "-o", tmp_path / "slow.so"]
    subprocess.run(command, input=source, text=True, check=True)
    env = {"LD_PRELOAD": tmp_path / "slow.so"}
    slow = run_toys(tmp_path, {"toy": ["WORK"]}, "--measure", "profile", *BRIEF, env=env)
    assert slow.done.returncode == 0, slow.done.stderr
    rows = slow.table("profiles.csv").query("operation == 'keygen' and basis == 'time'")
    assert {"unpack_called_work", "poly_inlined_work"} <= set(rows.function)


def test_shares_add_up(results):
    sums = results.table("profiles.csv").groupby(["operation", "basis"])["self"].sum()
    assert list(sums) == pytest.approx([100] * 6, abs=0.01)
    for basis in ("instruction", "time"):
        rows = results.summary[results.summary.metric.str.startswith(f"{basis}_share_")]
        assert list(rows.groupby("operation").value.sum()) == pytest.approx([100] * 3, abs=0.01)


def test_permutations_and_random_bytes_are_counted(results):
    def counts(metric):
        return [results.value("toy", name, metric) for name in ("keygen", "encaps", "decaps")]

    assert counts("keccak_permutations") == [0, 1, 1]
    assert counts("random_bytes") == [32, 32, 0]


def test_without_valgrind_a_run_finishes_and_says_what_it_left_out(tmp_path):
    (tmp_path / "bin").mkdir()
    for tool in ("cc", "as", "ld", "nm", "size", "addr2line", "objdump", "sh", "cargo", "rustc"):
        (tmp_path / "bin" / tool).symlink_to(Path(shutil.which(tool) or need(tool)))
    env = {"PATH": str(tmp_path / "bin")}
    results = run_toys(tmp_path, {"toy": ["WORK"]}, "--cflags", "-O1", *BRIEF, env=env)
    assert results.done.returncode == 0, results.done.stderr
    assert results.run["measured"] == ["time", "size", "memory", "profile"]
    assert results.entry("toy")["memory_method"] == "painting"
    assert results.row("toy", "keygen", "executed_instructions").status == "unsupported"
    assert results.value("toy", "keygen", "time_share_packing") > 0
    assert [results.value("toy", x, "keccak_permutations") for x in ("keygen", "encaps")] == [0, 1]
    assert any("left out. valgrind was not found" in note for note in results.run["notes"])


@pytest.mark.parametrize(
    ("path", "group"),
    [
        ([("memcpy", ""), ("shake128", "fips202.c"), ("gen_matrix", "indcpa.c")], "hashing"),
        ([("load32_littleendian", "cbd.c"), ("poly_getnoise", "poly.c")], "sampling"),
        ([("poly_tobytes", "poly.c")], "packing"),
        ([("fqmul", "ntt.c")], "arithmetic"),
        ([("cmov", "verify.c"), ("crypto_kem_dec", "kem.c")], "other"),
    ],
)
def test_the_innermost_known_function_decides_the_group(path, group):
    assert shares.group_of(tuple(path)) == group


def test_intervals_of_time_shares_allow_for_processes_that_differ():
    """Treating the stacks as independent would hold the true share about half of the time."""
    random, held = np.random.default_rng(3), []
    paths = [(("ntt", ""),), (("shake128", ""),)]
    for _ in range(150):
        stacks = [
            (process, paths[int(hit)])
            for process, share in enumerate(random.normal(0.4, 0.12, 6))
            for hit in random.random(120) < share
        ]
        found = {row.metric: row for row in sampler.group_shares("keygen", stacks, True)}
        held.append(found["time_share_hashing"].low <= 40 <= found["time_share_hashing"].high)
    assert np.mean(held) >= 0.92


@pytest.mark.parametrize(("is_undisturbed", "status"), [(True, "ok"), (False, "noisy")])
def test_time_shares_from_a_disturbed_core_are_noisy(is_undisturbed, status):
    stacks = [(process, ((name, ""),)) for process in range(6) for name in ["ntt", "pack"] * 60]
    assert {row.status for row in sampler.group_shares("", stacks, is_undisturbed)} == {status}


def test_a_disturbed_core_is_sampled_only_as_much_as_a_noisy_result_needs(monkeypatch, tmp_path):
    seen, group_shares = [], sampler.group_shares

    def record(operation, stacks, is_undisturbed):
        seen.append(({process for process, _ in stacks}, is_undisturbed))
        return group_shares(operation, stacks, is_undisturbed)

    monkeypatch.setattr(Calibration, "update", lambda self, *_: setattr(self, "ratio", 0.001))
    monkeypatch.setattr(sampler, "group_shares", record)
    monkeypatch.setattr(profile, "count_instructions", lambda *_: None)
    for name, value in catalogue(tmp_path / "toys", {"toy": ["WORK"]}).items():
        monkeypatch.setenv(name, value)
    kembench.run(kem="toy", measure="profile", out=tmp_path / "out")
    assert seen and all(each == (set(range(6)), False) for each in seen)


SITES = st.tuples(st.sampled_from(["ntt", "pack", "shake128", "memcpy", "dec"]), st.just(""))


@given(st.dictionaries(st.lists(SITES, min_size=1).map(tuple), st.integers(1, 10**9), min_size=1))
def test_any_stacks_roll_up_to_100_percent(weights):
    rows, groups = shares.roll_up(weights)
    assert sum(groups.values()) == pytest.approx(100)
    assert sum(own for _, _, own, _ in rows) == pytest.approx(100, abs=0.001)
    assert all(own <= inclusive + 0.0001 <= 100.001 for _, _, own, inclusive in rows)


def test_atos_output_is_read_through_inlining():
    listing = (
        "fqmul (in runner) (ntt.c:12)\nntt (in runner) (ntt.c:40)\n\nasm_ntt (in runner) + 16\n\n"
    )
    assert frames.parse_atos(listing) == [
        (Frame("fqmul", "ntt.c", 12), Frame("ntt", "ntt.c", 40)),
        (Frame("asm_ntt"),),
    ]


@given(st.integers(-(1 << 18), (1 << 18) - 1))
def test_a_plain_branch_of_aarch64_keeps_its_target(words):
    at = 1 << 21
    listing = f"  {at:x}:\tb\t{at + 4 * words:x} <f>\n  0:\tbl\t8 <g>\n  4:\tb\t100004 <far>\n"
    ((address, code),) = aarch64.conditional_branches(listing).items()
    word = int.from_bytes(code, "little")
    assert (address, word & 0xFF00001F) == (at, 0x5400000E)
    assert ((word >> 5 & 0x7FFFF) ^ 0x40000) - 0x40000 == words


def test_a_callers_code_under_its_callee_makes_a_graph_unsound():
    def is_sound(addresses):
        graph = {
            Function("runner", "caller"): Costs(Counter([0])),
            Function("runner", "callee"): Costs(Counter(addresses)),
        }
        return aarch64.is_sound(graph, lambda _: True, ["caller", "callee", "assembly"].__getitem__)

    assert is_sound([1]) and is_sound([1, 2]) and not is_sound([1, 0])


def test_a_file_that_misses_its_own_total_gives_no_count():
    graph = {Function("runner", "f"): Costs(Counter({0: 90}))}
    assert callgrind._executed("\ntotals: 90\n", graph, lambda *_: (("f", ""),)) == 90
    with pytest.raises(CannotRun, match="do not add up"):
        callgrind._executed("\ntotals: 100\n", graph, lambda *_: (("f", ""),))
