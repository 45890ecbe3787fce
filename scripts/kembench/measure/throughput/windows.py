"""Load some cores for a window of time, and turn many such windows into a rate."""

import math
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from kembench.measure.options import TimingOptions
from kembench.measure.rounds import Repeated
from kembench.measure.time import noise, uncertainty
from kembench.measure.time import samples as sampling
from kembench.measure.time.counters import Stopwatch
from kembench.measure.time.inputs import InputSource
from kembench.measure.time.samples import Samples
from kembench.measure.time.uncertainty import Interval
from kembench.measure.time.workers import Workers
from kembench.model.noise import Noise
from kembench.util.statistics import estimate

# A loaded machine also follows its temperature, and the disturbances that no probe saw.
_BETWEEN_RUNS = 0.01
_MOST_PREEMPTED = 0.02  # Of the processes' time.
_LEAST_UNDISTURBED = 0.9  # Of the probes around a window.


class LoadWindow(NamedTuple):
    rate: float  # Exchanges a second, on all its cores together.
    preempted: float  # The share of the time for which the system ran something else on them.
    probes: Samples  # Before and after, on each core. The column `key` holds the core.


def take(workers: Workers, source: InputSource, cores: list[int], seconds: float) -> LoadWindow:
    before, after, counted = workers.ask(
        "throughput",
        source,
        {},
        expected=seconds,
        exchange=",".join(source.benchmark.implementation.primitive.summed),
        count=len(cores),
        cores=",".join(map(str, cores)),
        nanoseconds=round(1e9 * seconds),
    )
    exchanges, wall, running = np.array(counted["tallies"], dtype=float).T
    probes = sampling.convert(before["rows"] + after["rows"], workers.watch, 0)
    return LoadWindow(float((1e9 * exchanges / wall).sum()), 1 - running.sum() / wall.sum(), probes)


def timer_only(watch: Stopwatch) -> Stopwatch:
    """A counter of cycles stays with one core, and the probes here move from core to core."""
    return replace(watch, counter=watch.timer)


def ratios_of_cores(windows: list[LoadWindow], calibrated: dict[int, float]) -> dict[int, float]:
    """Each core's probe ratio when it is undisturbed. The cores that were not calibrated may be of
    another kind, so each of those is judged by the lowest tenth of its own ratios."""
    probes = np.concatenate([window.probes for window in windows])
    return {
        int(core): float(np.quantile(probes["ratio_after"][probes["key"] == core], 0.1))
        for core in np.unique(probes["key"])
    } | calibrated


def is_undisturbed(window: LoadWindow, ratios: dict[int, float]) -> bool:
    usual = np.array([ratios[core] for core in window.probes["key"].tolist()])
    share = np.mean(window.probes["ratio_before"] <= (1 + sampling.RATIO_TOLERANCE) * usual)
    return bool(window.preempted <= _MOST_PREEMPTED and share >= _LEAST_UNDISTURBED)


class Rate(NamedTuple):
    interval: Interval  # Without the part for the frequency, which cancels in a ratio of rates.
    frequency: float  # That part.
    noise: Noise | None


@dataclass(eq=False)
class LoadSeries(Repeated):
    """The windows of one benchmark on one number of cores."""

    count: int
    windows: list[LoadWindow] = field(default_factory=list)

    def judge(self, ratios: dict[int, float], options: TimingOptions) -> Rate:
        """A window ends by the clock, so dropping a disturbed one prefers no input. The statistic
        is the mean, since a machine also has to get through its slow exchanges."""
        undisturbed = [each for each in self.windows if is_undisturbed(each, ratios)]
        kept = undisturbed if len(undisturbed) >= 2 else self.windows
        rates = np.array([each.rate for each in kept])
        found = estimate(rates, np.arange(len(kept)), "mean")
        interval = Interval(found.value, found.half_width, 0, 0, 0, _BETWEEN_RUNS)
        evidence = noise.Evidence(
            interval,
            groups=len(undisturbed),
            inputs=len(kept),
            input_dependent=False,
            undisturbed_share=len(undisturbed) / len(self.windows),
            finished_share=1,
            confirmed_share=1,
            alternative=found.value,
        )
        first_core = np.concatenate([each.probes[-1:] for each in kept])
        frequency = found.value * uncertainty.frequency_spread(first_core)
        return Rate(interval, frequency, noise.diagnose(evidence, options))


def efficiency(rate: Rate, count: int, single: Rate) -> tuple[float, float]:
    """The rate as a percentage of `count` times that of one core, and its half-width."""
    value = 100 * rate.interval.value / (count * single.interval.value)
    percent = math.hypot(rate.interval.estimate.percent, single.interval.estimate.percent)
    return value, value * percent / 100
