"""A run as tables and figures see it: one row for each implementation and build."""

import math
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property

import pandas as pd

from kembench.model.primitive import KEM, PKE
from kembench.model.run import Entry, Quantity
from kembench.model.scheme import SchemeInfo
from kembench.model.status import Status
from kembench.report.limits import Limits
from kembench.results.columns import KEY_COLUMNS
from kembench.results.read import UNRECORDED, Results

OPERATIONS = (*KEM.operation_names, *PKE.operation_names)
SIZES = ("pk_bytes", "sk_bytes", "ct_bytes", "ss_bytes", "message_bytes")
SOUND = ("ok", "noisy")
NOT_FAILED = (*SOUND, "unsupported", "emulated", "interrupted")
TIMES = ("time", "total_time", "reject_time", "wall", "total_wall", "ops_per_second")

Key = tuple[str, str, str]


class InputDependent(Quantity):
    """A time of an operation whose cost depends on its input, or a total with such a part."""


@dataclass(eq=False)
class Row:
    entry: Entry
    info: SchemeInfo
    # By metric and operation; only those that have a value and may be shown.
    quantities: dict[tuple[str, str], Quantity] = field(default_factory=dict)

    @property
    def scheme(self) -> str:
        return self.entry.scheme

    @property
    def key(self) -> Key:
        return self.entry.scheme, self.entry.implementation, self.entry.build

    @property
    def ours(self) -> bool:
        return self.info.family == "KINDI"

    @property
    def sound(self) -> bool:
        return self.entry.status in SOUND

    @property
    def failed(self) -> bool:
        return self.entry.status not in NOT_FAILED

    @property
    def rankable(self) -> bool:
        """Whether it ran to the end, and we know which rows are like it."""
        return self.sound and self.info.category is not None and self.entry.kind != UNRECORDED

    def get(self, metric: str, operation: str = "") -> Quantity | None:
        return self.quantities.get((metric, operation))

    def value(self, metric: str, operation: str = "") -> float | None:
        figure = self.get(metric, operation)
        return figure.value if figure else None

    def add(self, figure: Quantity) -> None:
        self.quantities[figure.metric, figure.operation] = figure

    def operations(self, *metrics: str) -> list[str]:
        """The operations that have any of the metrics."""
        return [name for name in OPERATIONS if any(self.get(metric, name) for metric in metrics)]


@dataclass
class ReportData:
    results: Results
    rows: list[Row]
    limits: Limits = field(default_factory=Limits)
    baseline_rows: list[Row] = field(default_factory=list)  # The bases of ratios; among `rows`.
    selection: str = ""  # The filters, as typed, if only part of the run is shown.

    @property
    def baseline(self) -> str | None:
        return self.baseline_rows[0].scheme if self.baseline_rows else None

    @cached_property
    def builds(self) -> list[str]:
        return list(dict.fromkeys(row.entry.build for row in self.rows))

    @cached_property
    def unit(self) -> str:
        """Of the headline times; empty if nothing was timed."""
        figures = (row.get("time", name) for row in self.rows for name in OPERATIONS)
        return next((figure.unit for figure in figures if figure), "")

    def lacks(self, *measurements: str) -> bool:
        """Whether a row that stopped short was meant to have one of these."""
        asked = set(measurements) & set(self.results.info.measured)
        return bool(asked) and not all(row.sound for row in self.rows)

    @property
    def statistic(self) -> str:
        timing = self.results.info.timing
        return timing.statistic if timing else "headline figure"

    def having(self, *metrics: str) -> list[Row]:
        return [row for row in self.rows if any(key[0] in metrics for key in row.quantities)]

    def variant(self, row: Row) -> str:
        """What tells a row from the others of its scheme."""
        build = f" {row.entry.build}" if len(self.builds) > 1 else ""
        return row.entry.implementation + build

    def label(self, row: Row) -> str:
        """The shortest name that is unique among rows of one kind."""
        parts = [row.scheme]
        if (row.scheme, row.entry.kind) in self._ambiguous:
            parts.append(row.entry.implementation)
        if len(self.builds) > 1:
            parts.append(row.entry.build)
        return " ".join(parts)

    @cached_property
    def _ambiguous(self) -> set[tuple[str, str]]:
        names = defaultdict(set)
        for row in self.rows:
            names[row.scheme, row.entry.kind].add(row.entry.implementation)
        return {key for key, implementations in names.items() if len(implementations) > 1}

    def schemes(self) -> list[Row]:
        """One row for each scheme, for figures that its implementations share."""
        chosen: dict[str, Row] = {}
        for row in sorted(self.rows, key=lambda row: (not row.get("wire_bytes"), not row.sound)):
            chosen.setdefault(row.scheme, row)
        return list(chosen.values())

    def split(self, frame: pd.DataFrame) -> dict[Row, pd.DataFrame]:
        """The part of one of the folder's files that belongs to each row."""
        parts = dict(iter(frame.groupby(KEY_COLUMNS, sort=False)))
        return {row: parts[row.key] for row in self.rows if row.key in parts and not row.failed}


def rows_of(results: Results) -> list[Row]:
    rows = {}
    for entry in results.info.entries:
        row = Row(entry, results.info.schemes.get(entry.scheme, SchemeInfo(family=entry.scheme)))
        rows[row.key] = row
    for *key, operation, metric, value, low, high, unit, status in results.summary.to_numpy():
        row = rows[key[0], key[1], key[2]]
        if status in SOUND and _may_show(row, metric, value):
            bounds = (None, None) if math.isnan(low + high) else (low, high)
            row.add(Quantity(operation, metric, value, unit, status, *bounds))
    for row in rows.values():
        _spread_noise(row)
        _mark_input_dependent(row)
        derive(row)
    return list(rows.values())


def _may_show(row: Row, metric: str, value: float) -> bool:
    if math.isnan(value) or (row.failed and metric not in SIZES):
        return False
    return metric not in TIMES or (value > 0 and row.entry.status != Status.EMULATED)


def _follows_time(metric: str) -> bool:
    """Whether it is worked out from the timing samples of its operation, or of the total."""
    return metric in ("time", "total_time", "wall", "total_wall", "ops_per_second") or (
        metric.startswith("time_") and not metric.startswith("time_share_")
    )


def _spread_noise(row: Row) -> None:
    """Whatever comes from the samples of a noisy time is noisy too."""
    for (metric, operation), figure in row.quantities.items():
        headline = row.get("time" if operation else "total_time", operation)
        if _follows_time(metric) and headline and headline.status == Status.NOISY:
            row.add(figure._replace(status=Status.NOISY))


def _mark_input_dependent(row: Row) -> None:
    for (metric, operation), figure in row.quantities.items():
        flag = "reject_input_dependent" if metric == "reject_time" else "input_dependent"
        parts = [operation] if operation else KEM.operation_names
        timed = metric == "reject_time" or _follows_time(metric)
        if timed and any(row.value(flag, part) for part in parts):
            row.add(InputDependent(*figure))


def derive(row: Row) -> None:
    """Add the bytes on the wire, and the peaks of memory over the KEM's operations."""
    pk, ct = row.value("pk_bytes"), row.value("ct_bytes")
    if pk is not None and ct is not None:
        row.add(Quantity("", "wire_bytes", pk + ct, "bytes"))
    for metric in ("stack", "heap", "heap_extra", "ram", "leak"):
        peaks = known(row.value(metric, operation) for operation in KEM.operation_names)
        if len(peaks) == len(KEM.operation_names):
            row.add(Quantity("", metric, max(peaks), "bytes"))


def known(values: Iterable[float | None]) -> list[float]:
    return [value for value in values if value is not None]
