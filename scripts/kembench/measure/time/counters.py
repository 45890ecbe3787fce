"""Choose a counter among those that the runner has tested on the target."""

import math
from dataclasses import dataclass
from typing import Any

from kembench.model.failure import Failure
from kembench.runner.benchmark import Benchmark
from kembench.util.errors import KembenchError, UsageError
from kembench.util.names import match_names

LATENCY_PROBE_CYCLES = 8192  # These three are in bench/timing/probe.h too.
THROUGHPUT_PROBE_ADDS = 32768
SYNTHETIC_CYCLES = 96000

_STEPS_IN_A_PROBE = 400


@dataclass(frozen=True)
class Counter:
    """What the runner found of one counter. bench/timing/selftest.c explains the fields."""

    name: str
    unit: str
    is_timer: bool = False
    on_request: bool = False
    refusal: str = ""
    overhead: float = 0
    tick_overhead: float = 0
    instruction_overhead: float = 0
    step: float = 1
    per_cycle: float = 1
    per_ns: float = 1


@dataclass(frozen=True)
class Stopwatch:
    counter: Counter
    timer: Counter  # Times the probes, and gives wall time.
    refused: dict[str, str]

    @property
    def unit(self) -> str:
        return "est-cycles" if self.counter.unit == "ticks" else self.counter.unit

    @property
    def scale(self) -> int:
        """How much longer the probes must be for a coarse timer to resolve them."""
        ticks = self.timer.per_cycle * LATENCY_PROBE_CYCLES
        return math.ceil(_STEPS_IN_A_PROBE * self.timer.step / ticks)

    @property
    def options(self) -> dict[str, Any]:
        return {"counter": self.counter.name, "timer": self.timer.name, "scale": self.scale}


def ranked(tested: list[dict[str, Any]]) -> list[Counter]:
    """The counters of real cycles first, and otherwise in the runner's own order."""
    return sorted((Counter(**each) for each in tested), key=lambda c: c.unit != "cycles")


def choose(tested: list[dict[str, Any]], forced: str | None) -> Stopwatch:
    counters = ranked(tested)
    refused = {each.name: each.refusal for each in counters if each.refusal}
    timers = [each for each in counters if each.is_timer and not each.refusal]
    if not timers:
        reasons = "; ".join(f"{name}: {reason}" for name, reason in refused.items())
        raise KembenchError(f"No timer works here ({reasons}). Use --measure size,memory.")
    if forced is None:
        counter = next(each for each in counters if not each.refusal and not each.on_request)
    else:
        name = match_names([forced], [each.name for each in counters], "counter")[0]
        counter = next(each for each in counters if each.name == name)
        if counter.refusal:
            raise UsageError(
                f"The counter {name} is refused: {counter.refusal}. Leave out --counter, or see "
                "`kembench doctor` for how to enable it."
            )
    return Stopwatch(counter, counter if counter.is_timer else timers[0], refused)


def examine(benchmarks: list[Benchmark]) -> list[dict[str, Any]]:
    """Test the counters with the first runner that works. None of its operations is called."""
    detail = ""
    for benchmark in benchmarks:
        try:
            return benchmark.runner.ask("counters", core=benchmark.runner.target.machine.core or 0)
        except Failure as failure:
            detail = failure.detail
    raise KembenchError(f"The counters could not be tested: {detail}. Use --measure size,memory.")


def of(benchmarks: list[Benchmark], forced: str | None) -> Stopwatch:
    return choose(examine(benchmarks), forced)
