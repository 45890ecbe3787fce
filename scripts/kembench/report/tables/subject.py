"""How each scheme of the report's subject ranks."""

from collections.abc import Iterator

from kembench.analysis.ranking import groups, rank_by, rests_on_noise
from kembench.analysis.report_data import ReportData, total_name
from kembench.analysis.rows import Row
from kembench.model import notes
from kembench.model.metrics import ROM
from kembench.report.setting import sum_of_sent
from kembench.report.table import MISSING, Cell, Line, Table, named, text
from kembench.report.tables.common import table
from kembench.util.text import ordinal


def _criteria(data: ReportData) -> dict[str, tuple[str, str]]:
    """The metric and the operation of each."""
    times = {"speed": ("total_time", "")}
    if data.primitive.outside_total:
        times = {name: ("time", name) for name in data.operations}
        times[total_name(data.primitive)] = "total_time", ""
    return times | {"bytes": ("wire_bytes", ""), "RAM": ("ram", ""), "ROM": (ROM, "")}


def _positions(data: ReportData, row: Row) -> Iterator[tuple[str, Cell]]:
    """By each criterion, among the rows of its category, kind and build. By bytes, which do not
    depend on the implementation, among the schemes of its category."""
    for criterion, metric in _criteria(data).items() if row.completed else ():
        by_kind = criterion != "bytes"
        peers = [peer for peer in data.rows if peer.entry.build == row.entry.build]
        ranking = rank_by(peers if by_kind else data.schemes.values(), *metric, by_kind=by_kind)
        own = next(x for x in ranking if x.row is (row if by_kind else data.schemes[row.scheme]))
        if own.rank and own.quantity:
            group = [each for each in ranking if each.group == own.group and each.rank]
            place = f"{'joint ' * own.shared}{ordinal(own.rank)} of {own.out_of}"
            place = place if own.out_of > 1 else "unopposed"
            yield criterion, Cell(place, noisy=rests_on_noise(own, group))


def _subject_rows(data: ReportData) -> dict[Row, str]:
    """The subject's rows by category, each with the title of its category."""
    grouped = groups((r for r in data.rows if r.scheme in data.subject.schemes), by_kind=False)
    return {row: group.title for group, rows in grouped.items() for row in rows}


def _category_notes(data: ReportData) -> list[str]:
    """The notes on the categories of the other rows that the subject is ranked among."""
    own = _subject_rows(data)
    categories = {row.info.category for row in own}
    peers = (x for x in data.rows if x.info.category in categories and x not in own)
    return [note.text for row in peers for note in row.notes if note.kind == notes.CATEGORY.name]


@table("kindi", "Where {subject} ranks", main=True)
def ranks(data: ReportData) -> Table:
    lines = []
    for row, title in _subject_rows(data).items():
        cells = dict.fromkeys(_criteria(data), Cell(MISSING))
        cells |= {} if row.completed else {next(iter(cells)): Cell(row.entry.status)}
        cells |= dict(_positions(data, row))
        scheme = named(row)
        lines.append(
            Line(title, text({"scheme": scheme, "impl": data.variant(row), **cells}), [row])
        )
    caption = (
        "Among the rows of its claimed category, kind of implementation and build, the "
        f"subject's other schemes included: by time, {sum_of_sent(data)}, peak RAM, and ROM."
    )
    return Table(caption, lines, _category_notes(data))
