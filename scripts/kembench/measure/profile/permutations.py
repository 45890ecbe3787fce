"""Count Keccak's permutations without Valgrind, in a copy of the runner whose Keccak counts them.

The counts depend on the scheme and its input, and not on the code beneath the common interface."""

from copy import copy as copy_of
from dataclasses import replace

from kembench.build.plan import Program
from kembench.build.symmetric import code
from kembench.measure.profile import calls
from kembench.measure.session import Session
from kembench.model import metrics
from kembench.model.run import Quantity
from kembench.runner.benchmark import Benchmark

_METRICS = [each.name for each in metrics.PERMUTATIONS]


def _lacks_counts(benchmark: Benchmark) -> bool:
    found = [each for each in benchmark.results.quantities if each.metric in _METRICS]
    return not found or any(each.value is None for each in found)


def plan_copy(program: Program) -> Program:
    return program.derive(
        "counting", common=program.plan.objects_of(code.counting(program.plan.cpu))
    )


def count(benchmark: Benchmark, copy: Program) -> list[Quantity]:
    counting = copy_of(benchmark)
    counting.runner = replace(benchmark.runner, program=copy)
    return [
        metrics.quantity(operation, metric, found.mean(key))
        for operation, found in calls.count(counting).items()
        for metric, key in zip(_METRICS, ("x1", "x2", "x4"), strict=True)
    ]


def fill_in(session: Session) -> None:
    """Give counts to the rows on the common Keccak that Callgrind could not count."""
    copies = {
        each: plan_copy(each.program)
        for each in session.running("profile")
        if each.entry.keccak == "common" and _lacks_counts(each)
    }
    session.matrix.build_programs(copies.values(), "Linking a Keccak that counts")

    def add(benchmark: Benchmark) -> None:
        if benchmark not in copies:
            return
        copies[benchmark].require_built()
        results = benchmark.results
        kept = [each for each in results.quantities if each.metric not in _METRICS]
        results.quantities = kept + count(benchmark, copies[benchmark])

    if copies:
        session.each("profile", "Counting permutations", add)
