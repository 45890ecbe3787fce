"""The real schemes of the default suite. All are verified, and some are measured."""

import pytest

from kembench.build import symbols
from kembench.catalogue.selection import Selection
from kembench.runner.matrix import BuildOptions, open_matrix
from support import kembench, need
from toys import Results

RIVALS = "ml-kem-768,kyber768,saber,ntruhps2048677,ntruhrss701"


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    need("valgrind")
    out = tmp_path_factory.mktemp("default") / "out"
    options = ["--kem", f"kindi-*,{RIVALS}", "--measure", "size,memory", "--out", out]
    done = kembench("run", *options, env={"KEMBENCH_PLOTS": "0"})
    assert done.returncode == 0, done.stderr
    return Results(out, done)


def test_every_implementation_of_every_set_matches_its_kat():
    with open_matrix(BuildOptions(Selection())) as matrix:
        matrix.build()
        matrix.verify()
    assert len({each.entry.scheme for each in matrix.running}) == 18
    assert {
        each.entry.scheme for each in matrix.running if each.entry.implementation == "clean"
    } == {each.scheme for each in Selection().resolve()}
    for entry in (each.entry for each in matrix.benchmarks):
        if not entry.detail.startswith("this CPU lacks"):
            assert (entry.status, entry.kat, entry.keccak) == ("ok", "matched", "common"), entry.key
            assert entry.kat_records >= 10


def test_massif_and_painting_agree_on_every_scheme(results):
    sizes = results.summary.query("status == 'ok'").pivot(
        index=["scheme", "implementation", "operation"], columns="metric", values="value"
    )
    sizes = sizes.dropna(subset="stack")
    assert len(sizes) >= 10 * 3
    assert {entry["memory_method"] for entry in results.run["entries"]} <= {"massif", None}
    kinds = {note["kind"] for entry in results.run["entries"] for note in entry["notes"]}
    assert "methods-disagree" not in kinds
    for name, row in sizes.iterrows():
        assert row["stack_painted"] == pytest.approx(row["stack"], rel=0.05, abs=512), name
        assert row["heap_counted"] == row["heap"], name


def test_kindi_keeps_to_its_stack_and_has_no_heap(results):
    kindi = results.summary[results.summary.scheme.str.startswith("kindi-")]
    stacks = kindi.query("metric == 'stack'")
    assert stacks.value.max() <= 24 * 1024
    smallest = stacks.query("scheme == 'kindi-256-3-4-2' and implementation == 'clean'")
    assert smallest.value.max() <= 12 * 1024
    assert kindi.query("metric == 'heap'").value.max() == 0


def test_every_binary_links_one_keccak_and_one_randombytes(results):
    with open_matrix(BuildOptions(Selection([f"kindi-*,{RIVALS}"], ["clean"]))) as matrix:
        matrix.build()
        assert len(matrix.running) == 10
        for benchmark in matrix.running:
            toolchain, program = benchmark.program.toolchain, benchmark.program
            linked = symbols.names(toolchain, [program.executable], defined=True)
            assert sum("KeccakF1600_StatePermute" in name for name in linked) == 1
            wanted = symbols.names(toolchain, program.objects, defined=False)
            assert any(name.endswith("randombytes") for name in wanted)
            assert any("shake" in name or "sha3" in name for name in wanted)


def test_where_the_linker_puts_a_function_does_not_move_it_in_its_cache_line(results):
    with open_matrix(BuildOptions(Selection(["ml-kem-768"], ["clean"]))) as matrix:
        matrix.build()
        (benchmark,) = matrix.benchmarks
        listed = symbols.located(benchmark.program.toolchain, benchmark.program.executable)
    hot = [each for each in listed if each.name.endswith(("StatePermute", "_ntt", "_rkprf"))]
    assert len(hot) >= 3
    assert {each.address % 64 for each in hot} == {0}


def test_aarch64_code_is_verified_under_emulation_and_never_timed(tmp_path):
    need("qemu-aarch64"), need("aarch64-linux-gnu-gcc")
    chosen = ["--kem", "kindi-256-3-4-2,ml-kem-512,kyber512,lightsaber", "--impl", "aarch64"]
    arguments = ["run", *chosen, "--target", "aarch64-linux", "--out", tmp_path]
    results = Results(tmp_path, kembench(*arguments, env={"KEMBENCH_PLOTS": "0"}))
    assert results.done.returncode == 0, results.done.stderr
    keccaks = [results.entry(scheme)["keccak"] for scheme in chosen[1].split(",")]
    assert keccaks == ["common"] * 4
    assert results.value("kindi-256-3-4-2", "decaps", "keccak_x4_permutations") > 0
    assert results.value("kyber512", "decaps", "keccak_x2_permutations") > 0
    times = results.summary.query("metric == 'time'")
    assert set(times.status) == {"emulated"}
    assert times.value.isna().all()
    assert 1000 < results.value("kindi-256-3-4-2", "decaps", "stack") <= 24 * 1024


def test_code_for_another_architecture_is_refused_in_the_targets_name(tmp_path):
    need("qemu-aarch64"), need("aarch64-linux-gnu-gcc")
    chosen = ["--kem", "kyber512", "--impl", "avx2"]
    done = kembench("run", *chosen, "--target", "aarch64-linux", "--out", tmp_path)
    assert done.returncode == 2
    assert "needs x86_64, and the target is aarch64" in " ".join(done.stderr.split())
