"""Build and verify every selected implementation with every compiler and set of flags."""

import shlex
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from kembench.build import libraries, origin
from kembench.build.ninja import first_error
from kembench.build.plan import Plan
from kembench.build.prefixes import Prefixes
from kembench.build.symmetric import code, parts
from kembench.build.toolchain import symmetric_settings, toolchains
from kembench.catalogue import packages
from kembench.catalogue.load import own_folders
from kembench.catalogue.selection import Selection
from kembench.catalogue.vectors import KatRecord
from kembench.model.failure import Failure
from kembench.model.primitive import DEFAULT_MESSAGE_BYTES, MOST_MESSAGE_BYTES
from kembench.model.run import Entry, EntryResults
from kembench.model.scheme import BuildSpec, Implementation
from kembench.model.status import Status
from kembench.runner import borrowed, exchange, fastest, round_trips, trials
from kembench.runner.benchmark import Benchmark
from kembench.runner.client import Runner
from kembench.runner.verify import verify
from kembench.targets.base import Target
from kembench.targets.connect import connect
from kembench.util import progress
from kembench.util.console import say
from kembench.util.errors import UsageError
from kembench.util.files import locked
from kembench.util.hashing import digest
from kembench.util.text import listing

DEFAULT_TIMEOUT = 60
_EMULATOR_SLOWDOWN = 10


