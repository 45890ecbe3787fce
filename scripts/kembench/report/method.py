"""The method of a run in words, for a report and for a paper alike."""

import re
import shlex
from collections.abc import Callable, Iterable, Iterator
from pathlib import PurePath
from statistics import median

from kembench.analysis.ranking import half_width
from kembench.analysis.report_data import ReportData, sum_of_operations
from kembench.analysis.rows import Row, is_noisy, known
from kembench.model.machine import BARE_METAL, Machine
from kembench.model.metrics import BITS
from kembench.model.note import Note
from kembench.model.run import BuildInfo, RunInfo, TimingInfo
from kembench.report import literature
from kembench.report.document import Code, Paragraph
from kembench.report.setting import origin
from kembench.report.tables import checks
from kembench.util.text import listing, span, whole

Sentence = str | tuple[str, ...]  # In parts, if some of it is code.

_COUNTERS = {
    "cycles": "Times are core cycles, read from a hardware counter ({}).",
    "est-cycles": (
        "Times are estimated cycles: the ticks of a fixed-rate timer ({}), converted to core "
        "cycles by timing a chain of dependent one-cycle instructions before and after each call."
    ),
    "ticks": "Times are ticks of a fixed-rate timer ({}), not core cycles.",
    "ns": "Times are read from a clock ({}).",
}


def processor(machine: Machine) -> str:
    name = " ".join(re.sub(r"\((R|TM)\)", "", machine.cpu).split())
    kind = "emulated" if machine.emulated else "virtual machine" * machine.virtual
    kind = ", ".join(filter(None, [kind, "in an app" * machine.in_app]))
    return name + f" ({kind})" * bool(kind)


def compiler(build: BuildInfo) -> str:
    """`GCC 12.2.0` for `cc (Debian 12.2.0-14+deb12u1) 12.2.0`."""
    if clang := re.search(r"(Apple )?clang version ([\d.]*\d)", build.version):
        return f"{clang[1] or ''}Clang {clang[2]}"
    name = PurePath(build.compiler).name
    if "gcc" in name or re.match(r"\S*cc(-[\d.]+)? \(", build.version):
        name = "GCC"
    version = re.search(r"\d+(\.\d+)+", re.sub(r"\(.*\)", "", build.version))
    return f"{name} {version[0]}" if version else name


def build_title(info: RunInfo, name: str) -> str:
    build = info.builds.get(name)
    return f"{compiler(build)}, {build.flags}, {build.setting.title}" if build else name


def discarded(rows: list[Row]) -> float | None:
    """The percentage of all the samples of the rows' operations that no time rests on."""
    counts = [
        (kept, 100 * kept / share)
        for row in rows
        for name in row.operations
        if (kept := row.value("samples", name)) and (share := row.value("kept", name))
    ]
    return 100 * (1 - sum(x for x, _ in counts) / sum(x for _, x in counts)) if counts else None


def paragraphs(data: ReportData, rows: list[Row], *, with_machine: bool) -> list[Paragraph]:
    """`rows` are those that the tables show. Only what was measured is described."""
    info = data.results.info
    sentences: list[list[Sentence]] = [
        [
            *(_platform(info.machine, _is_timed(rows)) if with_machine else []),
            *_compilation(info, rows),
            *_symmetric(info, rows),
            *_randomness(rows),
        ],
        [*_counting(data, rows, with_shares=True), *_timing(rows), *_untimed(rows)],
        [*_versions(info, rows), *_checks(data.rows, rows, info.interrupted), *_cautions(rows)],
    ]
    return [_joined(each) for each in sentences if each]


