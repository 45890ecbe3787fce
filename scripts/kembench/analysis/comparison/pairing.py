"""Pair the rows of two compared runs, and choose the times that may be divided."""

import math
from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple

from kembench.analysis.comparison.sources import UNSTATED, VECTORISED, ComparedRun
from kembench.analysis.rows import TOTAL, Row
from kembench.model.primitive import OPERATIONS
from kembench.model.status import Status
from kembench.results.numbers import key


@dataclass(eq=False)
class Pair:
    first: Row
    second: Row
    row: Row  # Stands for the two in tables. It has the names and marks of both, and no values.


class TimeMetrics(NamedTuple):
    """The metric that each run's times are taken from, and whether they may be divided."""

    first: str
    second: str
    alike: bool
    note: str = ""  # Why the counters' own times are not divided.


def _scheme_key(name: str) -> str:
    plain = key(name.replace("+", "plus")).replace("pluskem", "plus")
    return plain.removeprefix("crystals").removeprefix("classic") or name


def _implementation_key(name: str) -> str:
    """One machine's avx2 pairs with another's aarch64, and a paper's reference code with clean."""
    plain = key(VECTORISED.sub("simd", name))
    return "clean" if plain in ("ref", "reference", "portable", "c") else plain


def pairs(first: ComparedRun, second: ComparedRun) -> list[Pair]:
    builds = [{row.entry.build for row in run.rows} for run in (first, second)]
    any_build = not builds[0] & builds[1] and min(map(len, builds)) == 1
    # Runs name their schemes exactly; papers spell them in many ways.
    name_of = str if first.data and second.data else _scheme_key
    # The second's rows by scheme and build, under their implementation's name, its key, and None.
    exact: dict[tuple[str, str, str], list[Row]] = defaultdict(list)
    loose: dict[tuple[str, str, str | None], list[Row]] = defaultdict(list)
    for row in _present(second):
        scheme, own = row.scheme, row.entry.implementation
        where = name_of(scheme), "" if any_build else row.entry.build
        exact[(*where, own)].append(row)
        for name in (_implementation_key(own), None):
            loose[(*where, name)].append(row)
    found = []
    for row in _present(first):
        scheme, own = row.scheme, row.entry.implementation
        where = name_of(scheme), "" if any_build else row.entry.build
        same = exact[(*where, own)]
        names = [None] if own == UNSTATED else dict.fromkeys([_implementation_key(own), UNSTATED])
        alike = [other for name in names for other in loose[(*where, name)]]
        for other in same or alike:
            if row.primitive != other.primitive and all(map(_states_primitive, (row, other))):
                continue
            lead = other if second.data and not first.data else row
            build = row.entry.build if len(builds[0]) > 1 else other.entry.build
            found.append(Pair(row, other, _joined(lead, row, other, build)))
    return found


def _states_primitive(row: Row) -> bool:
    """A paper's row may have only values that every primitive has, such as RAM."""
    return bool(row.info.family) or "primitive" in row.info.model_fields_set


def _present(run: ComparedRun) -> list[Row]:
    return [row for row in run.rows if row.entry.status != Status.UNSUPPORTED]


def _joined(lead: Row, first: Row, second: Row, build: str) -> Row:
    """A copy of `lead`, which is one of the two rows, with the notes of both."""
    entries = first.entry, second.entry
    worse = first.entry if second.completed else second.entry
    update = {
        "implementation": "/".join(dict.fromkeys(entry.implementation for entry in entries)),
        "build": build,
        "status": worse.status,
        "detail": worse.detail,
        "log": worse.log,
        "keccak": "outside" if any(entry.keccak == "outside" for entry in entries) else None,
        "kind": "unknown" if any(entry.kind == "unknown" for entry in entries) else lead.entry.kind,
        "noise": {
            f"{operation} in the {which} run": cause
            for which, entry in zip(("first", "later"), entries, strict=True)
            for operation, cause in entry.noise.items()
        },
    }
    claims = {
        "category": lead.info.category or first.info.category or second.info.category,
        "broken": first.info.broken or second.info.broken,
        "primitive": (first if _states_primitive(first) else second).info.primitive,
    }
    row = Row(lead.entry.model_copy(update=update), lead.info.model_copy(update=claims))
    row.notes = list(dict.fromkeys(first.notes + second.notes))
    return row


def _units(rows: list[Row], metric: str) -> set[str]:
    names = TOTAL, *OPERATIONS
    return {time.unit for row in rows for name in names if (time := row.time(name, metric))}


def time_metrics(first: ComparedRun, second: ComparedRun, found: list[Pair]) -> TimeMetrics:
    rows = [pair.first for pair in found], [pair.second for pair in found]
    counted, wall = ([_units(each, metric) for each in rows] for metric in ("time", "wall"))
    same_unit = counted[0] and counted[0] == counted[1]
    if same_unit and ("ticks" not in counted[0] or _same_timer(first, second)):
        return TimeMetrics("time", "time", alike=True)
    own = [" and ".join(sorted(counted[i] or wall[i])) for i in (0, 1)]
    why = f"{first.letter} is in {own[0]} and {second.letter} in {own[1]}, which are unlike units"
    if own == ["ticks", "ticks"]:
        why = f"{first.letter} and {second.letter} count ticks of timers not known to be alike"
    if all(wall):
        said = f"{why}, so wall time is compared instead." if any(counted) else ""
        return TimeMetrics("wall", "wall", True, said)
    why += (
        ", and not both have wall time. Both times are shown, and no ratio is given between them."
    )
    metrics = ["time" if each else "wall" for each in counted]
    return TimeMetrics(metrics[0], metrics[1], False, why if all(own) else "")


def _same_timer(first: ComparedRun, second: ComparedRun) -> bool:
    rates = [run.timing.ticks_per_ns for run in (first, second) if run.timing]
    return len(rates) == 2 and all(rates) and math.isclose(*rates, rel_tol=0.001)
