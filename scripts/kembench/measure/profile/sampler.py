"""Shares of time, from the call stacks that the runner's own timer signal caught.

Like times, they come from several worker processes and many inputs, leave out what was disturbed,
and have intervals that treat each process as one observation."""

import math
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import compress
from typing import NamedTuple

import numpy as np

from kembench.build import frames
from kembench.measure.findings import Findings
from kembench.measure.profile import shares
from kembench.measure.profile.calls import count as count_calls
from kembench.measure.rounds import Job, Repeated
from kembench.measure.session import Session
from kembench.measure.time import samples as sampling
from kembench.measure.time.inputs import InputSource
from kembench.measure.time.workers import Calls, Workers
from kembench.model import metrics, notes
from kembench.model.run import Quantity
from kembench.model.status import Status
from kembench.runner.benchmark import Benchmark
from kembench.util.statistics import half_width

_PROCESSES = 6
_LEAST_PROCESSES = 4  # For a share to be `ok`.
_MOST_PROCESSES = 16
_SLOW_NANOSECONDS = 250_000_000  # In one process. Such an operation gets only the least of them.
_STACKS = 120  # Of one operation in one process.
_STACKS_IN_A_WINDOW = 30
_INPUTS, _VARYING_INPUTS = 16, 500  # In one process. The second is for a cost that depends on them.
_SHORTEST_MICROSECONDS = 25
_PRECISION = 8  # The widest half-width that is `ok`, in percentage points.


class StackWindow(NamedTuple):
    """Whole calls, with the probes before and after them."""

    process: int
    probes: sampling.Samples
    anchor: int  # The address of frames.ROOT in that process.
    stacks: list[list[int]]
    has_link: list[int]  # For each stack, whether its second address is the link register's.


def without_stale_link(stack: list[int], symbol_at: Callable[[int], str | None]) -> list[int]:
    """Drop the link register's address unless it can be the caller's. After a call it points into
    the interrupted function itself, and when it holds data it points at no code."""
    interrupted, link, *callers = stack
    return [interrupted, *callers] if symbol_at(link) in (None, symbol_at(interrupted)) else stack


@dataclass(eq=False)
class StackSeries(Repeated):
    operation: str
    nanoseconds: int = 1  # Of one call, roughly.
    random_bytes: float = 0
    processes: int = 0
    windows: list[StackWindow] = field(default_factory=list)

    def undisturbed(self, ratio: float | None) -> list[StackWindow]:
        """A window that was preempted has the same shares, since it stops the timer too."""
        probed = [window for window in self.windows if len(window.probes)]
        if not probed:
            return []
        probes = np.concatenate([window.probes for window in probed], dtype=sampling.DTYPE)
        return list(compress(probed, sampling.probes_undisturbed(probes, ratio)))

    def review(self, ratio: float | None) -> None:
        is_slow = 2 * self.nanoseconds > _SLOW_NANOSECONDS
        windows = self.undisturbed(ratio) if self.processes >= _PROCESSES else []
        self.settled = self.processes >= (_LEAST_PROCESSES if is_slow else _MOST_PROCESSES) or (
            len({window.process for window in windows}) >= _PROCESSES
            and sum(len(window.stacks) for window in windows) >= _PROCESSES * _STACKS
        )


