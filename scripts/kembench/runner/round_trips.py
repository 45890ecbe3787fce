"""Check thousands of round trips, and cache which binaries have passed them."""

import hashlib
import math
import os

from pydantic import BaseModel

from kembench.model.cost import Cost
from kembench.runner import verified
from kembench.runner.benchmark import Benchmark
from kembench.util.cache import CacheFile
from kembench.util.errors import UsageError
from kembench.util.hashing import digest

GOAL = 4000
_SECONDS, _QUICK_SECONDS, _EMULATED_SECONDS = 2.0, 0.2, 0.05
_SECONDS_VARIABLE = "KEMBENCH_ROUND_TRIP_SECONDS"
_LEAST, _LEAST_WITHOUT_KAT = 2, 10  # Made however long they take, each on a new key pair.
# Allows for key generation, repeated calls and a busy machine: see bench/checks/steps.h.
_WALL_TIME_FACTOR = 8


class PassedRoundTrips(BaseModel):
    round_trips: int
    key_pairs: int
    # The sum, and the sum of squares, of the lengths of their signatures.
    lengths: int = 0
    squares: int = 0
    costs: dict[str, Cost]
    seconds: float  # The time that they were allowed.
    first_record: str  # The SHA-256 of the first KAT record, if there was no KAT to match.


def seconds_allowed(*, quick: bool, emulated: bool) -> float:
    if not (text := os.environ.get(_SECONDS_VARIABLE)):
        return _EMULATED_SECONDS if emulated else _QUICK_SECONDS if quick else _SECONDS
    try:
        seconds = float(text)
    except ValueError:
        seconds = math.nan
    if not 0 <= seconds <= 86_400:
        raise UsageError(f"{_SECONDS_VARIABLE} is '{text}'. Set it to seconds, such as 2.")
    return seconds


def _cache_file(benchmark: Benchmark) -> CacheFile[PassedRoundTrips]:
    spec = benchmark.program.spec
    kats = spec.generator, sorted(spec.kats.items()), benchmark.entry.kat_records
    key = kats, GOAL, benchmark.all_operations, list(map(digest, spec.vectors))
    return verified.cache_file(benchmark, key, PassedRoundTrips)


def check(benchmark: Benchmark, seconds: float) -> PassedRoundTrips:
    """Make as many round trips as fit in `seconds`, unless this binary has already passed them."""
    has_kat, cached = benchmark.entry.kat == "matched", _cache_file(benchmark)
    first_record = "" if has_kat else hashlib.sha256(benchmark.runner.kat(1).encode()).hexdigest()
    passed = cached.read()
    if (
        not passed
        or passed.first_record != first_record
        or (passed.round_trips < GOAL and passed.seconds < seconds)
    ):
        counts = benchmark.runner.ask(
            "check",
            expected=_WALL_TIME_FACTOR * seconds,
            count=GOAL,
            least=_LEAST if has_kat else _LEAST_WITHOUT_KAT,
            ms=round(1000 * seconds),
            costs=int(benchmark.runner.target.has_timer),
            **dict.fromkeys(benchmark.all_operations + benchmark.implementation.loaded_forms, 1),
        )[0]
        passed = PassedRoundTrips(**counts, seconds=seconds, first_record=first_record)
        if verified.is_self_contained(benchmark):
            cached.write(passed)
    benchmark.entry.round_trips, benchmark.entry.key_pairs = passed.round_trips, passed.key_pairs
    benchmark.costs = passed.costs
    return passed
