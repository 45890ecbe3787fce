"""Calibrate the probe ratio that identifies an undisturbed core, and cache it for each machine."""

import hashlib
from dataclasses import dataclass

import numpy as np
from pydantic import BaseModel, Field, ValidationError

from kembench.measure.time.samples import DRIFT_TOLERANCE, RATIO_TOLERANCE, Samples
from kembench.model.machine import Machine
from kembench.targets import linux
from kembench.targets.base import Target
from kembench.util import paths
from kembench.util.files import write_text

_FASTEST_RATIO = 0.12  # Eight chains cannot do more than eight adds a cycle.
_SLOWEST_X86_RATIO = 0.345  # Every x86 core with SMT has three adders or more.
_MISSES_TO_FORGET = 3
_BUSY = 0.3  # Of one core's time.


def find_ratio(samples: Samples) -> float | None:
    """The lowest sharp peak among the ratios. An undisturbed core gives the same ratio every time,
    while contention raises it by varying amounts."""
    ratios = np.sort(samples["ratio_before"][samples["drift"] <= DRIFT_TOLERANCE])

    def within(share: float) -> np.ndarray:
        upper = np.searchsorted(ratios, ratios * (1 + share), side="right")
        return np.asarray(upper - np.searchsorted(ratios, ratios * (1 - share)))

    near = within(0.01)
    peaks = ratios[(near >= max(20, 0.005 * len(samples))) & (near >= 0.6 * within(0.04))]
    if len(peaks) == 0:
        return None
    return float(np.median(peaks[peaks <= peaks[0] * (1 + RATIO_TOLERANCE)]))


class StoredRatio(BaseModel):
    ratio: float = Field(ge=_FASTEST_RATIO, le=10)
    misses: int = 0  # Runs in a row, on an idle machine, that found only a higher ratio.


@dataclass(frozen=True)
class Load:
    """Whether other programs were busy on the timing core's SMT sibling, and on any other core."""

    sibling_busy: bool = False
    others_busy: bool = False


class LoadMeter:
    """Reads the load on each core since it was made, from the system's own counts."""

    def __init__(self, target: Target) -> None:
        self._target = target
        self._siblings = linux.siblings(target, target.machine.core)
        self._start = linux.cpu_times(target)

    def read(self) -> Load:
        shares = {}
        for core, (working, total) in linux.cpu_times(self._target).items():
            working_before, total_before = self._start.get(core, (0, 0))
            shares[core] = (working - working_before) / max(10, total - total_before)
        sibling_busy = any(shares.get(core, 0) > _BUSY for core in self._siblings)
        return Load(sibling_busy, sum(shares.values()) > 1 + _BUSY)  # The run takes one core.


class Calibration:
    """`ratio` is the best knowledge so far, or None. See docs/timing-method.md for the rules."""

    def __init__(self, machine: Machine, *, forget: bool = False) -> None:
        self._machine = machine
        identity = repr((machine.cpu, machine.target, machine.core, machine.virtual)).encode()
        name = hashlib.sha256(identity).hexdigest()[:16]
        self.path = paths.build_dir() / "calibration" / f"{name}.json"
        self.remembered = None if forget else self._recall()
        self.ratio = self.remembered.ratio if self.remembered else None
        self._next = self.remembered

    def _recall(self) -> StoredRatio | None:
        try:
            return StoredRatio.model_validate_json(self.path.read_bytes())
        except (FileNotFoundError, ValidationError):
            return None

    @property
    def _can_be_shared(self) -> bool:
        return self._machine.known_smt != "off"

    def _is_credible(self, ratio: float) -> bool:
        shared_x86 = self._machine.architecture == "x86_64" and self._can_be_shared
        return _FASTEST_RATIO <= ratio <= (_SLOWEST_X86_RATIO if shared_x86 else 10)

    @property
    def is_doubted(self) -> bool:
        """Whether this run saw a steady ratio, but only a higher one than is stored."""
        return bool(self._next and self.remembered and self._next.misses > self.remembered.misses)

    def update(self, samples: Samples, load: Load) -> None:
        """Find the ratio again from all the probes of this run, and weigh it against the stored."""
        found, old = find_ratio(samples), self.remembered
        if found is None or not self._is_credible(found):
            self._next = old
        elif old is None:
            self._next = None if load.sibling_busy else StoredRatio(ratio=found)
        elif found <= old.ratio * (1 + RATIO_TOLERANCE / 2):
            # Within the tolerance keep the lower, so that the ratio cannot creep up run by run.
            self._next = StoredRatio(ratio=min(found, old.ratio))
        elif load.others_busy:
            self._next = old
        elif self._machine.virtual and old.misses + 1 < _MISSES_TO_FORGET:
            # A neighbour, whom a guest cannot see, may be sharing the core all the while.
            self._next = StoredRatio(ratio=old.ratio, misses=old.misses + 1)
        else:
            self._next = StoredRatio(ratio=found)
        self.ratio = self._next.ratio if self._next else None

    def save(self) -> None:
        if self._next:
            write_text(self.path, self._next.model_dump_json() + "\n")
        else:
            self.path.unlink(missing_ok=True)
