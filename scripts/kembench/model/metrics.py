"""What each metric of summary.csv means. No other code reads a meaning out of a metric's name."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from kembench.model.primitive import PRIMITIVES, REJECTIONS, Primitive, buffer_title, buffers
from kembench.model.run import Quantity
from kembench.model.status import Status
from kembench.util.statistics import Estimate

COUNTER_UNIT = ""  # Stands for the unit of whichever counter the run has used.
WORK = ("hashing", "arithmetic", "sampling", "packing", "other")  # As in profiling/rules.yml.
ROM = "rom_with_common"  # What a device must hold, and fair to a scheme with its own Keccak.
BITS, QUANTUM_BITS = SECURITY = "security_bits", "quantum_security_bits"
SECRET_BYTES_LEFT = "secret_bytes_left"


@dataclass(frozen=True)
class Metric:
    name: str
    unit: str
    title: str  # Its words in a sentence or a heading.
    measurement: str = ""  # The measurement that takes it. Verification finds the sizes.
    exact: bool = True  # It carries no noise, so that any change between runs is real.
    more_is_better: bool = False
    of_scheme: bool = False  # All implementations share it, so it stands even if one has failed.
    has_peak: bool = False  # A row's value is the largest of its operations'.
    is_time: bool = False  # It must be positive, and means nothing under an emulator.
    total: str = ""  # The metric of its sum over the operations of one use.
    on_loaded_key: bool = False  # Only the operations that have a loaded form count for `total`.
    varies_if: str = ""  # The flag that says whether it depends on the input.
    noisy_with_time: bool = False  # It comes from the samples of `time`.
    cores: int = 0  # The number in its name, if it is measured on that many cores.


def _time(name: str, unit: str, title: str, measurement: str, **more: Any) -> Iterator[Metric]:
    """The time of an operation, and its total."""
    own = Metric(name, unit, title, measurement, exact=False, is_time=True, **more)
    yield replace(own, total=f"total_{name}")
    yield replace(own, name=f"total_{name}", title=f"total {title}")


_SAMPLED: dict[str, Any] = {"varies_if": "input_dependent", "noisy_with_time": True}
_LOADED: dict[str, Any] = {"varies_if": "loaded_input_dependent", "on_loaded_key": True}
_of_timing = partial(Metric, measurement="time", exact=False)
_of_memory = partial(Metric, unit="bytes", measurement="memory")
_of_counting = partial(Metric, measurement="instructions")
_of_audit = partial(Metric, unit="count", measurement="audit")

SIZES = [
    Metric(f"{name}_bytes", "bytes", buffer_title(name), of_scheme=True)
    for name in buffers(PRIMITIVES)
]
STATISTICS = {
    name: _of_timing(f"time_{name}", COUNTER_UNIT, name, **_SAMPLED)
    for name in ("mean", "sd", "min", "q1", "median", "q3", "p99", "max")
}
SHARES = {  # By what they are shares of, and then by the kind of work.
    "instructions": [_of_counting(f"instruction_share_{x}", "percent", x) for x in WORK],
    "time": [Metric(f"time_share_{x}", "percent", x, "profile", exact=False) for x in WORK],
}
PERMUTATIONS = [
    _of_counting("keccak_permutations", "count", "single"),
    _of_counting("keccak_x2_permutations", "count", "two-way"),
    _of_counting("keccak_x4_permutations", "count", "four-way"),
]
FINDINGS = {  # By the kind of finding in audit.csv that each counts.
    "branch": _of_audit("secret_branches", title="branches"),
    "address": _of_audit("secret_addresses", title="addresses"),
    "division": _of_audit("divisions", title="divisions"),
}
_ON_CORES = [  # Their names end in the number of cores.
    Metric("throughput_on_", "exchanges/s", "throughput", "throughput", False, True),
    Metric("efficiency_on_", "percent", "efficiency", "throughput", False, True),
]

_ALL = [
    *SIZES,
    Metric("sig_bytes_mean", "bytes", "mean signature", exact=False),
    Metric("wire_bytes", "bytes", "bytes on the wire", of_scheme=True),
    Metric(BITS, "bits", "classical security", more_is_better=True, of_scheme=True),
    Metric(QUANTUM_BITS, "bits", "quantum security", more_is_better=True, of_scheme=True),
    *_time("time", COUNTER_UNIT, "time", "time", **_SAMPLED),
    *_time("wall", "ns", "wall time", "time", **_SAMPLED),
    *_time("loaded_time", COUNTER_UNIT, "time on a loaded key", "time", **_LOADED),
    *_time("loaded_wall", "ns", "wall time on a loaded key", "time", **_LOADED),
    *_time("cold_time", COUNTER_UNIT, "cold time", "cold", varies_if="input_dependent"),
    *_time("java_time", "ns", "time seen from Java", "time"),
    _of_timing("empty_call_time", "ns", "empty JNI call", is_time=True),
    _of_timing("app_cpu_time", "ns", "the app's CPU time", is_time=True),
    _of_timing("app_memory", "bytes", "the app's memory"),
    *(
        _of_timing(f"{x}_time", COUNTER_UNIT, x, is_time=True, varies_if=f"{x}_input_dependent")
        for x in REJECTIONS
    ),
    Metric(
        "function_time",
        COUNTER_UNIT,
        "time",
        "functions",
        exact=False,
        varies_if="function_input_dependent",
    ),
    *(
        _of_timing(f"{start}input_dependent", "flag", "input-dependent")
        for start in ("", "loaded_", "function_", *(f"{x}_" for x in REJECTIONS))
    ),
    *STATISTICS.values(),
    _of_timing("ops_per_second", "ops/s", "ops/s", more_is_better=True, is_time=True, **_SAMPLED),
    _of_timing("samples", "count", "samples"),
    _of_timing("slices", "count", "slices"),
    _of_timing("kept", "percent", "kept"),
    _of_timing("raw_mean", COUNTER_UNIT, "raw mean"),
    _of_timing("instructions", "instructions", "instructions"),
    _of_timing("estimate_error", "percent", "estimate off by"),
    replace(_ON_CORES[0], name="throughput"),
    Metric("energy", "uJ", "energy", "energy", exact=False),
    *(
        Metric(name + ending, "bytes", title, "size")
        for name, title in {"text": "text", "data": "data", "bss": "bss", "rom": "ROM"}.items()
        for ending in ("", "_with_common")
    ),
    _of_memory("stack", title="stack", has_peak=True),
    _of_memory("heap", title="heap", has_peak=True),
    _of_memory("heap_extra", title="extra heap", has_peak=True),
    _of_memory("ram", title="RAM", has_peak=True),
    _of_memory("leak", title="leaked", has_peak=True),
    _of_memory("stack_painted", title="stack"),
    _of_memory("heap_counted", title="heap"),
    Metric("memory_inputs", "count", "inputs", "memory", exact=False),
    _of_counting(
        "executed_instructions", "instructions", "instructions", total="total_instructions"
    ),
    _of_counting("total_instructions", "instructions", "total instructions"),
    _of_counting("counted_calls", "count", "calls counted"),
    _of_counting("random_bytes", "bytes", "random bytes"),
    *PERMUTATIONS,
    *(each for shares in SHARES.values() for each in shares),
    Metric("vectors_passed", "count", "vectors passed", "conformance", more_is_better=True),
    Metric("vectors_failed", "count", "vectors failed", "conformance"),
    Metric("vectors_skipped", "count", "vectors skipped", "conformance"),
    *FINDINGS.values(),
    _of_audit("secret_divisions", title="on secrets"),
    _of_audit("accepted_findings", title="accepted"),
    Metric(SECRET_BYTES_LEFT, "bytes", "secret bytes left", "audit", has_peak=True),
]
KNOWN = {each.name: each for each in _ALL}
AUDIT_COUNTS = [each for each in _ALL if each.measurement == "audit" and each.unit == "count"]


def find(name: str) -> Metric:
    """A metric that no table shows need not be listed here. Nothing is assumed of it."""
    if known := KNOWN.get(name):
        return known
    for each in _ON_CORES:
        if found := re.fullmatch(f"{each.name}([0-9]{{1,6}})", name):
            return replace(each, name=name, cores=int(found[1]))
    return Metric(name, "", name, exact=False)


def named(*names: str) -> list[Metric]:
    return [KNOWN[name] for name in names]


def quantity(
    operation: str, name: str, value: float | None, status: Status = Status.OK, *bounds: float
) -> Quantity:
    """A value of a metric that has a unit of its own, with the ends of its interval if any."""
    return Quantity(operation, name, value, find(name).unit, status, *bounds)


def estimated(
    operation: str, metric: str, found: Estimate, status: Status, counted_in: str = ""
) -> Quantity:
    """A value with its interval. `counted_in` is the counter's unit, for a metric without one."""
    plain = Quantity(operation, metric, found.value, find(metric).unit or counted_in, status)
    if math.isinf(found.half_width):
        return plain
    low, high = max(0.0, found.value - found.half_width), found.value + found.half_width
    return plain._replace(low=low, high=high)


def totals(quantities: list[Quantity], primitive: Primitive) -> list[Quantity]:
    """The operations share their processes, so their errors add as if wholly correlated."""

    def add(values: list[float | None]) -> float | None:
        return None if None in values else sum(value or 0 for value in values)

    found = []
    for metric in (each for each in KNOWN.values() if each.total):
        names = primitive.with_loaded_form if metric.on_loaded_key else primitive.summed
        parts = [x for x in quantities if x.metric == metric.name and x.operation in names]
        if len(parts) == len(names):
            status = Status.OK if all(each.status == Status.OK for each in parts) else Status.NOISY
            value = add([each.value for each in parts])
            low, high = add([each.low for each in parts]), add([each.high for each in parts])
            found.append(Quantity("", metric.total, value, parts[0].unit, status, low, high))
    return found
