"""Where the work goes: operations, kinds of work and functions."""

import re
from itertools import zip_longest
from typing import NamedTuple

import numpy as np
import pandas as pd

from kembench.analysis.ranking import ratio, scaled
from kembench.analysis.report_data import ReportData
from kembench.analysis.rows import Row, known
from kembench.model.primitive import KEM
from kembench.report.setting import entry_notes, setting
from kembench.report.table import Cell, Column, Line, Section, Table, marks, number, plain, words
from kembench.report.tables import parts
from kembench.util.text import percent

WORK = ("hashing", "arithmetic", "sampling", "packing", "other")
# For each basis: the start of its metrics' names, and the metric that weighs an operation.
BASES = {
    "instructions": ("instruction_share_", "executed_instructions"),
    "time": ("time_share_", "time"),
}
HOTTEST = 5


class Breakdown(NamedTuple):
    """How a row's work is summed up in one line."""

    basis: str
    operations: tuple[str, ...]

    @property
    def caption(self) -> str:
        return f"Shares of the {self.basis} of {' + '.join(self.operations)}."

    def noisy(self, row: Row) -> bool:
        """Whether one of the shares, or one of the times that weigh them, is noisy."""
        prefix, weight = BASES[self.basis]
        metrics = [prefix + work for work in WORK] + [weight] * (len(self.operations) > 1)
        return any(
            number(row.get(each, name)).noisy for each in metrics for name in self.operations
        )

    def shares(self, row: Row) -> list[float]:
        """In percent, for each kind of work; empty if the row lacks a figure."""
        prefix, weight = BASES[self.basis]
        weights = [1.0]
        if len(self.operations) > 1:
            weights = known(row.value(weight, name) for name in self.operations)
        shares = [
            known(row.value(prefix + work, name) for name in self.operations) for work in WORK
        ]
        if not sum(weights) or any(len(each) < len(self.operations) for each in [weights, *shares]):
            return []
        return [float(np.average(each, weights=weights)) for each in shares]


def breakdown(data: ReportData) -> Breakdown:
    """The one that covers most rows. Sampled shares of an untimed run cannot be added up."""
    choices = [Breakdown(basis, KEM.operation_names) for basis in BASES]
    choices.append(Breakdown("time", ("decaps",)))
    return max(choices, key=lambda choice: sum(bool(choice.shares(row)) for row in data.rows))


def overview(data: ReportData) -> Table:
    chosen = breakdown(data)
    profiled = any(map(chosen.shares, data.rows))

    def lines(row: Row) -> list[list[Cell]]:
        cells = [
            plain(share, percent, "percent", chosen.noisy(row)) for share in chosen.shares(row)
        ]
        return [parts.who(data, row) + parts.or_status(row, cells or [plain(None)] * len(WORK))]

    return Table(
        "profile",
        "Where the work goes",
        chosen.caption,
        [*parts.WHO, *map(Column, WORK)],
        parts.by_group(data.rows if profiled else [], "total_time", lines),
        setting=setting(data, timed=chosen.basis == "time"),
    )


def operation_shares(data: ReportData) -> Table:
    def lines(row: Row) -> list[list[Cell]]:
        parts_of_total = (
            ratio(row.get("time", n), row.get("total_time")) for n in KEM.operation_names
        )
        # A part is not independent of its total, so the ratio's interval does not hold.
        times = [
            number(scaled(share, 100, "percent"), percent)._replace(low=None, high=None)
            for share in parts_of_total
        ]
        counts = known(row.value("executed_instructions", name) for name in KEM.operation_names)
        shares = [plain(None)] * len(KEM.operation_names)
        if len(counts) == len(KEM.operation_names) and all(counts):
            shares = [plain(100 * count / sum(counts), percent, "percent") for count in counts]
        return [parts.who(data, row) + times + shares]

    return Table(
        "operation-shares",
        "Shares of the operations",
        "Each operation's part of keygen + encaps + decaps.",
        parts.WHO
        + [Column(name, over) for over in ("time", "instructions") for name in KEM.operation_names],
        parts.by_group(data.having("total_time", "executed_instructions"), "total_time", lines),
        setting=setting(data),
    )


def work_shares(data: ReportData) -> Table:
    metrics = {
        prefix + work: Column(work, basis) for basis, (prefix, _) in BASES.items() for work in WORK
    }
    return parts.per_operation(
        data,
        "profile-operations",
        "Kinds of work by operation",
        "Shares of Callgrind's instruction count, and of the sampling profiler's time.",
        metrics,
        percent,
        timed=False,
    )


def counts(data: ReportData) -> Table:
    metrics = {
        "executed_instructions": Column("instructions"),
        "keccak_permutations": Column("single", "Keccak permutations"),
        "keccak_x2_permutations": Column("two-way", "Keccak permutations"),
        "keccak_x4_permutations": Column("four-way", "Keccak permutations"),
        "random_bytes": Column("random bytes"),
    }
    caption = "For one call: Callgrind's count of instructions, hashing, and randomness drawn."
    return parts.per_operation(
        data, "counts", "Instructions, Keccak and randomness", caption, metrics, timed=False
    )


def functions(data: ReportData, basis: str) -> Table:
    profiles = data.results.profiles
    ordered = profiles[profiles["basis"] == basis].sort_values(
        "self", ascending=False, kind="stable"
    )
    sections = []
    for row, profile in data.split(ordered).items():
        blocks = [
            _hottest(profile, name, Breakdown(basis, (name,)).noisy(row))
            for name in KEM.operation_names
        ]
        lines = [
            Line([cell for cells in abreast for cell in cells], [row])
            for abreast in zip_longest(*blocks, fillvalue=[Cell()] * 3)
        ]
        private = ", private Keccak" if "k" in marks(row) else ""
        sections.append(Section(f"{row.scheme} {data.variant(row)}{private}", lines))
    return Table(
        f"functions-{basis}",
        f"Hottest functions, by {basis}",
        f"Shares of each operation's {basis}: in the function itself, and with all that it "
        "calls. profiles.csv has every function.",
        [
            column
            for name in KEM.operation_names
            for column in (words("function", name), Column("self", name), Column("incl.", name))
        ],
        sections,
        entry_notes(data, of_profiles=True),
        setting(data, timed=False),
    )


def _hottest(profile: pd.DataFrame, operation: str, noisy: bool) -> list[list[Cell]]:
    table = profile.to_numpy()
    found = table[table[:, profile.columns.get_loc("operation")] == operation]
    cells = [
        [
            Cell(re.sub(r"^PQCLEAN_[A-Z0-9]+_[A-Z0-9]+_(?=.)", "", function)),
            plain(own, percent, "percent", noisy),
            plain(inclusive, percent, "percent", noisy),
        ]
        for *_, function, _, own, inclusive in found[:HOTTEST]
    ]
    if len(found) > HOTTEST:
        rest = max(0, 100 - sum(own for *_, own, _ in found[:HOTTEST]))
        cells.append([Cell("all others"), plain(rest, percent, "percent", noisy), Cell()])
    return cells
