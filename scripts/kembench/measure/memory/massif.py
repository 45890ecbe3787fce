"""Peak stack and heap, by Valgrind's massif.

The runner holds some padding on the stack and the heap during an operation, so that start-up is
never the peak. The peak of a process with the padding and no operation is then subtracted."""

import re
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property, partial
from typing import NamedTuple

from kembench.measure import valgrind
from kembench.measure.findings import Findings
from kembench.measure.inputs import Inputs
from kembench.measure.memory import mappings
from kembench.model import metrics
from kembench.runner.benchmark import Benchmark

_OPTIONS = ["--tool=massif", "--peak-inaccuracy=0", "--massif-out-file=%p", "--max-snapshots=200"]
_SYSTEM_CALLS = ["--trace-syscalls=yes", "--log-file=log.%p"]
_SNAPSHOT = re.compile(
    r"\ntime=(\d+)\nmem_heap_B=(\d+)\nmem_heap_extra_B=(\d+)\nmem_stacks_B=(\d+)"
)
_STACK_PADDING, _HEAP_PADDING = 24 << 10, 8 << 10  # As in profiling/valgrind.c.
_MOST_TRIES = 4
_RUNNER_HEAP = 10 << 10  # The most that the runner holds: its output buffer and thread data.


class Snapshot(NamedTuple):
    instructions: int
    heap: int
    heap_extra: int
    stack: int

    @property
    def total(self) -> int:
        return self.heap + self.heap_extra + self.stack


@dataclass(frozen=True)
class Trace:
    text: str
    snapshots: list[Snapshot]
    base: Snapshot  # The peak of a process that holds the padding and runs no operation.
    base_text: str
    calls: mappings.SystemCalls
    at_start: int = 0  # The heap that the program's own constructors took.

    def _less_base(self, snapshot: Snapshot) -> Snapshot:
        sizes = [max(0, own - base) for own, base in zip(snapshot[1:], self.base[1:], strict=True)]
        return Snapshot(snapshot.instructions, *sizes)

    @cached_property
    def peak(self) -> Snapshot:
        return self._less_base(_peak(self.snapshots))

    @property
    def held_from_start(self) -> int:
        """The heap that was in use before the operation, if that is more than the runner holds."""
        held = self.base.heap - _HEAP_PADDING
        return held if held > _RUNNER_HEAP else self.at_start

    @cached_property
    def inside(self) -> list[Snapshot]:
        """The snapshots from inside the operation, counted from the first."""
        inside = [self._less_base(each) for each in self.snapshots if each.stack >= self.base.stack]
        return [x._replace(instructions=x.instructions - inside[0].instructions) for x in inside]


def parse(text: str) -> list[Snapshot]:
    return [Snapshot(*map(int, numbers)) for numbers in _SNAPSHOT.findall(text)]


def _peak(snapshots: list[Snapshot]) -> Snapshot:
    return max(snapshots, key=lambda snapshot: snapshot.total)


def _trace(inputs: Inputs, alone: dict[str, int], *options: str) -> dict[str, list[Trace]]:
    """The traces of each operation. Those of the inputs that ran `alone` come first."""
    words = [*_OPTIONS, *_SYSTEM_CALLS, "--detailed-freq=1000000", "--threshold=0", *options]
    more = {f"{name}_alone": count for name, count in alone.items()}
    for _ in range(_MOST_TRIES):
        answers, texts = valgrind.run(inputs, words, "massif", **more)
        nothing, *_ = empty = [each for each in answers if each["operation"] == "nothing"]
        if len({_peak(parse(texts[str(each["pid"])])).stack for each in empty}) == 1:
            break
    else:
        raise valgrind.CannotRun("the runner's own stack did not stay the same")
    parent = texts["log." + re.findall(r"Parent PID: (\d+)", texts[f"log.{nothing['pid']}"])[0]]
    base_text = texts[str(nothing["pid"])]
    base = _peak(parse(base_text))
    if "--stacks=yes" in options and base.stack < _STACK_PADDING:
        raise valgrind.CannotRun("its start-up takes more memory than the runner's padding")
    traces = defaultdict(list)
    for answer in (each for each in answers if each not in empty):
        text, log = texts[str(answer["pid"])], texts[f"log.{answer['pid']}"]
        calls = mappings.parse_trace(log, parent)
        traces[answer["operation"]].append(
            Trace(text, parse(text), base, base_text, calls, answer["at_start"])
        )
    return traces


def measure(
    benchmark: Benchmark,
    worst: dict[str, list[str]],
    further: dict[str, list[str]],
    allocates: bool,
) -> tuple[Findings, dict[str, list[Trace]]]:
    """Each of an operation's `worst` inputs gets a process, and its `further` ones share one.
    Stack and heap need not peak together, so where there is a heap each is also traced alone."""
    chosen = {name: [*worst[name], *further.get(name, [])] for name in worst}
    inputs = Inputs(valgrind.subject(benchmark), chosen)
    trace = partial(_trace, inputs, {name: len(each) for name, each in worst.items()})
    # Only the heap's call sites need inlined functions, and reading them slows Valgrind's start.
    both = trace("--stacks=yes", *["--read-inline-info=no"] * (not allocates and not further))
    allocates = allocates or any(each.peak.heap for own in both.values() for each in own)
    stacks = trace("--stacks=yes", "--heap=no") if allocates else both
    heaps = trace("--stacks=no") if allocates else both

    findings = Findings(memory_method="massif", tables={"memory.csv.gz": []})
    for operation, own in both.items():
        heap = max((each.peak for each in heaps[operation]), key=lambda peak: peak.heap)
        peaks = {
            "stack": max(each.peak.stack for each in stacks[operation]),
            "heap": heap.heap,
            "heap_extra": heap.heap_extra,
            "ram": max(each.peak.total for each in own),
        }
        findings.quantities += [
            metrics.quantity(operation, name, size) for name, size in peaks.items()
        ]
        shown = max(own[: len(worst[operation])], key=lambda each: each.peak.total)
        findings.tables["memory.csv.gz"] += [
            [operation, x.instructions, x.stack, x.heap, x.heap_extra] for x in shown.inside
        ]
    return findings, both
