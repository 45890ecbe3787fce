"""Where and how a run was made, for captions and for the report's last section."""

import shlex

from kembench.analysis.comparison.sources import ComparedRun
from kembench.analysis.report_data import ReportData
from kembench.analysis.rows import Row, known
from kembench.model.primitive import OPERATIONS, Primitive, buffer_title, buffers
from kembench.model.run import Entry, RunInfo
from kembench.util.text import capitalised, listing, span, whole

_UNITS = {
    "cycles": "core cycles from a hardware counter",
    "est-cycles": "a timer's ticks, converted to core cycles at the measured frequency",
    "ticks": "ticks of a fixed-rate timer, not cycles",
    "ns": "nanoseconds of the monotonic clock",
}


def _machine(run: RunInfo) -> str:
    traits = {"virtual": run.machine.virtual, "emulated": run.machine.emulated}
    traits["in an app"] = run.machine.in_app
    held = [trait for trait, holds in traits.items() if holds]
    return run.machine.cpu + (f" ({', '.join(held)})" if held else "")


def title(primitives: list[Primitive], noun: str) -> str:
    """As in `KEM and signature benchmark`."""
    return capitalised(f"{listing(each.title for each in primitives)} {noun}".strip())


def sum_of_sent(data: ReportData) -> str:
    """What the bytes on the wire add up, as in `public key + ciphertext`."""
    return " or ".join(" + ".join(map(buffer_title, each.sent)) for each in data.primitives)


def _compilers(data: ReportData) -> str:
    described = []
    for name in data.builds:
        if build := data.results.info.builds.get(name):
            version = build.version
            if build.compiler not in version:
                version = f"{build.compiler} {version}"
            prefix = f"{name}: " if len(data.builds) > 1 else ""
            described.append(f"{prefix}{version}, {build.flags}")
    return "; ".join(described) or "compiler not recorded"


def origin(entry: Entry, digits: int | None = 12, *, with_flags: bool = True) -> list[str]:
    """What identifies the code that is not kembench's: its folder's state, flags and libraries."""
    facts = []
    if source := entry.source:
        facts += [f"content {source.sha256[:digits]}"] * bool(source.sha256)
        if source.commit:
            facts.append(f"git commit {source.commit[:digits]}" + " modified" * source.modified)
    if with_flags and entry.own_flags:
        facts.append(" ".join(entry.own_flags))
    for name, version in entry.libraries.items():
        start, prefix, digest = version.partition("sha256:")
        facts.append(f"{name} {start}{prefix}{digest[:digits]}".strip())
    return facts


def _origins(rows: list[Row], digits: int | None = 12) -> list[str]:
    """The origin of each scheme that has one, by implementation where those differ."""
    found: dict[str, dict[str, str]] = {}
    for row in rows:
        if facts := origin(row.entry, digits):
            found.setdefault(row.scheme, {}).setdefault(", ".join(facts), row.entry.implementation)
    return [
        scheme + f" {implementation}" * (len(each) > 1) + f" ({facts})"
        for scheme, each in found.items()
        for facts, implementation in each.items()
    ]


def _statistic(data: ReportData) -> str:
    counts = known(row.value("samples", name) for row in data.rows for name in OPERATIONS)
    return data.statistic + (f" of {span(counts)} samples an operation" if counts else "")


def setting(data: ReportData, timed: bool = True) -> str:
    """The end of a caption: CPU, compiler, flags, counter, statistic and added code."""
    run = data.results.info
    parts = [_machine(run), _compilers(data)]
    if timed and run.timing and data.unit:
        parts.append(f"counter {run.timing.counter}, in {run.timing.unit}")
        parts.append(_statistic(data))
    return "; ".join(parts + _inputs(data, data.rows)) + "."


def _inputs(data: ReportData, rows: list[Row]) -> list[str]:
    """The length of the signed messages, and the code that is not kembench's."""
    length, facts = data.results.info.message_bytes, []
    if length is not None and "message" in buffers(data.primitives):
        facts.append(f"messages of {whole(length)} bytes")
    if code := _origins(rows):
        facts.append(f"code of {listing(code, most=3)}")
    return facts


def subtitle(data: ReportData, *, with_unit: bool = True) -> str:
    """The one place where a report's page names the machine."""
    run = data.results.info
    first, *others = data.builds
    builds = first + f", and {len(others)} more build{'s' * (len(others) > 1)}" * bool(others)
    ranked = [row for row in data.rows if row.entry.source or row.info.category]
    parts = [_machine(run), builds, *_inputs(data, ranked or data.rows)]
    unit = f" The unit {data.unit} is {_UNITS[data.unit]}." if data.unit in _UNITS else ""
    return "; ".join(parts) + "." + unit * with_unit


def describe(run: ComparedRun) -> str:
    """The setting and date of a compared run, or the citation of a paper."""
    if not run.data:
        return run.citation
    info = run.data.results.info
    facts = [info.started, info.commit and f"by kembench at commit {info.commit}"]
    return setting(run.data) + f" Run {', '.join(filter(None, facts))}." * any(facts)


def warnings(data: ReportData) -> list[str]:
    """What a reader must know before the first value."""
    found = list(data.results.problems)
    if data.results.info.interrupted:
        found.append("The run was interrupted: these are the values that it had by then.")
    if str(data.row_filter):
        found.append(f"Only part of the run is shown and ranked: {data.row_filter}.")
    if data.added_rows:
        names = listing(row.name for row in data.added_rows)
        found.append(f"The baseline is shown and ranked as well: {names}.")
    return found


def provenance(data: ReportData) -> dict[str, str]:
    run = data.results.info
    host = run.machine
    facts = {
        "Command": shlex.join(run.command),
        "kembench": " at commit ".join(filter(None, [run.kembench, run.commit])),
        "Time": " to ".join(filter(None, [run.started, run.finished])),
        "Measured": listing(run.measured),
        "CPU features": " ".join(host.features),
        "System": ", ".join(filter(None, [host.system, host.architecture, host.os])),
        "Target": host.target,
        "Cores": str(host.cores or ""),
        "Pinned to core": " or ".join(
            str(n) for n in (host.core, host.spare_core) if n is not None
        ),
        "Frequency governor": host.governor,
        "Turbo": host.turbo,
        "SMT": host.known_smt,
        "Conditions": _pairs(host.conditions),
        "Compiler": _compilers(data),
        "Added code and libraries": "; ".join(_origins(data.rows, digits=None)),
    }
    if timing := run.timing:
        goals = {
            f"precision ±{timing.precision}%": timing.precision,
            f"±{timing.input_precision}% if input-dependent": timing.input_precision,
            f"budget {timing.budget} s": timing.budget,
            f"{timing.iterations} iterations": timing.iterations,
            f"took {timing.seconds:.1f} s": timing.seconds,
        }
        seed = [] if host.in_app else [f"random seed {timing.seed}"]
        facts |= {
            "Counter": (
                f"{timing.counter}. Reading it costs {timing.overhead:g} counts, which are "
                f"subtracted. The smallest difference that it shows is {timing.step:g}."
            ),
            "Statistic": _statistic(data),
            "Timing options": ", ".join([*filter(goals.get, goals), *seed]),
            "Counters that could not be used": _pairs(timing.refused),
        }
    facts["Packages"] = _pairs(run.packages)
    return {name: fact for name, fact in facts.items() if fact}


def _pairs(items: dict[str, str]) -> str:
    return "; ".join(f"{name}: {value}" for name, value in items.items())
