"""--measure functions: the time of each call that a META.yml lists under `functions`."""

from dataclasses import dataclass, field, replace

from kembench.build.plan import Program
from kembench.measure.functions import programs
from kembench.measure.functions.timing import (
    METRIC,
    OPERATION,
    FunctionInputs,
    FunctionOptions,
    FunctionTiming,
)
from kembench.measure.session import Measurement, Session
from kembench.measure.time.conclusion import time_all, workers_of
from kembench.measure.time.series import Series
from kembench.model.run import Quantity
from kembench.model.status import Status
from kembench.runner.benchmark import Benchmark
from kembench.runner.client import Runner
from kembench.util.text import listing


@dataclass(eq=False)
class ListedFunction:
    benchmark: Benchmark
    name: str
    program: Program = field(init=False)

    @property
    def label(self) -> str:
        """In the names of its samples, its notes and its log."""
        return f"function_{self.name}"


def _list(session: Session) -> list[ListedFunction]:
    listed, lacking = [], []
    for benchmark in session.matrix.running:
        functions = benchmark.program.spec.functions
        benchmark.entry.functions = {name: each.covers for name, each in functions.items()}
        listed += [ListedFunction(benchmark, name) for name in functions]
        lacking += [] if functions else [str(benchmark)]
    if lacking:
        session.matrix.note(
            f"No inner functions are listed for {listing(dict.fromkeys(lacking), most=3)}. "
            "A META.yml can list them under 'functions' (docs/timing.md)."
        )
    return listed


def _build(session: Session, listed: list[ListedFunction]) -> dict[ListedFunction, Runner]:
    """The runner of each function that builds, and survives one call."""
    for each in listed:
        program = each.benchmark.program
        each.program = programs.plan_for(program, program.spec.functions[each.name])
    title = "Building inner functions with {build}"
    session.matrix.build_programs((each.program for each in listed), title)
    runners = {}
    for each in listed:
        with session.attempt(each.benchmark, each.label):
            each.program.require_built()
            runner = replace(each.benchmark.runner, program=each.program)
            runner.ask("function", function="0:0")
            runners[each] = runner
    return runners


def _time(session: Session, runners: dict[ListedFunction, Runner]) -> None:
    """A short loop may take several percent more or less in another process, as its addresses
    change. So no input is repeated to confirm its time, and more processes are taken."""
    workers, options = workers_of(session), FunctionOptions(**vars(session.options))
    timed = []
    for each, runner in runners.items():
        source = FunctionInputs(each.benchmark, runner, workers.random)
        series = Series(OPERATION, workers.watch, options, has_keys=False, repeats=False)
        timed.append(FunctionTiming(workers, source, [series], session, each.label))
        timed[-1].function = each.name
    time_all(session, timed, workers, options, "Timing inner functions", "times of inner functions")


def _add_missing(session: Session, listed: list[ListedFunction]) -> None:
    """Give each function that has no value a row with the reason."""
    unit = session.info.timing.unit if session.info.timing else ""
    otherwise = Status.EMULATED if session.matrix.target.machine.emulated else Status.INTERRUPTED
    for each in listed:
        quantities = each.benchmark.results.quantities
        if not any((own.operation, own.metric) == (each.name, METRIC) for own in quantities):
            status = session.failures.get((each.benchmark, each.label), otherwise)
            quantities.append(Quantity(each.name, METRIC, None, unit, status))


def _measure(session: Session) -> None:
    listed = _list(session)
    try:
        if not session.matrix.target.has_timer:
            session.matrix.note("The target has no timer, so inner functions were left out.")
            return
        runners = _build(session, listed)
        if session.matrix.target.machine.emulated:
            session.matrix.note(
                "The target is emulated, so inner functions were run and not timed."
            )
        elif runners:
            _time(session, runners)
    finally:
        _add_missing(session, listed)


MEASUREMENT = Measurement(
    "functions", _measure, order=14, by_default=False, runs_emulated=False, budget_share=2
)
