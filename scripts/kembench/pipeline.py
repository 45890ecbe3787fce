"""A run from start to end: build, verify, measure and save."""

import shlex
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from kembench.analysis import security
from kembench.kindi import failure_rates
from kembench.measure.options import TimingOptions
from kembench.measure.session import Measurement, Session
from kembench.model.failure import as_failure
from kembench.model.run import now
from kembench.model.status import Status
from kembench.results import claim
from kembench.results.write import Writer
from kembench.runner.benchmark import Benchmark
from kembench.runner.matrix import BuildOptions, open_matrix
from kembench.targets.base import ConnectionLost
from kembench.util.console import say
from kembench.util.errors import KembenchError

_MOST_PROBLEMS_SHOWN = 5


class Request(NamedTuple):
    build: BuildOptions
    measurements: list[Measurement]
    timing: TimingOptions


class FinishedRun(NamedTuple):
    folder: Path
    benchmarks: list[Benchmark]
    failed: bool  # A benchmark or a measurement failed, and the rest was done.
    interrupted: bool  # By KeyboardInterrupt.
    problems: list[str]  # Why the folder holds less than it should: a lost target, or a full disk.

    @property
    def exit_status(self) -> int:
        return 130 if self.interrupted else int(self.failed or bool(self.problems))


@dataclass
class _Run:
    session: Session
    measurements: list[Measurement]
    writer: Writer
    done: int = 0  # How many of the measurements have finished.

    def _record_conditions(self, when: str) -> None:
        readings = self.session.matrix.target.conditions().items()
        self.session.info.machine.conditions |= {f"{k} {when}": value for k, value in readings}

    def _take(self, measurement: Measurement) -> None:
        """An unexpected error that no one benchmark can be blamed for costs this measurement."""
        session, matrix, name = self.session, self.session.matrix, measurement.name
        try:
            if matrix.running:
                measurement.measure(session)
        except KembenchError:
            raise
        except Exception as error:
            failure, log = as_failure(error), f"logs/{name}.log"
            matrix.benchmarks[0].results.files[log] = failure.log
            session.failures |= {(each, name): failure.status for each in matrix.benchmarks}
            matrix.note(f"Measuring {name} stopped early: {failure.detail} ({log}).")

    def measure(self) -> None:
        self.session.matrix.build()
        self.session.matrix.verify()
        self._record_conditions("before")
        for measurement in self.measurements:
            if self.done:
                self._save()  # A file that fails now is tried again, and named, at the end.
            self.session.to_come = self.measurements[self.done :]
            self._take(measurement)
            self.done += 1
        self._record_conditions("after")
        if problem := self.session.matrix.target.machine.pinning_problem:
            self.session.matrix.note(problem)

    def _save(self) -> list[str]:
        """Leave the folder as it should be if the run went no further."""
        session, matrix, info = self.session, self.session.matrix, self.session.info
        for benchmark in matrix.running:
            if not benchmark.verified:
                benchmark.entry.status = Status.INTERRUPTED
        info.failure_rates = info.failure_rates or failure_rates.of(info.schemes)
        info.notes, info.finished = matrix.notes, now()
        info.interrupted = self.done < len(self.measurements)
        results = []
        for benchmark in matrix.benchmarks:
            estimates = security.quantities(benchmark.implementation.info)
            quantities = [*benchmark.results.quantities, *estimates]
            for index, measurement in enumerate(self.measurements):
                quantities += measurement.missing(session, benchmark, finished=index < self.done)
            results.append(replace(benchmark.results, quantities=quantities))
        return self.writer.save(info, results, session.samples)

    def save_at_last(self) -> list[str]:
        """Returns what could not be written. An interruption now only makes it start again."""
        problems = None
        while problems is None:
            with suppress(KeyboardInterrupt):
                problems = self._save()
        for problem in problems[:_MOST_PROBLEMS_SHOWN]:
            say(problem, "red")
        if more := problems[_MOST_PROBLEMS_SHOWN:]:
            say(f"{len(more)} more file(s) could not be written.", "red")
        return problems


def run(request: Request, out: Path | None, command: list[str]) -> FinishedRun:
    """Whatever ends it early, what was measured is saved. The results record `command`."""
    build, measurements, timing = request
    claim.check_free(out)
    shown, names = shlex.join(command), [each.name for each in measurements]
    with open_matrix(build, shown) as matrix, claim.claimed(out, shown) as folder:
        session = Session(matrix, matrix.describe(names, command), timing)
        current = _Run(session, measurements, Writer(folder))
        interrupted, problems = False, []
        try:
            current.measure()
        except KeyboardInterrupt:
            interrupted = True
            say("Interrupted: keeping what was measured.", "yellow")
        except ConnectionLost as lost:
            problems.append(f"{lost} What was measured is kept.")
            matrix.note(problems[0])
        except Exception:  # Such as a missing tool, found only after the timing.
            if session.samples or current.done:
                current.save_at_last()
                say(f"What was measured is in {folder}.", "yellow")
            raise
        problems += current.save_at_last()
    failed = bool(matrix.failed or session.failures)
    return FinishedRun(folder, matrix.benchmarks, failed, interrupted, problems)
