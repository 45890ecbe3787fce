"""Count Keccak's permutations without Valgrind, in a copy of the runner whose Keccak counts them.

The counts depend on the scheme and its input, and not on the code beneath the common interface."""

from dataclasses import replace

from kembench.build.plan import Program
from kembench.build.symmetric import code
from kembench.measure.session import Session
from kembench.model import metrics
from kembench.model.primitive import operation_of
from kembench.model.run import Quantity
from kembench.runner.benchmark import Benchmark

_METRICS = [each.name for each in metrics.PERMUTATIONS]
# One call says little of an operation that retries, so as many are counted as these allow.
_MOST_CALLS, _MOST_PERMUTATIONS = 256, 100_000


def _lacks_counts(benchmark: Benchmark) -> bool:
    found = [each for each in benchmark.results.quantities if each.metric in _METRICS]
    return not found or any(each.value is None for each in found)


def plan_copy(program: Program) -> Program:
    return program.derive(
        "counting", common=program.plan.objects_of(code.counting(program.plan.cpu))
    )


def count(benchmark: Benchmark, copy: Program) -> list[Quantity]:
    runner = replace(benchmark.runner, program=copy)
    quantities = []
    for answer in runner.ask("callgrind", **benchmark.on_saved_inputs(benchmark.operations)):
        operation, counts = answer["operation"], answer["permutations"]
        calls = min(_MOST_CALLS, _MOST_PERMUTATIONS // max(1, sum(counts)))
        if operation_of(operation).by_mean and any(counts) and calls > 1:
            (mean,) = runner.ask("callgrind", calls=calls, **benchmark.on_saved_inputs([operation]))
            counts = [round(total / calls, 1) for total in mean["permutations"]]
        pairs = zip(_METRICS, counts, strict=True)
        quantities += [metrics.quantity(operation, metric, value) for metric, value in pairs]
    return quantities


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
