"""Decide whether a time is `ok`. If it is noisy, say why and what would help."""

import math
from typing import NamedTuple

from kembench.measure.options import TimingOptions
from kembench.measure.time.uncertainty import Interval
from kembench.model.noise import BETWEEN_RUNS, Cause, Noise

_LEAST_CONFIRMED_SHARE = 0.75  # Of the time of all inputs.
_MOST_DISAGREEMENT = 0.04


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
    disturbed = Noise(
        cause=Cause.DISTURBED, evidence=f"for {1 - evidence.undisturbed_share:.0%} of the calls"
    )
    if evidence.groups < options.least_groups:
        groups = f"{evidence.groups} independent groups of inputs, of {options.least_groups} needed"
        return disturbed if is_disturbed else Noise(cause=Cause.FEW_PROCESSES, evidence=groups)
    if options.iterations:
        if disagreement > goal / 100:
            return Noise(
                cause=Cause.KEEPS_DISTURBED, evidence=f"they move the result by {disagreement:.1%}"
            )
    elif evidence.confirmed_share < _LEAST_CONFIRMED_SHARE:
        if evidence.finished_share < 1 / 3:  # Six attempts then seldom give two that count.
            return Noise(
                cause=Cause.TOO_LONG, evidence=f"for {evidence.finished_share:.0%} of the calls"
            )
        return Noise(
            cause=Cause.UNREPEATABLE,
            evidence=f"a second call confirmed {evidence.confirmed_share:.0%}",
        )
    elif disagreement > _MOST_DISAGREEMENT + found.resolution / found.value:
        return Noise(
            cause=Cause.UNREPEATABLE, evidence=f"first calls give {disagreement:.0%} more or less"
        )

    if found.estimate.half_width <= allowed:
        return None
    reached = f"±{found.estimate.percent:.2f}% where ±{goal:g}% was the goal"
    if found.fixed >= allowed:
        parts = {Cause.RESOLUTION: found.resolution, Cause.FREQUENCY: found.frequency}
        parts[Cause.BEYOND_ONE_RUN] = BETWEEN_RUNS * found.value
        return Noise(cause=max(parts, key=parts.__getitem__), evidence=reached)
    if evidence.input_dependent and math.isfinite(found.sampling):
        needed = evidence.inputs * found.sampling**2 / (allowed**2 - found.fixed**2)
        return Noise(
            cause=Cause.FEW_INPUTS,
            evidence=f"{evidence.inputs:,} of about {float(f'{needed:.2g}'):,.0f}",
        )
    return disturbed if is_disturbed else Noise(cause=Cause.PROCESSES_DIFFER, evidence=reached)
