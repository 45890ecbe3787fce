"""Turn the runner's raw readings into samples, and tell which of them were disturbed.

A sample is one timed call. bench/timing/measurement.h describes the readings."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from kembench.measure.time.counters import LATENCY_PROBE_CYCLES, THROUGHPUT_PROBE_ADDS, Stopwatch
from kembench.util.statistics import overhead

Samples = NDArray[np.void]
Mask = NDArray[np.bool_]

_WHOLE = ["process", "input", "key", "digest", "count", "ticks", "instructions"]
_REAL = ["latency", "drift", "ratio_before", "ratio_after", "preempted"]
_REAL += ["value", "ns", "raw", "estimate"]
DTYPE = np.dtype([*((name, np.int64) for name in _WHOLE), *((name, float) for name in _REAL)])

RATIO_TOLERANCE = 0.02
DRIFT_TOLERANCE = 0.01  # For a call of up to a millisecond.
_MOST_DRIFT = 0.03
_PREEMPTION_TOLERANCE = 0.002  # Of the call's time.


def _is_steady(samples: Samples) -> Mask:
    """A boosting core's frequency takes a random walk, so a longer call may drift further. The mean
    of its two probes is then as likely to be too high as too low."""
    allowed = np.clip(DRIFT_TOLERANCE * np.sqrt(samples["ns"] / 1e6), DRIFT_TOLERANCE, _MOST_DRIFT)
    return np.asarray(samples["drift"] <= allowed)


def convert(rows: ArrayLike, watch: Stopwatch, process: int) -> Samples:
    """Each row holds an input, its key and its digest, and then a measurement."""
    table = np.array(rows, dtype=float)
    table = table[table[:, -1] == 1]  # The counter ran all the while.
    samples = np.zeros(len(table), DTYPE)
    if len(table) == 0:
        return samples
    samples["process"] = process
    samples["input"], samples["key"], samples["digest"] = table[:, :3].T
    count, ticks, instructions, empty_count, empty_ticks, preempted = table[:, 7:13].T
    samples["count"], samples["ticks"], samples["instructions"] = count, ticks, instructions

    # Each process measures its own overhead: one value for a run would shift all its times alike.
    tick_overhead = overhead(empty_ticks)
    probes = np.maximum(table[:, 3:7].T - tick_overhead, 1)
    latencies, throughputs = probes[::2], probes[1::2]
    # In cycles for each add: 1/4 on a core that has four adders to itself.
    ratios = throughputs / latencies * LATENCY_PROBE_CYCLES / THROUGHPUT_PROBE_ADDS
    samples["ratio_before"], samples["ratio_after"] = ratios
    samples["drift"] = np.abs(latencies[1] - latencies[0]) / latencies.mean(axis=0)

    call_ticks = np.maximum(ticks - tick_overhead, 1)
    samples["ns"] = call_ticks / watch.timer.per_ns
    # An interrupt in the second probe must not make the call look faster.
    steady = _is_steady(samples)
    samples["latency"] = np.where(steady, latencies.mean(axis=0), latencies.min(axis=0))
    samples["preempted"] = preempted / samples["ns"]
    samples["estimate"] = call_ticks * watch.scale * LATENCY_PROBE_CYCLES / samples["latency"]
    samples["raw"] = np.maximum(count - overhead(empty_count), 1)
    samples["value"] = samples["estimate" if watch.unit == "est-cycles" else "raw"]
    return samples


def _near(ratios: NDArray[np.float64], ratio: float | None) -> Mask:
    return np.abs(ratios / (ratio or np.inf) - 1) <= RATIO_TOLERANCE


def started_undisturbed(samples: Samples, ratio: float | None) -> Mask:
    """This looks only at the probes before each call, so it cannot depend on the call's cost.
    `ratio` is that of the probes on an undisturbed core, or None if it is not known."""
    return _near(samples["ratio_before"], ratio)


def probes_undisturbed(samples: Samples, ratio: float | None) -> Mask:
    return started_undisturbed(samples, ratio) & _near(samples["ratio_after"], ratio)


def undisturbed(samples: Samples, ratio: float | None) -> Mask:
    """A long call fails this more often than a short one, so it must not choose among inputs."""
    mask: Mask = (
        probes_undisturbed(samples, ratio)
        & _is_steady(samples)
        & (samples["preempted"] <= _PREEMPTION_TOLERANCE)
    )
    return mask
