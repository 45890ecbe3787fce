"""Peak stack and heap, by Valgrind's massif.

The runner holds some padding on the stack and the heap during an operation, so that start-up is
never the peak. The peak of a process with the padding and no operation is then subtracted."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from kembench.measure import valgrind
from kembench.measure.findings import Findings
from kembench.measure.memory import mappings
from kembench.model import metrics
from kembench.runner.benchmark import Benchmark

_OPTIONS = ["--tool=massif", "--peak-inaccuracy=0", "--massif-out-file=%p", "--max-snapshots=200"]
_SYSTEM_CALLS = ["--trace-syscalls=yes", "--log-file=log.%p"]
_SNAPSHOT = re.compile(
    r"^time=(\d+)\nmem_heap_B=(\d+)\nmem_heap_extra_B=(\d+)\nmem_stacks_B=(\d+)", re.MULTILINE
)
_STACK_PADDING, _HEAP_PADDING = 24 << 10, 8 << 10  # As in profiling/valgrind.c.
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
    calls: mappings.SystemCalls

    def _less_base(self, snapshot: Snapshot) -> Snapshot:
        sizes = [max(0, own - base) for own, base in zip(snapshot[1:], self.base[1:], strict=True)]
        return Snapshot(snapshot.instructions, *sizes)

    @property
    def peak(self) -> Snapshot:
        return self._less_base(_peak(self.snapshots))

    @property
    def held_from_start(self) -> int:
        """The heap that was in use before the operation, if that is more than the runner holds."""
        held = self.base.heap - _HEAP_PADDING
        return held if held > _RUNNER_HEAP else 0

    @property
    def timeline(self) -> list[list[int]]:
        """The snapshots from inside the operation, as rows of memory.csv.gz."""
        inside = [self._less_base(each) for each in self.snapshots if each.stack >= self.base.stack]
        return [
            [s.instructions - inside[0].instructions, s.stack, s.heap, s.heap_extra] for s in inside
        ]


def parse(text: str) -> list[Snapshot]:
    return [Snapshot(*map(int, numbers)) for numbers in _SNAPSHOT.findall(text)]


def _peak(snapshots: list[Snapshot]) -> Snapshot:
    return max(snapshots, key=lambda snapshot: snapshot.total)


def _trace(benchmark: Benchmark, *options: str) -> dict[str, Trace]:
    words = [*_OPTIONS, *_SYSTEM_CALLS, "--detailed-freq=1000000", *options]
    with valgrind.run(benchmark, words, "massif", benchmark.operations) as (answers, folder):
        texts = {
            answer["operation"]: (folder / str(answer["pid"])).read_text(errors="replace")
            for answer in answers
        }
        logs = {log.suffix[1:]: log.read_text(errors="replace") for log in folder.glob("log.*")}
    children = {answer["operation"]: logs[str(answer["pid"])] for answer in answers}
    parent = logs[re.findall(r"Parent PID: (\d+)", children["nothing"])[0]]
    base = _peak(parse(texts.pop("nothing")))
    if "--stacks=yes" in options and base.stack < _STACK_PADDING:
        raise valgrind.CannotRun("its start-up takes more memory than the runner's padding")
    return {
        operation: Trace(text, parse(text), base, mappings.parse_trace(children[operation], parent))
        for operation, text in texts.items()
    }


def measure(benchmark: Benchmark, allocates: bool) -> tuple[Findings, dict[str, Trace]]:
    """Stack and heap need not peak together, so where there is a heap each is also traced alone."""
    both = _trace(benchmark, "--stacks=yes")
    allocates = allocates or any(trace.peak.heap for trace in both.values())
    stacks = _trace(benchmark, "--stacks=yes", "--heap=no") if allocates else both
    heaps = _trace(benchmark, "--stacks=no") if allocates else both

    findings = Findings(memory_method="massif", tables={"memory.csv.gz": []})
    for operation, trace in both.items():
        peaks = {
            "stack": stacks[operation].peak.stack,
            "heap": heaps[operation].peak.heap,
            "heap_extra": heaps[operation].peak.heap_extra,
            "ram": trace.peak.total,
        }
        findings.quantities += [
            metrics.quantity(operation, name, size) for name, size in peaks.items()
        ]
        findings.tables["memory.csv.gz"] += [[operation, *row] for row in trace.timeline]
        findings.files.append(("massif", operation, trace.text))
    return findings, both
