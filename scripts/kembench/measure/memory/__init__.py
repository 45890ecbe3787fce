"""--measure memory: the peak stack and heap of each operation."""

from functools import partial

from kembench.measure import valgrind
from kembench.measure.findings import add_cached
from kembench.measure.memory import painting, ram
from kembench.measure.session import Measurement, Session
from kembench.model import metrics
from kembench.runner.benchmark import Benchmark


def _measure(session: Session) -> None:
    if reason := session.matrix.target.why_no_valgrind:
        session.matrix.note(f"RAM is by painting and counting, without massif. {reason}")
    method = f"memory by {'painting' if reason else session.matrix.target.valgrind_version}"
    valgrind.link_programs(session, "memory")

    def measure(benchmark: Benchmark) -> None:
        seconds = painting.seconds_allowed(benchmark, session.matrix.round_trip_seconds)
        add_cached(benchmark, f"{method} in {seconds} s", partial(ram.measure, seconds=seconds))

    session.each("memory", "Measuring RAM", measure)


MEASUREMENT = Measurement(
    "memory", _measure, order=40, operation_metrics=metrics.named("stack", "heap", "ram")
)
