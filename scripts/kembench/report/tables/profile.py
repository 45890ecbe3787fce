"""Where the work goes: by operation, by kind of work and by function."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from kembench.analysis.ranking import amount
from kembench.analysis.report_data import ReportData, sum_of_operations
from kembench.analysis.rows import InputDependent, Row, all_known, is_noisy
from kembench.model import metrics
from kembench.model.metrics import WORK
from kembench.report.table import Cell, Cells, Line, Table, numeric, plain, text
from kembench.report.tables.common import by_operation, by_row, or_status, table, values
from kembench.util.text import listing, percent

# What shares can be of, with the metric of each kind of work and the metric of their sum.
_SHARES = {basis: {x.title: x.name for x in own} for basis, own in metrics.SHARES.items()}
_WEIGHTS = {"instructions": "executed_instructions", "time": "time"}
_HOTTEST = 5


def _share(value: float | None, noisy: bool = False) -> Cell:
    return plain(value, percent, "percent", noisy)


def _noisy(row: Row, basis: str, operation: str) -> bool:
    return any(is_noisy(row.get(metric, operation)) for metric in _SHARES[basis].values())


class Breakdown(NamedTuple):
    """A way to sum up a row's profiles as one share for each kind of work."""

    basis: str
    title: str  # The operations that it covers.
    weighted: bool = True  # If false, it covers only the last operation.

    @classmethod
    def of(cls, data: ReportData) -> "Breakdown":
        """The one that covers most rows. Sampled shares of an untimed run cannot be added up."""
        choices = [cls(basis, sum_of_operations(data.rows)) for basis in _SHARES]
        choices.append(cls("time", listing(row.operations[-1] for row in data.rows), False))
        return max(choices, key=lambda choice: sum(bool(choice.shares(row)) for row in data.rows))

    @property
    def caption(self) -> str:
        return f"Shares of the {self.basis} of {self.title}."

    def noisy(self, row: Row) -> bool:
        """Whether one of the shares, or one of the times that weigh them, is noisy."""
        if not self.weighted:
            return _noisy(row, self.basis, row.operations[-1])
        weights = (row.get(_WEIGHTS[self.basis], name) for name in row.summed)
        return any(map(is_noisy, weights)) or any(_noisy(row, self.basis, x) for x in row.summed)

    def shares(self, row: Row) -> list[float]:
        """In percent, for each kind of work. The list is empty if the row lacks a value."""
        names = row.summed if self.weighted else row.operations[-1:]
        weights = all_known(
            row.value(_WEIGHTS[self.basis], x) if self.weighted else 1 for x in names
        )
        shares = [all_known(row.value(m, x) for x in names) for m in _SHARES[self.basis].values()]
        if not (sum(weights) and all(shares)):
            return []
        return [float(np.average(each, weights=weights)) for each in shares]


@table("profile", "Where the work goes", main=True)
def overview(data: ReportData) -> Table:
    chosen = Breakdown.of(data)

    def cells(row: Row) -> Iterator[Cells]:
        shares, noisy = dict(zip(WORK, chosen.shares(row), strict=False)), chosen.noisy(row)
        yield or_status(row, numeric({work: _share(shares.get(work), noisy) for work in WORK}))

    lines = by_row(data, data.rows if any(map(chosen.shares, data.rows)) else [], cells)
    # Without times, the first screen would show nothing of what the run was for.
    return Table(
        chosen.caption, lines, timed=chosen.basis == "time", terminal=0 if data.unit else 30
    )


@table("operation-shares", "Shares of the operations")
def operation_shares(data: ReportData) -> Table:
    def cells(row: Row) -> Iterator[Cells]:
        yield {k: v for over in ("time", "instructions") for k, v in shares(row, over).items()}

    def shares(row: Row, basis: str) -> Cells:
        parts = {name: row.get(_WEIGHTS[basis], name) for name in row.operations}
        whole = sum(all_known(row.value(_WEIGHTS[basis], name) or None for name in parts))
        noisy, cells = any(map(is_noisy, parts.values())), {}
        varies = any(isinstance(part, InputDependent) for part in parts.values())
        for name, part in parts.items():
            share = _share(100 * amount(part) / whole if whole else None, noisy and bool(whole))
            cells[name] = share._replace(input_dependent=varies and bool(whole))
        return numeric(cells, basis)

    lines = by_row(data, data.having("total_time", "executed_instructions"), cells)
    return Table(f"Each operation's part of {' + '.join(data.operations)}.", lines)


@table("profile-operations", "Kinds of work by operation")
def work_shares(data: ReportData) -> Table:
    def cells(row: Row, name: str) -> Cells:
        counted, sampled = (values(row, _SHARES[basis], name, basis, percent) for basis in _SHARES)
        return counted | sampled

    caption = "Shares of Callgrind's instruction count, and of the sampling profiler's time."
    wanted = [metric for each in _SHARES.values() for metric in each.values()]
    return Table(caption, by_operation(data, wanted, cells), timed=False)


@table("functions-instructions", "Hottest functions, by instructions")
def functions_by_instructions(data: ReportData) -> Table:
    return _functions(data, "instructions")


@table("functions-time", "Hottest functions, by time")
def functions_by_time(data: ReportData) -> Table:
    return _functions(data, "time")


def _functions(data: ReportData, basis: str) -> Table:
    profiles = data.results.profiles
    profiles = profiles[profiles.basis == basis].sort_values("self", ascending=False, kind="stable")
    lines = []
    for row, profile in data.split(profiles).items():
        records = profile[["operation", "function", "self", "inclusive"]].to_numpy()
        levels: list[Cells] = [{} for _ in range(_HOTTEST + 1)]
        for name in data.operations:
            found, noisy = records[records[:, 0] == name, 1:].tolist(), _noisy(row, basis, name)
            if len(found) > _HOTTEST:
                rest = max(0, 100 - sum(own for _, own, _ in found[:_HOTTEST]))
                found[_HOTTEST:] = [("all others", rest, None)]
            for cells, (function, own, inclusive) in zip(levels, found, strict=False):
                short = re.sub(r"^PQCLEAN_[A-Z0-9]+_[A-Z0-9]+_(?=.)", "", function)
                with_callees = Cell() if inclusive is None else _share(inclusive, noisy)
                cells |= text({"function": short}, name)
                cells |= numeric({"self": _share(own, noisy), "incl.": with_callees}, name)
        labels = (note.definition.label for note in row.warnings)
        title = ", ".join(filter(None, [f"{row.scheme} {data.variant(row)}", *labels]))
        lines += [Line(title, cells, [row]) for cells in levels if cells]
    caption = (
        f"Shares of each operation's {basis}: in the function itself, and with all that it "
        "calls. profiles.csv has every function."
    )
    return Table(caption, lines, about=["profile"] * (basis == "time"), timed=False)


@table("counts", "Instructions, Keccak and randomness")
def counts(data: ReportData) -> Table:
    keccak = {each.title: each.name for each in metrics.PERMUTATIONS}

    def cells(row: Row, name: str) -> Cells:
        found = values(row, {"instructions": "executed_instructions"}, name)
        found |= values(row, keccak, name, "Keccak permutations")
        return found | values(row, {"random bytes": "random_bytes"}, name)

    caption = "For one call: executed instructions (not cycles), hashing, and randomness drawn."
    wanted = ["executed_instructions", *keccak.values(), "random_bytes"]
    return Table(caption, by_operation(data, wanted, cells), about=["instructions"], timed=False)
