"""What became of each implementation, and how much checking backs it."""

from collections.abc import Iterator

from kembench.analysis.report_data import ReportData
from kembench.analysis.rows import Row
from kembench.model.status import Status
from kembench.report.table import Cell, Cells, Table, numeric, plain, text
from kembench.report.tables.common import by_row, table
from kembench.util.text import listing, span, whole

_RULE = "No failure in n round trips bounds the failure rate to about 3/n, at 95% confidence"


def _bound(round_trips: int) -> Cell:
    rate = min(1, 3 / round_trips)
    return Cell(f"1 in {whole(1 / rate)}", rate)


def summary(data: ReportData) -> list[str]:
    """A remark on the checks that the rows passed, which names the rows with the fewest."""
    passed = [row for row in data.rows if row.completed and row.entry.round_trips > 0]
    if not passed:
        return []
    counts = [row.entry.round_trips for row in passed]
    records = span(row.entry.kat_records for row in passed)
    remark = (
        f"Checks passed: {records} KAT records and {span(counts)} round trips a row. "
        f"{_RULE}: {_bound(min(counts)).text}"
    )
    if len(set(counts)) > 1:
        fewest = (row.name for row in passed if row.entry.round_trips == min(counts))
        remark += f" for {listing(fewest, most=3)}, and less for the others"
    return [f"{remark}."]


@table("implementations", "Implementations")
def implementations(data: ReportData) -> Table:
    def cells(row: Row) -> Iterator[Cells]:
        entry = row.entry
        kat = f"{entry.kat_records} matched" if entry.kat_records else entry.kat
        unchecked = row.failed or entry.status in (Status.UNSUPPORTED, Status.INTERRUPTED)
        trips, bound = Cell("" if unchecked else "unrecorded"), plain(None)
        if entry.round_trips > 0 and not row.failed:
            trips, bound = plain(entry.round_trips), _bound(entry.round_trips)
        notes = " ".join(filter(None, [entry.detail, entry.log, *map(str, entry.notes)]))
        yield (
            text({"status": entry.status, "KAT": kat})
            | numeric({"round trips": trips, "failure rate below": bound})
            | text({"Keccak": entry.keccak, "memory by": entry.memory_method})
            | text({"SHA-256": entry.sha256[:12], "notes": notes})
        )

    caption = (
        "What became of each, what it was checked against, and the start of its binary's SHA-256. "
        f"{_RULE}."
    )
    return Table(caption, by_row(data, data.rows, cells), timed=False)
