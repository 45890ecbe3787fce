"""What can be known of macOS on any system: that it links, and that its answers are understood."""

import platform
import subprocess
import sys
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest

from kembench.build.plan import Plan, common_includes, harness_flags
from kembench.build.toolchain import for_macos, toolchains
from kembench.catalogue.selection import Selection
from kembench.targets import macos
from kembench.targets.local import Local
from kembench.util.errors import KembenchError, UsageError
from support import ROOT

WARNINGS = ["-Wall", "-Wextra", "-Wpedantic", "-Wshadow", "-Wvla", "-Werror"]
M2 = """\
hw.logicalcpu: 8
hw.physicalcpu: 8
hw.optional.AdvSIMD: 1
hw.optional.arm.FEAT_SHA3: 1
hw.optional.arm.FEAT_AES: 0
machdep.cpu.brand_string: Apple M2
"""
INTEL = """\
hw.logicalcpu: 12
hw.physicalcpu: 6
machdep.cpu.brand_string: Intel(R) Core(TM) i7-8750H CPU @ 2.20GHz
machdep.cpu.features: FPU SSE2 PCLMULQDQ SSSE3 SSE4.1 SSE4.2 POPCNT AES AVX1.0
machdep.cpu.leaf7_features: RDWRFSGS BMI1 AVX2 BMI2
machdep.cpu.extfeatures: SYSCALL LZCNT
"""


def for_architecture(selection, architecture):
    return [each for each in selection.resolve() if each.architecture in (None, architecture)]


def test_the_default_families_link_for_apple_silicon():
    plan = Plan(for_macos("aarch64", "-O0"))
    one_set_each = ["kindi-256-3-4-2", "ml-kem-768", "kyber768", "saber", "ntruhps2048677"]
    chosen = for_architecture(Selection(one_set_each), "aarch64")
    runners = [plan.add(each, each.spec()).executable for each in chosen]
    assert plan.graph.build(runners, "Linking for macOS") == {}
    header = bytes.fromhex("cffaedfe 0c000001")  # 64-bit Mach-O, for arm64.
    assert {runner.read_bytes()[:8] for runner in runners} == {header}


@pytest.mark.parametrize("architecture", ["aarch64", "x86_64"])
def test_the_runner_compiles_without_warnings(architecture, tmp_path):
    compiler = [*for_macos(architecture).command, *WARNINGS, *harness_flags(), *common_includes()]
    sources = [
        c for name in ("bench", "platforms", "profiling") for c in (ROOT / name).rglob("*.c")
    ]
    sources = [source for source in sources if source.parent.name not in ("cortex-m4", "android")]
    assert sources
    for source in sources:
        command = [*compiler, "-c", source, "-o", tmp_path / "out.o"]
        done = subprocess.run(command, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr


def test_an_intel_mac_has_every_feature_that_the_default_suite_needs():
    machine = macos.parse(INTEL, "x86_64", "13.6")
    specs = [each.spec() for each in for_architecture(Selection(), "x86_64")]
    assert {"avx2"} < {name for each in specs for name in each.features} <= set(machine.features)
    assert (machine.smt, machine.cores, machine.emulated) == ("on", 12, False)


def test_rosetta_is_emulation_and_a_guest_is_virtual():
    assert macos.parse(M2 + "sysctl.proc_translated: 1", "x86_64", "14.5").emulated
    assert macos.parse(M2 + "kern.hv_vmm_present: 1", "arm64", "14.5").virtual


def test_apple_silicon_is_described(program, monkeypatch):
    program("sysctl", f"[ $1 = hw ] && echo '{M2}'")
    program("pmset", "echo ' lowpowermode         1'; echo 'CPU_Speed_Limit \t= 80'")
    program("cc", "echo '#define __x86_64__ 1'; echo '#define __APPLE__ 1'")
    monkeypatch.setattr(platform, "system", lambda: "Darwin")
    monkeypatch.setattr(platform, "machine", lambda: "arm64")
    with closing(Local()) as mac:
        machine = mac.machine
        assert (machine.cpu, machine.architecture, machine.smt) == ("Apple M2", "aarch64", "off")
        assert machine.features == ["asimd", "sha3"]
        assert mac.conditions() == {"low power mode": "on", "frequency limit": "80%"}
        with pytest.raises(UsageError, match="does not compile for aarch64"):
            toolchains(["cc"], [], mac)


def test_a_mac_uses_its_own_tools(program, monkeypatch, tmp_path):
    toolchain = replace(for_macos("aarch64"), command=["cc"])
    for name in ("nm", "atos"):
        program(name, ":")
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    if sys.platform == "linux":
        with pytest.raises(KembenchError, match="install llvm"):
            toolchain.tool("nm")  # GNU's cannot read Mach-O.
    monkeypatch.setattr(sys, "platform", "darwin")
    assert Path(toolchain.tool("nm")).name in ("nm", "llvm-nm")
    assert Path(toolchain.tool("addr2line")).name in ("atos", "llvm-addr2line")
