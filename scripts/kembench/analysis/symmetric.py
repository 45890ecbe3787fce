"""How far a ranking rests on the symmetric code: under each setting, and without the hashing."""

from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

from kembench.analysis.ranking import RankedRow, amount, below, bounds, rank_by
from kembench.analysis.report_data import ReportData
from kembench.analysis.rows import Row, is_noisy
from kembench.model.run import Quantity
from kembench.model.status import Status

# One implementation's place in the ranking of each setting.
Places = dict[str, RankedRow]


class Swap(NamedTuple):
    """Two implementations, each of which is clearly the faster under some setting."""

    first: Row
    second: Row
    first_leads: list[str]  # The settings under which `first` is clearly faster.
    second_leads: list[str]
    noisy: bool


def places_by_build(data: ReportData) -> dict[str, list[Places]]:
    """For each compiler and flags that ran under several settings, its implementations' places.
    Each setting is ranked alone, and the order is that of the first."""
    builds: dict[str, dict[str, str]] = {}
    for name in data.builds:
        if info := data.results.info.builds.get(name):
            builds.setdefault(name.removesuffix(info.setting.suffix), {})[info.symmetric] = name
    found = {}
    for base, settings in builds.items():
        places: dict[tuple[str, str], Places] = {}
        for setting, name in settings.items() if len(settings) > 1 else []:
            rows = [row for row in data.rows if row.entry.build == name]
            for each in rank_by(rows, "total_time"):
                places.setdefault(each.row.entry.key[:2], {})[setting] = each
        if any(each.quantity for own in places.values() for each in own.values()):
            found[base] = list(places.values())
    return found


def _leads(first: Places, second: Places) -> Iterator[tuple[str, bool]]:
    """Each setting under which the first is clearly faster, and whether a time there is noisy."""
    for setting, own in first.items():
        other = second.get(setting)
        if other and own.rank and other.rank and own.group == other.group:
            assert own.quantity and other.quantity
            if below(own.quantity, other.quantity):
                yield setting, is_noisy(own.quantity) or is_noisy(other.quantity)


def swaps(places: list[Places]) -> list[Swap]:
    found = []
    for first, second in combinations(places, 2):
        ahead, behind = dict(_leads(first, second)), dict(_leads(second, first))
        if ahead and behind:
            rows = (next(iter(each.values())).row for each in (first, second))
            noisy = all(ahead.values()) or all(behind.values())
            found.append(Swap(next(rows), next(rows), list(ahead), list(behind), noisy))
    return found


def outside_hashing(row: Row) -> Quantity | None:
    """The total time less the sampled share of hashing in each operation. The interval's ends are
    those of all the parts together, so it is wider than it need be."""
    value, low, high, status = 0.0, 0.0, 0.0, Status.OK
    for operation in row.summed:
        time, share = row.time(operation), row.get("time_share_hashing", operation)
        if not time or not share:
            return None
        value += amount(time) * (1 - amount(share) / 100)
        low += bounds(time)[0] * (1 - bounds(share)[1] / 100)
        high += bounds(time)[1] * (1 - bounds(share)[0] / 100)
        status = Status.NOISY if is_noisy(time) or is_noisy(share) else status
        unit = time.unit
    return Quantity("", "total_time", value, unit, status, low, high)
