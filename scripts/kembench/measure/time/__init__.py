"""--measure time: the cycles that each operation takes. See docs/timing-method.md."""

from kembench.measure.session import Measurement, Session
from kembench.measure.time.conclusion import time_all, workers_of
from kembench.measure.time.inputs import InputSource
from kembench.measure.time.series import Series
from kembench.measure.time.timed import TimedBenchmark
from kembench.model import metrics
from kembench.model.primitive import REJECTIONS, operation_of


def _measure(session: Session) -> None:
    matrix = session.matrix
    if matrix.target.machine.emulated:
        matrix.note("The target is emulated, so it was verified and not timed.")
        for benchmark in matrix.running:
            benchmark.entry.detail = "verified under emulation"
        return
    workers, options = workers_of(session), session.options
    timed = [
        TimedBenchmark(
            workers,
            InputSource(benchmark, workers.random),
            [
                Series(
                    name,
                    workers.watch,
                    options,
                    has_keys=operation_of(name).needs_key,
                    repeats=benchmark.cost(name).repeats,
                    known_spread=benchmark.cost(name).known_spread * (name not in REJECTIONS),
                )
                for name in benchmark.all_operations + benchmark.implementation.loaded_forms
            ],
        )
        for benchmark in matrix.running
    ]
    time_all(session, timed, workers, options, "Timing", "times")


MEASUREMENT = Measurement(
    "time",
    _measure,
    order=10,
    runs_emulated=False,
    budget_share=5,
    operation_metrics=metrics.named("time", "wall"),
    scheme_metrics=metrics.named("total_time", "total_wall"),
)
