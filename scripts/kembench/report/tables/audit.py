"""What the constant-time audit found."""

from kembench.analysis.report_data import ReportData
from kembench.analysis.rows import Row
from kembench.model.primitive import KEM
from kembench.report.setting import setting
from kembench.report.table import MISSING, Cell, Column, Table, number, words
from kembench.report.tables import parts
from kembench.results.columns import AUDIT_METRICS

_UNRECORDED = "unrecorded"


def _operations(row: Row) -> str:
    """Those whose branches and addresses were audited."""
    if not row.get(AUDIT_METRICS["branch"]):
        return MISSING
    return ", ".join(row.entry.audited) or _UNRECORDED


def counts(data: ReportData) -> Table:
    metrics = AUDIT_METRICS.values()

    def lines(row: Row) -> list[list[Cell]]:
        cells = [number(row.get(metric)) for metric in metrics]
        return [[*parts.who(data, row), *parts.or_status(row, cells), Cell(_operations(row))]]

    remarks = []
    if any(KEM.rejections[0].name in row.entry.audited for row in data.rows):
        remarks.append(
            f"The operation {KEM.rejections[0].name} is the decapsulation of an invalid ciphertext."
        )
    if _UNRECORDED in map(_operations, data.rows):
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
        parts.by_group(data.rows if data.having(*metrics) else [], "total_time", lines),
        remarks,
        setting(data, timed=False),
    )


def findings(data: ReportData) -> Table:
    found, fields = data.split(data.results.audit), ["kind", "function", "place", "operation"]

    def lines(row: Row) -> list[list[Cell]]:
        return [
            [*parts.who(data, row), *map(Cell, finding)]
            for finding in found[row][fields].to_numpy()
        ]

    return Table(
        "audit-findings",
        "Findings of the audit",
        "Each place stands once, under the first operation that reached it.",
        [*parts.WHO, *map(words, fields)],
        parts.by_group(found, "total_time", lines),
        setting=setting(data, timed=False),
    )
