"""What the rounds time: a benchmark's operations, and how their samples become values."""

from collections.abc import Sequence
from functools import partial

from kembench.measure.rounds import Job
from kembench.measure.session import Session
from kembench.measure.time import summary
from kembench.measure.time.inputs import InputSource
from kembench.measure.time.series import Series, Verdict
from kembench.measure.time.workers import Calls, Workers
from kembench.model import metrics
from kembench.model.failure import Failure
from kembench.model.run import Quantity
from kembench.model.status import Status
from kembench.runner.benchmark import Benchmark

_MOST_FAULTY_PROCESSES = 3


class TimedBenchmark(Job[Series]):
    """A benchmark, with its source of inputs and a series for each of its operations."""

    command = "time"  # The runner's.
    maker: "TimedBenchmark | None" = None  # Makes its slow inputs, if another is faster at that.

    def __init__(
        self,
        workers: Workers,
        source: InputSource,
        series: Sequence[Series],
        session: Session | None = None,
        name: str = "",
    ) -> None:
        super().__init__(source.benchmark, series, session, name)
        self.workers, self.source = workers, source

    def label(self, series: Series) -> str:
        """The series' name in samples.csv.gz, and among the entry's causes of noise."""
        return series.operation

    def prepare(self) -> None:
        """Find roughly how long each operation takes. This decides how many inputs a process
        times, and nothing about which of them count."""
        source = self.source
        calls = {each.operation: Calls([source.new(), source.new()]) for each in self.values}
        for _ in range(_MOST_FAULTY_PROCESSES):
            taken = self.workers.time(source, calls, self.command, patience=0)
            if all(len(samples) for samples in taken.values()):
                break
        else:
            raise Failure(Status.COUNTER_FAILED, "the counter never ran for a whole sample")
        for series in self.values:
            series.nanoseconds = float(taken[series.operation]["ns"].min())
        source.learn({each.operation: each.nanoseconds for each in self.values})
        self._update_series()

    def _update_series(self) -> None:
        for series in self.values:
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

    def _make_inputs(self) -> None:
        """Have the maker save the inputs that are still missing. It does so by timing them."""
        calls = {name: Calls(inputs) for name, inputs in self.source.pop_unmade().items()}
        if calls and self.maker and self.maker.ok:
            with self.maker.attempt():
                self.workers.ask("time", self.maker.source, calls, patience=0)

    def take(self, due: list[Series]) -> None:
        workers, source = self.workers, self.source
        workers.calibrate(source)
        if any(series.needs_more_keys for series in due):
            source.add_keys()
        calls = {}
        for series in due:
            new_input = partial(source.new_for, series.operation)
            inputs = series.next_inputs(workers.calibration.ratio, new_input)
            calls[series.operation] = Calls(inputs, series.nanoseconds)
        self._make_inputs()
        waiting = {"patience": 0} if due[0].options.iterations else {}
        taken = workers.time(source, calls, self.command, **waiting)
        for series in due:
            series.add(taken[series.operation])

    def quantities(self, verdicts: dict[Series, Verdict]) -> list[Quantity]:
        found = [each for pair in verdicts.items() for each in summary.of_series(*pair)]
        return found + metrics.totals(found, self.benchmark.implementation.primitive)
