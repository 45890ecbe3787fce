"""The tables of a comparison."""

from collections import Counter
from itertools import groupby
from typing import get_args

from kembench.analysis.comparison.changes import TIMED, Change, Comparison
from kembench.analysis.comparison.sources import UNSTATED
from kembench.analysis.ranking import RankedRow, bounds, groups, kind_name, ratio, scaled
from kembench.analysis.rows import TOTAL, Row
from kembench.model.run import Quantity
from kembench.model.scheme import Kind
from kembench.report.setting import describe
from kembench.report.table import Cell, Column, Line, Section, Table, marks, number, plain, words
from kembench.report.tables.memory import ROM
from kembench.report.tables.parts import WHO, or_status, rank_cell
from kembench.util.text import factor, listing, probability, significant

KINDS = get_args(Kind)
_MOST_REMARKS = 40  # Every page of a LaTeX table repeats them.
_SPACE = {
    "pk_bytes": "public key",
    "sk_bytes": "secret key",
    "ct_bytes": "ciphertext",
    "message_bytes": "message",
    "stack": "stack",
    "ram": "RAM",
    ROM: "ROM",
}


def _who(row: Row, several: bool) -> list[Cell]:
    return [
        Cell(row.scheme, marks=marks(row)),
        Cell(row.entry.implementation),
        Cell(row.entry.build if several else ""),
    ]


def _time(figure: Quantity | None) -> Cell:
    if figure and figure.unit == "ns":
        return number(scaled(figure, 1e-6, "ms"), lambda value: significant(value, 4))
    return number(figure)


def _ratio(figure: Quantity | None) -> Cell:
    return number(figure, lambda value: significant(value, 3 + (value >= 1)) + "×")


def _units(each: Comparison) -> list[str]:
    """Of each side's times, as they are shown."""
    times = [(change.first, change.second) for change in each.changes]
    units = [{time.unit for both in times if (time := both[side])} for side in (0, 1)]
    return ["/".join(sorted("ms" if unit == "ns" else unit for unit in own)) for own in units]


def _setting(each: Comparison) -> str:
    return " ".join(f"{side.letter}: {describe(side)}" for side in (each.first, each.second))


def _name(each: Comparison, stem: str) -> str:
    return f"{stem}-{each.second.letter.lower()}"


def _remarks(each: Comparison) -> list[str]:
    """What a paper's rows say of themselves, and where the versions are not the same."""
    remarks = [each.metrics.note] if each.metrics.note else []
    versions: dict[tuple[str, str], list[str]] = {}
    for pair in each.pairs:
        for side, row in ((each.first, pair.first), (each.second, pair.second)):
            notes = [] if side.data else row.entry.notes
            remarks += [f"{side.letter}, {row.scheme}: {note}" for note in notes]
        both = pair.first.info.version, pair.second.info.version
        if all(both) and both[0] != both[1]:
            versions.setdefault(both, []).append(pair.row.info.family or pair.row.scheme)
    remarks += [
        f"Version of {listing(names, most=8)}: {first} in {each.first.letter}, "
        f"{second} in {each.second.letter}."
        for (first, second), names in versions.items()
    ]
    remarks = list(dict.fromkeys(remarks))
    if len(remarks) > _MOST_REMARKS:
        remarks[_MOST_REMARKS:] = [f"{len(remarks) - _MOST_REMARKS} more notes are not shown."]
    if any(UNSTATED in pair.row.entry.implementation for pair in each.pairs):
        remarks.append("Figures that name no implementation stand beside each of the scheme's.")
    return remarks


def _timed(each: Comparison) -> bool:
    return any(change.first and change.second for change in each.changes)


def _line(each: Comparison, change: Change, before: RankedRow, after: RankedRow) -> Line:
    row = change.pair.row
    ends = bounds(change.ratio) if change.ratio and change.error else (None, None)
    cells = [
        *_who(row, each.several_builds),
        *or_status(row, [_time(change.first), _time(change.second)]),
        _ratio(change.ratio),
        *(plain(end, "{:.3f}".format, "ratio", change.noisy) for end in ends),
        plain(change.p, probability),
        Cell(change.verdict),
        rank_cell(before),
        rank_cell(after),
    ]
    return Line(cells, [row])


def _table(each: Comparison, stem: str, what: str, sections: list[Section]) -> Table:
    first, second = each.first.letter, each.second.letter
    return Table(
        _name(each, stem),
        f"{second} against {first}, {what}",
        f"In {listing(_units(each))}. Ranks are among the rows that both have.",
        [
            *WHO,
            Column(first),
            Column(second),
            Column(f"{second}/{first}"),
            Column("from", "95%", spare=1),
            Column("to", "95%", spare=1),
            Column("p", spare=2),
            words("verdict"),
            Column(f"#{first}"),
            Column(f"#{second}"),
        ],
        sections if _timed(each) else [],
        _remarks(each),
        _setting(each),
    )