def of_machines(runs: dict[str, tuple[ReportData, list[Row]]]) -> list[Paragraph]:
    """One method for several runs, each under its letter. A table describes the machines."""

    def merged(write: Callable[[ReportData, list[Row]], Iterable[Sentence]]) -> Iterator[Sentence]:
        where: dict[Sentence, list[str]] = {}
        said = [(n, x, k) for k, run in runs.items() for n, x in enumerate(write(*run))]
        for _, sentence, letter in sorted(said, key=lambda each: each[0]):
            where.setdefault(sentence, []).append(letter)
        for sentence, letters in where.items():
            first, *rest = (sentence,) if isinstance(sentence, str) else sentence
            start = f"On {listing(sorted(letters))}, {first[:1].lower()}{first[1:]}"
            yield sentence if len(letters) == len(runs) else (start, *rest)

    everything = [row for data, _ in runs.values() for row in data.rows]
    rows = [row for _, own in runs.values() for row in own]
    infos = [data.results.info for data, _ in runs.values()]
    packages = {name: version for info in infos for name, version in info.packages.items()}
    sentences: list[list[Sentence]] = [
        [
            *merged(lambda data, own: _compilation(data.results.info, own)),
            *merged(lambda data, own: _symmetric(data.results.info, own)),
            *_randomness(rows),
        ],
        [
            *merged(lambda data, own: _counting(data, own, with_shares=False)),
            *_timing(rows),
            *_untimed(rows),
        ],
        [
            *_versions(infos[0].model_copy(update={"packages": packages}), rows),
            *_checks(everything, rows, any(info.interrupted for info in infos)),
            *_cautions(rows),
        ],
    ]
    return [_joined(each) for each in sentences if each]


def _is_timed(rows: list[Row]) -> bool:
    return any(row.time(name) for row in rows for name in row.operations)


def _joined(sentences: list[Sentence]) -> Paragraph:
    parts = ((each,) if isinstance(each, str) else each for each in sentences)
    return [part for each in parts for part in (" ", *each)][1:]


def _platform(machine: Machine, is_timed: bool) -> Iterator[str]:
    if machine.system == BARE_METAL:
        yield f"The processor was {processor(machine)}, with no operating system, in {machine.os}."
        return
    system = machine.os or machine.system
    yield (
        f"The processor was {processor(machine)}, and the system {system}, on "
        f"{machine.architecture.replace('_', '-')}."
    )
    if not is_timed:
        return
    settings = {
        "the frequency governor": machine.governor,
        "turbo": machine.turbo,
        "simultaneous multithreading": machine.known_smt,
    }
    if stated := listing(f"{name} was {value}" for name, value in settings.items() if value):
        yield (f"During the run, {stated}.")
    if hidden := listing(name for name, value in settings.items() if not value):
        yield f"The system did not reveal the state of {hidden}."
    if machine.pinning_problem:
        yield "Some processes could not be kept on the intended core."
    elif machine.core is not None:
        yield "Each process was pinned to one core."


def _compilation(info: RunInfo, rows: list[Row]) -> Iterator[Sentence]:
    for name in dict.fromkeys(row.entry.build for row in rows):
        if not (build := info.builds.get(name)):
            yield "The compiler was not recorded."
            continue
        flags = [row.entry.flags.split() for row in rows if row.entry.build == name]
        given = build.flags.split()
        aligned = [x for x in flags[0] if x.startswith("-falign") and all(x in y for y in flags)]
        options = " ".join(dict.fromkeys(given + aligned))
        yield f"The code was compiled by {compiler(build)} with ", Code(options), "."
        theirs = (x for each in flags for x in each if x.startswith(("-m", "-ffp-", "-fno-strict")))
        if added := sorted(set(theirs) - set(given)):
            yield "Some implementations add options from among ", Code(" ".join(added)), "."
        by_flags: dict[str, list[Row]] = {}
        for row in (row for row in rows if row.entry.build == name and row.entry.own_flags):
            by_flags.setdefault(" ".join(row.entry.own_flags), []).append(row)
        for own, having in by_flags.items():
            yield f"For {_names(having)}, these were followed by ", Code(own), "."


def _symmetric(info: RunInfo, rows: list[Row]) -> Iterator[Sentence]:
    for name in dict.fromkeys(row.entry.build for row in rows):
        if build := info.builds.get(name):
            yield from _symmetric_code(build, [row for row in rows if row.entry.build == name])


def _randomness(rows: list[Row]) -> Iterator[Sentence]:
    rows = [row for row in rows if not row.failed]
    costs = "times" if _is_timed(rows) else "figures"
    own = [row for row in rows if row.entry.randomness == "own"]
    if common := [row for row in rows if row.entry.randomness != "own"]:
        is_shown = all(row.entry.randomness for row in common)
        yield (
            f"Except in {_names(own)}, " if own else "In all measurements, ",
            Code("randombytes"),
            " was a seeded SplitMix64 generator"
            + f" and the only source of random bytes, so the {costs} exclude the cost of secure "
            "randomness" * is_shown + ".",
        )
    if own:
        yield f"The {costs} of {_names(own)} include a generator or a state of the code's own."


