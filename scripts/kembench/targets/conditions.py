"""Read a machine's temperature and throttling, on each system."""

import re

from kembench.model.machine import ANDROID_THROTTLING
from kembench.targets.base import Target
from kembench.targets.linux import CPU, numbers

_ZONES = "/sys/class/thermal/thermal_zone*"
_CPU_ZONE = re.compile(r"cpu|pkg|big|^soc[_-]thermal", re.IGNORECASE)
_MONITORS = "/sys/class/hwmon/hwmon*"
_CPU_MONITORS = ("k10temp", "zenpower", "coretemp")  # The drivers of AMD's and Intel's sensors.
_PI_FLAGS = ["under-voltage", "frequency capped", "throttled", "soft temperature limit"]
_PI_SINCE_BOOT = 16  # Shifted by this much, each flag says whether it was ever set.


def _temperature(target: Target) -> dict[str, str]:
    """The temperature of the CPU's hottest sensor."""
    kinds = target.read(f"{_ZONES}/type").items()
    files = [path.removesuffix("type") + "temp" for path, kind in kinds if _CPU_ZONE.search(kind)]
    names = target.read(f"{_MONITORS}/name").items()
    folders = [path.removesuffix("name") for path, name in names if name.strip() in _CPU_MONITORS]
    files += [f"{folder}temp*_input" for folder in folders]
    readings = numbers(target, *files).values() if files else []
    degrees = [reading / 1000 for reading in readings if 1000 <= reading <= 150_000]
    return {"temperature": f"{max(degrees):.1f} °C"} if degrees else {}


def of_linux(target: Target) -> dict[str, str]:
    core = f"{CPU}/cpu{target.machine.core}"
    allowed, most = f"{core}/cpufreq/scaling_max_freq", f"{core}/cpufreq/cpuinfo_max_freq"
    events = f"{core}/thermal_throttle/core_throttle_count"
    found, read = _temperature(target), numbers(target, allowed, most, events)
    if allowed in read and most in read:
        found["frequency limit"] = f"{read[allowed] // 1000} of {read[most] // 1000} MHz"
    if events in read:
        found["throttling events"] = str(read[events])
    return found


def of_raspberry_pi(get_throttled: str) -> dict[str, str]:
    """Parse the output of `vcgencmd get_throttled`."""
    if not (found := re.search(r"throttled=0x([0-9a-f]+)", get_throttled)):
        return {}
    bits = int(found[1], 16)
    flags = [
        name if bits >> bit & 1 else f"{name} since boot"
        for bit, name in enumerate(_PI_FLAGS)
        if (bits | bits >> _PI_SINCE_BOOT) >> bit & 1
    ]
    return {"throttling": ", ".join(flags) or "none"}


def of_android(thermal: str, battery: str) -> dict[str, str]:
    """Parse the output of `dumpsys thermalservice` and `dumpsys battery`."""
    found = {}
    if level := re.search(r"^Thermal Status: ([0-6])\b", thermal, re.MULTILINE):
        found["throttling"] = ANDROID_THROTTLING[int(level[1])]
    if tenths := re.search(r"^\s*temperature: (-?\d+)", battery, re.MULTILINE):
        found["battery temperature"] = f"{int(tenths[1]) / 10:.1f} °C"
    return found


def of_macos(pmset: str) -> dict[str, str]:
    """Parse the output of `pmset -g` and `pmset -g therm`."""
    found = {}
    if mode := re.search(r"^\s*(?:low)?powermode\s+(\d)", pmset, re.MULTILINE):
        found["low power mode"] = "on" if mode[1] == "1" else "off"
    if limit := re.search(r"CPU_Speed_Limit\s*=\s*(\d+)", pmset):
        found["frequency limit"] = f"{limit[1]}%"
    return found
