"""Time one inner function, in batches that are long enough for the counter to resolve."""

import math
import random

import numpy as np

from kembench.measure.options import TimingOptions
from kembench.measure.time import selection, summary
from kembench.measure.time.inputs import Input, InputSource
from kembench.measure.time.series import Series, Verdict
from kembench.measure.time.timed import TimedBenchmark
from kembench.measure.time.workers import Calls
from kembench.model import metrics, notes
from kembench.model.failure import Failure
from kembench.model.run import Quantity
from kembench.model.status import Status
from kembench.runner.benchmark import Benchmark
from kembench.runner.client import Runner

METRIC = "function_time"
OPERATION = "function"  # As the runner calls it.

_BATCH_NS = 20_000
_BATCH_STEPS = 1000  # Of the counter.
_MOST_EXAMINED, _EXAMINING_NS = 32, 5_000_000  # Inputs, and their time.
# The first call differs from that after _LATER calls if one takes this many times as long as the
# other, and the gap is more than the counter and a mispredicted branch could cause.
_LATER, _FIRST_CALL_FACTOR, _LEAST_GAP_STEPS, _LEAST_GAP_NS = 4, 1.25, 2, 20
# The loop and a call of an empty function take 4 to 8 cycles, more on a core that is shared.
_EMPTY_CALL_CYCLES = 12


class FunctionOptions(TimingOptions):
    @property
    def least_groups(self) -> int:
        """A short loop may have a few distinct speeds, and six processes may all show one."""
        return 4 * super().least_groups


class FunctionInputs(InputSource):
    """Inputs for a function's own runner. They seed its set-up, and have no key."""

    def __init__(self, benchmark: Benchmark, runner: Runner, generator: random.Random) -> None:
        super().__init__(benchmark, generator)
        self.runner = runner

    def new(self) -> Input:
        return Input(next(self._stock.numbers), 0)


def _check_present(cycles: float) -> None:
    if cycles < _EMPTY_CALL_CYCLES:
        raise Failure(
            Status.REMOVED,
            "the compiler removed the call, or it is as short as an empty one. Store its result in "
            "a variable of 'setup', or give it more work",
        )


class FunctionTiming(TimedBenchmark):
    function = ""  # Its name in META.yml.
    command = "function"

    def label(self, series: Series) -> str:
        return self.name

    def prepare(self) -> None:
        """Lengthen the batch until it is long enough. A first call is slow, and the stopwatch
        hides a short one, so that may take a few tries. It is a power of two, so that most
        runs choose the same."""
        (series,) = self.values
        wanted = max(_BATCH_NS, _BATCH_STEPS * series.step("ns"))
        super().prepare()
        if series.nanoseconds < wanted and self._first_call_differs(series):
            self.benchmark.entry.notes.append(notes.FIRST_CALL_DIFFERS(function=self.function))
            wanted = 0
        while series.nanoseconds < wanted:
            series.batch *= 2 ** math.ceil(math.log2(min(64, wanted / series.nanoseconds)))
            self.source.options["batch"] = str(series.batch)
            super().prepare()
            if series.nanoseconds < series.batch / 100:  # Not even the loop is left.
                _check_present(0)
        series.known_dependence = all(self._follows_input(series) for _ in range(3))

    def _first_call_differs(self, series: Series) -> bool:
        """Whether a call right after the set-up costs more or less than a later one, as a sort in
        place does. The two take turns in one process, and several processes must agree."""
        count = min(_MOST_EXAMINED, max(4, round(_EXAMINING_NS / series.nanoseconds / _LATER)))
        least = _LEAST_GAP_STEPS * series.step("ns") + _LEAST_GAP_NS
        for _ in range(3):
            calls = Calls([self.source.new() for _ in range(2 * count)], series.nanoseconds)
            taken = self.workers.time(self.source, {OPERATION: calls}, self.command, later=_LATER)
            times = {each["input"]: each["ns"] for each in taken[OPERATION]}
            turns = [
                [times[x.number] for x in calls.inputs[i::2] if x.number in times] for i in (0, 1)
            ]
            if not all(turns):
                return False
            quick, slow = sorted(float(np.median(each)) for each in turns)
            if slow < _FIRST_CALL_FACTOR * quick + least:
                return False
        return True

    def _follows_input(self, series: Series) -> bool:
        """Time some inputs thrice each in one process, where the addresses stay the same. A busy
        machine may deceive one such process, so several must agree."""
        count = min(_MOST_EXAMINED, max(4, round(_EXAMINING_NS / series.nanoseconds)))
        inputs = [self.source.new() for _ in range(count)] * 3
        self.workers.random.shuffle(inputs)
        calls = {OPERATION: Calls(inputs, series.nanoseconds)}
        samples = self.workers.time(self.source, calls, self.command)[OPERATION]
        if len(samples) == 0:
            return False
        _check_present(samples["estimate"].min() / series.batch)
        usual = float(np.median(samples["ratio_before"]))
        return selection.select(samples, usual, series.step("value")).input_dependent

    def quantities(self, verdicts: dict[Series, Verdict]) -> list[Quantity]:
        found = []
        for series, verdict in verdicts.items():
            _check_present(series.samples["estimate"].min() / series.batch)
            found.append(summary.headline(series, verdict, self.function, METRIC))
            varies = int(verdict.chosen.input_dependent)
            found.append(metrics.quantity(self.function, "function_input_dependent", varies))
        return found
