"""The interface between a run and its measurements."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import pandas as pd

from kembench.measure.options import TimingOptions
from kembench.model import notes
from kembench.model.failure import as_failure
from kembench.model.metrics import Metric
from kembench.model.run import Quantity, RunInfo
from kembench.model.status import Status
from kembench.runner.benchmark import Benchmark
from kembench.runner.matrix import BuildMatrix
from kembench.util import progress
from kembench.util.console import say
from kembench.util.errors import KembenchError

if TYPE_CHECKING:  # That package needs this module.
    from kembench.measure.time.counters import Stopwatch


@dataclass
class Session:
    """What the measurements of one run share."""

    matrix: BuildMatrix
    info: RunInfo
    options: TimingOptions
    samples: list[pd.DataFrame] = field(default_factory=list)
    # The status of each measurement that failed on a benchmark that is otherwise well.
    failures: dict[tuple[Benchmark, str], Status] = field(default_factory=dict)
    stopwatch: "Stopwatch | None" = None
    to_come: Sequence[
        "Measurement"
    ] = ()  # The measurement that is being taken, and the later ones.
    _seconds_spent: float = 0

    @contextmanager
    def spending(self) -> Iterator[float | None]:
        """Count the block against --budget, and yield this measurement's share of what is left."""
        budget, started = self.options.budget, time.monotonic()
        shares = [each.budget_share for each in self.to_come]
        try:
            yield budget and max(0, budget - self._seconds_spent) * shares[0] / (sum(shares) or 1)
        finally:
            self._seconds_spent += time.monotonic() - started

    def running(self, name: str) -> list[Benchmark]:
        """The benchmarks on which the measurement `name` can go on."""
        return [each for each in self.matrix.running if (each, name) not in self.failures]

    @contextmanager
    def attempt(self, benchmark: Benchmark, name: str) -> Iterator[None]:
        """An error in the block costs the benchmark this measurement, and none of its others."""
        try:
            yield
        except KembenchError:
            raise
        except Exception as error:
            failure, entry = as_failure(error), benchmark.entry
            log = f"logs/{entry.file_stem}.{name}.log"
            benchmark.results.files[log] = failure.report
            entry.notes.append(
                notes.MEASUREMENT_FAILED(
                    measurement=name, status=failure.status.value, why=failure.detail, log=log
                )
            )
            self.failures[benchmark, name] = failure.status
            say(f"{benchmark}: {entry.notes[-1]}", "red")

    def each(self, name: str, title: str, work: Callable[[Benchmark], None]) -> None:
        """Attempt the work on every benchmark, on all cores, under a progress bar."""

        def attempt(benchmark: Benchmark) -> None:
            with self.attempt(benchmark, name):
                work(benchmark)

        progress.each(title, self.running(name), attempt, self.matrix.target.jobs)


@dataclass(frozen=True)
class Measurement:
    name: str  # For --measure.
    measure: Callable[[Session], None]  # Adds to the results of the benchmarks that are running.
    order: int  # Those that need an idle machine come first.
    by_default: bool = True
    runs_emulated: bool = True
    budget_share: int = 0  # Its weight in sharing out --budget, if it repeats until it is precise.
    needs: tuple[str, ...] = ()  # The measurements that choosing this one also chooses.
    # The metrics that always have a row: of each operation, and of the scheme.
    operation_metrics: Sequence[Metric] = ()
    scheme_metrics: Sequence[Metric] = ()

    def _why_missing(self, session: Session, benchmark: Benchmark, finished: bool) -> Status:
        if not benchmark.ok:
            return benchmark.entry.status
        if (benchmark, self.name) in session.failures:
            return session.failures[benchmark, self.name]
        if session.matrix.target.machine.emulated and not self.runs_emulated:
            return Status.EMULATED
        return Status.UNSUPPORTED if finished else Status.INTERRUPTED

    def missing(self, session: Session, benchmark: Benchmark, finished: bool) -> list[Quantity]:
        """A row with a status and no value, for each of those metrics that has no row."""
        status = self._why_missing(session, benchmark, finished)
        counter_unit = session.info.timing.unit if session.info.timing else ""
        present = {(each.operation, each.metric) for each in benchmark.results.quantities}
        return [
            Quantity(operation, metric.name, None, metric.unit or counter_unit, status)
            for operation in [*benchmark.operations, ""]
            for metric in (self.operation_metrics if operation else self.scheme_metrics)
            if (operation, metric.name) not in present
        ]