def _symmetric_code(build: BuildInfo, rows: list[Row]) -> Iterator[str]:
    """The common code is claimed only for the rows on which it ran."""
    absent = {"portable", "vectorised"} - {row.entry.kind for row in rows}
    parts = "; ".join(f"{x}: {code}" for x, code in build.symmetric_code.items() if x not in absent)
    others = [row for row in rows if row.entry.keccak in ("private", "outside", "unused")]
    if build.setting.keeps_own:
        others = []
    if len(others) == len(rows):
        yield "No scheme ran on the common Keccak alone."
        return
    exceptions = f", except in {_names(others)}," * bool(others)
    yield build.setting.method.format(parts=f" ({parts})" * bool(parts), exceptions=exceptions)


def _counting(data: ReportData, rows: list[Row], *, with_shares: bool) -> Iterator[Sentence]:
    """How one run took its samples. `with_shares` says how many of them it discarded."""
    info, timing = data.results.info, data.results.info.timing
    if info.message_bytes is not None and any(row.primitive.has_messages for row in rows):
        yield f"Signed messages had {whole(info.message_bytes)} bytes."
    if not (timing and _is_timed(rows)):
        return
    before, after = _COUNTERS.get(timing.unit, "Times come from {}.").split("{}")
    yield before, Code(timing.counter), after
    yield from _sampling(timing, discarded(rows), with_shares)
    counts = known(row.value("samples", name) for row in rows for name in row.operations)
    samples = f" of {span(counts)} samples" * (with_shares and any(counts))
    yield f"Each time is the {data.statistic}{samples}."
    if info.machine.in_app:
        yield (
            "An Android app called the implementations through JNI, in rounds in which they took "
            "turns, and no sample was discarded. An interval treats the round, not the sample, as "
            "independent. The KATs and round trips ran on the phone, and the other checks ran on "
            "the same objects when the app was built."
        )
    elif timing.repeats_inputs and not timing.iterations:
        yield (
            "An interval treats as one cluster the inputs that a pair of processes timed, or those "
            "of one key if that makes it wider."
        )
    else:
        yield "An interval treats the process, not the sample, as independent."
    scope = "allow for" if timing.covers_other_runs else "do not allow for"
    yield f"The intervals {scope} the variation between runs."


def _timing(rows: list[Row]) -> Iterator[Sentence]:
    if not (times := [time for row in rows for name in row.operations if (time := row.time(name))]):
        return
    yield f"The total is {sum_of_operations(rows)}."
    if widths := [100 * half_width(time) for time in times if time.low is not None]:
        yield (
            f"The 95% confidence intervals have a median half-width of {median(widths):.1f}% and "
            f"a largest of {max(widths):.1f}%."
        )
    if noisy := sum(map(is_noisy, times)):
        yield (
            f"Of the {len(times)} times, {noisy} did not reach the intended precision; the tables "
            "mark them."
        )


def _sampling(timing: TimingInfo, share: float | None, with_shares: bool) -> Iterator[str]:
    if timing.iterations:
        yield f"Each operation was called {whole(timing.iterations)} times, and none was discarded."
        return
    reason = ""
    if timing.quiet_share is not None:
        yield (
            "The implementations took turns in short processes, in shuffled order and with warm "
            "caches. Probes before and after each call showed whether the core was shared or had "
            "changed its frequency"
            + f"; they found {1 - timing.quiet_share:.0%} of the run's calls disturbed"
            * with_shares
            + "."
        )
        reason = ", as disturbed or because two timings of a long call disagreed"
        if timing.repeats_inputs:
            reason = ", as disturbed or as repeats"
            yield (
                "Each input was timed in at least two processes and counts once, by its fastest "
                "undisturbed call, so that slow inputs are not dropped; where a scheme draws its "
                "own randomness, each call is an input."
            )
    if share is not None and with_shares:
        yield (f"In all, {share:.0f}% of the samples were discarded{reason}.")


