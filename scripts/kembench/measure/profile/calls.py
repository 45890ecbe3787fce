"""Means over the calls that the runner counts itself, without Valgrind."""

import math
from collections import defaultdict
from dataclasses import dataclass
from statistics import fmean, pstdev
from typing import Any

from kembench.measure.inputs import Inputs, count_means
from kembench.model import metrics
from kembench.model.run import Quantity
from kembench.model.status import Status
from kembench.runner.benchmark import Benchmark

_INSTRUCTIONS_IN_A_NANOSECOND = 4


@dataclass(frozen=True)
class CountedCalls:
    answers: list[dict[str, Any]]  # One for each call.

    def mean(self, key: str) -> float:
        return round(fmean(each[key] for each in self.answers), 1)

    @property
    def instructions(self) -> float:
        if "instructions" in self.answers[0]:
            return self.mean("instructions")
        return self.mean("ns") * _INSTRUCTIONS_IN_A_NANOSECOND

    @property
    def spread(self) -> float:
        """The most by which one of the counts varies."""
        keys = self.answers[0].keys() - {"operation", "ns"}
        counts = ([each[key] for each in self.answers] for key in keys)
        return float(max(pstdev(each) / (fmean(each) or 1) for each in counts))


def count(benchmark: Benchmark, command: str = "count", least: int = 0) -> dict[str, CountedCalls]:
    def ask(inputs: Inputs) -> dict[str, CountedCalls]:
        answers = defaultdict(list)
        for answer in inputs.ask(command):
            answers[answer["operation"]].append(answer)
        return {name: CountedCalls(each) for name, each in answers.items()}

    return count_means(benchmark, ask, least)


def of_instructions(operation: str, mean: float, calls: int, spread: float) -> list[Quantity]:
    """If the calls are known to differ by `spread`, a share of their mean, it gets an interval."""
    error = 1.96 * spread * mean / math.sqrt(calls)
    bounds = (max(0, round(mean - error, 1)), round(mean + error, 1)) if error else ()
    return [
        metrics.quantity(operation, "executed_instructions", round(mean, 1), Status.OK, *bounds),
        metrics.quantity(operation, "counted_calls", calls),
    ]