class Sampler(Job[StackSeries]):
    """Collects the call stacks of one implementation."""

    def __init__(self, session: Session, workers: Workers, benchmark: Benchmark) -> None:
        series = [StackSeries(name) for name in benchmark.operations]
        super().__init__(benchmark, series, session, "profile")
        self._workers, self._source = workers, InputSource(benchmark, workers.random)
        self._series = {each.operation: each for each in series}

    def prepare(self) -> None:
        for operation, found in count_calls(self.benchmark).items():
            series = self._series[operation]
            series.nanoseconds = max(1, round(found.mean("ns")))
            series.random_bytes = found.mean("random_bytes")
        self._source.learn({each.operation: each.nanoseconds for each in self.values})

    def take(self, due: list[StackSeries]) -> None:
        """Run one process. A long operation gets a slower timer, and a window for each call."""
        workers, source, calls, options = self._workers, self._source, {}, {}
        workers.calibrate(source)
        for series in due:
            operation, nanoseconds = series.operation, series.nanoseconds
            period = max(_SHORTEST_MICROSECONDS, nanoseconds // (1000 * _STACKS))
            in_a_window = max(_STACKS_IN_A_WINDOW, nanoseconds // (1000 * period))
            most = _VARYING_INPUTS if self.benchmark.cost(operation).known_spread else _INPUTS
            count = min(most, source.most_inputs, max(2, 1000 * period * _STACKS // nanoseconds))
            calls[operation] = Calls([source.new() for _ in range(count)], nanoseconds)
            # Disturbed windows serve only a noisy result, for which the first processes suffice.
            plan = math.ceil(_STACKS / in_a_window), period, int(series.processes >= _PROCESSES)
            options[f"{operation}_sampling"] = ",".join(map(str, plan))
        for answer in workers.ask("sample", source, calls, samples=_STACKS_IN_A_WINDOW, **options):
            series = self._series[answer["operation"]]
            probes = sampling.convert([[0, 0, 0, *answer["measurement"]]], workers.watch, 0)
            stacks = answer["anchor"], answer["stacks"], answer["has_link"]
            if answer["stacks"]:
                series.windows.append(StackWindow(series.processes, probes, *stacks))
        workers.leave_if_disturbed(probes)
        for series in due:
            series.processes += 1
            series.review(workers.calibration.ratio)

    def interpret(self) -> Findings:
        symboliser = frames.Symboliser(self.benchmark.program)
        root = symboliser.address_of(frames.ROOT)
        ratio = self._workers.calibration.ratio
        undisturbed = {each.operation: each.undisturbed(ratio) for each in self.values}
        is_sound = {
            operation: len({each.process for each in windows}) >= _LEAST_PROCESSES
            for operation, windows in undisturbed.items()
        }

        def in_file(window: StackWindow) -> Iterator[list[int]]:
            for stack, has_link in zip(window.stacks, window.has_link, strict=True):
                moved = [at - window.anchor + root for at in stack]
                yield without_stale_link(moved, symboliser.symbol_at) if has_link else moved

        stacks = {
            operation: [
                (window.process, stack)
                for window in (windows if is_sound[operation] else self._series[operation].windows)
                for stack in in_file(window)
            ]
            for operation, windows in undisturbed.items()
        }
        addresses = (at for each in stacks.values() for _, stack in each for at in stack)
        paths = shares.paths_of(symboliser.stacks(addresses))

        findings, is_cut_short = Findings(tables={"profiles.csv": []}), False
        for operation, found in stacks.items():
            count = self._series[operation].random_bytes
            findings.quantities.append(metrics.quantity(operation, "random_bytes", count))
            whole = [(process, sum((paths[at] for at in stack), ())) for process, stack in found]
            inside = [(process, shares.within_scheme(path)) for process, path in whole]
            cut_short = sum(a == b and bool(a[1]) for a, b in zip(whole, inside, strict=True))
            is_cut_short |= cut_short > 0.03 * len(whole)
            if inside := [each for each in inside if each[1]]:
                rows, _ = shares.roll_up(Counter(path for _, path in inside))
                findings.tables["profiles.csv"] += [[operation, "time", *row] for row in rows]
                findings.quantities += group_shares(operation, inside, is_sound[operation])
        if is_cut_short:
            findings.notes.append(notes.CALLERS_HIDDEN())
        return findings


def _wilson(share: float, count: int) -> tuple[float, float]:
    """The 95% interval of a share of independent observations."""
    z = 1.96
    centre = share + z * z / (2 * count)
    half = z * math.sqrt(share * (1 - share) / count + (z / (2 * count)) ** 2)
    return (centre - half) / (1 + z * z / count), (centre + half) / (1 + z * z / count)


def group_shares(
    operation: str, stacks: list[tuple[int, shares.CallPath]], is_undisturbed: bool
) -> list[Quantity]:
    """`stacks` has the process of each. An interval is the wider of that over the processes and
    that over the stacks, since a few processes can agree by chance."""
    processes = np.array([process for process, _ in stacks])
    groups = np.array([shares.group_of(path) for _, path in stacks])
    quantities = []
    for group in shares.groups():
        hits = (groups == group).astype(float)
        share, error = float(hits.mean()), half_width(hits, processes)
        low, high = _wilson(share, len(hits))
        low, high = 100 * max(0, min(low, share - error)), 100 * min(1, max(high, share + error))
        status = Status.OK if is_undisturbed and high - low <= 2 * _PRECISION else Status.NOISY
        metric = f"time_share_{group}"
        quantities.append(metrics.quantity(operation, metric, 100 * share, status, low, high))
    return quantities