def _ranked(
    each: Comparison, name: str
) -> list[tuple[str, list[tuple[Change, RankedRow, RankedRow]]]]:
    grouped = groupby(each.ranked(name), lambda found: found[1].group.title)
    return [(title, list(members)) for title, members in grouped]


def totals(each: Comparison) -> Table:
    timed = any(change.first and change.second for change in each.of(TOTAL))
    sections = [
        Section(title, [_line(each, *standing) for standing in ranked])
        for title, ranked in _ranked(each, TOTAL)
        if timed
    ]
    return _table(each, "totals", "keygen + encaps + decaps", sections)


def operations(each: Comparison) -> Table:
    sections = [
        Section(
            f"{title}: {measure}",
            [_line(each, at, *places) for at, *places in ranked if at.first and at.second],
        )
        for measure in TIMED[1:]
        for title, ranked in _ranked(each, measure)
    ]
    return _table(each, "operations", "by operation", sections)


def agreement(each: Comparison) -> Table:
    sections = []
    for kind in KINDS:
        lines = []
        for measure in TIMED:
            if found := each.agreement(measure, kind):
                noisy = any(change.noisy for change in each.shared(measure, kind))
                tau = plain(found.tau, "{:.2f}".format, noisy=noisy)
                lines.append(Line([Cell(measure), *map(plain, found), tau]))
        sections.append(Section(kind_name(kind).capitalize(), lines))
    return Table(
        _name(each, "agreement"),
        f"Agreement in rank of {each.first.letter} and {each.second.letter}",
        "Every two rows of one kind, whatever their category: how often both sides put them in "
        "the same order. Kendall's tau is 1 if always and -1 if never.",
        [words("operation"), *map(Column, ("rows", "same", "opposite", "tied", "tau"))],
        sections,
        setting=_setting(each),
    )


def space(each: Comparison) -> Table:
    """Sizes, RAM and ROM; between two runs, only those that changed."""
    only_changes = bool(each.first.data and each.second.data)
    pairs = {pair.row: pair for pair in each.pairs}
    sections, seen = [], set()
    for group, rows in groups(pairs, by_kind=False).items():
        lines = []
        for row in rows:
            for metric, what in _SPACE.items():
                first, second = pairs[row].first.get(metric), pairs[row].second.get(metric)
                names = _who(row, each.several_builds)
                if metric.endswith("_bytes"):
                    names = [Cell(row.scheme), Cell(), Cell()]
                cells = [*names, Cell(what), number(first), number(second)]
                if first and second and tuple(cells) not in seen:
                    seen.add(tuple(cells))
                    if first.value != second.value or not only_changes:
                        lines.append(Line([*cells, number(ratio(second, first), factor)], [row]))
        sections.append(Section(group.title, lines))
    letters = each.first.letter, each.second.letter
    return Table(
        _name(each, "space"),
        f"Bytes in {letters[0]} and {letters[1]}",
        "Sizes, peak RAM and ROM with the common code" + ", where they differ" * only_changes + ".",
        [*WHO, words("what"), *map(Column, letters), Column(f"{letters[1]}/{letters[0]}")],
        sections,
        [] if _timed(each) else _remarks(each),
        _setting(each),
    )


def overview(comparisons: list[Comparison]) -> Table:
    """Every side's total beside the first's."""
    timed = [each for each in comparisons if _timed(each)]
    first = comparisons[0].first
    found: dict[Row, dict[str, Change]] = {}
    for each in timed if len(timed) > 1 else []:
        partners = Counter(pair.first for pair in each.pairs)
        for change in each.of(TOTAL):
            if partners[change.pair.first] == 1:
                found.setdefault(change.pair.first, {})[each.second.letter] = change
    several = len({row.entry.build for row in found}) > 1
    sections = []
    for group, rows in groups(found).items():
        lines = []
        for row in rows:
            cells = [
                *_who(row, several),
                number(row.get("total_time")),
                _time(row.get("total_wall")),
            ]
            for each in timed:
                at = found[row].get(each.second.letter)
                cells += [_time(at.second if at else None), _ratio(at.ratio if at else None)]
            lines.append(Line(cells, [row]))
        sections.append(Section(group.title, lines))
    unit = next((total.unit for row in found if (total := row.get("total_time"))), "")
    columns = [*WHO, Column(unit, first.letter), Column("ms", first.letter, spare=2)]
    for each in timed:
        letter = each.second.letter
        spare = int(each.metrics.alike)
        columns += [Column(_units(each)[1], letter, spare=spare), Column("ratio", letter)]
    sides = [first, *(each.second for each in timed)]
    return Table(
        "overview",
        "Side by side",
        f"Keygen + encaps + decaps, with the ratio to {first.letter} where the units allow one.",
        columns,
        sections,
        setting=" ".join(f"{side.letter}: {describe(side)}" for side in sides),
    )