@dataclass(frozen=True)
class BuildOptions:
    selection: Selection
    compilers: list[str] = field(default_factory=list)
    flags: list[str] = field(default_factory=list)
    target: str = "local"
    timeout: float = DEFAULT_TIMEOUT
    quick: bool = False  # Allow less time for round trips.
    message_bytes: int = DEFAULT_MESSAGE_BYTES
    symmetric: list[str] = field(default_factory=list)
    prefixes: dict[str, Path] = field(default_factory=dict)  # Of the user's own libraries.

    def __post_init__(self) -> None:
        symmetric_settings(self.symmetric)
        if not 1 <= self.timeout <= 86_400:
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
        self._added = [word for each in options.selection.added for word in ("--add", str(each))]
        self.toolchains = toolchains(options.compilers, options.flags, target, options.symmetric)
        self.builds = {toolchain.name: toolchain.info for toolchain in self.toolchains}
        emulated = target.machine.emulated
        self._timeout = options.timeout * (_EMULATOR_SLOWDOWN if emulated else 1)
        self._seconds = round_trips.seconds_allowed(quick=options.quick, emulated=emulated)
        chosen = self._for_this_architecture(chosen, bool(options.selection.implementations))
        self.packages = {packages.COMMON, *(each.package for each in chosen if each.package)}
        if any(toolchain.symmetric == "fastest" for toolchain in self.toolchains):
            self.packages.add(parts.S2N_PACKAGE)
        packages.fetch(self.packages)
        self.plans = [Plan(each, target.machine.features) for each in self.toolchains]
        self.benchmarks: list[Benchmark] = []
        self._specs: dict[Benchmark, BuildSpec] = {}
        self._first_records: dict[Benchmark, KatRecord] = {}  # For external folders only.
        self._prefixes = Prefixes(options.prefixes)
        # What each library is checked against. Unless that was selected too, it is not measured.
        self._references: dict[Benchmark, Benchmark] = {}
        self.benchmarks += [self._new(each, plan) for plan in self.plans for each in chosen]
        for name in self._prefixes.unused(chosen, self._specs.values()):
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
        kept = native + [each for each in chosen if each.external and each.scheme not in runnable]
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
        own_spec = implementation.own_spec if plan.toolchain.symmetric == "own" else None
        spec, machine = (own_spec or implementation.spec)(), self.target.machine
        entry = Entry(
            scheme=implementation.scheme,
            implementation=implementation.name,
            build=plan.toolchain.name,
            kind=implementation.kind,
            notes=spec.notes,
        )
        benchmark = Benchmark(implementation, EntryResults(entry))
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
        spec = self._specs[benchmark]
        if implementation.external:
            start = partial(Runner, target=self.target, timeout=self._timeout)
            spec, self._first_records[benchmark] = trials.resolve(
                benchmark, plan, self.target.machine, start
            )
        elif spec.meta and spec.meta.parents[1] not in own_folders():
            entry.source = origin.describe(spec.meta.parent, spec, plan.scheme_compiler(spec))
        if not implementation.external:
            spec = self._prefixes.attach(implementation.library, spec, plan.toolchain, entry)
        program = benchmark.program = plan.add(implementation, spec, entry.kind)
        entry.form = spec.form if implementation.primitive.has_messages else None
        entry.flags = shlex.join(program.flags)
        if not implementation.external:
            linked = libraries.versions(libraries.linked(program), spec.libraries)
            entry.libraries = linked | entry.libraries
        if reference := implementation.reference:
            key = reference.scheme, reference.name, entry.build
            known = [each for each in self._specs if each.entry.key == key]
            self._references[benchmark] = known[0] if known else self._new(reference, plan)
            if not known:
                with self._references[benchmark].attempt():
                    self._plan(self._references[benchmark], plan)

    @property
    def _with_references(self) -> list[Benchmark]:
        needed = [self._references[each] for each in self.running if each in self._references]
        return [each for each in dict.fromkeys(self.running + needed) if each.ok]

    def build_each(self, outputs: dict[Benchmark, list[Path]], title: str) -> dict[Path, str]:
        """Build the benchmarks' outputs, and return the log of each one that failed."""
        logs: dict[Path, str] = {}
        for plan in self.plans:
            own = [path for each in outputs if each.program.plan is plan for path in outputs[each]]
            logs |= plan.graph.build(own, title.replace("{build}", plan.toolchain.name))
        return logs

    def _settle_symmetric(self, plan: Plan) -> None:
        """Record a build's symmetric code. If none can be chosen, its benchmarks fail."""
        name, setting = plan.toolchain.name, plan.toolchain.symmetric
        info, rows = self.builds[name], [each for each in self.running if each.entry.build == name]
        try:
            if setting == "fastest" and rows:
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
        executables = {each: [each.program.executable] for each in self._with_references}
        logs = self.build_each(executables, "Building with {build}")
        for benchmark, (executable,) in executables.items():
            with benchmark.attempt():
                if log := logs.get(executable):
                    raise Failure(Status.BUILD_FAILED, first_error(log), log)
                benchmark.entry.sha256 = digest(executable)
                benchmark.runner = Runner(
                    benchmark.program, self.target, self._timeout, self.message_bytes
                )

    def _advise_on_kats(self) -> None:
        added = [each for each in self.running if each.implementation.external]
        lacking = {b.entry.scheme: b.implementation for b in added if b.entry.kat == "none"}
        for scheme, implementation in list(lacking.items())[:1]:
            assert implementation.external
            folder = implementation.external().path
            save = shlex.join(["kembench", "kat", scheme, *self._added, "--count", "10"])
            say(
                f"No KAT came with {listing(lacking, most=4)}, so a change of its outputs would "
                f"go unnoticed. Once you trust the code, save one:\n"
                f"  {save} > kat.tmp && mv kat.tmp {shlex.quote(str(folder / 'kat.rsp'))}",
                "yellow",
            )

    def verify(self) -> None:
        work = partial(verify, seconds=self._seconds)
        progress.each("Verifying", self._with_references, work, self.target.jobs)
        for benchmark in filter(self._references.__contains__, self.running):
            with benchmark.attempt():
                exchange.check(benchmark, self._references[benchmark])
        trials.check_agreement(self._first_records)
        self._advise_on_kats()
        for benchmark in self.running:
            if benchmark.program.toolchain.symmetric == "own":
                borrowed.note(benchmark)

    def show_logs(self) -> None:
        """Print the logs of the failures, for commands that write no results folder."""
        for each in self.failed:
            say(f"\n{each}: {each.results.files[each.entry.log][-3000:]}")


@contextmanager
def open_matrix(options: BuildOptions, timing_command: str = "") -> Iterator[BuildMatrix]:
    """Connect to the target, fetch the packages, and lock the build folders for the block.

    A caller that will take timings gives its command line. Once the options have proved valid, it
    then waits until no other such command is running on this machine."""
    chosen = options.selection.resolve(options.target)
    with ExitStack() as stack:
        target = stack.enter_context(closing(connect(options.target)))
        matrix = BuildMatrix(options, chosen, target)
        if timing_command:
            waiting = (
                "Another kembench is running on this machine, and this one would disturb its "
                "timing. Waiting for it to finish."
            )
            lock = Path(tempfile.gettempdir()) / "kembench.lock"
            stack.enter_context(locked(lock, waiting, timing_command))
        for folder in sorted({toolchain.folder for toolchain in matrix.toolchains}):
            waiting = "Waiting for another kembench to finish."
            stack.enter_context(locked(folder / "lock", waiting, timing_command))
        yield matrix
