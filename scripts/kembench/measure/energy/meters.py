"""The energy counters that Linux and Android offer through sysfs."""

import re
from abc import ABC, abstractmethod
from typing import NamedTuple

from kembench.targets.base import Target
from kembench.targets.linux import numbers
from kembench.util.errors import KembenchError

POWERCAP = "/sys/class/powercap"
BATTERY = "/sys/class/power_supply/battery"

Reading = dict[str, int]


class NoMeter(KembenchError):
    """Energy cannot be measured. The message names the cause and the cure."""


class EnergyUsed(NamedTuple):
    counts: int
    microjoules_per_count: float

    @property
    def microjoules(self) -> float:
        return self.counts * self.microjoules_per_count


class Meter(ABC):
    name: str
    window: float  # How many seconds to measure for, by default.
    least_window: float
    watts: tuple[float, float]  # A power outside this range means that the units are wrong.

    @abstractmethod
    def read(self) -> Reading: ...

    @abstractmethod
    def used(self, before: Reading, after: Reading) -> EnergyUsed: ...


class Rapl(Meter):
    """The sum of RAPL's package zones. Their subzones and "psys" overlap them, so are left out."""

    name = "RAPL, which covers the whole processor package"
    window, least_window = 0.25, 0.02
    watts = (0.05, 5000)

    def __init__(self, target: Target, zones: list[str]) -> None:
        self._target = target
        ranges = numbers(target, *(f"{zone}/max_energy_range_uj" for zone in zones))
        self._ranges = {
            f"{zone}/energy_uj": ranges.get(f"{zone}/max_energy_range_uj", 0) for zone in zones
        }

    def read(self) -> Reading:
        reading = numbers(self._target, *self._ranges)
        if len(reading) < len(self._ranges) or not all(self._ranges.values()):
            raise NoMeter(
                "RAPL's counters cannot be read, which by default only root may. Run kembench "
                f"with sudo, or: sudo chmod a+r {POWERCAP}/intel-rapl:*/energy_uj. That opens a "
                "power side channel (PLATYPUS) through which any local user may recover keys, so "
                "undo it afterwards with chmod go-r, or by a reboot."
            )
        return reading

    def used(self, before: Reading, after: Reading) -> EnergyUsed:
        """A counter takes minutes to wrap, so it does so at most once in a window."""
        return EnergyUsed(
            sum((after[at] - before[at]) % size for at, size in self._ranges.items()), 1
        )


class Battery(Meter):
    """The charge in µAh times the voltage in µV. Makers disagree on the unit of current_now."""

    name = "the battery's charge counter, which covers the whole phone"
    window, least_window = 20, 10
    watts = (0.02, 50)
    _CHARGE, _VOLTAGE = f"{BATTERY}/charge_counter", f"{BATTERY}/voltage_now"

    def __init__(self, target: Target) -> None:
        self._target = target

    def read(self) -> Reading:
        reading = numbers(self._target, self._CHARGE, self._VOLTAGE)
        status = "".join(self._target.read(f"{BATTERY}/status").values()).strip()
        if len(reading) < 2:
            raise NoMeter(
                f"charge_counter and voltage_now in {BATTERY} are missing or cannot be read. "
                "Some phones show them only after `adb root`."
            )
        if status != "Discharging":
            raise NoMeter(
                f"the battery's status is '{status}', not 'Discharging'. Unplug the phone, and "
                "reach it by wireless debugging."
            )
        return reading

    def used(self, before: Reading, after: Reading) -> EnergyUsed:
        volts = (before[self._VOLTAGE] + after[self._VOLTAGE]) / 2e6
        return EnergyUsed(before[self._CHARGE] - after[self._CHARGE], 3600 * volts)


def find(target: Target) -> Meter:
    """The target's meter, which is read once to check that it works."""
    zones = [
        path.removesuffix("/name")
        for path, name in target.read(f"{POWERCAP}/intel-rapl:*/name").items()
        if re.search(r"rapl:\d+/name$", path) and name.startswith("package")
    ]
    if not zones and not target.read(f"{BATTERY}/status", f"{BATTERY}/capacity"):
        raise NoMeter(
            "this machine shows neither RAPL nor an Android battery. Use Linux on an Intel or AMD "
            "processor, outside a virtual machine, or a phone with --target adb://."
        )
    meter = Rapl(target, zones) if zones else Battery(target)
    meter.read()
    return meter
