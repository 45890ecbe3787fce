"""Rankings by time."""

from kembench.analysis.ranking import (
    RankedRow,
    amount,
    below,
    groups,
    half_width,
    places,
    ratio,
    scaled,
)
from kembench.analysis.report_data import ReportData
from kembench.analysis.rows import Row
from kembench.model.primitive import KEM
from kembench.model.status import Status
from kembench.report.setting import entry_notes, setting
from kembench.report.table import Cell, Column, Line, Section, Table, marks, number, plain, words
from kembench.report.tables import checks, parts
from kembench.util.text import factor, listing, ordinal, percent, significant


def ranking(data: ReportData) -> Table:
    sections = []
    for group, peers in groups(data.rows if data.unit or data.lacks("time") else []).items():
        standings = places(peers, "total_time")
        lines = [Line(_ranked(data, place, standings), [place.row]) for place in standings]
        sections.append(Section(group.title, lines))
    caption = (
        f"In {data.unit}, ranked by total; = marks a rank shared within the 95% intervals. "
        f"{parts.ratio_caption(data)} Sizes are in bytes."
    )
    return Table(
        "ranking",
        "Speed",
        caption if data.unit else "Nothing was timed.",
        [
            parts.RANK,
            *parts.WHO,
            *map(Column, (*KEM.operation_names, "total")),
            Column("±", spare=2),
            parts.ratio_column(data),
            Column("pk", spare=1),
            Column("ct", spare=1),
            words("status", spare=3 if data.unit else 0),
        ],
        sections,
        [
            *entry_notes(data, of_profiles=False),
            *_for_scale(data),
            *checks.summary(data),
            *parts.lineage(data.rows),
        ],
        setting(data),
    )


def _ranked(data: ReportData, place: RankedRow, standings: list[RankedRow]) -> list[Cell]:
    row, total = place.row, place.quantity
    times = [*(number(row.get("time", name)) for name in KEM.operation_names), number(total)]
    spread = 100 * half_width(total) if total and total.low is not None else None
    status = (
        Status.NOISY if row.completed and any(cell.noisy for cell in times) else row.entry.status
    )
    return [
        parts.rank_cell(place),
        *parts.who(data, row),
        *(parts.or_status(row, times) if data.unit else times),
        plain(spread, percent, "percent"),
        parts.ratio_cell(data, place, standings),
        number(row.get("pk_bytes")),
        number(row.get("ct_bytes")),
        Cell("" if status == Status.OK else status),
    ]


def _for_scale(data: ReportData) -> list[str]:
    """Where each row without a category would stand if it claimed one."""
    remarks = []
    for row in data.rows:
        total = row.get("total_time")
        if row.info.category is not None or not row.completed or total is None:
            continue
        standings = []
        for group, peers in groups(peer for peer in data.rows if peer.rankable).items():
            totals = [figure for peer in peers if (figure := peer.get("total_time"))]
            if totals and group.kind == row.entry.kind:
                rank = 1 + sum(below(other, total) for other in totals)
                standings.append(
                    f"{ordinal(rank)} of {len(totals) + 1} in category {group.category}"
                )
        if standings:
            remarks.append(
                f"{row.scheme} {data.variant(row)} claims no category and is not ranked; "
                f"by total it would be {listing(standings)}."
            )
    return remarks


def side_by_side(data: ReportData) -> Table:
    columns, sections = parts.abreast(
        data.rows if data.unit else [],
        {name: ("time", name) for name in KEM.operation_names},
        "time",
        lambda row: Cell(data.label(row), marks=marks(row)),
    )
    caption = f"Each operation ranked by itself, in {data.unit}."
    return Table(
        "ranking-operations", "Speed by operation", caption, columns, sections, [], setting(data)
    )


def milliseconds(data: ReportData) -> Table:
    measures = [*(("wall", name) for name in KEM.operation_names), ("total_wall", "")]

    def cells(row: Row, peers: list[Row]) -> list[Cell]:
        found = []
        for measure in measures:
            own = row.get(*measure)
            ranked = [figure for peer in peers if peer.rankable and (figure := peer.get(*measure))]
            slowest = max(ranked, key=amount, default=None) if row.rankable else None
            found.append(number(scaled(own, 1e-6, "ms"), significant))
            found.append(number(ratio(slowest, own), factor))
        return parts.who(data, row) + parts.or_status(row, found)

    sections = [
        Section(
            group.title,
            [Line(cells(at.row, peers), [at.row]) for at in places(peers, "total_wall")],
        )
        for group, peers in groups(data.rows if data.having("wall") else []).items()
    ]
    columns = [
        Column(header, name)
        for name in (*KEM.operation_names, "total")
        for header in ("ms", "factor")
    ]
    return Table(
        "milliseconds",
        "Wall time and speed factors",
        "Milliseconds for each operation. A factor says how many times as fast a row is as the "
        "slowest of its group.",
        parts.WHO + columns,
        sections,
        setting=setting(data),
    )