def _untimed(rows: list[Row]) -> Iterator[str]:
    counted = [row for row in rows if row.get("total_instructions") and not _is_timed([row])]
    if calls := known(row.value("counted_calls", x) for row in counted for x in row.operations):
        yield (
            f"A count of instructions is the mean of {span(calls)} calls on fixed inputs. It is "
            "exact, and is not a number of cycles."
        )
    yield from _memory(rows)
    if any(row.get(BITS) for row in rows):
        yield (
            "Security is estimated from the parameters, as the core-SVP cost of the cheaper of the "
            "primal and dual attacks: 0.292 bits for each dimension of the block."
        )


def _memory(rows: list[Row]) -> Iterator[str]:
    tools = {"massif": "Valgrind's Massif", "painting": "painting the stack"}
    methods = (row.entry.memory_method for row in rows if row.get("ram"))
    if used := listing(tools[each] for each in methods if each):
        yield (
            "RAM is the peak of stack and heap in one operation, without the caller's keys and "
            f"other buffers, measured by {used}."
        )
        counts = known(row.value("memory_inputs", name) for row in rows for name in row.operations)
        yield (
            f"It is the most that any of {span(counts)} inputs took, invalid ones among them."
            if counts
            else "It is that of one valid input."
        )
    if any(row.get("rom") for row in rows):
        yield "ROM is the code and initialised data, without what the linker finds unused."


def _names(rows: list[Row]) -> str:
    return listing(map(literature.with_code, rows), most=8)


def _versions(info: RunInfo, rows: list[Row]) -> Iterator[str]:
    versions: dict[str, None] = {}
    for row in rows:
        code = origin(row.entry, with_flags=False)
        if facts := ", ".join(filter(None, [row.info.version, *code])):
            versions[f"{literature.family(row)} ({facts})"] = None
    if versions:
        yield (f"The versions are {listing(versions)}.")
    if packages := listing(f"{name} {version}" for name, version in info.packages.items()):
        yield (f"Third-party code came from the crates {packages}.")


def _checks(everything: list[Row], rows: list[Row], interrupted: bool) -> Iterator[str]:
    rows = [row for row in rows if not row.failed]
    others = [row for row in rows if row.entry.kat != "matched"]
    if len(others) < len(rows):
        but = f", except that of {_names(others)}," * bool(others)
        yield (f"Each measured binary{but} reproduced its known-answer tests.")
    else:
        yield "No known-answer tests were checked."
    if any(row.entry.checks for row in rows):
        yield f"Each was checked with {checks.counted(rows)}."
    if failed := [row for row in everything if row.failed]:
        yield (
            f"The code of {_names(failed)} failed in at least one build, and has no values there."
        )
    if interrupted:
        yield "The run was interrupted before its end."


def _cautions(rows: list[Row]) -> Iterator[str]:
    noted: dict[Note, list[Row]] = {}
    for row in (row for row in rows if not row.failed):
        for note in row.warnings:
            noted.setdefault(note, []).append(row)
    if noted:
        yield "These exceptions and cautions apply."
    for note, own in noted.items():
        partly = {row.scheme for row in rows if not (row.failed or row in own)}
        names = (literature.with_code(x) if x.scheme in partly else literature.name(x) for x in own)
        yield f"{listing(names, most=8)}: " * (not note.definition.names_scheme) + note.text


def repeating(infos: dict[str, RunInfo]) -> list[Paragraph]:
    """`infos` are anonymous, and each is under its machine's letter."""
    versions = listing(filter(None, (info.kembench for info in infos.values())))
    tool, commands = f"The measurements were made by kembench {versions}".strip(), {}
    for letter, info in infos.items():
        words = (f'"{x}"' if _needs_quotes(x) else shlex.quote(x) for x in info.command)
        commands[letter] = " ".join(words)
    if not all(commands.values()):
        return [[f"{tool}."]]
    if len(distinct := dict.fromkeys(commands.values())) == 1:
        return [[f"{tool}, and this command repeats them:"], [Code(*distinct)]]
    found = [[f"{tool}."]]
    for command in distinct:
        letters = listing(letter for letter in commands if commands[letter] == command)
        found += [[f"This command repeats those of {letters}:"], [Code(command)]]
    return found


def _needs_quotes(word: str) -> bool:
    """Whether double quotes are needed and enough. Single ones need a font that may be missing."""
    return shlex.quote(word) != word and not set(word) & set('"$`\\!')
