"""Measure how noisy a machine is, and whether work of known length is timed correctly on it."""

import secrets
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass

import numpy as np

from kembench.measure.options import TimingOptions
from kembench.measure.rounds import Job, Rounds
from kembench.measure.time import samples as sampling
from kembench.measure.time.counters import SYNTHETIC_CYCLES, Stopwatch
from kembench.measure.time.inputs import InputSource
from kembench.measure.time.series import Series
from kembench.measure.time.workers import Calls, Workers
from kembench.model.failure import Failure
from kembench.model.status import Status
from kembench.runner.benchmark import Benchmark

_SECONDS = 2


@dataclass(frozen=True)
class Checkup:
    undisturbed_share: float
    undisturbed_ratio: float | None
    gigahertz: tuple[float, float]  # The 5th and 95th percentiles, by the latency probe.
    mean_excess: float  # How far a plain mean lies above the time, in percent.
    time: float  # Of the synthetic operation.
    is_ok: bool


class _Synthetic(Job[Series]):
    """Work of known length. It is to show the noise, so it never waits for a quiet core."""

    def __init__(self, workers: Workers, benchmark: Benchmark, series: Series) -> None:
        super().__init__(benchmark, [series])
        self._workers, self._source = workers, InputSource(benchmark, workers.random)

    def attempt(self) -> AbstractContextManager[None]:
        return nullcontext()  # The caller records a failure.

    def take(self, due: list[Series]) -> None:
        workers, source, (series,) = self._workers, self._source, due
        workers.calibrate(source)
        calls = Calls(series.next_inputs(workers.calibration.ratio, source.new), series.nanoseconds)
        series.add(workers.time(source, {series.operation: calls}, patience=0)[series.operation])


def check_up(benchmark: Benchmark, watch: Stopwatch, options: TimingOptions) -> Checkup:
    workers = Workers(
        benchmark.runner.target, watch, secrets.randbits(32), recalibrate=options.recalibrate
    )
    calibration = workers.calibration
    nanoseconds = SYNTHETIC_CYCLES * watch.timer.per_cycle / watch.timer.per_ns
    series = Series("synthetic", watch, options, nanoseconds, has_keys=False)
    rounds = Rounds([_Synthetic(workers, benchmark, series)], options, _SECONDS)
    rounds.run("", workers.random)
    calibration.save()

    samples, verdict = series.samples, series.judge(calibration.ratio)
    if verdict is None:
        raise Failure(Status.COUNTER_FAILED, "the counter never ran for a whole sample")
    low, high = np.quantile(samples["estimate"] / samples["ns"], [0.05, 0.95])
    return Checkup(
        undisturbed_share=float(sampling.undisturbed(samples, calibration.ratio).mean()),
        undisturbed_ratio=calibration.ratio,
        gigahertz=(float(low), float(high)),
        mean_excess=100 * float(samples["value"].mean() / verdict.interval.value - 1),
        time=verdict.interval.value,
        is_ok=verdict.noise is None,
    )
