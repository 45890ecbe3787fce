"""Turn the raw samples that the Android app saved into what a results folder holds."""

import math
from collections.abc import Iterator

import numpy as np
import pandas as pd

from kembench.model import metrics, notes
from kembench.model.machine import ANDROID_THROTTLING, Machine
from kembench.model.noise import Cause, Noise
from kembench.model.note import Note
from kembench.model.primitive import KEM
from kembench.model.run import Entry, EntryResults, Quantity, RunInfo, TimingInfo
from kembench.model.status import Status
from kembench.results import columns
from kembench.results.app_file import Block, SavedEntry, SavedRun
from kembench.util.statistics import Estimate, distribution, estimate, overhead
from kembench.util.text import listing

PRECISION = 3  # The widest interval of a time that is ok, in percent.
LEAST_ROUNDS = 6
# How the names of the noisy times start, in run.json's `noise`.
_NOISE_NAMES = {"time": "", "java_time": "java_", "app_cpu_time": "cpu_"}
_NOISE_NAMES["empty_call_time"] = "java_empty"
_ABIS = {"aarch64": "arm64-v8a", "x86_64": "x86_64"}
_VIRTUAL_HARDWARE = ("goldfish", "ranchu", "cutf_cvm")  # Of Android's own emulators.


def _machine(saved: SavedRun) -> Machine:
    """A phone of another architecture runs the libraries by translating them."""
    phone, architecture = saved.phone, saved.built.machine.architecture
    chip = "" if phone.chip == "unknown" else phone.chip
    found = {}
    for when, each in {"before": saved.conditions[0], "after": saved.conditions[-1]}.items():
        if each.thermal_status is not None:
            found[f"throttling {when}"] = ANDROID_THROTTLING[each.thermal_status]
        if each.battery_celsius is not None:
            found[f"battery temperature {when}"] = f"{each.battery_celsius:.1f} °C"
        found[f"battery saver {when}"] = "on" if each.battery_saver else "off"
    if cores := sorted({block.core for each in saved.entries for block in each.blocks}):
        found["cores used"] = listing(map(str, cores))
    return Machine(
        cpu=", ".join(filter(None, [f"{phone.manufacturer} {phone.model}", chip])),
        architecture=architecture,
        system="Linux",
        os=f"Android {phone.android} (API {phone.api_level})",
        cores=phone.cores,
        virtual=phone.hardware in _VIRTUAL_HARDWARE,
        emulated=phone.abi != _ABIS.get(architecture),
        in_app=True,
        target="app",
        conditions=found,
    )


def _cautions(saved: SavedRun, phone: str) -> Iterator[Note]:
    yield notes.IN_APP(phone=phone)
    if worst := max(each.thermal_status or 0 for each in saved.conditions):
        yield notes.SLOWED(phone=phone, cause=f"{ANDROID_THROTTLING[worst]} thermal throttling")
    if any(each.battery_saver for each in saved.conditions):
        yield notes.SLOWED(phone=phone, cause="that its battery saver was on")


def _step(times: list[int]) -> float:
    """A timer's step is seldom a whole number of nanoseconds, so one reading may show as two
    neighbouring values. Only a timer with steps of 1 gives three."""
    gaps = np.diff(np.unique(times))
    is_fine = (gaps[1:] + gaps[:-1] == 2).any() or not (gaps > 1).any()
    return 1 if is_fine else float(gaps[gaps > 1].min())


def _timing(saved: SavedRun) -> TimingInfo:
    blocks = [block for each in saved.entries for block in each.blocks]
    empty = [time for x in blocks if x.operation == "empty" for time in x.native_ns]
    return TimingInfo(
        counter="clock",
        unit="ns",
        statistic="interquartile mean",
        precision=PRECISION,
        repeats_inputs=False,
        overhead=round(overhead(np.array(empty or [0], float)), 1),
        step=_step([time for each in blocks for time in each.native_ns]),
    )


def _samples(entry: Entry, blocks: list[Block], timing: TimingInfo) -> pd.DataFrame:
    """The rows of samples.csv.gz. A round is both a slice and a group."""
    rows = [
        (name, block.round, max(1, time - taken), time)
        for block in blocks
        for name, times, taken in [
            (block.operation, block.native_ns, timing.overhead * (block.operation != "empty")),
            (f"java_{block.operation}", block.java_ns, 0),
        ]
        for time in times
    ]
    frame = pd.DataFrame(rows, columns=["operation", "slice", "value", "count"])
    names = dict(zip(columns.KEY_COLUMNS, entry.key, strict=True))
    frame = frame.assign(**names, ns=frame["value"], group=frame["slice"], batch=1, kept=1)
    return frame.reindex(columns=columns.SAMPLE_COLUMNS)


