"""The report's opening: where each KINDI set ranks, and what beats it."""

from collections.abc import Iterator
from typing import NamedTuple

from kembench.analysis.ranking import RankedRow, below, groups, places, ratio, rests_on_noise
from kembench.analysis.report_data import ReportData
from kembench.analysis.rows import Row
from kembench.report.setting import setting
from kembench.report.table import MISSING, Cell, Line, Section, Table, category_notes, marks, words
from kembench.report.tables.memory import ROM
from kembench.util.text import factor, listing, ordinal

MEASURES = {"speed": "total_time", "bytes": "wire_bytes", "RAM": "ram", "ROM": ROM}


class Standing(NamedTuple):
    measure: str
    place: RankedRow
    noisy: bool
    ahead: list[Row]  # Those clearly better, best first.

    @property
    def position(self) -> str:
        place = self.place
        if place.out_of == 1:
            return "unopposed"
        return f"{'joint ' * place.shared}{ordinal(place.rank or 0)} of {place.out_of}"


def standings(data: ReportData, row: Row) -> Iterator[Standing]:
    """Among the rows of its category, kind and build; for bytes, among its category's schemes."""
    for measure, metric in MEASURES.items():
        if measure == "bytes":
            peers = [r for r in data.schemes.values() if r.info.category == row.info.category]
            own = next(peer for peer in peers if peer.scheme == row.scheme)
        else:
            own = row
            peers = [r for r in data.rows if _field(r) == _field(row)]
        ranked = [place for place in places(peers, metric) if place.rank]
        for at in ranked:
            if at.row is own and at.quantity:
                ahead = [
                    each.row
                    for each in ranked
                    if each.quantity and below(each.quantity, at.quantity)
                ]
                yield Standing(measure, at, rests_on_noise(at, ranked), ahead)


def _field(row: Row) -> tuple[int | None, str, str]:
    return row.info.category, row.entry.kind, row.entry.build


def _rivals(data: ReportData, standing: Standing) -> list[str]:
    """Those that beat it, best first, each with its figure over this one's."""
    own = standing.place.quantity
    rivals = []
    for rival in standing.ahead:
        share = ratio(rival.get(MEASURES[standing.measure]), own)
        name = rival.scheme if standing.measure == "bytes" else data.label(rival)
        facts = [factor(share.value)] if share and share.value is not None else []
        facts += ["CPA only"] * ("c" in marks(rival))
        rivals.append(f"{name} ({', '.join(facts)})")
    return rivals


def _ours(data: ReportData) -> list[Row]:
    return [row for row in data.rows if row.ours]


def table(data: ReportData) -> Table:
    sections = []
    for group, rows in groups(_ours(data), by_kind=False).items():
        lines = []
        for row in rows:
            cells = dict.fromkeys(MEASURES, Cell(MISSING))
            if not row.completed:
                cells["speed"] = Cell(row.entry.status)
            for standing in standings(data, row) if row.completed else []:
                cells[standing.measure] = Cell(standing.position, noisy=standing.noisy)
            names = [Cell(row.scheme, marks=marks(row)), Cell(data.variant(row))]
            lines.append(Line([*names, *cells.values()], [row]))
        sections.append(Section(group.title, lines))
    return Table(
        "kindi",
        "Where KINDI ranks",
        "Among the rows of its claimed category, kind of implementation and build, other KINDI "
        "sets included: by total time, public key + ciphertext, peak RAM, and ROM.",
        [words("scheme"), words("impl"), *map(words, MEASURES)],
        sections,
        _rivals_notes(data),
        setting(data),
    )


def _rivals_notes(data: ReportData) -> list[str]:
    """The notes on the categories of all the rows that a KINDI set is ranked among."""
    categories = {row.info.category for row in _ours(data)}
    return category_notes(row for row in data.rows if row.info.category in categories)


def key(data: ReportData) -> str:
    if not _ours(data):
        return " ".join(category_notes(data.rows))
    how = (
        "Where each KINDI set ranks among rows of its claimed category and kind of "
        "implementation. In brackets: a rival's value over KINDI's."
    )
    return " ".join([how, *_rivals_notes(data)])


def sentences(data: ReportData) -> dict[str, list[str]]:
    """For each KINDI set, or else for each group: a heading, and what the data say under it."""
    found: dict[str, list[str]] = {}
    for rows in groups(_ours(data), by_kind=False).values():
        for row in rows:
            said = found.setdefault(f"{row.scheme}, category {row.info.category}", [])
            if not row.completed:
                said.append(f"{data.variant(row)}: {row.entry.status}, so not ranked.")
            for standing in standings(data, row) if row.completed else []:
                said.append(_sentence(data, row, standing))
    order = {measure.lower(): index for index, measure in enumerate(MEASURES)}
    return {
        heading: sorted(
            dict.fromkeys(said), key=lambda text: order.get(text.split()[0].lower().strip(",:"), -1)
        )
        for heading, said in found.items()
        if said
    } or _leaders(data)


def _sentence(data: ReportData, row: Row, standing: Standing) -> str:
    subject = standing.measure[0].upper() + standing.measure[1:]
    if standing.measure != "bytes":
        subject += f", {data.variant(row)}"
    text = f"{subject}: {standing.position}"
    if rivals := _rivals(data, standing):
        text += f", behind {listing(rivals, most=6)}"
    return text + ("; rests on noisy times." if standing.noisy else ".")


def _leaders(data: ReportData) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for group, peers in groups(data.rows).items():
        for measure, metric in MEASURES.items():
            ranked = [place for place in places(peers, metric) if place.rank]
            if len(ranked) > 1:
                names = listing(data.label(place.row) for place in ranked if place.rank == 1)
                caveat = "; rests on noisy times" if rests_on_noise(ranked[0], ranked) else ""
                found.setdefault(group.title, []).append(f"Best for {measure}: {names}{caveat}.")
    return found
