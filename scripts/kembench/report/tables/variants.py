"""One scheme against itself: vectorised and portable, build and build, PKE and KEM."""

from kembench.analysis.ranking import groups, places, ratio, scaled
from kembench.analysis.report_data import ReportData
from kembench.analysis.rows import Row
from kembench.model.primitive import KEM, PKE
from kembench.report.setting import setting
from kembench.report.table import Cell, Column, Line, Section, Table, marks, number, words
from kembench.report.tables import parts
from kembench.report.tables.memory import ROM
from kembench.util.text import factor, significant

TIMES = {name: ("time", name) for name in KEM.operation_names} | {"total": ("total_time", "")}


def vectorisation(data: ReportData) -> Table:
    timed = [row for row in data.having("total_time") if row.completed]
    sections = []
    for group, peers in groups(timed, by_kind=False).items():
        lines = []
        ordered = [place.row for place in places(peers, "total_time")]
        for fast in (row for row in ordered if row.entry.kind == "vectorised"):
            twin = (fast.scheme, fast.entry.build, "portable")
            portable = [r for r in ordered if (r.scheme, r.entry.build, r.entry.kind) == twin]
            for slow in portable[:1]:
                cells = [
                    Cell(fast.scheme),
                    Cell(slow.entry.implementation, marks=marks(slow)),
                    Cell(data.variant(fast), marks=marks(fast)),
                    number(slow.get("total_time")),
                    number(fast.get("total_time")),
                    *(number(ratio(slow.get(*at), fast.get(*at)), factor) for at in TIMES.values()),
                ]
                lines.append(Line(cells, [slow, fast]))
        sections.append(Section(group.title, lines))
    kinds = ("portable", "vectorised")
    return Table(
        "vectorisation",
        "Portable against vectorised",
        f"Totals in {data.unit}, and how many times as fast the vectorised code is as the "
        "scheme's fastest portable code.",
        [
            words("scheme"),
            *map(words, kinds),
            *(Column(kind, "total") for kind in kinds),
            *(Column(name, "speed-up") for name in TIMES),
        ],
        sections,
        setting=setting(data),
    )


def builds(data: ReportData) -> Table:
    measures = {"time": "total_time", "RAM": "ram", "ROM": ROM}
    alike: dict[tuple[str, str], list[Row]] = {}
    for row in data.rows if len(data.builds) > 1 and data.having(*measures.values()) else []:
        alike.setdefault((row.scheme, row.entry.implementation), []).append(row)
    sections = []
    for names, rows in alike.items():
        lines = []
        for row in rows:
            cells = []
            for metric in measures.values():
                own = row.get(metric)
                cells += [number(own), number(ratio(own, rows[0].get(metric)), factor)]
            build = Cell(row.entry.build, marks=marks(row, memory=True))
            lines.append(Line([build, *parts.or_status(row, cells)], [row]))
        sections.append(Section(" ".join(names), lines))
    units = {"time": data.unit, "RAM": "bytes", "ROM": "bytes"}
    return Table(
        "builds",
        "Build against build",
        "Total time, peak RAM and ROM with the common code, each over the first build's.",
        [words("build")]
        + [Column(header, name) for name in measures for header in (units[name], "ratio")],
        sections,
        setting=setting(data),
    )


def _encrypting(data: ReportData) -> list[Row]:
    return [row for row in data.rows if row.get("time", "encrypt")]


def pke(data: ReportData) -> Table:
    pairs = list(zip(PKE.operation_names, KEM.operation_names[1:], strict=True))

    def lines(row: Row) -> list[list[Cell]]:
        cells = [number(row.get("time", "keygen"))]
        for pair in pairs:
            inner, outer = (row.get("time", name) for name in pair)
            cells += [number(inner), number(outer), number(ratio(outer, inner), factor)]
        return [parts.who(data, row) + cells]

    return Table(
        "pke",
        "Public-key encryption against the KEM",
        f"In {data.unit}.",
        [*parts.WHO, Column("keygen")]
        + [Column(name) for pair in pairs for name in (*pair, f"{pair[1]}/{pair[0]}")],
        parts.by_group(_encrypting(data), "total_time", lines),
        setting=setting(data),
    )


def per_byte(data: ReportData) -> Table:
    sizes = {"message": "message_bytes", "ciphertext": "ct_bytes"}

    def lines(row: Row) -> list[list[Cell]]:
        cells = [number(row.get(metric)) for metric in sizes.values()]
        cells.append(number(ratio(row.get("ct_bytes"), row.get("message_bytes")), factor))
        for metric in sizes.values():
            size = row.value(metric)
            for name in PKE.operation_names:
                rate = scaled(row.get("time", name), 1 / size, data.unit) if size else None
                cells.append(number(rate, significant))
        return [parts.who(data, row) + cells]

    return Table(
        "per-byte",
        "Encryption by the byte",
        f"The longest message, its expansion into a ciphertext, and {data.unit} for each byte.",
        [
            *parts.WHO,
            *(Column(name, "bytes") for name in sizes),
            Column("expansion"),
            *(Column(name, f"per {size} byte") for size in sizes for name in PKE.operation_names),
        ],
        parts.by_group(_encrypting(data), "total_time", lines),
        setting=setting(data),
    )
