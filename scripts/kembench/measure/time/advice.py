"""The machine's settings that move timings, and the command that would improve each."""

from typing import NamedTuple

from kembench.targets.base import Target
from kembench.targets.linux import CPU

_PARANOID = "/proc/sys/kernel/perf_event_paranoid"


class Setting(NamedTuple):
    name: str
    state: str
    advice: str = ""


def _write(value: str, path: str) -> str:
    return f"echo {value} | sudo tee {path}"


def settings(target: Target) -> list[Setting]:
    machine = target.machine
    hidden = "not shown to a virtual machine" if machine.virtual else "not shown by this system"
    governor = _write("performance", f"{CPU}/cpu*/cpufreq/scaling_governor")
    no_turbo = f"{CPU}/intel_pstate/no_turbo"
    turbo = _write("1", no_turbo) if target.read(no_turbo) else _write("0", f"{CPU}/cpufreq/boost")
    smt = _write("off", f"{CPU}/smt/control")
    if machine.system == "Darwin":
        smt = "in macOS Recovery: nvram SMTDisable=%01"
    return [
        Setting(name, state or hidden, advice if state not in ("", best) else "")
        for name, state, best, advice in [
            ("governor", machine.governor, "performance", governor),
            ("turbo", machine.turbo, "off", turbo),
            ("SMT", machine.known_smt, "off", smt),
        ]
    ]


def for_counter(name: str, refusal: str, target: Target) -> str:
    if "needs root" in refusal:
        return "sudo .venv/bin/kembench run"
    if "not permitted" in refusal:
        level = "".join(target.read(_PARANOID).values()).strip()
        if level.lstrip("-").isdigit() and int(level) <= 2:
            return "in a container: docker run --cap-add PERFMON"
        if target.machine.target.startswith("adb"):
            return "adb shell setprop security.perf_harden 0"
        return "sudo sysctl kernel.perf_event_paranoid=2"
    if name == "perf" and refusal and target.machine.virtual:
        return "on the host, pass the PMU through: qemu -cpu host,pmu=on"
    return ""
