"""Decide whether a time is `ok`. If it is noisy, say why and what would help."""

import math
from enum import Enum
from typing import NamedTuple

from kembench.measure.options import TimingOptions
from kembench.measure.time.uncertainty import BETWEEN_RUNS, Interval

_LEAST_CONFIRMED_SHARE = 0.75  # Of the time of all inputs.
_MOST_DISAGREEMENT = 0.04


class Cause(Enum):
    """Each value is the cause, and then its cure."""

    DISTURBED = (
        "the core was often disturbed",
        "Stop other work or raise --budget; `kembench doctor` says what else helps.",
    )
    FEW_PROCESSES = (
        "the budget allowed too few processes",
        "Raise --budget, or select fewer schemes.",
    )
    UNREPEATABLE = (
        "calls on the same input took different times",
        "Stop other work. On an idle machine, look for a cost that depends on earlier calls.",
    )
    TOO_LONG = (
        "the core seldom stayed undisturbed, at one frequency, for a whole call",
        "Stop other work, and fix the frequency (see `kembench doctor`).",
    )
    KEEPS_DISTURBED = (
        "--iterations keeps disturbed samples",
        "Leave it out for times that repeat.",
    )
    RESOLUTION = (
        "the counter's steps are too coarse for so short a call",
        "Use a cycle counter (see `kembench doctor`), or loosen --precision.",
    )
    FREQUENCY = (
        "the core's frequency varied, and this unit follows it",
        "Fix the frequency (see `kembench doctor`), time in cycles, or loosen --precision.",
    )
    BEYOND_ONE_RUN = (
        f"no single run can promise better than ±{100 * BETWEEN_RUNS:g}%",
        "Loosen --precision.",
    )
    FEW_INPUTS = (
        "the cost depends on the input, and too few inputs were timed",
        "Raise --budget, or loosen --precision.",
    )
    PROCESSES_DIFFER = (
        "the time differs from one process to the next",
        "Raise --budget, or select fewer schemes.",
    )

    def __init__(self, description: str, cure: str) -> None:
        self.description, self.cure = description, cure

    @property
    def more_samples_help(self) -> bool:
        return self not in (Cause.RESOLUTION, Cause.FREQUENCY, Cause.BEYOND_ONE_RUN)


class Noise(NamedTuple):
    cause: Cause
    number: str  # What shows it.

    def __str__(self) -> str:
        description = self.cause.description
        return f"{description[0].upper()}{description[1:]} ({self.number}). {self.cause.cure}"


class Evidence(NamedTuple):
    interval: Interval
    groups: int
    inputs: int
    input_dependent: bool
    undisturbed_share: float  # Of the samples, by the probes before them.
    finished_share: float  # Of those samples, the share that also stayed undisturbed.
    confirmed_share: float
    alternative: float  # The statistic of the alternative choice of samples.


def diagnose(evidence: Evidence, options: TimingOptions) -> Noise | None:
    """The first cause that applies, or None if the time is `ok`."""
    found, goal = evidence.interval, options.goal(input_dependent=evidence.input_dependent)
    allowed = goal / 100 * found.value
    disagreement = abs(evidence.alternative / found.value - 1)
    is_disturbed = evidence.undisturbed_share < 0.7
    disturbed = Noise(Cause.DISTURBED, f"for {1 - evidence.undisturbed_share:.0%} of the calls")
    if evidence.groups < options.least_groups:
        groups = f"{evidence.groups} independent groups of inputs, of {options.least_groups} needed"
        return disturbed if is_disturbed else Noise(Cause.FEW_PROCESSES, groups)
    if options.iterations:
        if disagreement > goal / 100:
            return Noise(Cause.KEEPS_DISTURBED, f"they move the result by {disagreement:.1%}")
    elif evidence.confirmed_share < _LEAST_CONFIRMED_SHARE:
        if evidence.finished_share < 1 / 3:  # Six attempts then seldom give two that count.
            return Noise(Cause.TOO_LONG, f"for {evidence.finished_share:.0%} of the calls")
        return Noise(Cause.UNREPEATABLE, f"a second call confirmed {evidence.confirmed_share:.0%}")
    elif disagreement > _MOST_DISAGREEMENT + found.resolution / found.value:
        return Noise(Cause.UNREPEATABLE, f"first calls give {disagreement:.0%} more or less")

    if found.estimate.half_width <= allowed:
        return None
    reached = f"±{found.estimate.percent:.2f}% where ±{goal:g}% was the goal"
    if found.fixed >= allowed:
        parts = {Cause.RESOLUTION: found.resolution, Cause.FREQUENCY: found.frequency}
        parts[Cause.BEYOND_ONE_RUN] = BETWEEN_RUNS * found.value
        return Noise(max(parts, key=parts.__getitem__), reached)
    if evidence.input_dependent and math.isfinite(found.sampling):
        needed = evidence.inputs * found.sampling**2 / (allowed**2 - found.fixed**2)
        return Noise(
            Cause.FEW_INPUTS, f"{evidence.inputs:,} of about {float(f'{needed:.2g}'):,.0f}"
        )
    return disturbed if is_disturbed else Noise(Cause.PROCESSES_DIFFER, reached)
