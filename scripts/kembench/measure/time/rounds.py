"""Take the samples of all implementations, a worker process at a time, in shuffled rounds."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass

from kembench.measure.options import TimingOptions
from kembench.measure.time.budget import Budget
from kembench.measure.time.series import Series
from kembench.measure.time.workers import Calls, InputSource, Workers
from kembench.model.failure import Failure
from kembench.model.primitive import REJECTIONS, operation_of
from kembench.model.status import Status
from kembench.runner.benchmark import Benchmark
from kembench.util import progress

_MOST_FAULTY_PROCESSES = 3
_ENOUGH_OK = 0.9  # With a smaller share of `ok` times, a disturbed run may go on for longer.


@dataclass
class TimedBenchmark:
    """A benchmark, with its source of inputs and a series for each of its operations."""

    source: InputSource
    series: list[Series]

    @property
    def benchmark(self) -> Benchmark:
        return self.source.benchmark


class Rounds:
    """In a round, each benchmark that still needs samples gets one worker process."""

    def __init__(
        self, benchmarks: list[Benchmark], workers: Workers, options: TimingOptions
    ) -> None:
        self.workers, self.options = workers, options
        self.timed = [
            TimedBenchmark(
                InputSource(each, workers.random),
                [
                    Series(
                        operation,
                        workers.watch,
                        options,
                        has_keys=operation_of(operation).needs_key,
                    )
                    for operation in each.all_operations
                ],
            )
            for each in benchmarks
        ]
        self.budget = math.inf  # Seconds, once the operations' lengths are known.
        self._reviewed_at = 0.0  # The probe ratio by which all series were last judged.

    def running(self) -> list[TimedBenchmark]:
        return [each for each in self.timed if each.benchmark.ok]

    def _series(self) -> list[Series]:
        return [series for each in self.running() for series in each.series]

    def _pilot(self, timed: TimedBenchmark) -> None:
        """Find roughly how long each operation takes. This decides how many inputs a process
        times, and nothing about which of them count."""
        source = timed.source
        calls = {each.operation: Calls([source.new(), source.new()]) for each in timed.series}
        for _ in range(_MOST_FAULTY_PROCESSES):
            taken = self.workers.time(source, calls, patience=0)
            if all(len(samples) for samples in taken.values()):
                break
        else:
            raise Failure(Status.COUNTER_FAILED, "the counter never ran for a whole sample")
        for series in timed.series:
            series.nanoseconds = float(taken[series.operation]["ns"].min())

    def _start(self) -> Budget:
        with progress.bar("Making keys") as bar:
            for done, timed in enumerate(self.timed):
                bar.update(done + 1, len(self.timed), str(timed.benchmark))
                with timed.benchmark.attempt():
                    self._pilot(timed)
        costs = {each: each.nanoseconds * each.group_size / 1e9 for each in self._series()}
        return Budget(costs, self.options, len(self.timed))

    def _take(self, timed: TimedBenchmark, due: list[Series]) -> None:
        if any(series.needs_more_keys for series in due):
            timed.source.add_keys()
        ratio = self.workers.calibration.ratio
        calls = {
            series.operation: Calls(series.next_inputs(ratio, timed.source.new), series.nanoseconds)
            for series in due
        }
        waiting = {"patience": 0} if self.options.iterations else {}
        taken = self.workers.time(timed.source, calls, **waiting)
        for series in due:
            series.add(taken[series.operation])

    def _round(self, budget: Budget, show: Callable[[], None]) -> None:
        order = self.running()
        self.workers.random.shuffle(order)
        for timed in order:
            due = [each for each in timed.series if not each.settled and budget.is_due(each)]
            if due:
                show()
                started = time.monotonic()
                with timed.benchmark.attempt():
                    self.workers.calibrate(timed.source)
                    self._take(timed, due)
                    seconds = time.monotonic() - started
                    budget.charge(due, seconds, disturbed=self.workers.was_disturbed)
                if not timed.benchmark.ok:
                    budget.refund(time.monotonic() - started)

    def _review(self) -> None:
        ratio = self.workers.calibration.ratio
        moved = not math.isclose(ratio or 0, self._reviewed_at, rel_tol=0.005)
        if moved:
            self._reviewed_at = ratio or 0
        for timed in self.running():
            with timed.benchmark.attempt():
                for series in timed.series:
                    if moved or not series.settled:
                        series.review(ratio)

    def _count_ok(self) -> tuple[int, int]:
        """How many of the times that tables rank are `ok` so far, and how many there are."""
        ranked = [each.verdict for each in self._series() if each.operation not in REJECTIONS]
        return sum(each is not None and each.noise is None for each in ranked), len(ranked)

    def run(self) -> None:
        budget = self._start()
        rounds, next_review = 0, 2
        with progress.bar("Timing (times that are ok)") as bar:

            def show() -> None:
                self.budget = budget.seconds
                limit = f", about {budget.left:.0f} s to go" if math.isfinite(budget.left) else ""
                bar.update(*self._count_ok(), f"after {rounds} rounds{limit}")

            while True:
                unsettled = [series for series in self._series() if not series.settled]
                budget.begin_round(unsettled)
                if not any(map(budget.is_due, unsettled)):
                    self._review()
                    ok, count = self._count_ok()
                    if unsettled and ok < _ENOUGH_OK * count and budget.make_up_for_disturbance():
                        continue
                    return show()
                self._round(budget, show)
                rounds += 1
                if rounds >= next_review and not self.options.iterations:
                    next_review += 2 * math.ceil(rounds / 50)  # A group takes two rounds.
                    self._review()
                    for series in filter(lambda each: each.input_dependent, unsettled):
                        budget.extend_for(series)
