"""Write and run a Ninja file. Paths and arguments are escaped, so they may hold any character."""

import os
import re
import resource
import shlex
import shutil
import signal
import subprocess
import sysconfig
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import nullcontext
from pathlib import Path

from kembench.build.stamps import Stamps, Step
from kembench.model.failure import Failure
from kembench.model.status import Status
from kembench.util import progress, tools
from kembench.util.errors import KembenchError, UsageError
from kembench.util.files import locked, valid_unicode, write_if_changed
from kembench.util.text import last_lines

Word = str | Path

_RULES = """\
pipe = |
rule run
  command = $words
  description = $out
"""
_USUAL_STACK = 8176 << 10  # On macOS. Linux gives a little more.
_STATUS = re.compile(r"\[(\d+)/(\d+)\] ")
_FAILED = re.compile(r"FAILED: (?:\[code=\d+\] )?(.*) \n")


def program() -> str:
    """The Ninja that was installed with kembench comes before any on the PATH. Each version
    discards the log of another, so a change of the PATH would otherwise rebuild everything."""
    return shutil.which("ninja", path=sysconfig.get_path("scripts")) or tools.require("ninja")


def _text(word: Word) -> str:
    if re.search(r"[\n\r\0]", str(word)):
        raise UsageError(f"Ninja cannot build with a line break in {str(word)!r}. Rename it.")
    return str(word).replace("$", "$$")


def _path(path: Path) -> str:
    return _text(path).replace(" ", "$ ").replace(":", "$:").replace("|", "${pipe}")


def _cause_of_death(status: int, log: str) -> str:
    """A line to add to the log if Ninja or the compiler was killed and could not say why."""
    if status > 0 and not re.search("Segmentation fault|core dumped", log):
        return ""
    cause = f"Ninja was killed ({signal.strsignal(-status)})" if status < 0 else "a tool crashed"
    limit = resource.getrlimit(resource.RLIMIT_STACK)[0]
    if status != -signal.SIGKILL and 0 <= limit < _USUAL_STACK:
        cause += (
            f", with the stack limited to {limit >> 10:,} KiB. Run kembench in a shell where "
            f"`ulimit -s` is at least {_USUAL_STACK >> 10}"
        )
    return f"\nkembench: error: {cause}\n"


def first_error(log: str) -> str:
    """The most informative line of a build log."""
    if found := re.search(r"^kembench: error: (.*)", log, re.MULTILINE):
        return found[1]
    telling = r"error:|undefined reference|multiple definition|cannot find"
    found = re.search(rf"[^/\n]*({telling}).*", log, re.IGNORECASE)
    lines = [line for line in log.splitlines() if line.strip() and not line.startswith("ninja: b")]
    return (found[0] if found else lines[-1] if lines else "it gave no message").strip()[:200]


def _edge(output: Path, step: Step) -> str:
    return (
        f"build {_path(output)}: run {' '.join(map(_path, step.inputs))}\n"
        f"  words = {_text(shlex.join(step.command))}\n"
    )


class Graph:
    """Build commands that run in `folder`. Each runs only if one of its inputs has changed, and at
    most once for one graph: what is linked later in a run has the objects that were verified, even
    if their sources have been edited since."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.steps: dict[Path, Step] = {}
        self.stamps = Stamps(folder)
        self._built: set[Path] = set()
        self._logs: dict[Path, str] = {}  # Of the targets that could not be built.

    def add(
        self,
        output: Path,
        inputs: Iterable[Path],
        command: Sequence[Word],
        *,
        is_compiler: bool = True,
    ) -> Path:
        step = Step(list(inputs), list(map(str, command)), is_compiler)
        _text(" ".join(step.command))
        if self.steps.get(output, step) != step:
            self._built.clear()
        self.steps[output] = step
        return output

    def add_tool(self, output: Path, inputs: Iterable[Path], command: Sequence[Word]) -> Path:
        """A step that runs no C compiler, and depends only on the files that it names."""
        return self.add(output, inputs, command, is_compiler=False)

    def compile(self, output: Path, source: Path, compiler: Sequence[Word]) -> Path:
        if source.suffix == ".s":  # Not preprocessed, so it has no dependencies to record.
            return self.add(output, [source], [*compiler, "-c", source, "-o", output])
        command = [*compiler, "-MD", "-MF", f"{output}.d", "-c", source, "-o", output]
        return self.add(output, [source], command)

    def _steps_for(self, targets: Iterable[Path]) -> dict[Path, Step]:
        found, waiting = {}, list(targets)
        while waiting:
            output = waiting.pop()
            if output in self.steps and output not in found and output not in self._built:
                found[output] = self.steps[output]
                waiting += found[output].inputs
        return found

    def _run(self, steps: dict[Path, Step], title: str) -> dict[Path, str]:
        """Run Ninja once, and return the log of each step that failed. A source that is missing
        would stop all of them, so it gets a rule, and its compiler then names it."""
        inputs = {path for step in steps.values() for path in step.inputs} - steps.keys()
        missing = [f"build {_path(path)}: phony\n" for path in inputs if not path.exists()]
        edges = [_edge(*each) for each in steps.items()]
        write_if_changed(self.folder / "build.ninja", "".join([_RULES, *missing, *edges]))
        logs: dict[Path | None, str] = defaultdict(str)
        failed = None
        with (
            progress.bar(title) if title else nullcontext() as bar,
            subprocess.Popen(
                [program(), "-k0", f"-j{os.cpu_count() or 1}"],
                cwd=self.folder,
                env={**tools.untranslated(), "NINJA_STATUS": "[%f/%t] "},
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                errors="surrogateescape",
            ) as ninja,
        ):
            for line in ninja.stdout or []:
                if status := _STATUS.match(line):
                    failed = None
                    if bar:
                        bar.update(int(status[1]), int(status[2]))
                    continue
                if (start := _FAILED.match(line)) and Path(start[1]) in steps:
                    failed = Path(start[1])
                logs[failed] += valid_unicode(line)
        rest = logs.pop(None, "")
        found = {output: log for output, log in logs.items() if output}
        if ninja.returncode < 0 or (ninja.returncode and not found):  # Ninja itself failed.
            found = dict.fromkeys(steps, rest) | found
        return {x: log + _cause_of_death(ninja.returncode, log) for x, log in found.items()}

    def build(self, targets: Sequence[Path], title: str) -> dict[Path, str]:
        """Build all that can be built, and return the log of each target that could not."""
        if not (steps := self._steps_for(targets)):
            return {}
        with locked(self.folder / "ninja.lock", ""), self.stamps.building(steps):
            failed = self._run(steps, title)
        logs = {}
        for output in steps if failed else []:
            if own := [failed[each] for each in self._steps_for([output]) if each in failed]:
                logs[output] = "".join(dict.fromkeys(reversed(own)))
        self._built |= steps.keys() - logs.keys()
        self._logs |= logs
        return {target: logs[target] for target in targets if target in logs}

    def require(self, target: Path) -> None:
        """Raise the failure of a target that `build` could not make."""
        if target not in self._built:
            log = self._logs[target]
            raise Failure(Status.BUILD_FAILED, first_error(log), log)

    def build_or_fail(self, targets: Sequence[Path], title: str) -> None:
        if logs := self.build(targets, title):
            raise KembenchError(f"{title} failed:\n{last_lines(next(iter(logs.values())))}")
