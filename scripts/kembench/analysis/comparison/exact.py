"""The values of two runs that carry no noise: instructions, RAM, ROM and outputs."""

import math
from typing import NamedTuple

from kembench.analysis.comparison.changes import Comparison
from kembench.analysis.comparison.pairing import Pair
from kembench.analysis.rows import Row, all_known
from kembench.model.metrics import ROM, Metric, find
from kembench.util.text import signed_percent


class Criterion(NamedTuple):
    of_operations: str = ""  # A metric that each operation has.
    of_scheme: tuple[tuple[str, str], ...] = ()  # Metrics of the whole, with what each covers.
    own_title: str = ""
    added: tuple[str, ...] = ()  # Metrics of the whole that are added to each operation's.

    @property
    def metrics(self) -> list[Metric]:
        names = [self.of_operations, *(name for name, _ in self.of_scheme), *self.added]
        return [find(name) for name in names if name]

    @property
    def measurements(self) -> str:
        return ",".join(dict.fromkeys(each.measurement for each in self.metrics))

    @property
    def title(self) -> str:
        return self.own_title or self.metrics[0].title


CRITERIA = {
    "instructions": Criterion("executed_instructions"),
    "stack": Criterion("stack"),
    "heap": Criterion("heap"),
    "ram": Criterion("ram", added=("data_with_common", "bss_with_common")),
    "rom": Criterion(of_scheme=(("rom", "alone"), (ROM, "with common code"))),
}
_STATIC = Criterion(of_scheme=(("data", "data"), ("bss", "bss")), own_title="static RAM")
MEMORY = CRITERIA["stack"], CRITERIA["heap"], _STATIC, CRITERIA["rom"]


def percent(growth: float) -> str:
    return "new" if math.isinf(growth) else signed_percent(100 * growth)


class ExactValue(NamedTuple):
    pair: Pair
    part: str  # The operation, or what the value covers.
    title: str
    first: float
    second: float | None

    @property
    def has_changed(self) -> bool:
        return self.second not in (None, self.first)

    @property
    def growth(self) -> float:
        return (self.second or 0) / self.first - 1 if self.first else math.inf

    def describe(self, comparison: Comparison) -> str:
        name = f"{comparison.label(self.pair)} {self.title} ({self.part})"
        if self.second is None:
            return f"{name} is no longer measured"
        return f"{name} from {self.first:,.0f} to {self.second:,.0f} ({percent(self.growth)})"


def _terms(row: Row, criterion: Criterion) -> dict[str, list[tuple[str, str]]]:
    """The metrics and operations whose sum each part of the criterion is."""
    metric, added = criterion.of_operations, [(name, "") for name in criterion.added]
    operations = dict.fromkeys([*row.operations, *row.operations_with(metric)] if metric else [])
    terms = {name: [(metric, name), *added] for name in operations}
    return terms | {part: [(name, "")] for name, part in criterion.of_scheme}


def values(comparison: Comparison, criterion: Criterion) -> list[ExactValue]:
    """The values that the first run has, in the rows that completed in both. A sum leaves out the
    terms that the first run lacks."""
    found = []
    for pair in (pair for pair in comparison.pairs if pair.row.completed):
        for part, terms in _terms(pair.first, criterion).items():
            if known := [key for key in terms if pair.first.value(*key) is not None]:
                first, second = (
                    all_known(row.value(*key) for key in known) for row in (pair.first, pair.second)
                )
                later = sum(second) if second else None
                found.append(ExactValue(pair, part, criterion.title, sum(first), later))
    return found


def incomplete(comparison: Comparison, criterion: Criterion) -> list[Pair]:
    """The rows that completed in both runs, and lack some of these values in the first."""
    return [
        pair
        for pair in comparison.pairs
        if pair.row.completed
        and not all_known(
            pair.first.value(*key)
            for each in _terms(pair.first, criterion).values()
            for key in each
        )
    ]


def changed_outputs(comparison: Comparison) -> dict[Pair, list[str]]:
    """For each pair of rows whose outputs can be compared, the operations in which they differ. If
    the later run knows of outputs and has none, they are no longer deterministic."""
    runs = [run.data.results.info for run in comparison.runs if run.data]
    if len({info.message_bytes for info in runs}) > 1 and comparison.primitive.has_messages:
        return {}
    found = {}
    for pair in comparison.pairs:
        before, after = pair.first.entry, pair.second.entry
        if before.outputs and pair.row.completed and after.outputs is not None:
            shared = [name for name in before.outputs if name in after.outputs or not after.outputs]
            found[pair] = [n for n in shared if before.outputs[n] != after.outputs.get(n)]
    return found
