"""--measure audit: branches, addresses and divisions that could depend on a secret."""

from kembench.measure import valgrind
from kembench.measure.audit import findings, traces
from kembench.measure.findings import add_cached
from kembench.measure.session import Measurement, Session
from kembench.model import metrics


def _measure(session: Session) -> None:
    if reason := findings.why_only_divisions(session.matrix.target):
        session.matrix.note(f"Only divisions were audited, not branches and addresses. {reason}")
    target = session.matrix.target
    method = f"audit by {target.valgrind_version if target.valgrind else 'objdump'}"
    if target.emulator:
        method = (
            f"audit by QEMU's {'plugin' if traces.loads_plugins(target.emulator[0]) else 'log'}"
        )
    valgrind.link_programs(session, "audit")
    session.each("audit", "Auditing", lambda each: add_cached(each, method, findings.audit))


MEASUREMENT = Measurement(
    "audit",
    _measure,
    order=60,
    by_default=False,
    scheme_metrics=[x for x in metrics.KNOWN.values() if x.measurement == "audit"],
)
