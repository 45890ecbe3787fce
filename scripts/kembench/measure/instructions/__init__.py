"""--measure instructions: the exact part of a profile, which needs no timer and no idle machine."""

from functools import partial

from kembench.measure.profile import count_instructions
from kembench.measure.session import Measurement
from kembench.model import metrics

MEASUREMENT = Measurement(
    "instructions",
    partial(count_instructions, measurement="instructions"),
    order=51,
    by_default=False,
    operation_metrics=metrics.named("executed_instructions"),
)
