"""Measure RAM by two methods: massif where it can run, and always by painting the stack with a
pattern and counting allocations. A value that a method would get wrong is withheld."""

from collections.abc import Collection
from typing import Any

from kembench.build import libraries
from kembench.measure import valgrind
from kembench.measure.findings import Findings
from kembench.measure.memory import mappings, massif
from kembench.measure.memory.mappings import MemoryCalls, SystemCalls
from kembench.model import metrics, notes
from kembench.model.note import Note
from kembench.model.run import Quantity
from kembench.model.status import Status
from kembench.runner.benchmark import Benchmark

_HEAP_METRICS = ("heap", "heap_extra", "ram")
_STACK_METRICS = ("stack", "stack_painted", "ram")
_COUNTED = ("heap_counted", "leak")


def _withhold(findings: Findings, names: Collection[str], operation: str | None = None) -> None:
    findings.quantities = [
        quantity._replace(value=None, status=Status.UNSUPPORTED)
        if quantity.metric in names and operation in (None, quantity.operation)
        else quantity
        for quantity in findings.quantities
    ]


def _quantities(answers: list[dict[str, Any]], **keys: tuple[str, ...]) -> list[Quantity]:
    """One quantity for each answer and metric: the sum of the answer's values under those keys."""
    return [
        metrics.quantity(answer["operation"], metric, sum(answer[key] for key in summed))
        for answer in answers
        for metric, summed in keys.items()
    ]


def _limit_painting(findings: Findings, answers: list[dict[str, Any]], called: MemoryCalls) -> None:
    """Withhold what painting and counting would get wrong. Where massif ran, its values stand."""
    alone = findings.memory_method == "painting"
    counted = [*_COUNTED, *(_HEAP_METRICS if alone else ())]
    for answer in answers:
        if answer["overflowed"]:
            _withhold(findings, counted, answer["operation"])
            findings.notes.append(notes.TOO_MANY_BLOCKS(operation=answer["operation"]))
    if unseen := [*called.mapping, *called.threads, *called.allocating, *called.unexamined]:
        _withhold(findings, counted)
        reason = (
            f"it calls {', '.join(unseen[:4])}, and painting cannot follow the memory taken there"
        )
        findings.notes.append(
            notes.RAM_WITHHELD(what="RAM", reason=f"{reason}. Massif can, locally on Linux")
            if alone
            else notes.HEAP_NOT_COUNTED(reason=reason)
        )
    if alone and called.threads:
        _withhold(findings, _STACK_METRICS)


def _add_mappings(findings: Findings, traced: dict[str, SystemCalls], called: MemoryCalls) -> None:
    """Account for what the system calls show, since massif follows only malloc and the stack."""
    for operation, calls in traced.items():
        if calls != SystemCalls():
            _withhold(findings, _COUNTED, operation)
        if calls.starts_threads:
            _withhold(findings, [*_HEAP_METRICS, *_STACK_METRICS], operation)
            reason = "it starts a thread or a process, whose stack cannot be measured"
            findings.notes.append(notes.RAM_WITHHELD(what=f"RAM of {operation}", reason=reason))
        elif calls.unsized:
            _withhold(findings, _HEAP_METRICS, operation)
            reason = "it attaches shared memory"
            findings.notes.append(notes.RAM_WITHHELD(what=f"RAM of {operation}", reason=reason))
        elif calls.peak:
            findings.quantities = [
                quantity._replace(value=(quantity.value or 0) + calls.peak)
                if quantity.operation == operation and quantity.metric in ("heap", "ram")
                else quantity
                for quantity in findings.quantities
            ]
            findings.notes.append(notes.MAPS_MEMORY(operation=operation, size=calls.peak))
    # If no operation made these calls, a constructor may have, and taken memory for them.
    if (elsewhere := called.mapping + called.threads) and set(traced.values()) == {SystemCalls()}:
        _withhold(findings, _HEAP_METRICS)
        reason = (
            f"its code has calls of {', '.join(elsewhere[:4])} that no operation made, so the "
            "operations may use memory that it took at start-up"
        )
        findings.notes.append(notes.RAM_WITHHELD(what="RAM", reason=reason))


def _limit_start_up(findings: Findings, benchmark: Benchmark, held: int) -> None:
    """Withhold the heap if `held` bytes were taken before the operation, unless on purpose."""
    if held and benchmark.program.spec.starts_up:
        findings.notes.append(notes.HEAP_AT_START(size=held))
    elif held:
        _withhold(findings, [*_HEAP_METRICS, *_COUNTED])
        reason = f"it takes about {held:,} bytes of heap at start-up, which its operations may use"
        findings.notes.append(notes.RAM_WITHHELD(what="RAM", reason=reason))


def _disagreements(findings: Findings) -> list[Note]:
    sizes = {(f.operation, f.metric): f.value for f in findings.quantities if f.value is not None}
    return [
        notes.METHODS_DISAGREE(operation=operation, size=size, metric=metric, other=other)
        for (operation, metric), size in sizes.items()
        if (second := {"stack": "stack_painted", "heap": "heap_counted"}.get(metric))
        and (other := sizes.get((operation, second))) is not None
        and abs(size - other) > max(512, 0.05 * size)
    ]


def _limit_library(findings: Findings, benchmark: Benchmark, name: str) -> None:
    """The libraries allocate only by malloc, which is counted if they are static."""
    findings.notes.append(notes.RAM_OF_LIBRARY())
    shared = libraries.shared(libraries.linked(benchmark.program))
    if any(each.name == name for each in shared):
        _withhold(findings, [*_HEAP_METRICS, *_COUNTED])
        reason = "it can be counted only in a static library"
        findings.notes.append(notes.RAM_WITHHELD(what="The heap", reason=reason))


def measure(benchmark: Benchmark) -> Findings:
    answers = benchmark.runner.ask("paint", **benchmark.on_saved_inputs(benchmark.operations))
    # Painting cannot tell when the stack and the heap peaked, so `ram` is their sum.
    painted = _quantities(answers, stack=("stack",), heap=("heap",), ram=("stack", "heap"))
    findings = Findings(quantities=painted, memory_method="painting")
    traces: dict[str, massif.Trace] = {}
    library = benchmark.program.spec.counted_library
    if not library and not benchmark.runner.target.why_no_valgrind:
        try:
            findings, traces = massif.measure(benchmark, any(a["allocations"] for a in answers))
        except valgrind.CannotRun as reason:
            findings.notes.append(notes.NO_MASSIF(reason=str(reason)))
    findings.quantities += _quantities(
        answers, stack_painted=("stack",), heap_counted=("heap",), leak=("leak",)
    )
    if library:
        called = MemoryCalls([], [], [], [])
        _limit_library(findings, benchmark, library)
    else:
        called = mappings.memory_calls(benchmark, traced=bool(traces))
    if traces:
        _add_mappings(findings, {name: trace.calls for name, trace in traces.items()}, called)
        _limit_start_up(findings, benchmark, traces[benchmark.operations[0]].held_from_start)
    _limit_painting(findings, answers, called)
    findings.notes += [
        notes.LEAK(operation=quantity.operation, size=quantity.value)
        for quantity in findings.quantities
        if quantity.metric == "leak" and quantity.value
    ]
    findings.notes += _disagreements(findings)
    return findings
