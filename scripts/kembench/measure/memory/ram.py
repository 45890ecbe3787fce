"""RAM by both methods: massif where it can run, and always painting with allocation counting."""

from collections.abc import Collection
from typing import Any

from kembench.measure import valgrind
from kembench.measure.findings import Findings
from kembench.measure.memory import mappings, massif
from kembench.measure.memory.mappings import Reach, Traced
from kembench.model.run import Quantity
from kembench.model.status import Status
from kembench.runner.benchmark import Benchmark

_OF_THE_HEAP = ("heap", "heap_extra", "ram")
_OF_THE_STACK = ("stack", "stack_painted", "ram")
_COUNTED = ("heap_counted", "leak")


def _withhold(findings: Findings, metrics: Collection[str], operation: str | None = None) -> None:
    findings.quantities = [
        quantity._replace(value=None, status=Status.UNSUPPORTED)
        if quantity.metric in metrics and operation in (None, quantity.operation)
        else quantity
        for quantity in findings.quantities
    ]


def _quantities(answers: list[dict[str, Any]], **keys: tuple[str, ...]) -> list[Quantity]:
    """Each metric is the sum of these keys of the runner's answer."""
    return [
        Quantity(answer["operation"], metric, sum(answer[key] for key in summed), "bytes")
        for answer in answers
        for metric, summed in keys.items()
    ]


def _limit_painting(findings: Findings, answers: list[dict[str, Any]], reach: Reach) -> None:
    """Withhold what painting and counting would get wrong. Where massif ran, its values stand."""
    alone = findings.memory_method == "painting"
    counted = [*_COUNTED, *(_OF_THE_HEAP if alone else ())]
    for answer in answers:
        if answer["overflowed"]:
            _withhold(findings, counted, answer["operation"])
            findings.notes.append(f"{answer['operation']} holds too many blocks to count them.")
    if unseen := [*reach.mapping, *reach.threads, *reach.allocating, *reach.unexamined]:
        _withhold(findings, counted)
        withheld = "RAM is withheld" if alone else "The second method gives no heap"
        findings.notes.append(
            f"{withheld}: it calls {', '.join(unseen[:4])}, and painting cannot follow the memory "
            "taken there." + (" Massif can, locally on Linux." if alone else "")
        )
    if alone and reach.threads:
        _withhold(findings, _OF_THE_STACK)


def _add_mappings(findings: Findings, traced: dict[str, Traced], reach: Reach) -> None:
    """Massif follows malloc and the stack pointer. The system calls show the rest."""
    for operation, calls in traced.items():
        if calls != Traced():
            _withhold(findings, _COUNTED, operation)
        if calls.starts_threads:
            _withhold(findings, [*_OF_THE_HEAP, *_OF_THE_STACK], operation)
            findings.notes.append(
                f"RAM of {operation} is withheld: it starts a thread or a process, whose stack "
                "cannot be measured."
            )
        elif calls.unsized:
            _withhold(findings, _OF_THE_HEAP, operation)
            findings.notes.append(f"RAM of {operation} is withheld: it attaches shared memory.")
        elif calls.peak:
            findings.quantities = [
                quantity._replace(value=(quantity.value or 0) + calls.peak)
                if quantity.operation == operation and quantity.metric in ("heap", "ram")
                else quantity
                for quantity in findings.quantities
            ]
            findings.notes.append(
                f"{operation} maps {calls.peak:,} bytes without malloc, which count as heap."
            )
    # Then a constructor may have done so, and the operations may use what it took.
    if (elsewhere := reach.mapping + reach.threads) and set(traced.values()) == {Traced()}:
        _withhold(findings, _OF_THE_HEAP)
        findings.notes.append(
            f"RAM is withheld: its code has calls of {', '.join(elsewhere[:4])} that no operation "
            "made, so the operations may use memory that it took at start-up."
        )


def _limit_start_up(findings: Findings, benchmark: Benchmark, held: int) -> None:
    """A family that is marked as outside the common code sets its library up there on purpose."""
    if (
        held
        and benchmark.program.spec.outside_common_code
        and not benchmark.implementation.external
    ):
        findings.notes.append(f"RAM leaves out about {held:,} bytes of heap taken at start-up.")
    elif held:
        _withhold(findings, [*_OF_THE_HEAP, *_COUNTED])
        findings.notes.append(
            f"RAM is withheld: it takes about {held:,} bytes of heap at start-up, which its "
            "operations may use."
        )


def _disagreements(findings: Findings) -> list[str]:
    sizes = {(f.operation, f.metric): f.value for f in findings.quantities if f.value is not None}
    return [
        f"{operation}: massif reads {size:,.0f} bytes of {metric}, the second method {other:,.0f}."
        for (operation, metric), size in sizes.items()
        if (second := {"stack": "stack_painted", "heap": "heap_counted"}.get(metric))
        and (other := sizes.get((operation, second))) is not None
        and abs(size - other) > max(512, 0.05 * size)
    ]


def measure(benchmark: Benchmark) -> Findings:
    answers = benchmark.runner.ask("paint", **benchmark.on_saved_inputs(benchmark.operations))
    # Painting cannot tell when each peaked, so `ram` is their sum.
    painted = _quantities(answers, stack=("stack",), heap=("heap",), ram=("stack", "heap"))
    findings = Findings(quantities=painted, memory_method="painting")
    traces: dict[str, massif.Trace] = {}
    if valgrind.why_not(benchmark.runner.target) is None:
        try:
            findings, traces = massif.measure(benchmark, any(a["allocations"] for a in answers))
        except valgrind.CannotRun as reason:
            findings.notes.append(f"RAM is by painting, since massif could not run it: {reason}.")
    findings.quantities += _quantities(
        answers, stack_painted=("stack",), heap_counted=("heap",), leak=("leak",)
    )
    reach = mappings.reach(benchmark, traced=bool(traces))
    if traces:
        _add_mappings(findings, {name: trace.calls for name, trace in traces.items()}, reach)
        _limit_start_up(findings, benchmark, traces[benchmark.operations[0]].held_from_start)
    _limit_painting(findings, answers, reach)
    findings.notes += [
        f"{quantity.operation} leaks {quantity.value:,.0f} bytes a call."
        for quantity in findings.quantities
        if quantity.metric == "leak" and quantity.value
    ]
    findings.notes += _disagreements(findings)
    return findings
