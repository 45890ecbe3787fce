"""Start the worker processes that depend on time, each on the timing core and with new addresses.

bench/timing/calls.h describes their options."""

import itertools
import random
import time
from typing import Any, NamedTuple

import numpy as np

from kembench.measure.time import samples as sampling
from kembench.measure.time.calibration import Calibration, LoadMeter
from kembench.measure.time.counters import LATENCY_PROBE_CYCLES, THROUGHPUT_PROBE_ADDS, Stopwatch
from kembench.measure.time.inputs import Input, InputSource
from kembench.measure.time.samples import Samples
from kembench.model.failure import Failure
from kembench.model.status import Status
from kembench.targets.base import Target

# For an operation of up to this many nanoseconds: the least warm-up calls, and their least time.
# A longer operation hides a cold start.
_WARM_UPS = {400_000: "3,300000", 3_000_000: "1,0"}
_PATIENCE_NS = 10_000_000  # How long one process may wait for an undisturbed core, at least.
_CALIBRATION_PAUSE = 0.02  # Seconds, growing by as much each time.


class Calls(NamedTuple):
    inputs: list[Input]
    nanoseconds: float | None = None  # Of one call, roughly. Without it there is no warm-up.


class Workers:
    """Runs worker processes one at a time, and keeps the calibration that judges their probes."""

    def __init__(self, target: Target, watch: Stopwatch, seed: int, *, recalibrate: bool) -> None:
        self.watch, self.seed = watch, seed
        self.random = random.Random(seed)
        self.calibration = Calibration(target.machine, forget=recalibrate)
        spare = target.machine.spare_core
        self.cores = [target.machine.core or 0, *([] if spare is None else [spare])]
        self._load = LoadMeter(target)
        self._numbers = itertools.count()
        self._probes: list[Samples] = []
        self._next_calibration = 0.0

    def ask(
        self, command: str, source: InputSource, calls: dict[str, Calls], **options: Any
    ) -> list[dict[str, Any]]:
        if source.is_large and len(calls) > 1:
            apart = (self.ask(command, source, {x: calls[x]}, **options) for x in calls)
            return [answer for answers in apart for answer in answers]
        options["warm_up"] = ",".join(map(str, source.warm_up()))
        for operation, (inputs, nanoseconds) in calls.items():
            options[operation] = ",".join(map(str, inputs))
            for most, warm_up in _WARM_UPS.items():
                if nanoseconds and nanoseconds <= most:
                    options.setdefault(f"{operation}_warm_up", warm_up)
        if ratio := self.calibration.ratio:
            highest = ratio * (1 + sampling.RATIO_TOLERANCE)
            options["ratio"] = round(1000 * highest * THROUGHPUT_PROBE_ADDS / LATENCY_PROBE_CYCLES)
            # A disturbed call is made again, so it pays to wait longer before long calls.
            wasted = sum(len(each.inputs) * (each.nanoseconds or 0) for each in calls.values())
            options.setdefault("patience", max(_PATIENCE_NS, round(wasted / 2)))
        seconds = sum(
            (len(each.inputs) + 5) * ((each.nanoseconds or 0) + source.preparation.get(name, 0))
            for name, each in calls.items()
        )
        return source.runner.ask(
            command,
            expected=10 * seconds / 1e9 + options.pop("expected", 0),
            core=self.cores[0],
            seed=self.random.getrandbits(63),
            **self.watch.options,
            **source.options,
            **options,
        )

    def time(
        self, source: InputSource, calls: dict[str, Calls], command: str = "time", **options: Any
    ) -> dict[str, Samples]:
        number = next(self._numbers)
        taken = {
            answer["operation"]: sampling.convert(answer["rows"], self.watch, number)
            for answer in self.ask(command, source, calls, **options)
        }
        if taken.keys() != calls.keys():
            raise Failure(Status.CRASHED, "it exited while it was being timed")
        self.leave_if_disturbed(np.concatenate(list(taken.values())))
        return taken

    def leave_if_disturbed(self, samples: Samples) -> None:
        """Another guest may share a virtual core for seconds, while the spare core is free."""
        ratio = self.calibration.ratio
        if 2 * sampling.started_undisturbed(samples, ratio).sum() < len(samples):
            self.cores.reverse()

    def calibrate(self, source: InputSource) -> None:
        """Run the probes with no calls between them, ever less often as the run goes on."""
        if time.monotonic() >= self._next_calibration:
            inputs = [Input(0, 0)] * max(25, 250 // self.watch.scale)
            self._probes.append(self.time(source, {"idle": Calls(inputs)}, patience=0)["idle"])
            self.calibration.update(np.concatenate(self._probes), self._load.read())
            self._next_calibration = time.monotonic() + _CALIBRATION_PAUSE * len(self._probes)
