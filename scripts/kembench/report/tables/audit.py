"""What the constant-time audit found."""

from kembench.report.setting import setting
from kembench.report.study import Row, Study
from kembench.report.table import MISSING, Cell, Column, Table, number, words
from kembench.report.tables import parts
from kembench.results.model import AUDIT_METRICS, REJECT

_UNRECORDED = "unrecorded"


def _operations(row: Row) -> str:
    """Those whose branches and addresses were audited."""
    if not row.get(AUDIT_METRICS["branch"]):
        return MISSING
    return ", ".join(row.entry.audited) or _UNRECORDED


def counts(study: Study) -> Table:
    metrics = AUDIT_METRICS.values()

    def lines(row: Row) -> list[list[Cell]]:
        cells = [number(row.get(metric)) for metric in metrics]
        return [[*parts.who(study, row), *parts.or_status(row, cells), Cell(_operations(row))]]

    remarks = []
    if any(REJECT in row.entry.audited for row in study.rows):
        remarks.append(f"The operation {REJECT} is the decapsulation of an invalid ciphertext.")
    if _UNRECORDED in map(_operations, study.rows):
        remarks.append(
            "Version 1.0.0 did not record the operations. It audited only decapsulation, except "
            "in KINDI and other catalogue schemes with audit_everything, where it audited all."
        )

    return Table(
        "audit",
        "Constant-time audit",
        "Places where a branch or an address depends on a secret, by memcheck on one key and only "
        "in the operations named; and division instructions anywhere in the scheme, whose "
        "operands may be public. Zero is evidence, not proof; a dash was not audited.",
        [*parts.WHO, *map(Column, ("branches", "addresses", "divisions")), words("operations")],
        parts.by_group(study.rows if study.having(*metrics) else [], "total_time", lines),
        remarks,
        setting(study, timed=False),
    )


def findings(study: Study) -> Table:
    found, fields = study.split(study.results.audit), ["kind", "function", "place", "operation"]

    def lines(row: Row) -> list[list[Cell]]:
        return [
            [*parts.who(study, row), *map(Cell, finding)]
            for finding in found[row][fields].to_numpy()
        ]

    return Table(
        "audit-findings",
        "Findings of the audit",
        "Each place stands once, under the first operation that reached it.",
        [*parts.WHO, *map(words, fields)],
        parts.by_group(found, "total_time", lines),
        setting=setting(study, timed=False),
    )
