"""RAM and ROM."""

from collections.abc import Iterator

from kembench.analysis.ranking import groups, rank_by
from kembench.analysis.report_data import ReportData
from kembench.analysis.rows import Row, all_known
from kembench.model.metrics import ROM
from kembench.report.table import Cells, Line, Table, number, numeric, plain, text
from kembench.report.tables import common
from kembench.report.tables.common import by_operation, by_row, or_status, table, values
from kembench.util.text import listing

_LARGEST_SYMBOLS = 5


def static_ram(row: Row, operation: str = "") -> float | None:
    """Data + bss, with the common code."""
    sizes = all_known(row.value(f"{name}_with_common", operation) for name in ("data", "bss"))
    return sum(sizes) if sizes else None


@table("footprint", "RAM and ROM", main=True)
def footprint(data: ReportData) -> Table:
    # Rows that failed are listed here if the speed ranking does not list them.
    only_here = data.lacks("size", "memory", "profile") and not data.lacks("time")
    lines, optional = [], 1 if data.baseline else 3
    for group, rows in groups(data.rows if data.having("ram", "rom") or only_here else []).items():
        ram, rom = ({each.row: each for each in rank_by(rows, metric)} for metric in ("ram", ROM))
        for row in ram if any(row.get("ram") for row in rows) else rom:
            ranked = values(row, {"peak": "ram"}, over="RAM") | values(
                row, {"total": ROM}, over="ROM"
            )
            peak, total = or_status(row, ranked).values()
            parts = {name: number(row.get(name)) for name in ("stack", "heap")}
            cells = (
                common.names(row, len(data.builds) > 1)
                | numeric({"#": common.rank_cell(ram[row]), "peak": peak}, "RAM")
                | common.ratio_cells(data, ram[row], "RAM", optional)
                | numeric(parts, "RAM", optional=2)
                | numeric({"static": plain(static_ram(row), unit="bytes")}, "RAM", optional=1)
                | numeric({"#": common.rank_cell(rom[row]), "total": total}, "ROM")
                | common.ratio_cells(data, rom[row], "ROM", optional)
                | numeric({"alone": number(row.get("rom"))}, "ROM", optional=1)
            )
            lines.append(Line(group.title, cells, [row]))
    caption = "In bytes. "
    if measured := data.having("ram"):
        methods = listing(filter(None, (row.entry.memory_method for row in measured)))
        caption += f"RAM is the peak over {listing(data.operations)}, "
        caption += f"by {methods or 'a method not recorded'}. "
    if data.having("rom"):
        caption += (
            "Static RAM is data + bss, and comes on top. ROM is text + data, with the common "
            "code that the scheme uses and alone. "
        )
    caption += common.ratio_caption(data)
    return Table(caption, lines, about=["memory", "size"], timed=False)


@table("ram", "RAM by operation")
def ram_by_operation(data: ReportData) -> Table:
    peaks = {"total": "ram", "stack": "stack", "heap": "heap", "extra heap": "heap_extra"}
    painted = {"stack": "stack_painted", "heap": "heap_counted"}

    def cells(row: Row, name: str) -> Cells:
        found = text({"method": row.entry.memory_method}) | values(row, peaks, name)
        found |= values(row, painted, name, "by painting")
        return found | values(row, {"leaked": "leak"}, name)

    caption = (
        "Peak bytes, without start-up and the runner. Total is the peak of stack + heap + extra "
        "heap, which is the allocator's overhead."
    )
    metrics = [*peaks.values(), *painted.values(), "leak"]
    return Table(caption, by_operation(data, metrics, cells, "ram"), about=["memory"], timed=False)


def _sections(row: Row, operation: str = "") -> Cells:
    alone = {"ROM": "rom", "text": "text", "data": "data", "bss": "bss"}
    with_common = {header: f"{metric}_with_common" for header, metric in alone.items()}
    cells = values(row, alone, operation, "alone")
    return or_status(row, cells | values(row, with_common, operation, "with common code"))


@table("rom", "ROM by section")
def rom_by_section(data: ReportData) -> Table:
    caption = "Bytes once unused sections are dropped, without the runner. ROM is text + data."
    lines = by_row(data, data.rows if data.having("rom") else [], lambda r: [_sections(r)], ROM)
    return Table(caption, lines, about=["size"], timed=False)


@table("rom-operations", "ROM by operation")
def rom_by_operation(data: ReportData) -> Table:
    caption = "Bytes that a device links if it needs only one operation. ROM is text + data."
    return Table(caption, by_operation(data, ["rom"], _sections, ROM), about=["size"], timed=False)


@table("symbols", "Largest symbols")
def symbols(data: ReportData) -> Table:
    found = data.split(data.results.symbols.sort_values("bytes", ascending=False, kind="stable"))

    def cells(row: Row) -> Iterator[Cells]:
        for *_, symbol, section, origin, size in found[row].to_numpy()[:_LARGEST_SYMBOLS]:
            names = text({"symbol": symbol, "section": section, "origin": origin})
            yield names | numeric({"bytes": plain(size, unit="bytes")})

    caption = f"The {_LARGEST_SYMBOLS} largest of each implementation; symbols.csv has more."
    return Table(caption, by_row(data, found, cells, ROM), timed=False)
