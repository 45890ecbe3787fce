"""What became of each implementation, and how much checking backs it."""

from collections.abc import Iterator

from kembench.analysis.report_data import ReportData
from kembench.analysis.rows import Row
from kembench.model.run import Checks
from kembench.model.status import Status
from kembench.report.table import Cell, Cells, Table, numeric, plain, text
from kembench.report.tables.common import by_row, table
from kembench.util.text import listing, span, whole

_RULE = "No failure in n round trips bounds the failure rate to about 3/n, at 95% confidence"
_MESSAGE_BYTES = 1021  # As in bench/checks/forgery.c.


def _bound(round_trips: int) -> Cell:
    rate = min(1, 3 / round_trips)
    return Cell(f"1 in {whole(1 / rate)}", rate)


def counted(rows: list[Row]) -> str:
    """How many checks of each kind the rows had. A kind that none of them had is left out."""
    checks = [row.entry.checks or Checks() for row in rows]
    counts = {
        "KAT records": [row.entry.kat_records for row in rows],
        "round trips": [row.entry.round_trips for row in rows],
        "altered inputs": [each.altered for each in checks],
        "invalid inputs": [each.invalid for each in checks],
    }
    return listing(f"{span(own)} {name}" for name, own in counts.items() if any(own))


def summary(data: ReportData) -> list[str]:
    """A remark on the checks that the rows passed, which names the rows with the fewest."""
    passed = [row for row in data.rows if row.completed and row.entry.round_trips > 0]
    if not passed:
        return []
    counts = [row.entry.round_trips for row in passed]
    remark = f"Checks passed by each row: {counted(passed)}. {_RULE}: {_bound(min(counts)).text}"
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


def _share(count: int, size: float | None) -> Cell:
    return (
        Cell(f"{whole(count)} of {whole(max(count, size))}", count)
        if count and size
        else plain(None)
    )


@table("checks", "Checks on altered and invalid inputs")
def hostile(data: ReportData) -> Table:
    def cells(row: Row) -> Iterator[Cells]:
        if not (checks := row.entry.checks):
            return
        sent = row.primitive.sent[-1]
        counts = {
            f"altered {sent}": plain(checks.altered_inputs or None),
            "bytes altered": _share(checks.altered_bytes, row.value(f"{sent}_bytes")),
        }
        if not row.primitive.has_messages:
            counts["also valid"] = plain(checks.also_valid or None)
        else:
            counts["altered messages"] = plain(checks.altered_messages)
            counts["message bytes"] = _share(checks.message_bytes, _MESSAGE_BYTES)
            counts["wrong lengths"] = plain(checks.lengths)
        counts[f"invalid {sent}"] = plain(checks.invalid_inputs)
        counts["placements"] = plain(checks.placements)
        yield (
            text({"rejection": checks.rejection or "not claimed"})
            | numeric(counts)
            | text({"unwritten memory not checked in": ", ".join(checks.varying)})
        )

    caption = (
        "How many calls of each kind were made; a slow scheme gets a sample. An altered ciphertext "
        "is also valid if it seems to encrypt another message. Invalid inputs are "
        "random, all zeros or all ones. A placement is a call on buffers that are unaligned, "
        "read-only or beside an inaccessible page. Callee-saved registers were watched in all."
    )
    return Table(caption, by_row(data, data.rows, cells), timed=False)
