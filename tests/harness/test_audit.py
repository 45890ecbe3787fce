import os
import struct

import pytest

from kembench.measure.audit import accesses
from kembench.targets.platform import own_architecture
from support import kembench, need
from toys import SOURCE, Results, run_toys

TWO_SETS = "kindi-256-5-2-2,kindi-512-2-4-1"  # Together they compile every #if branch.


@pytest.fixture(autouse=True)
def valgrind():
    need("valgrind")


def audit(tmp_path, *arguments):
    done = kembench("audit", *arguments, "--out", tmp_path / "out", env={"KEMBENCH_PLOTS": "0"})
    return Results(tmp_path / "out", done)


def planted():
    """The kind and the place of each leak in the toy scheme."""
    lines = (SOURCE / "toy.c").read_text().splitlines()
    return {
        (kind, f"toy.c:{number}")
        for number, line in enumerate(lines, 1)
        for kind in ("branch", "address", "division")
        if f"/* The {kind}. */" in line
    }


def rows(results, scheme, *columns):
    found = results.table("audit.csv").query("scheme == @scheme")[list(columns)]
    return set(found.itertuples(index=False, name=None))


@pytest.fixture(scope="module")
def toys(tmp_path_factory):
    need("valgrind")
    sets = {"toy-leaky": ["LEAKY"], "toy-public": ["PUBLIC_BRANCH", "PUBLIC_SEED"]}
    sets["toy-keygen"] = ["LEAKY_KEYGEN", "PUBLIC_SEED"]
    return run_toys(tmp_path_factory.mktemp("toys"), sets, command="audit")


def test_a_leaky_scheme_is_caught_at_its_source_lines(toys):
    assert toys.done.returncode == 1
    assert rows(toys, "toy-leaky", "kind", "place") == planted()
    assert rows(toys, "toy-leaky", "operation", "verdict") == {("decaps", "secret")}
    assert all(place in toys.done.stdout for _, place in planted())
    assert "Constant-time audit" in (toys.folder / "report.md").read_text()
    listed = (toys.folder / "tables" / "audit-findings.csv").read_text()
    assert all(place in listed for _, place in planted())
    for metric in ("secret_branches", "secret_addresses", "secret_divisions"):
        assert toys.value("toy-leaky", "", metric) == 1
        assert toys.value("toy-public", "", metric) == 0


def test_a_division_of_public_values_is_listed_and_is_no_finding(toys):
    verdicts = rows(toys, "toy-public", "kind", "verdict")
    assert verdicts == {("division", "public"), ("division", "unreached")}
    assert toys.value("toy-public", "", "divisions") == 2
    assert "2 of 3 implementations have findings" in toys.done.stdout


def test_in_key_generation_only_what_ends_up_in_the_public_key_is_public(toys):
    found = rows(toys, "toy-keygen", "operation", "kind", "function")
    assert found == {("keygen", "branch", "crypto_kem_keypair")}
    assert toys.entry("toy-keygen")["audited"] == ["keygen", "encaps", "decaps", "reject"]


def test_an_accepted_finding_passes_with_its_reason_and_hides_no_other(tmp_path):
    def accepting(**more):
        return {"accepted_findings": [{"function": "crypto_kem_*", "reason": "[b]Why.", **more}]}

    built = {"all": accepting(), "keygen": accepting(operation="keygen")}
    built["branches"] = accepting(kind="branch")
    sets = {"toy": ["LEAKY", "LEAKY_KEYGEN"]}
    results = run_toys(tmp_path, sets, command="audit", implementations=built)
    failing = results.table("audit.csv").query("verdict == 'secret'")
    assert failing.groupby("implementation").kind.agg(sorted).to_dict() == {
        "keygen": ["address", "branch", "division"],
        "branches": ["address", "division"],
    }
    assert "[b]Why." in results.done.stdout
    assert "2 of 3 implementations have findings" in results.done.stdout


@pytest.mark.parametrize(
    ("architecture", "by_log"), [("aarch64", False), ("aarch64", True), ("arm", True)]
)
def test_the_traces_of_an_emulator_catch_the_same_leaks(tmp_path, architecture, by_log):
    """With `by_log`, QEMU denies that it can load plugins, as a static one does."""
    qemu = tmp_path / f"qemu-{architecture}"
    denial = '[ "$1" = -h ] && exit' * by_log
    qemu.write_text(f'#!/bin/sh\n{denial}\nexec {need(qemu.name)} "$@"\n')
    qemu.chmod(0o755)
    sets = {"toy-leaky": ["LEAKY"], "toy-keygen": ["LEAKY_KEYGEN"], "toy-clean": []}
    built = {"clean": {"audit_everything": True}}
    options = ["--target", f"{architecture}-linux"]
    options += ["--cflags", "-O3 -march=armv7ve+fp"] * (architecture == "arm")  # It can divide.
    env = {"PATH": f"{tmp_path}{os.pathsep}{os.environ['PATH']}"}
    results = run_toys(tmp_path, sets, *options, command="audit", implementations=built, env=env)
    assert results.done.returncode == 1
    assert rows(results, "toy-leaky", "kind", "place") == planted()
    assert rows(results, "toy-keygen", "operation", "kind") == {("keygen", "branch")}
    assert rows(results, "toy-clean", "kind") == set()


