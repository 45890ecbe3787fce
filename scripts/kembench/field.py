"""The field of a run: every selected implementation in every build, built and verified."""

import hashlib
import os
import re
import shlex
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager, nullcontext
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from kembench import packages, paths, progress, round_trips
from kembench.added import agreement
from kembench.added.prepare import prepare
from kembench.build.plan import MissingLibrary, Plan, first_error
from kembench.build.toolchain import Toolchain, toolchains
from kembench.catalogue.model import Implementation
from kembench.catalogue.select import match_names
from kembench.catalogue.selection import Selection
from kembench.catalogue.vectors import Record
from kembench.console import say
from kembench.contender import NOT_FAILURES, Contender, Failure
from kembench.errors import UsageError
from kembench.files import locked
from kembench.results.model import Entry
from kembench.targets.base import Target
from kembench.targets.connect import connect
from kembench.verify import verify

DEFAULT_TIMEOUT = 60
_EMULATOR_SLOWDOWN = 10


@dataclass(frozen=True)
class Request:
    selection: Selection
    compilers: list[str] = field(default_factory=list)
    flags: list[str] = field(default_factory=list)
    target: str = "local"
    timeout: float = DEFAULT_TIMEOUT
    quick: bool = False  # Allow less time for round trips.
    counter: str | None = None  # Only its name is checked here.


def _counter_names() -> list[str]:
    """Those of every system. Only a built runner can tell which of them work on the target."""
    sources = sorted((paths.ROOT / "platforms").glob("counter_*.c"))
    text = "".join(source.read_text(encoding="utf-8") for source in sources)
    return re.findall(r'struct counter \w+ = \{\s*"([^"]+)"', text)


def _refusal(toolchain: Toolchain) -> str:
    """What the compiler says if it does not take these flags."""
    command = [*toolchain.command, *toolchain.flags, "-E", "-x", "c", os.devnull]
    with tempfile.TemporaryDirectory() as folder:
        done = subprocess.run(
            command, capture_output=True, text=True, errors="replace", cwd=folder, check=False
        )
    return f"{toolchain.name}: {first_error(done.stderr)}" if done.returncode else ""


class Field:
    def __init__(self, request: Request, chosen: list[Implementation], target: Target) -> None:
        self.target = target
        self.notes: list[str] = []
        self._added: dict[Contender, Record] = {}  # With the first KAT record of each.
        self.toolchains = toolchains(request.compilers, request.flags, target)
        if request.flags and all(refusals := [_refusal(each) for each in self.toolchains]):
            raise UsageError(f"The compiler refuses --cflags. Correct them. {refusals[0]}")
        self._round_trip_seconds = round_trips.seconds_allowed(
            quick=request.quick, emulated=target.machine.emulated
        )
        chosen = self._for_this_architecture(chosen, bool(request.selection.implementations))
        self.packages = {packages.COMMON, *(each.package for each in chosen if each.package)}
        packages.fetch(self.packages)
        self.plans = [Plan(toolchain) for toolchain in self.toolchains]
        timeout = request.timeout * (_EMULATOR_SLOWDOWN if target.machine.emulated else 1)
        self.contenders = [
            self._enter(each, plan, timeout) for plan in self.plans for each in chosen
        ]

    def note(self, text: str) -> None:
        """Tell the user now, and the reader of the report later."""
        self.notes.append(text)
        say(text, "yellow")

    def _for_this_architecture(
        self, chosen: list[Implementation], by_name: bool
    ) -> list[Implementation]:
        """Another architecture's code gets a row only if it was asked for by name."""
        here = self.target.machine.architecture
        # An added scheme with nothing that runs here must not vanish from the run.
        runnable = {each.scheme for each in chosen if each.architecture in (None, here)}
        stranded = [each for each in chosen if each.added and each.scheme not in runnable]
        native = [each for each in chosen if each.architecture in (None, here)]
        foreign = sorted({each.name for each in chosen if each not in native + stranded})
        if not native and not stranded:
            raise UsageError(
                f"The {', '.join(foreign)} code needs {chosen[0].architecture}, and the target "
                f"is {here}. Choose another --impl, or a --target that can run it."
            )
        if foreign and not by_name:
            self.note(f"Passed over the {', '.join(foreign)} code: the target is {here}.")
            return native + stranded
        return chosen

    def _enter(self, implementation: Implementation, plan: Plan, timeout: float) -> Contender:
        entry = Entry(
            scheme=implementation.scheme,
            implementation=implementation.name,
            build=plan.toolchain.name,
            kind=implementation.kind,
        )
        recipe, machine = implementation.recipe(), self.target.machine
        contender = Contender(implementation, recipe, plan, self.target, entry, timeout)
        entry.notes += recipe.notes
        with contender.attempt():
            if implementation.architecture not in (None, machine.architecture):
                raise Failure("unsupported", f"needs {implementation.architecture}")
            if lacking := sorted(set(recipe.features) - set(machine.features)):
                raise Failure("unsupported", f"this CPU lacks {', '.join(lacking)}")
            if not recipe.added:
                self._plan(contender)
        return contender

    def _plan(self, contender: Contender) -> None:
        """An added scheme takes trial builds, so it is planned only once the folder is locked."""
        entry, recipe = contender.entry, contender.recipe
        try:
            if recipe.added:
                self._added[contender] = prepare(contender, recipe.added)
            else:
                contender.program = contender.plan.add(entry.scheme, entry.implementation, recipe)
        except MissingLibrary as missing:
            raise Failure("unsupported", str(missing)) from None
        entry.flags = shlex.join(contender.program.flags)

    @property
    def running(self) -> list[Contender]:
        """Those that nothing has gone wrong with."""
        return [contender for contender in self.contenders if contender.ok]

    @property
    def failed(self) -> list[Contender]:
        return [each for each in self.contenders if each.entry.status not in NOT_FAILURES]

    def build(self) -> None:
        for contender in self.running:
            if contender.recipe.added:
                with contender.attempt():
                    self._plan(contender)
        for plan in self.plans:
            own = [contender for contender in self.running if contender.plan is plan]
            title = f"Building with {plan.toolchain.name}"
            logs = plan.graph.build([contender.program.runner for contender in own], title)
            for contender in own:
                runner = contender.program.runner
                with contender.attempt():
                    if runner in logs:
                        raise Failure("build-failed", first_error(logs[runner]), logs[runner])
                    contender.entry.sha256 = hashlib.sha256(runner.read_bytes()).hexdigest()
                    contender.installed = self.target.install(runner)

    def verify(self) -> None:
        work = partial(verify, seconds=self._round_trip_seconds)
        progress.each("Verifying", self.running, work, self.target.jobs)
        agreement.check(self._added)

    def show_logs(self) -> None:
        """For commands that have no results folder to keep them in."""
        for contender in self.failed:
            say(f"\n{contender}: {contender.log[-3000:]}")


@contextmanager
def open_field(
    request: Request, lock: AbstractContextManager[None] | None = None
) -> Iterator[Field]:
    """Connect, fetch and plan. No other process touches these builds until the block ends. `lock`
    is held as long, and is waited for only once the request has proved valid."""
    if request.counter:
        match_names([request.counter], _counter_names(), "counter")
    chosen = request.selection.resolve()
    with ExitStack() as stack:
        target = stack.enter_context(closing(connect(request.target)))
        opened = Field(request, chosen, target)
        stack.enter_context(lock or nullcontext())
        folders: set[Path] = {toolchain.folder for toolchain in opened.toolchains}
        for folder in sorted(folders):
            stack.enter_context(locked(folder / "lock", "Waiting for another kembench to finish."))
        yield opened
