"""RAM and ROM."""

from kembench.analysis.ranking import groups, places
from kembench.analysis.report_data import ReportData
from kembench.analysis.rows import Row, known
from kembench.model.primitive import OPERATIONS
from kembench.report.setting import setting
from kembench.report.table import Cell, Column, Line, Section, Table, number, plain, words
from kembench.report.tables import parts
from kembench.util.text import listing, whole

ROM = "rom_with_common"  # What a device must hold, and fair to a scheme with its own Keccak.
LARGEST_SYMBOLS = 5


def footprint(data: ReportData) -> Table:
    sections = []
    shown = data.having("ram", "rom") or (
        data.lacks("size", "memory", "profile") and not data.lacks("time")
    )
    for group, peers in groups(data.rows if shown else []).items():
        by_ram, by_rom = places(peers, "ram"), places(peers, ROM)
        ram_of, rom_of = ({place.row: place for place in each} for each in (by_ram, by_rom))
        lines = []
        for row in ram_of if any(place.quantity for place in by_ram) else rom_of:
            ram, rom = ram_of[row], rom_of[row]
            peak, total = parts.or_status(row, [number(ram.quantity), number(rom.quantity)])
            cells = [
                *parts.who(data, row, memory=True),
                parts.rank_cell(ram),
                peak,
                parts.ratio_cell(data, ram, by_ram),
                number(row.get("stack")),
                number(row.get("heap")),
                plain(static_ram(row), unit="bytes"),
                parts.rank_cell(rom),
                total,
                parts.ratio_cell(data, rom, by_rom),
                number(row.get("rom")),
            ]
            lines.append(Line(cells, [row]))
        sections.append(Section(group.title, lines))
    ratio = parts.ratio_column(data).header
    explained = {
        "ram": f"RAM is the peak over keygen, encaps and decaps, by {_methods(data)}.",
        "rom": "Static RAM is data + bss, and comes on top. ROM is text + data, with the common "
        "code that the scheme uses and alone.",
    }
    return Table(
        "footprint",
        "RAM and ROM",
        " ".join(["In bytes.", *(said for key, said in explained.items() if data.having(key))])
        + f" {parts.ratio_caption(data)}",
        [
            *parts.WHO,
            Column("#", "RAM"),
            Column("peak", "RAM"),
            Column(ratio, "RAM", spare=1 if data.baseline else 3),
            Column("stack", "RAM", spare=2),
            Column("heap", "RAM", spare=2),
            Column("static", "RAM", spare=1),
            Column("#", "ROM"),
            Column("total", "ROM"),
            Column(ratio, "ROM", spare=1 if data.baseline else 3),
            Column("alone", "ROM", spare=1),
        ],
        sections,
        _leaks(data),
        setting(data, timed=False),
    )


def _methods(data: ReportData) -> str:
    methods = (row.entry.memory_method for row in data.having("ram"))
    return listing(filter(None, methods)) or "a method not recorded"


def _leaks(data: ReportData) -> list[str]:
    return [
        f"{row.scheme} {data.variant(row)} leaks {listing(leaks)}."
        for row in data.rows
        if (
            leaks := [
                f"{whole(leak)} bytes in {name}"
                for name in OPERATIONS
                if (leak := row.value("leak", name))
            ]
        )
    ]


def ram(data: ReportData) -> Table:
    metrics = {
        "ram": Column("total"),
        "stack": Column("stack"),
        "heap": Column("heap"),
        "heap_extra": Column("extra heap"),
        "stack_painted": Column("stack", "by painting"),
        "heap_counted": Column("heap", "by painting"),
        "leak": Column("leaked"),
    }

    def lines(row: Row) -> list[list[Cell]]:
        return [
            [
                *parts.who(data, row, memory=True),
                Cell(name),
                Cell(row.entry.memory_method or ""),
                *(number(row.get(metric, name)) for metric in metrics),
            ]
            for name in row.operations_with(*metrics)
        ]

    return Table(
        "ram",
        "RAM by operation",
        "Peak bytes, without start-up and the harness. Total is the peak of stack + heap + extra "
        "heap, which is the allocator's overhead.",
        [*parts.WHO, words("operation"), words("method"), *metrics.values()],
        parts.by_group(data.rows, "ram", lines),
        setting=setting(data, timed=False),
    )


def _rom_table(data: ReportData, name: str, title: str, caption: str, each: bool) -> Table:
    headers = {"rom": "ROM", "text": "text", "data": "data", "bss": "bss"}
    metrics = {
        metric + suffix: Column(header, over)
        for suffix, over in (("", "alone"), ("_with_common", "with common code"))
        for metric, header in headers.items()
    }

    def lines(row: Row) -> list[list[Cell]]:
        return [
            [
                *parts.who(data, row),
                Cell(operation),
                *parts.or_status(row, [number(row.get(metric, operation)) for metric in metrics]),
            ]
            for operation in (row.operations_with("rom") if each else [""])
        ]

    sections = parts.by_group(data.rows if data.having("rom") else [], ROM, lines)
    columns = [*parts.WHO, words("operation"), *metrics.values()]
    return Table(name, title, caption, columns, sections, setting=setting(data, timed=False))


def rom(data: ReportData) -> Table:
    caption = "Bytes once unused sections are dropped, without the harness. ROM is text + data."
    return _rom_table(data, "rom", "ROM by section", caption, each=False)


def rom_by_operation(data: ReportData) -> Table:
    caption = "Bytes that a device links if it needs only one operation. ROM is text + data."
    return _rom_table(data, "rom-operations", "ROM by operation", caption, each=True)


def symbols(data: ReportData) -> Table:
    ordered = data.results.symbols.sort_values("bytes", ascending=False, kind="stable")
    found = data.split(ordered)

    def lines(row: Row) -> list[list[Cell]]:
        return [
            [*parts.who(data, row), *map(Cell, names), plain(size, unit="bytes")]
            for *names, size in found[row].to_numpy()[:LARGEST_SYMBOLS, 3:]
        ]

    return Table(
        "symbols",
        "Largest symbols",
        f"The {LARGEST_SYMBOLS} largest of each implementation; symbols.csv has more.",
        [*parts.WHO, *map(words, ("symbol", "section", "origin")), Column("bytes")],
        parts.by_group(found, ROM, lines),
        setting=setting(data, timed=False),
    )


def static_ram(row: Row, operation: str = "") -> float | None:
    """Data + bss, with the common code."""
    sizes = known(row.value(f"{name}_with_common", operation) for name in ("data", "bss"))
    return sum(sizes) if len(sizes) == 2 else None
