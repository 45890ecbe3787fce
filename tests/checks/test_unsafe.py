"""Unsafe code is timed and marked, and fails `verify` unless its META.yml accepts the fault."""

import platform

import pytest

from checks.faulty import catalogue, run, variant, warnings
from support import kembench, need
from toys import BRIEF

REGISTERS = {"x86_64": "rbx, r15", "aarch64": "x19, d15", "arm64": "x19, d15"}
UNSAFE = {
    "CRASHES_ON_ZEROS": ("crashes", "decaps on an all-zero ciphertext (Abort"),
    "CRASHES_ON_ONES": ("crashes", "decaps on an all-one ciphertext (Abort"),
    "READS_PAST": ("reads-past-buffer", ": decaps (ciphertext)."),
    "READS_BEFORE": ("reads-before-buffer", ": decaps (secret key)."),
    "NEEDS_ALIGNMENT": ("needs-alignment", ": encaps (public key)."),
    "FOLLOWS_ALIGNMENT": ("depends-on-address", ": encaps."),
    "WRITES_TO_INPUT": ("writes-to-input", ": decaps (secret key)."),
    "UNWRITTEN_STACK": ("reads-unwritten-memory", ": keygen (the stack)."),
    "UNWRITTEN_HEAP": ("reads-unwritten-memory", ": keygen (the heap)."),
    "UNWRITTEN_OUTPUT": ("reads-unwritten-memory", ": keygen (its output buffers)."),
    "CHANGES_REGISTERS": ("changes-registers", f": encaps ({REGISTERS[platform.machine()]})."),
}


def assert_unsafe(entry, kind, text):
    assert entry["status"] == "ok", entry["detail"]
    assert list(warnings(entry)) in ([kind], ["crashes", "ram-leaves-out"])
    assert warnings(entry)[kind]["level"] == "unsafe"
    assert text in warnings(entry)[kind]["text"]


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    sets = {name.lower(): variant(name) for name in [*UNSAFE, "HANGS_ON_ZEROS"]}
    options = "--measure", "time,memory", "--timeout", "2", *BRIEF
    return run(tmp_path_factory.mktemp("unsafe"), sets, *options, seconds=0.1)


@pytest.mark.parametrize("name", UNSAFE)
def test_an_unsafe_scheme_is_timed_and_marked(results, name):
    assert_unsafe(results.entry(name.lower()), *UNSAFE[name])
    assert results.value(name.lower(), "", "total_time") > 0
    assert results.value(name.lower(), "encaps", "stack") > 0
    assert UNSAFE[name][1] in (results.folder / "report.md").read_text().replace("\\", "")


def test_a_hang_is_unsafe_and_ends_the_checks(results):
    found = warnings(results.entry("hangs_on_zeros"))
    assert list(found) == ["crashes", "checks-stopped", "ram-leaves-out"]
    assert "all-zero ciphertext (no end after" in found["crashes"]["text"]
    assert results.value("hangs_on_zeros", "decaps", "stack") > 0
    assert results.done.returncode == 0


@pytest.mark.parametrize(
    ("accepted", "status"),
    [
        ({}, 1),
        ({"kind": "reads-past-buffer"}, 0),
        ({"kind": "reads-past-buffer", "operation": "decaps"}, 0),
        ({"kind": "reads-past-buffer", "operation": "encaps"}, 1),
        ({"kind": "needs-alignment"}, 1),
        ({"function": "*"}, 1),
        ({"kind": "reads-past"}, 2),
        ({"kind": "branch"}, 2),
    ],
)
def test_verify_fails_unless_meta_yml_accepts_that_fault(tmp_path, accepted, status):
    findings = [accepted | {"reason": "Callers leave room."}] if accepted else []
    sets = {"reads_past": variant("READS_PAST", accepted_findings=findings)}
    done = kembench("verify", "--kem", "reads_past", env=catalogue(tmp_path, sets))
    assert done.returncode == status
    assert ("(ciphertext). Callers leave room." in done.stdout) == (status == 0)
    assert ("): unsafe: " in done.stdout) == (status == 1)


@pytest.mark.parametrize(
    ("target", "tool", "registers"),
    [
        ("aarch64-linux", "qemu-aarch64", "x19, d15"),
        ("arm-linux", "qemu-arm", "r11, s31"),
        ("cortex-m4", "qemu-system-arm", "r11, s31"),
    ],
)
def test_the_same_faults_are_found_on_arm(tmp_path, target, tool, registers):
    need(tool)
    faults = {
        name: UNSAFE[name] for name in UNSAFE if name.startswith(("READS", "WRI", "UNWRITTEN_S"))
    }
    faults["CHANGES_REGISTERS"] = "changes-registers", f": encaps ({registers})."
    sets = {name.lower(): variant(name) for name in [*faults, "IMPLICIT", "SKIPS_LAST_BYTE"]}
    results = run(tmp_path, sets, "--target", target, "--measure", "memory", seconds=0.02)
    for name, expected in faults.items():
        assert_unsafe(results.entry(name.lower()), *expected)
        assert results.value(name.lower(), "encaps", "stack") > 0
    assert warnings(results.entry("implicit")) == {}
    assert results.entry("skips_last_byte")["status"] == "mismatch"


def test_address_sanitizer_sees_the_true_bounds(tmp_path):
    sets = {name.lower(): variant(name) for name in ("IMPLICIT", "READS_PAST", "READS_BEFORE")}
    options = "--cflags=-O1 -fsanitize=address", "--measure", "time", *BRIEF
    results = run(tmp_path, sets, *options, seconds=0.02)
    assert results.value("implicit", "", "total_time") > 0
    assert warnings(results.entry("implicit")) == {}
    for name in ("reads_past", "reads_before"):
        assert results.entry(name)["status"] == "crashed"
        assert results.entry(name)["detail"].startswith("AddressSanitizer: use-after-poison")
