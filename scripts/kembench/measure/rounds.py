"""The one scheduler: repeat a measurement in shuffled rounds until it is precise, or time is up."""

import math
import random
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from typing import Generic, TypeVar

from kembench.measure.options import TimingOptions
from kembench.measure.session import Session
from kembench.runner.benchmark import Benchmark
from kembench.util import progress

_SLOW_SECONDS = 0.05  # Of the calls of one value in one turn.
_SLOW_PART = 1 / 3  # Of the rounds, in which a default budget has room for a slow value.


class Repeated:
    """One value that gets more precise with each turn."""

    settled = False  # It needs no more turns.

    @property
    def turn_seconds(self) -> float:
        """What its calls will take in one turn, if that is known."""
        return 0

    @property
    def seconds_needed(self) -> float:
        """What it would take to settle, if that is known."""
        return 0


Value = TypeVar("Value", bound=Repeated)


class Job(Generic[Value]):
    """The values of one benchmark that share their turns. With a `session`, a failure costs only
    the measurement `name`. Without one it costs the row."""

    least_turns = 2  # Taken whatever the budget, since any fewer give no interval.

    def __init__(
        self,
        benchmark: Benchmark,
        values: Sequence[Value],
        session: Session | None = None,
        name: str = "",
    ) -> None:
        self.benchmark, self.values, self.session, self.name = benchmark, values, session, name

    @property
    def ok(self) -> bool:
        has_failed = self.session and (self.benchmark, self.name) in self.session.failures
        return self.benchmark.ok and not has_failed

    def attempt(self) -> AbstractContextManager[None]:
        if self.session:
            return self.session.attempt(self.benchmark, self.name)
        return self.benchmark.attempt()

    def prepare(self) -> None:
        """Whatever must come before the first turn."""

    def take(self, due: list[Value]) -> None:
        """Take one turn, usually as one worker process."""
        raise NotImplementedError


class Rounds(Generic[Value]):
    """In a round, each job gets one turn, for those of its values that are not yet settled.

    Slow values sit out some rounds, so that they cannot starve the quick ones. If the time cannot
    settle all values, those that need the most of it wait."""

    def __init__(
        self,
        jobs: Sequence[Job[Value]],
        options: TimingOptions,
        limit: float | None,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        """`limit` is in seconds. Without it, the default of `options` applies."""
        self._jobs, self._options, self._limit = jobs, options, limit
        self._clock, self._start = clock, clock()
        self._turns: Counter[Value] = Counter()
        self._seconds: dict[Value, float] = defaultdict(float)
        self._slow: set[Value] = set()

    @property
    def spent(self) -> float:
        return self._clock() - self._start

    def _values(self) -> list[Value]:
        return [value for job in self._jobs if job.ok for value in job.values]

    def _round_seconds(self, values: Sequence[Value]) -> float:
        """What a round of these values takes, by their turns so far."""
        return sum(
            self._seconds[x] / self._turns[x] * (_SLOW_PART if x in self._slow else 1)
            for x in values
            if self._turns[x]
        )

    @property
    def budget(self) -> float:
        if self._limit is not None:
            return self._limit
        return self._options.default_budget(self._round_seconds(self._values()))

    def _slow_ones_may_go(self) -> bool:
        """They get the part of the time that a default budget has for them, or half of a given."""
        slow = [value for value in self._values() if value in self._slow]
        share = self._round_seconds(slow) / (self._round_seconds(self._values()) or 1)
        share = share if self._limit is None else min(share, 0.5)
        return sum(self._seconds[x] for x in self._slow) <= share * sum(self._seconds.values())

    def _wanted(self) -> set[Value]:
        """The values that get a turn in the next round, if the time lasts."""
        unsettled = [value for value in self._values() if not value.settled]
        needs, left, wanted = {x: x.seconds_needed for x in unsettled}, self.budget - self.spent, []
        for value in sorted(unsettled, key=needs.__getitem__):
            if (left := left - needs[value]) >= 0:
                wanted.append(value)
        quick = set(wanted or unsettled) - self._slow
        return quick if quick and not self._slow_ones_may_go() else set(wanted or unsettled)

    def _turn(self, job: Job[Value], due: list[Value]) -> None:
        weights, started = [value.turn_seconds + 1e-3 for value in due], self._clock()
        with job.attempt():
            job.take(due)
        seconds = self._clock() - started
        if not job.ok:  # A process that hung must not take its time from the others.
            self._start += seconds
            return
        for value, weight in zip(due, weights, strict=True):
            self._turns[value] += 1
            self._seconds[value] += seconds * weight / sum(weights)

    def _round(self, shuffler: random.Random, show: Callable[[float], None]) -> bool:
        """Returns whether any job had a turn."""
        wanted, budget, jobs, has_run = self._wanted(), self.budget, list(self._jobs), False
        shuffler.shuffle(jobs)
        for job in (job for job in jobs if job.ok):
            owed = {x for x in job.values if self._turns[x] < job.least_turns and not x.settled}
            allowed = owed | wanted if self.spent < budget else owed
            if due := [value for value in job.values if value in allowed]:
                show(budget - self.spent)
                self._turn(job, due)
                has_run = True
        return has_run

    def prepare(self) -> None:
        with progress.bar("Preparing") as bar:
            for done, job in enumerate(self._jobs, 1):
                bar.update(done, len(self._jobs), str(job.benchmark))
                started = self._clock()
                with job.attempt():
                    job.prepare()
                self._start += 0 if job.ok else self._clock() - started

    def run(
        self, title: str, shuffler: random.Random, review: Callable[[], None] = lambda: None
    ) -> None:
        """`review` decides which values are settled, where a turn cannot tell by itself."""
        self._slow = {value for value in self._values() if value.turn_seconds > _SLOW_SECONDS}
        rounds, next_review = 0, 2
        with progress.bar(title) as bar:

            def show(left: float) -> None:
                values = self._values()
                limit = f", at most {max(0, left):.0f} s to go" if math.isfinite(left) else ""
                settled = sum(value.settled for value in values)
                bar.update(settled, len(values), f"after {rounds} rounds{limit}")

            while self._round(shuffler, show):
                if (rounds := rounds + 1) >= next_review:
                    next_review += 2 * math.ceil(rounds / 50)  # Inputs are timed in two rounds.
                    review()
            review()
            show(0)
