"""Peak stack and heap over many inputs, by painting the stack and counting allocations."""

from dataclasses import dataclass, field
from typing import Any

from kembench.model import notes
from kembench.model.failure import Failure
from kembench.model.note import Note
from kembench.model.status import Status
from kembench.runner import round_trips
from kembench.runner.benchmark import Benchmark
from kembench.util.text import listing

MEASURES = ("stack", "heap", "ram")  # In the order of profiling/paint.c.
_FIRST_REACH = 64 << 10  # Bytes of stack to search after each call. More would slow the calls.
_ALLOWANCES = 24  # All of the runner's steps take 6 at most, and a busy machine takes longer.
_MOST_STEPS = 63
_SHARE, _EMULATED_SHARE = 0.25, 10  # Of the time for round trips.


@dataclass
class Peaks:
    """Of one operation. `ram` is the largest sum of a call's stack and heap."""

    sizes: dict[str, int] = field(default_factory=dict)
    worst: dict[str, str] = field(default_factory=dict)  # The first input to reach each size.
    inputs: int = 0
    leak: int = 0
    allocates: bool = False
    overflowed: bool = False

    def add(self, answer: dict[str, Any]) -> None:
        for measure, worst in zip(MEASURES, answer["worst"], strict=True):
            if answer[measure] > self.sizes.get(measure, -1):
                self.sizes[measure], self.worst[measure] = answer[measure], worst
        self.inputs += answer["inputs"]
        self.leak = max(self.leak, answer["leak"])
        self.allocates |= bool(answer["allocations"])
        self.overflowed |= bool(answer["overflowed"])


@dataclass
class Painted:
    peaks: dict[str, Peaks] = field(default_factory=dict)
    crashes: dict[int, str] = field(default_factory=dict)  # The inputs that it died on, by step.
    hang: int | None = None  # The step that never ended. No later one is tried.
    deeper: int = 0  # How far a call went, if that is beyond the reach.

    @property
    def notes(self) -> list[Note]:
        later = ["further invalid inputs"] * (self.hang is not None)
        inputs = listing([*self.crashes.values(), *later], most=3)
        return [notes.RAM_LEAVES_OUT(inputs=inputs)] if inputs else []


def seconds_allowed(benchmark: Benchmark, round_trip_seconds: float) -> float:
    is_emulated = benchmark.runner.target.machine.emulated
    return round_trip_seconds * (_EMULATED_SHARE if is_emulated else _SHARE)


def _paint(benchmark: Benchmark, seconds: float, reach: int, earlier: Painted) -> Painted:
    painted = Painted(crashes=dict(earlier.crashes), hang=earlier.hang)
    options = dict.fromkeys(benchmark.operations, 1) | {"count": round_trips.GOAL, "reach": reach}
    options["skipped"] = sum(1 << step for step in earlier.crashes)
    if earlier.hang is not None:
        options["skipped"] |= (1 << _MOST_STEPS) - (1 << earlier.hang)
    limits = {"ms": round(1000 * seconds), "expected": _ALLOWANCES * seconds}
    for step, answer in benchmark.runner.steps("paint", {**options, **limits}):
        if isinstance(answer, Failure):
            if step["kind"] == "valid":
                raise answer
            painted.crashes[step["step"]] = f"{step['operation']} on {step['subject']}"
            if answer.status == Status.TIMEOUT:
                painted.hang = step["step"]
                break
        elif "deeper" in answer:
            painted.deeper = answer["deeper"]
        else:
            painted.peaks.setdefault(answer["operation"], Peaks()).add(answer)
    return painted


def measure(benchmark: Benchmark, seconds: float) -> Painted:
    """Only a process that runs to its end searches the whole stack, so the last must not crash."""
    reach, earlier = _FIRST_REACH, Painted()
    while True:
        painted = _paint(benchmark, seconds, reach, earlier)
        if not painted.deeper and painted.crashes == earlier.crashes:
            return painted
        reach, earlier = max(reach, painted.deeper + _FIRST_REACH), painted