def _time(
    operation: str, metric: str, samples: pd.DataFrame, timing: TimingInfo, statistic: str = "iqm"
) -> Quantity:
    rounds = samples["slice"].to_numpy()
    found = estimate(samples["value"].to_numpy(float), rounds, statistic)
    error = math.hypot(found.half_width, timing.step / 2)
    allowed = max(PRECISION / 100 * found.value, timing.step)  # An empty call takes a few steps.
    is_ok = len(set(rounds)) >= LEAST_ROUNDS and error <= allowed
    status = Status.OK if is_ok else Status.NOISY
    return metrics.estimated(operation, metric, Estimate(found.value, error), status, "ns")


def _noise(time: Quantity, rounds: int) -> Noise:
    if rounds < LEAST_ROUNDS or not (time.high and time.value):
        return Noise(cause=Cause.FEW_ROUNDS, evidence=f"{rounds} of at least {LEAST_ROUNDS}")
    return Noise(cause=Cause.ROUNDS_DIFFER, evidence=f"±{time.high / time.value - 1:.1%}")


def _of_operation(
    blocks: list[Block], samples: pd.DataFrame, timing: TimingInfo
) -> Iterator[Quantity]:
    name = blocks[0].operation
    native, java = (samples[samples["operation"] == each] for each in (name, f"java_{name}"))
    time, values = _time(name, "time", native, timing), native["value"]
    yield from (time, time._replace(metric="wall"), _time(name, "java_time", java, timing))
    for each, value in distribution(values.to_numpy(float)).items():
        yield Quantity(name, f"time_{each}", value, "ns", time.status)
    for metric, count in {"samples": len(values), "slices": native["slice"].nunique()}.items():
        yield metrics.quantity(name, metric, count, time.status)
    cpu = [(each.round, each.cpu_ns / len(each.native_ns)) for each in blocks]
    yield _time(name, "app_cpu_time", pd.DataFrame(cpu, columns=["slice", "value"]), timing, "mean")
    yield metrics.quantity(name, "app_memory", max(each.resident_bytes for each in blocks))


def _entry(saved: SavedEntry, info: RunInfo) -> EntryResults:
    """The KAT and the round trips are the phone's, in place of the emulator's."""
    entry = info.entries[saved.entry]
    entry.status, entry.detail = Status(saved.status), saved.detail
    if entry.status == Status.OK and info.machine.emulated:
        entry.status, entry.detail = Status.EMULATED, "the phone translates its instructions"
    entry.kat_records, entry.kat = saved.kat_records, "matched" if saved.kat_records else "none"
    entry.kat = None if entry.status.is_failure else entry.kat
    entry.round_trips = entry.key_pairs = saved.round_trips
    sizes = [metrics.quantity("", f"{name}_bytes", size) for name, size in saved.sizes.items()]
    return EntryResults(entry, sizes)


def unpack(saved: SavedRun) -> tuple[RunInfo, list[EntryResults], list[pd.DataFrame]]:
    """The arguments of `Writer.save`."""
    info, timing = saved.built.model_copy(deep=True), _timing(saved)
    info.machine, info.timing, info.measured = _machine(saved), timing, ["time"]
    info.started, info.finished, info.interrupted = saved.started, saved.finished, saved.cancelled
    results, tables = [_entry(each, info) for each in saved.entries], []
    info.entries = [each.entry for each in results]
    for own, result in zip(saved.entries, results, strict=True):
        if result.entry.status != Status.OK or not own.blocks:
            continue
        entry, found = result.entry, result.quantities
        entry.notes += _cautions(saved, f"{saved.phone.manufacturer} {saved.phone.model}")
        tables.append(samples := _samples(entry, own.blocks, timing))
        for name in KEM.operation_names:
            if blocks := [each for each in own.blocks if each.operation == name]:
                found += _of_operation(blocks, samples, timing)
        if len(empty := samples[samples["operation"] == "java_empty"]):
            found.append(_time("", "empty_call_time", empty, timing))
        for time in (x for x in found if x.metric in _NOISE_NAMES and x.status == Status.NOISY):
            name = _NOISE_NAMES[time.metric] + time.operation
            entry.noise[name] = _noise(time, samples["slice"].nunique())
        found += metrics.totals(found, KEM)
    return info, results, tables
