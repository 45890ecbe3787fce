"""--measure cold: the time of a call whose code, tables and keys have left the caches."""

from dataclasses import replace

from kembench.measure.session import Measurement, Session
from kembench.measure.time import summary
from kembench.measure.time.conclusion import time_all, workers_of
from kembench.measure.time.inputs import InputSource
from kembench.measure.time.series import Series, Verdict
from kembench.measure.time.timed import TimedBenchmark
from kembench.model import metrics
from kembench.model.primitive import operation_of
from kembench.model.run import Quantity
from kembench.runner.benchmark import Benchmark

# A cold time follows the latency of memory, which other machines' traffic moves from run to run.
_BETWEEN_RUNS = 0.02


class ColdTiming(TimedBenchmark):
    command = "cold"

    def label(self, series: Series) -> str:
        return f"cold_{series.operation}"

    def quantities(self, verdicts: dict[Series, Verdict]) -> list[Quantity]:
        found = [
            summary.headline(series, verdict, series.operation, "cold_time")
            for series, verdict in verdicts.items()
        ]
        primitive = self.benchmark.implementation.primitives[0]
        return found + metrics.totals(found, primitive)


def _is_input_dependent(benchmark: Benchmark, operation: str) -> bool:
    """By the warm times, since cold calls differ from each other anyway."""
    return metrics.quantity(operation, "input_dependent", 1) in benchmark.results.quantities


def _measure(session: Session) -> None:
    """Memory answers two calls on one input at different speeds, and that is part of a cold time.
    So no input is repeated, since the fastest of its calls would be too low."""
    if session.matrix.target.machine.emulated:
        return
    workers = workers_of(session)
    options = replace(session.options, precision=session.options.goal(input_dependent=True))
    timed: list[TimedBenchmark] = []
    for benchmark in session.matrix.running:
        series = [
            Series(
                name,
                workers.watch,
                options,
                has_keys=operation_of(name).needs_key,
                repeats=False,
                known_dependence=_is_input_dependent(benchmark, name),
                known_spread=benchmark.cost(name).known_spread,
                between_runs=_BETWEEN_RUNS,
            )
            for name in benchmark.operations
        ]
        source = InputSource(benchmark, workers.random)
        timed.append(ColdTiming(workers, source, series, session, "cold"))
    time_all(session, timed, workers, options, "Timing cold calls", "cold times")


MEASUREMENT = Measurement(
    "cold",
    _measure,
    order=12,
    by_default=False,
    runs_emulated=False,
    budget_share=2,
    needs=("time",),
    operation_metrics=metrics.named("cold_time"),
    scheme_metrics=metrics.named("total_cold_time"),
)
