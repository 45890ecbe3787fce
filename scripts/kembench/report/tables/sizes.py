"""What the schemes are: their claims, and the sizes of their keys and ciphertexts."""

from kembench.analysis.ranking import groups, places
from kembench.analysis.report_data import ReportData
from kembench.analysis.rows import Row
from kembench.report.setting import setting
from kembench.report.table import Cell, Column, Line, Section, Table, marks, number, plain, words
from kembench.report.tables import parts


def _name(row: Row) -> Cell:
    """Sizes do not depend on whose Keccak is linked."""
    return Cell(row.scheme, marks="".join(mark for mark in marks(row) if mark in "cx"))


def wire(data: ReportData) -> Table:
    sections = []
    for group, peers in groups(data.schemes.values(), by_kind=False).items():
        standings = places(peers, "wire_bytes")
        lines = []
        for place in standings:
            row = place.row
            sizes = [number(row.get(f"{name}_bytes")) for name in ("pk", "ct", "wire")]
            cells = [
                parts.rank_cell(place),
                _name(row),
                *parts.or_status(row, sizes),
                parts.ratio_cell(data, place, standings, by_kind=False),
                number(row.get("sk_bytes")),
                number(row.get("ss_bytes")),
                *map(Cell, (row.info.security, row.info.standing, row.info.version)),
            ]
            lines.append(Line(cells, [row]))
        sections.append(Section(group.title, lines))
    return Table(
        "wire",
        "Bytes on the wire",
        "Public key and ciphertext, ranked by their sum, then secret key and shared secret."
        + (f" Ratios are to {data.baseline}." if data.baseline else ""),
        [
            parts.RANK,
            words("scheme"),
            *map(Column, ("pk", "ct", "pk+ct")),
            parts.ratio_column(data),
            Column("sk"),
            Column("ss", spare=3),
            words("notion"),
            words("standing", spare=1),
            words("version", spare=2),
        ],
        sections,
        setting=setting(data, timed=False),
        by_implementation=False,
    )


def side_by_side(data: ReportData) -> Table:
    sizes = {"public key": "pk", "secret key": "sk", "ciphertext": "ct"}
    measures = {over: (f"{size}_bytes", "") for over, size in sizes.items()}
    sized = [row for row in data.schemes.values() if row.get("wire_bytes")]
    columns, sections = parts.abreast(sized, measures, "bytes", _name, by_kind=False)
    return Table(
        "ranking-sizes",
        "Key and ciphertext sizes",
        "Each size ranked by itself, in bytes.",
        columns,
        sections,
        setting=setting(data, timed=False),
        by_implementation=False,
    )


def failure_rates(data: ReportData) -> Table:
    headers = {"claimed": "claimed", "as_printed": "as printed", "drift_removed": "drift removed"}
    rows = {row.scheme: row for row in data.schemes.values()}
    lines = []
    for rates in data.results.info.failure_rates:
        if row := rows.get(str(rates.get("scheme"))):
            logs = [rates.get(key) for key in headers]
            cells = [
                plain(log if isinstance(log, float) else None, "{:.1f}".format, "log2")
                for log in logs
            ]
            lines.append(Line([Cell(row.scheme), *cells], [row]))
    return Table(
        "failure-rates",
        "Decryption failure probability",
        "As log2: the specification's claim, what its algorithms give as printed, and what they "
        "give with the drift removed, as in this implementation. Computed from the parameters.",
        [words("scheme"), *map(Column, headers.values())],
        [Section("", lines)],
        by_implementation=False,
    )
