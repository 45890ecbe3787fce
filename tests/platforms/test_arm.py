"""Tests of what is particular to the Raspberry Pi."""

from types import SimpleNamespace

import pytest

from kembench.targets import conditions, linux
from kembench.targets.platform import architecture_named
from support import kembench, need

CORE = "processor\t: {}\nFeatures\t: fp asimd crc32\nCPU implementer\t: 0x41\nCPU part\t: 0xd08\n\n"


def test_a_pi_is_described_and_pinned_within_its_allowed_cores():
    files = {
        "/proc/cpuinfo": "".join(map(CORE.format, range(4))) + "Model\t\t: Raspberry Pi 4\n",
        "/proc/self/status": "Cpus_allowed_list:\t0-2\n",
        f"{linux.CPU}/online": "0-3\n",
    }
    pi = SimpleNamespace(read=lambda name: {name: files[name]} if name in files else {})
    machine = linux.describe(pi, "aarch64")
    assert (machine.cpu, machine.cores, machine.core) == ("Cortex-A72, Raspberry Pi 4", 4, 2)
    assert "asimd" in machine.features


@pytest.mark.parametrize(
    ("answer", "meaning"),
    [
        ("throttled=0x0", {"throttling": "none"}),
        ("throttled=0x50001", {"throttling": "under-voltage, throttled since boot"}),
        ("", {}),
    ],
)
def test_the_firmware_is_understood(answer, meaning):
    assert conditions.of_raspberry_pi(answer) == meaning


def test_names_of_architectures():
    names = ["armv7l", "armv8l", "arm64", "aarch64", "x86_64"]
    assert list(map(architecture_named, names)) == ["arm", "arm", "aarch64", "aarch64", "x86_64"]


def test_32_bit_arm_matches_the_kats():
    need("arm-linux-gnueabihf-gcc")
    need("qemu-arm")
    done = kembench("verify", "--kem", "kindi-256-3-4-2", "--target", "arm-linux", "--cflags=-O1")
    assert done.returncode == 0, done.stderr
    assert "kindi-256-3-4-2 clean" in done.stdout and ": ok: " in done.stdout
