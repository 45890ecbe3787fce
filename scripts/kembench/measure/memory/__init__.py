"""--measure memory: the peak stack and heap of each operation."""

from kembench.measure import valgrind
from kembench.measure.findings import add_cached
from kembench.measure.memory import ram
from kembench.measure.session import Measurement, Session
from kembench.model import metrics


def _measure(session: Session) -> None:
    if reason := session.matrix.target.why_no_valgrind:
        session.matrix.note(f"RAM is by painting and counting, without massif. {reason}")
    method = f"memory by {'painting' if reason else valgrind.version()}"
    session.each("memory", "Measuring RAM", lambda each: add_cached(each, method, ram.measure))


MEASUREMENT = Measurement(
    "memory", _measure, order=40, operation_metrics=metrics.named("stack", "heap", "ram")
)
