"""What became of each implementation, and how much checking backs it."""

from kembench.analysis.report_data import ReportData
from kembench.analysis.rows import Row
from kembench.model.status import Status
from kembench.report.setting import setting
from kembench.report.table import Cell, Column, Table, plain, words
from kembench.report.tables import parts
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
    text = (
        f"Checks passed: {records} KAT records and {span(counts)} round trips a row. "
        f"{_RULE}: {_bound(min(counts)).text}"
    )
    if len(set(counts)) > 1:
        fewest = (" ".join(r.entry.key[:2]) for r in passed if r.entry.round_trips == min(counts))
        text += f" for {listing(fewest, most=3)}, and less for the others"
    return [f"{text}."]


def entries(data: ReportData) -> Table:
    def lines(row: Row) -> list[list[Cell]]:
        entry = row.entry
        kat = f"{entry.kat_records} matched" if entry.kat_records else entry.kat
        trips = [Cell("" if row.failed else "unrecorded"), plain(None)]
        if entry.round_trips > 0 and not row.failed:
            trips = [plain(entry.round_trips), _bound(entry.round_trips)]
        elif entry.status in (Status.UNSUPPORTED, "interrupted"):
            trips[0] = Cell()
        said = " ".join(filter(None, [entry.detail, entry.log, *entry.notes]))
        facts = [entry.keccak, entry.memory_method, entry.sha256[:12], said]
        checks = [Cell(entry.status), Cell(kat or ""), *trips]
        return [[*parts.who(data, row), *checks, *(Cell(fact or "") for fact in facts)]]

    return Table(
        "implementations",
        "Implementations",
        "What became of each, what it was checked against, and the start of its binary's SHA-256. "
        f"{_RULE}.",
        [
            *parts.WHO,
            *map(words, ("status", "KAT")),
            *map(Column, ("round trips", "failure rate below")),
            *map(words, ("Keccak", "memory by", "SHA-256", "notes")),
        ],
        parts.by_group(data.rows, "total_time", lines),
        setting=setting(data, timed=False),
    )
