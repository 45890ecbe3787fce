"""Which implementations fit a device: --max-stack, --max-ram and --max-rom."""

from typing import NamedTuple

from kembench.analysis.report_data import ReportData
from kembench.analysis.rows import Row, known
from kembench.model.primitive import KEM
from kembench.report.setting import setting
from kembench.report.table import Cell, Column, Table, plain, words
from kembench.report.tables import parts
from kembench.report.tables.memory import ROM, static_ram
from kembench.util.text import listing, whole

# The inputs and outputs that the caller holds during each operation.
BUFFERS = {"keygen": ("pk", "sk"), "encaps": ("pk", "ct", "ss"), "decaps": ("sk", "ct", "ss")}
UNKNOWN = "not measured"


class Need(NamedTuple):
    """A number of bytes. It is only a lower bound if a part is missing or withheld."""

    size: float
    complete: bool

    @classmethod
    def of(cls, *sizes: float | None) -> "Need":
        return cls(sum(known(sizes)), None not in sizes)

    @property
    def cell(self) -> Cell:
        return plain(self.size if self.complete else None, unit="bytes")


def _largest(each: list[Need]) -> Need:
    return Need(max(need.size for need in each), all(need.complete for need in each))


def _ram(row: Row, operation: str, with_buffers: bool) -> Need:
    static = static_ram(row, operation)
    if static is None:
        static = static_ram(row)  # One operation links no more than the whole scheme does.
    return _largest(
        [
            Need.of(
                row.value("ram", name),
                static,
                *(row.value(f"{buffer}_bytes") for buffer in BUFFERS[name] if with_buffers),
            )
            for name in ([operation] if operation else KEM.operation_names)
        ]
    )


def needs(row: Row, operation: str = "") -> dict[str, Need]:
    """What a device must have for one operation, or for the whole KEM."""
    names = [operation] if operation else KEM.operation_names
    return {
        "stack": _largest([Need.of(row.value("stack", name)) for name in names]),
        "RAM": _ram(row, operation, with_buffers=True),
        "ROM": Need.of(row.value(ROM, operation)),
    }


def verdict(row: Row, limits: dict[str, int]) -> str:
    def fits(operation: str) -> bool:
        has = needs(row, operation)
        return all(has[name].complete and has[name].size <= limits[name] for name in limits)

    if row.failed or not row.quantities:
        return row.entry.status if not row.completed else UNKNOWN
    if over := [name for name, limit in limits.items() if needs(row)[name].size > limit]:
        alone = "/".join(filter(fits, KEM.operation_names))
        return f"no: {', '.join(over)}" + (f"; {alone} alone fits" if alone else "")
    return "yes" if fits("") else UNKNOWN


def fit(data: ReportData) -> Table:
    limits = data.limits.given()

    def sizes(row: Row) -> dict[str, Need]:
        found = {}
        for name in limits:
            if name == "RAM":
                found["RAM"] = _ram(row, "", with_buffers=False)
            found["with buffers" if name == "RAM" else name] = needs(row)[name]
        return found

    def lines(row: Row) -> list[list[Cell]]:
        cells = [need.cell for need in sizes(row).values()]
        return [[*parts.who(data, row, memory=True), *cells, Cell(verdict(row, limits))]]

    remarks = []
    if any(verdict(row, limits) == UNKNOWN for row in data.rows):
        remarks.append(
            "A row that is not measured may or may not fit. Either the run lacked --measure "
            "size,memory, which RAM needs both of, or it withheld a value and its notes say why."
        )
    room = listing(f"{whole(limit)} bytes of {name}" for name, limit in limits.items())
    explained = {
        "stack": " The stack does not hold the caller's keys and ciphertext.",
        "RAM": " RAM is the peak of stack and heap, plus data and bss. The limit applies to the "
        "sum with each operation's buffers: pk + sk for keygen, pk + ct + ss for encaps, and "
        "sk + ct + ss for decaps.",
        "ROM": " ROM includes the common code.",
    }
    return Table(
        "fit",
        "What fits the device",
        f"The limit is {room}." + "".join(explained[name] for name in limits),
        [*parts.WHO, *map(Column, sizes(data.rows[0])), words("fits")],
        parts.by_group(data.rows if limits else [], "ram", lines),
        remarks,
        setting(data, timed=False),
    )