@pytest.mark.parametrize(
    ("architecture", "text", "registers", "condition"),
    [
        ("aarch64", "ldr\tx0, [x1, w2, sxtw #3]", [1, 2], 0xFFFF),
        ("aarch64", "ld1\t{v0.h}[3], [sp], x9", [31], 0xFFFF),
        ("aarch64", "mul\tv0.8h, v1.8h, v2.h[3]", None, 0),
        ("arm", "ldrbeq.w\tr0, [ip, r3, lsl #2]\t@ r5", [3, 12], 0xF0F0),
        ("arm", "stmiane\tr4!, {r0, r1}", [4], 0x0F0F),
        ("arm", "vld1.8\t{d0-d1}, [lr :128], r2", [14], 0xFFFF),
        ("arm", "push\t{r4, lr}", [13], 0xFFFF),
    ],
)
def test_the_registers_of_an_address_are_read(architecture, text, registers, condition):
    found = list(struct.iter_unpack("QII", accesses.table(f"  40:\t{text}\n", architecture)))
    assert found == ([(0x40, sum(1 << n for n in registers), condition)] if registers else [])


def test_kindis_neon_code_has_one_trace_for_all_secrets(tmp_path):
    need("qemu-aarch64"), need("aarch64-linux-gnu-gcc")
    results = audit(tmp_path, "--kem", TWO_SETS, "--impl", "aarch64", "--target", "aarch64-linux")
    assert results.done.returncode == 0, results.done.stdout
    assert [len(entry["audited"]) for entry in results.run["entries"]] == [6, 6]


def test_what_could_not_be_audited_does_not_pass(tmp_path):
    results = run_toys(tmp_path, {"toy": ["BEYOND_VALGRIND"]}, command="audit")
    assert results.done.returncode == 1
    assert results.row("toy", "", "secret_branches").status == "unsupported"
    assert "not audited in full" in results.done.stdout
    assert results.entry("toy")["audited"] == []


def test_kyberslash_fails_and_public_divisions_do_not(tmp_path):
    build = ["--impl", "clean", "--cflags", "-Os"]
    results = audit(tmp_path, "--kem", "kyber768,sntrup761", *build)
    assert results.done.returncode == 1
    secret = results.table("audit.csv").query("verdict == 'secret'")
    assert set(zip(secret.scheme, secret.kind, secret.function, strict=True)) == {
        ("kyber768", "division", name)
        for name in ("poly_tomsg", "poly_compress", "polyvec_compress")
    }
    verdicts = rows(results, "sntrup761", "kind", "verdict")
    assert verdicts == {("division", "public"), ("branch", "accepted")}


@pytest.mark.parametrize("compiler", ["cc", "clang"])
def test_kindi_is_clean(tmp_path, compiler):
    levels = [word for level in ("-O2", "-O3", "-Os") for word in ("--cflags", level)]
    results = audit(tmp_path, "--kem", "kindi-*", "--cc", need(compiler), *levels)
    assert results.done.returncode == 0, results.done.stdout
    audited = [entry for entry in results.run["entries"] if len(entry["audited"]) == 6]
    assert len({(entry["scheme"], entry["build"]) for entry in audited}) == 5 * 3
    for name in ("clean", "fft"):
        assert sum(entry["implementation"] == name for entry in audited) == 5 * 3
    counts = results.summary.query("unit == 'count'")
    assert len(counts) == 5 * len(audited)
    assert set(counts.value) == {0}


@pytest.mark.skipif(own_architecture() != "x86_64", reason="the assembly is for x86-64")
def test_findings_in_assembly_are_named_and_can_be_accepted(tmp_path):
    results = audit(tmp_path, "--sig", "ml-dsa-44", "--impl", "mldsa-native-avx2")
    assert results.done.returncode == 0, results.done.stdout
    found = rows(results, "ml-dsa-44", "function", "verdict")
    assert ("mldsa_rej_uniform_eta2_avx2_asm", "accepted") in found
