"""Build and verify every selected implementation with every compiler and set of flags."""

import re
import shlex
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, field
from functools import partial
from importlib.metadata import version
from pathlib import Path

from kembench.build import origin
from kembench.build.plan import Plan, Program
from kembench.build.symmetric import code, parts
from kembench.build.toolchain import toolchains
from kembench.catalogue import packages
from kembench.catalogue.selection import Selection
from kembench.model.failure import Failure
from kembench.model.primitive import DEFAULT_MESSAGE_BYTES, MOST_MESSAGE_BYTES
from kembench.model.run import Entry, EntryResults, RunInfo, now
from kembench.model.scheme import BuildSpec, Implementation
from kembench.model.status import Status
from kembench.model.symmetric import settings_named
from kembench.runner import agreement, borrowed, exchange, fastest, kind, round_trips, same_sizes
from kembench.runner.benchmark import Benchmark
from kembench.runner.client import Runner
from kembench.runner.resolve import Resolver
from kembench.runner.verify import check_known_answers, verify
from kembench.targets.base import Target
from kembench.targets.connect import connect
from kembench.util import progress
from kembench.util.console import say
from kembench.util.errors import UsageError
from kembench.util.files import locked
from kembench.util.hashing import digest
from kembench.util.text import last_lines

_TIMEOUT, _EMULATED_TIMEOUT = 60, 600
_OF_NINJA = re.compile(r"^FAILED: |^ninja: build stopped| -o /")  # The last is a command.


@dataclass(frozen=True)
class BuildOptions:
    selection: Selection
    compilers: list[str] = field(default_factory=list)
    flags: list[str] = field(default_factory=list)
    target: str = "local"
    timeout: float | None = None
    quick: bool = False  # Allow less time for round trips.
    message_bytes: int = DEFAULT_MESSAGE_BYTES
    symmetric: list[str] = field(default_factory=list)
    prefixes: dict[str, Path] = field(default_factory=dict)  # Of the user's own libraries.
    lists_rows: bool = False  # The caller prints every row, so a failure need not be announced.

    def __post_init__(self) -> None:
        settings_named(self.symmetric)
        if self.timeout is not None and not 1 <= self.timeout <= 86_400:
            raise UsageError(f"--timeout {self.timeout}: give from 1 to 86,400 seconds.")
        if not 0 <= self.message_bytes <= MOST_MESSAGE_BYTES:
            raise UsageError(
                f"--message-bytes {self.message_bytes}: give from 0 to {MOST_MESSAGE_BYTES:,}."
            )


