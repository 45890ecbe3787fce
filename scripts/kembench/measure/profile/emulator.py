"""Count instructions by the emulator's own count, on a board where Callgrind cannot run."""

from kembench.measure.findings import Findings
from kembench.measure.profile.callgrind import calls_for_mean
from kembench.model import metrics
from kembench.model.primitive import operation_of
from kembench.runner.benchmark import Benchmark


def measure(benchmark: Benchmark) -> Findings:
    runner, quantities = benchmark.runner, []
    for first in runner.ask("instructions", **benchmark.on_saved_inputs(benchmark.operations)):
        operation, sums, calls = first["operation"], first, 1
        if operation_of(operation).by_mean:
            if (calls := calls_for_mean(first["instructions"])) > 1:
                inputs = benchmark.on_saved_inputs([operation])
                (sums,) = runner.ask("instructions", calls=calls, **inputs)
            quantities.append(metrics.quantity(operation, "counted_calls", calls))
        instructions, drawn = (round(sums[k] / calls, 1) for k in ("instructions", "random_bytes"))
        quantities += [
            metrics.quantity(operation, "executed_instructions", instructions),
            metrics.quantity(operation, "random_bytes", drawn),
        ]
    return Findings(quantities=quantities)
