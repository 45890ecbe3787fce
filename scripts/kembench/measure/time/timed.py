"""What the rounds time: a benchmark's operations, and how their samples become values."""

from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from typing import ClassVar

from kembench.measure.session import Session
from kembench.measure.time import summary
from kembench.measure.time.inputs import InputSource
from kembench.measure.time.series import Series, Verdict
from kembench.measure.time.workers import Calls, Workers
from kembench.model.failure import Failure
from kembench.model.run import Quantity
from kembench.model.status import Status
from kembench.runner.benchmark import Benchmark

_MOST_FAULTY_PROCESSES = 3


@dataclass
class TimedBenchmark:
    """A benchmark, with its source of inputs and a series for each of its operations."""

    source: InputSource
    series: list[Series]
    command: ClassVar[str] = "time"  # The runner's.
    # The implementation that makes its slow inputs, if another is faster at that.
    maker: "TimedBenchmark | None" = field(default=None, kw_only=True)

    @property
    def benchmark(self) -> Benchmark:
        return self.source.benchmark

    @property
    def ok(self) -> bool:
        return self.benchmark.ok

    def attempt(self) -> AbstractContextManager[None]:
        return self.benchmark.attempt()

    def label(self, series: Series) -> str:
        """The series' name in samples.csv.gz, and among the entry's causes of noise."""
        return series.operation

    def pilot(self, workers: Workers) -> None:
        """Find roughly how long each operation takes. This decides how many inputs a process
        times, and nothing about which of them count."""
        source = self.source
        calls = {each.operation: Calls([source.new(), source.new()]) for each in self.series}
        for _ in range(_MOST_FAULTY_PROCESSES):
            taken = workers.time(source, calls, self.command, patience=0)
            if all(len(samples) for samples in taken.values()):
                break
        else:
            raise Failure(Status.COUNTER_FAILED, "the counter never ran for a whole sample")
        for series in self.series:
            series.nanoseconds = float(taken[series.operation]["ns"].min())
        source.learn({each.operation: each.nanoseconds for each in self.series})
        self._update_series()

    def _update_series(self) -> None:
        for series in self.series:
            series.preparation = self.source.preparation.get(series.operation, 0)
            series.most_inputs = self.source.most_inputs

    def _gives_same_bytes(self, other: "TimedBenchmark") -> bool:
        def proof(benchmark: Benchmark) -> object:
            spec = benchmark.program.spec
            return benchmark.entry.scheme, benchmark.entry.kat, spec.form, spec.kats, spec.vectors

        is_proved = self.benchmark.entry.kat == "matched"
        return is_proved and proof(self.benchmark) == proof(other.benchmark)

    def share_inputs(self, others: list["TimedBenchmark"]) -> None:
        """Let the fastest signer of the scheme make the signatures that this one verifies."""
        for operation in self.source.saved[:1]:
            makers = [
                each
                for each in others
                if each.maker is None
                and operation in each.source.preparation
                and self._gives_same_bytes(each)
            ]
            maker = min(makers, key=lambda each: each.source.preparation[operation], default=self)
            if maker is not self:
                self.maker = maker
                self.source.share(maker.source)
                self._update_series()

    def make_inputs(self, workers: Workers) -> None:
        """Have the maker save the inputs that are still missing. It does so by timing them."""
        calls = {name: Calls(inputs) for name, inputs in self.source.pop_unmade().items()}
        if calls and self.maker and self.maker.ok:
            with self.maker.attempt():
                workers.ask("time", self.maker.source, calls, patience=0)

    def quantities(self, verdicts: dict[Series, Verdict]) -> list[Quantity]:
        found = [each for pair in verdicts.items() for each in summary.of_series(*pair)]
        return found + summary.totals(found, self.benchmark.implementation.primitive)


@dataclass
class OptionalTiming(TimedBenchmark):
    """A timing whose failure costs the benchmark none of its other values."""

    session: Session
    name: str  # Of the failure's note and log.

    @property
    def ok(self) -> bool:
        return self.benchmark.ok and (self.benchmark, self.name) not in self.session.failures

    def attempt(self) -> AbstractContextManager[None]:
        return self.session.attempt(self.benchmark, self.name)