class BuildMatrix:
    """One benchmark for each implementation in each build. If one fails, the others go on."""

    def __init__(self, options: BuildOptions, chosen: list[Implementation], target: Target) -> None:
        self.target, self.message_bytes = target, options.message_bytes
        self.notes: list[str] = []
        self._lists_rows = options.lists_rows
        self.toolchains = toolchains(options.compilers, options.flags, target, options.symmetric)
        self.builds = {toolchain.name: toolchain.info for toolchain in self.toolchains}
        emulated = target.machine.emulated
        self._timeout = options.timeout or (_EMULATED_TIMEOUT if emulated else _TIMEOUT)
        self.round_trip_seconds = round_trips.seconds_allowed(
            quick=options.quick, emulated=emulated
        )
        chosen = self._for_this_architecture(chosen, bool(options.selection.implementations))
        self.packages = {packages.COMMON, *(each.package for each in chosen if each.package)}
        if any(toolchain.symmetric.is_chosen_by_timing for toolchain in self.toolchains):
            self.packages.add(parts.S2N_PACKAGE)
        packages.fetch(self.packages)
        self.plans = [Plan(each, target.machine.features) for each in self.toolchains]
        self.benchmarks: list[Benchmark] = []
        self._specs: dict[Benchmark, BuildSpec] = {}
        start = partial(Runner, target=target, timeout=self._timeout)
        self._resolver = Resolver(target.machine, start, options.prefixes, options.selection.added)
        self._references: dict[Benchmark, Benchmark] = {}  # What each library is checked against.
        self.benchmarks += [self._new(each, plan) for plan in self.plans for each in chosen]
        for name in self._resolver.unused_libraries(chosen, self._specs.values()):
            self.note(f"Nothing selected uses --library {name}. Add --impl {name} to measure it.")

    def note(self, text: str) -> None:
        """Print a note now, and store it for the report."""
        self.notes.append(text)
        say(text, "yellow")

    def _for_this_architecture(
        self, chosen: list[Implementation], by_name: bool
    ) -> list[Implementation]:
        """Drop the implementations for other architectures. One is kept, to be marked unsupported,
        if --impl names it or if its external folder holds nothing that runs here."""
        here = self.target.machine.architecture
        native = [each for each in chosen if each.architecture in (None, here)]
        runnable = {each.scheme for each in native}
        kept = native + [
            each for each in chosen if each.always_has_row and each.scheme not in runnable
        ]
        skipped = ", ".join(sorted({each.name for each in chosen if each not in kept}))
        if not kept:
            raise UsageError(
                f"The {skipped} code needs {chosen[0].architecture}, and the target is {here}. "
                "Choose another --impl, or a --target that can run it."
            )
        if skipped and not by_name:
            self.note(f"Skipped the {skipped} implementations, since the target is {here}.")
            return kept
        return chosen

    def _new(self, implementation: Implementation, plan: Plan) -> Benchmark:
        own_spec = implementation.own_spec if plan.toolchain.symmetric.keeps_own else None
        spec, machine = (own_spec or implementation.spec)(), self.target.machine
        entry = Entry(
            scheme=implementation.scheme,
            implementation=implementation.name,
            build=plan.toolchain.name,
            kind=implementation.kind,
            notes=spec.notes,
        )
        benchmark = Benchmark(implementation, EntryResults(entry), is_quiet=self._lists_rows)
        self._specs[benchmark] = spec
        if implementation.architecture not in (None, machine.architecture):
            benchmark.fail(Failure(Status.UNSUPPORTED, f"needs {implementation.architecture}"))
        elif lacking := sorted(set(spec.features) - set(machine.features)):
            benchmark.fail(Failure(Status.UNSUPPORTED, f"this CPU lacks {', '.join(lacking)}"))
        return benchmark

    @property
    def running(self) -> list[Benchmark]:
        """The benchmarks that have neither failed nor been skipped."""
        return [benchmark for benchmark in self.benchmarks if benchmark.ok]

    @property
    def failed(self) -> list[Benchmark]:
        return [each for each in self.benchmarks if each.entry.status.is_failure]

    def _plan(self, benchmark: Benchmark, plan: Plan) -> None:
        implementation, entry = benchmark.implementation, benchmark.entry
        program = benchmark.program = self._resolver.program(
            benchmark, self._specs[benchmark], plan
        )
        entry.form = program.spec.form if implementation.primitive.has_messages else None
        entry.flags = shlex.join(program.flags)
        entry.own_flags = [x for x in program.spec.own_flags if entry.source and x in program.flags]
        if reference := implementation.reference:
            self._references[benchmark] = self._apart(reference, plan)

    def _apart(self, implementation: Implementation, plan: Plan) -> Benchmark:
        """A benchmark that another is checked against. It has a row only if it was selected."""
        key = implementation.scheme, implementation.name, plan.toolchain.name
        if known := [each for each in self._specs if each.entry.key == key]:
            return known[0]
        benchmark = self._new(implementation, plan)
        with benchmark.attempt():
            self._plan(benchmark, plan)
        return benchmark

    @property
    def _with_references(self) -> list[Benchmark]:
        needed = [self._references[each] for each in self.running if each in self._references]
        return [each for each in dict.fromkeys(self.running + needed) if each.ok]

    def build_programs(self, programs: Iterable[Program], title: str) -> None:
        """Build as many as can be built. Each one's `require_built` then says whether it was."""
        listed = list(programs)
        for plan in self.plans:
            own = [each.executable for each in listed if each.plan is plan]
            plan.graph.build(own, title.replace("{build}", plan.toolchain.name))

    def _settle_symmetric(self, plan: Plan) -> None:
        """Record a build's symmetric code. If none can be chosen, its benchmarks fail."""
        name, setting = plan.toolchain.name, plan.toolchain.symmetric
        info, rows = self.builds[name], [each for each in self.running if each.entry.build == name]
        try:
            if setting.is_chosen_by_timing and rows:
                plan.choice, info.candidates = fastest.choose(plan, self.target)
        except Failure as failure:
            for benchmark in rows:
                benchmark.fail(failure)
        info.symmetric_code = code.describe(plan.cpu, setting, plan.choice)
        for each in info.candidates:
            if each.problem:
                self.note(f"{name}: left out {each.name} for {each.part}, which {each.problem}.")
        if plan.choice:
            say(f"{name}: " + "; ".join(map(": ".join, info.symmetric_code.items())), "dim")

    def build(self) -> None:
        for plan in self.plans:
            self._settle_symmetric(plan)
        plans = {plan.toolchain.name: plan for plan in self.plans}
        for benchmark in self.running:
            with benchmark.attempt():
                self._plan(benchmark, plans[benchmark.entry.build])
        self._start(self._with_references, "Building with {build}")

    def _settle_kinds(self, benchmarks: list[Benchmark]) -> None:
        """A row whose kind changes is linked again, with the common code of its new kind. The
        catalogue's own kinds are observed in its tests."""
        before = {each: each.entry.kind for each in benchmarks if each.entry.kind != "library"}

        def settle(benchmark: Benchmark) -> None:
            with benchmark.attempt():
                kind.settle(benchmark)

        if before:
            progress.each("Finding which code runs", list(before), settle, self.target.jobs)
        changed = [each for each in before if each.ok and each.entry.kind != before[each]]
        for each in changed:
            plan, spec = each.program.plan, each.program.spec
            each.program = plan.add(each.implementation, spec, each.entry.kind)
            each.entry.sha256 = ""
        self._start(changed, "Linking with {build}")

    def _start(self, benchmarks: list[Benchmark], title: str) -> None:
        """Build the programs that are planned, and give each benchmark its runner."""
        planned = [each for each in benchmarks if each.ok and not each.entry.sha256]
        self.build_programs((each.program for each in planned), title)
        for benchmark in planned:
            with benchmark.attempt():
                benchmark.program.require_built()
                benchmark.entry.sha256 = digest(benchmark.program.executable)
                benchmark.runner = Runner(
                    benchmark.program, self.target, self._timeout, self.message_bytes
                )

    def verified_apart(self, implementation: Implementation, like: Benchmark) -> Benchmark:
        """An implementation of the catalogue in the build of `like`, that has matched its KATs."""
        reference = self._apart(implementation, like.program.plan)
        self._start([reference], f"Building {implementation.scheme} to compare with")
        if not reference.ok:
            raise Failure(reference.entry.status, f"{reference}: {reference.entry.detail}")
        check_known_answers(reference)
        return reference

    def verify(self) -> None:
        self._settle_kinds([each for each in self.running if each.entry.source])
        work = partial(verify, seconds=self.round_trip_seconds)
        progress.each("Verifying", self._with_references, work, self.target.jobs)
        for benchmark in filter(self._references.__contains__, self.running):
            with benchmark.attempt():
                exchange.check(benchmark, self._references[benchmark])
        for benchmark in (each for each in self.running if each.implementation.external):
            with benchmark.attempt():
                same_sizes.compare(benchmark, partial(self.verified_apart, like=benchmark))
        self._resolver.after_verifying()
        agreement.check(self.running)
        same_sizes.note_same_sets([each for each in self.running if each.implementation.external])
        for benchmark in self.running:
            if benchmark.program.toolchain.symmetric.keeps_own:
                borrowed.note(benchmark)

    def require_kept_registers(self) -> None:
        """Only the runner can restore the callee-saved registers that a scheme changes, so such a
        scheme cannot be linked into any other program."""
        for benchmark in (each for each in self.running if each.runner.protects_registers):
            benchmark.fail(Failure(Status.UNSUPPORTED, "it changes callee-saved registers"))

    def describe(self, measured: list[str], command: list[str]) -> RunInfo:
        """The start of a run.json. Its entries are the benchmarks' own, and change with them."""
        signs = any(each.implementation.primitive.has_messages for each in self.benchmarks)
        return RunInfo(
            kembench=version("kembench"),
            commit=origin.own_commit(),
            command=command,
            started=now(),
            measured=measured,
            message_bytes=self.message_bytes if signs else None,
            machine=self.target.machine,
            builds=self.builds,
            packages={name: packages.versions()[name] for name in sorted(self.packages)},
            schemes={each.entry.scheme: each.implementation.info for each in self.benchmarks},
            entries=[each.entry for each in self.benchmarks],
        )

    def show_logs(self) -> None:
        """Print what the logs of the failures add to their causes, for commands that write no
        results folder."""
        shown = set()
        for each in self.failed:
            cause = each.entry.detail.partition(". ")[0]
            lines = each.results.files[each.entry.log].splitlines()[1:]
            more = "\n".join(x for x in lines if cause not in x and not _OF_NINJA.search(x)).strip()
            if more and more not in shown:
                say(f"\nFrom the log of {each}:\n{last_lines(more)}")
            shown.add(more)


@contextmanager
def open_matrix(options: BuildOptions, timing_command: str = "") -> Iterator[BuildMatrix]:
    """Connect to the target, and fetch the packages. A caller that will take timings gives its
    command line, and once its options have proved valid, waits to have this machine to itself."""
    chosen = options.selection.resolve(options.target)
    with ExitStack() as stack:
        target = stack.enter_context(closing(connect(options.target)))
        matrix = BuildMatrix(options, chosen, target)
        waiting = (
            "Another kembench is running on this machine, and timing needs an idle one. Waiting "
            "for it to finish."
        )
        lock = Path(tempfile.gettempdir()) / "kembench.lock"
        stack.enter_context(locked(lock, waiting, timing_command, shared=not timing_command))
        yield matrix
