"""Measure energy in pairs of time windows, one busy and one idle."""

import math
import statistics
from dataclasses import dataclass

from kembench.measure.energy.meters import EnergyUsed, Meter, NoMeter
from kembench.measure.inputs import most_inputs
from kembench.model import metrics
from kembench.model.run import Quantity
from kembench.model.status import Status
from kembench.runner.benchmark import Benchmark
from kembench.util.student import t_quantile

PRECISION = 5  # A quantity whose interval is wider, in percent each way, is noisy.
LEAST_TRIALS = 3
_LEAST_INPUTS, _MOST_INPUTS, _SECONDS_FOR_INPUTS = 4, 4096, 1


@dataclass(frozen=True)
class EnergyWindow:
    used: EnergyUsed
    nanoseconds: int
    calls: int


@dataclass(frozen=True)
class WindowPair:
    """The idle window runs the same process asleep, so its start-up and exit cancel out too."""

    busy: EnergyWindow
    idle: EnergyWindow

    @property
    def microjoules(self) -> float:
        idle = self.idle.used.microjoules * self.busy.nanoseconds / self.idle.nanoseconds
        return (self.busy.used.microjoules - idle) / self.busy.calls


def _inputs(benchmark: Benchmark) -> int:
    """The operations share their keys, so all get many inputs if the cost of any varies."""
    if not any(each.known_spread for each in benchmark.costs.values()):
        return _LEAST_INPUTS
    affordable = _SECONDS_FOR_INPUTS / benchmark.seconds_for(dict.fromkeys(benchmark.operations, 1))
    return max(_LEAST_INPUTS, min(_MOST_INPUTS, most_inputs(benchmark), int(affordable)))


def loop(benchmark: Benchmark, operation: str, milliseconds: int, *, idle: bool) -> dict[str, int]:
    return benchmark.runner.ask(
        "loop",
        expected=milliseconds / 1000,
        operation=operation,
        ms=milliseconds,
        idle=int(idle),
        inputs=_inputs(benchmark),
        core=benchmark.runner.target.machine.core or 0,
        store=f"{benchmark.runner.path}.loop",
    )[0]


def take(meter: Meter, benchmark: Benchmark, operation: str, seconds: float) -> WindowPair:
    def watch(milliseconds: int, *, idle: bool) -> EnergyWindow:
        before = meter.read()
        answer = loop(benchmark, operation, milliseconds, idle=idle)
        return EnergyWindow(meter.used(before, meter.read()), answer["ns"], answer["calls"])

    busy = watch(math.ceil(seconds * 1000), idle=False)
    return WindowPair(busy, watch(round(busy.nanoseconds / 1e6), idle=True))


def check_credible(meter: Meter, trials: list[WindowPair]) -> None:
    microjoules = sum(trial.busy.used.microjoules for trial in trials)
    watts = 1000 * microjoules / sum(trial.busy.nanoseconds for trial in trials)
    if not meter.watts[0] <= watts <= meter.watts[1]:
        raise NoMeter(
            f"the meter shows {watts:.3g} W under load, so it stands still or counts in some other "
            "unit. Use another machine."
        )


def quantity(operation: str, trials: list[WindowPair]) -> Quantity | None:
    """The mean with its 95% interval, or None if the operation does not stand out from idling."""
    values = [trial.microjoules for trial in trials]
    mean = statistics.fmean(values)
    spread = t_quantile(len(values) - 1, 0.975) * statistics.stdev(values) / math.sqrt(len(values))
    # A coarse counter can give the same answer every time. It is still no finer than its step.
    step = math.gcd(*(window.used.counts for each in trials for window in (each.busy, each.idle)))
    resolution = statistics.fmean(
        step * t.busy.used.microjoules_per_count / t.busy.calls for t in trials
    )
    half = float(max(spread, resolution))
    if mean <= half:
        return None
    status = Status.OK if half <= mean * PRECISION / 100 else Status.NOISY
    return metrics.quantity(operation, "energy", mean, status, mean - half, mean + half)
