"""What the constant-time audit found."""

from collections.abc import Iterator

from kembench.analysis.report_data import ReportData
from kembench.analysis.rows import Row
from kembench.model.primitive import REJECTIONS, operation_of
from kembench.report.table import MISSING, Cells, text
from kembench.report.tables.common import Body, by_row, or_status, table, values
from kembench.results.columns import AUDIT_METRICS

_UNRECORDED = "unrecorded"


def _audited(row: Row) -> str:
    """The operations whose branches and addresses were audited."""
    if not row.get(AUDIT_METRICS["branch"]):
        return MISSING
    return ", ".join(row.entry.audited) or _UNRECORDED


@table("audit", "Constant-time audit", main=True)
def counts(data: ReportData) -> Body:
    metrics = {metric.removeprefix("secret_"): metric for metric in AUDIT_METRICS.values()}

    def cells(row: Row) -> Iterator[Cells]:
        yield or_status(row, values(row, metrics)) | text({"operations": _audited(row)})

    remarks = [
        f"The operation {name} is the {operation_of(name).title} of an invalid input."
        for name in REJECTIONS
        if any(name in row.entry.audited for row in data.rows)
    ]
    if _UNRECORDED in map(_audited, data.rows):
        remarks.append(
            "Version 1.0.0 did not record the operations. It audited only decapsulation, except "
            "in KINDI and other catalogue schemes with audit_everything, where it audited all."
        )
    caption = (
        "Places where a branch or an address depends on a secret, by memcheck on one key and only "
        "in the operations named; and division instructions anywhere in the scheme, whose "
        "operands may be public. Zero is evidence, not proof; a dash was not audited."
    )
    lines = by_row(data, data.rows if data.having(*metrics.values()) else [], cells)
    return Body(caption, lines, remarks, timed=False, terminal=50)


@table("audit-findings", "Findings of the audit")
def findings(data: ReportData) -> Body:
    found, headers = data.split(data.results.audit), ["kind", "function", "place", "operation"]
    lines = by_row(data, found, lambda row: map(text, found[row][headers].to_dict("records")))
    caption = "Each place is listed once, under the first operation that reached it."
    return Body(caption, lines, timed=False)
