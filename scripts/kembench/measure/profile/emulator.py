"""Count instructions by the emulator's own count, on a board where Callgrind cannot run."""

from kembench.measure.findings import Findings
from kembench.measure.profile import calls
from kembench.model import metrics
from kembench.model.cost import LEAST_SPREAD
from kembench.runner.benchmark import Benchmark

# The board has no clock with which the round trips could find rare slow calls. So this many
# instructions are counted even of an operation that seems not to vary.
_LEAST_INSTRUCTIONS = 20_000_000


def measure(benchmark: Benchmark) -> Findings:
    quantities = []
    for operation, found in calls.count(benchmark, "instructions", _LEAST_INSTRUCTIONS).items():
        spread = found.spread if found.spread > LEAST_SPREAD else 0
        quantities += calls.of_instructions(
            operation, found.instructions, len(found.answers), spread
        )
        quantities.append(metrics.quantity(operation, "random_bytes", found.mean("random_bytes")))
    return Findings(quantities=quantities)
