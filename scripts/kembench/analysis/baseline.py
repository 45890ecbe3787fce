"""The rows that --baseline makes the base of every ratio."""

from dataclasses import replace

from kembench.analysis.filters import Selection, match_baseline
from kembench.analysis.ranking import kind_name, places
from kembench.analysis.rows import ReportData, Row
from kembench.util.text import listing


def choose(rows: list[Row], selection: Selection, text: str | None) -> list[Row]:
    """The fastest named implementation of each kind, in all its builds.

    Implementations that --impl selects come first. The choice is made once for all tables.
    """
    if not text:
        return []
    pairs = match_baseline(text, [row.key[:2] for row in rows])
    named = [row for row in rows if row.key[:2] in pairs]
    selected = set(replace(selection, kem=(), category=(), suite=()).apply(rows))
    named = [row for row in named if row in selected] or named
    named = [row for row in named if row.sound] or named
    fastest: dict[str, str] = {}
    for place in places(named, "total_time"):
        fastest.setdefault(place.row.entry.kind, place.row.entry.implementation)
    return [row for row in named if row.entry.implementation == fastest[row.entry.kind]]


def base_of(data: ReportData, row: Row) -> Row | None:
    """The base in the row's build: that of its kind, unless there is only one implementation."""
    bases = [base for base in data.baseline_rows if base.entry.build == row.entry.build]
    if len({base.entry.kind for base in data.baseline_rows}) > 1:
        bases = [base for base in bases if base.entry.kind == row.entry.kind]
    return next((base for base in bases if base.sound), None)


def caption(data: ReportData) -> str:
    names = {row.entry.kind: " ".join(row.key[:2]) for row in data.baseline_rows}
    if not any(row.sound for row in data.baseline_rows):
        return f"There are no ratios, since the baseline {listing(names.values())} did not finish."
    bases = [
        f"to {name}" + f" ({kind_name(kind)} rows)" * (len(names) > 1)
        for kind, name in sorted(names.items())
    ]
    text = f"Ratios are {listing(bases)}" + ", in the same build" * (len(data.builds) > 1) + "."
    if len(names) > 1 and any(row.entry.kind not in names for row in data.rows):
        text += " Other rows have no base: --baseline SCHEME/IMPL gives all rows the same one."
    return text
