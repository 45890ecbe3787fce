"""Describe a Mac from sysctl."""

import platform

from kembench.model.machine import Machine
from kembench.targets.platform import architecture_named
from kembench.util import tools

# From sysctl's names to Linux's, which the catalogue uses.
_RENAMED = {
    "avx1.0": "avx",
    "sse4.1": "sse4_1",
    "sse4.2": "sse4_2",
    "lzcnt": "abm",
    "sha": "sha_ni",
}
_X86_LISTS = ("features", "leaf7_features", "extfeatures")
# The FEAT_ names exist from macOS 12 on.
_ARM_FEATURES = {
    "asimd": ("neon", "AdvSIMD", "arm.AdvSIMD"),
    "aes": ("arm.FEAT_AES",),
    "sha2": ("arm.FEAT_SHA256",),
    "sha512": ("armv8_2_sha512", "arm.FEAT_SHA512"),
    "sha3": ("armv8_2_sha3", "arm.FEAT_SHA3"),
}


def parse(sysctl: str, architecture: str, version: str) -> Machine:
    facts = dict(line.split(": ", 1) for line in sysctl.splitlines() if ": " in line)
    listed = " ".join(facts.get(f"machdep.cpu.{k}", "") for k in _X86_LISTS)
    features = [_RENAMED.get(name, name) for name in listed.lower().split()]
    features += [
        name
        for name, keys in _ARM_FEATURES.items()
        if architecture == "arm64" and any(facts.get(f"hw.optional.{key}") == "1" for key in keys)
    ]
    return Machine(
        cpu=facts.get("machdep.cpu.brand_string", architecture),
        architecture=architecture_named(architecture),
        system="Darwin",
        os=f"macOS {version}",
        cores=int(facts.get("hw.logicalcpu", 0)),
        features=features,
        smt="off" if facts.get("hw.logicalcpu") == facts.get("hw.physicalcpu") else "on",
        virtual=facts.get("kern.hv_vmm_present") == "1",
        emulated=facts.get("sysctl.proc_translated") == "1",  # Rosetta.
    )


def describe() -> Machine:
    """Query sysctl for one name at a time, since not every Mac has them all."""
    names = ["hw", "machdep", "kern.hv_vmm_present", "sysctl.proc_translated"]
    sysctl = "\n".join(tools.answer("sysctl", name) for name in names)
    return parse(sysctl, platform.machine(), platform.mac_ver()[0])
