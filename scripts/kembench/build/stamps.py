"""Decide by content whether a build output is up to date.

Ninja compares times, so it misses a file that was replaced by an older one, and any change of the
compiler, a library or the environment. Each output therefore has a stamp file: a hash of all that
went into it, followed by the names of those files. An output whose stamp does not match is
removed."""

import hashlib
import os
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from kembench.build import commands
from kembench.util.hashing import digest

_SEARCH_PATHS = ["CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"]
_ENVIRONMENT = [
    *_SEARCH_PATHS,
    *("LIBRARY_PATH", "LD_RUN_PATH", "COMPILER_PATH", "GCC_EXEC_PREFIX", "CCC_OVERRIDE_OPTIONS"),
    *("SDKROOT", "DEVELOPER_DIR", "MACOSX_DEPLOYMENT_TARGET", "SOURCE_DATE_EPOCH"),
]
_INCLUDE_OPTIONS = ("-I", "-iquote", "-isystem", "-idirafter")


@dataclass(frozen=True)
class Step:
    inputs: list[Path]
    command: list[str]
    is_compiler: bool = True  # It runs a C compiler, which can be asked what else it uses.


def environment() -> list[str | None]:
    """The variables that change what a compiler makes."""
    return [os.getenv(name) for name in _ENVIRONMENT]


def _headers_in(folder: str) -> list[str]:
    """The headers and subfolders of an include folder. A new one can hide a later folder's header,
    and so change the output although no file that was read has changed."""
    try:
        return sorted(e.name for e in os.scandir(folder) if e.name.endswith(".h") or e.is_dir())
    except OSError:
        return []


def _changed_since(file: str, moment: int) -> bool:
    try:
        return Path(file).stat().st_ctime_ns > moment
    except OSError:
        return False


class Stamps:
    """The stamps of the commands that run in `folder`."""

    def __init__(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self._folder = folder
        self._identity = cache(lambda compiler: commands.identity(compiler, folder))
        self.library_folders = cache(lambda compiler: commands.library_folders(compiler, folder))
        self._digest, self._headers_in = cache(digest), cache(_headers_in)

    def _forget_files(self) -> None:
        self._digest.cache_clear()
        self._headers_in.cache_clear()

    def _files_read(self, output: Path, step: Step) -> list[str] | None:
        """The files that a step read, or would read if they existed. None if that is unknown."""
        command, folder = commands.words(step.command), self._folder
        files = [*step.inputs, *commands.named_files(command, folder)]
        if not step.is_compiler:
            return sorted(set(map(str, files)))
        if "-MD" in command:
            if (depfile := Path(f"{output}.d")) not in files:
                return None
            files.remove(depfile)
            listed = commands.parse_depfile(os.fsdecode(depfile.read_bytes()))
            files += [folder / name for name in listed]
            if not all(self._digest(str(file)) for file in files):
                return None
        if "-c" in command:
            folders = [folder, *(folder / each for each in commands.values(command, "-I"))]
            files += commands.assembler_files(step.inputs, folders)
        else:
            folders_of_linker = self.library_folders(commands.driver(step.command))
            for _, choices in commands.library_choices([*command, "-lc"], folders_of_linker):
                files += [folder / choice for choice in choices]
            files += [member for file in files for member in commands.thin_members(file)]
        return sorted(set(map(str, files)))

    def _hash(self, output: Path, step: Step, files: list[str]) -> str:
        native = [word for word in step.command if word.endswith("=native")]
        searched = commands.values(step.command, *_INCLUDE_OPTIONS)
        searched += [each for name in _SEARCH_PATHS for each in os.getenv(name, "").split(":")]
        if "-c" in step.command:
            searched.append(str(step.inputs[0].parent))
        folders = [f for f in searched if f.startswith("/") and not f.startswith(str(self._folder))]
        state = [
            output.stat().st_mtime_ns,
            step.command,
            step.is_compiler and self._identity((*commands.driver(step.command), *native)),
            environment(),
            list(map(self._headers_in, folders)),
            "\n".join(map(self._digest, files)),
        ]
        return hashlib.sha256(ascii(state).encode()).hexdigest()

    def _is_current(self, output: Path, step: Step) -> bool:
        try:
            recorded, *files = os.fsdecode(Path(f"{output}.stamp").read_bytes()).split("\0")
            return recorded == self._hash(output, step, files)
        except FileNotFoundError:
            return False

    @contextmanager
    def building(self, steps: Mapping[Path, Step]) -> Iterator[None]:
        """Remove the outputs that are out of date, and stamp those that the block makes."""
        self._forget_files()
        kept = {}
        for output, step in steps.items():
            if self._is_current(output, step):
                kept[output] = output.stat().st_mtime_ns
            else:
                output.unlink(missing_ok=True)
        started = time.time_ns()
        try:
            yield
        finally:
            self._forget_files()
            outputs, edited = set(map(str, steps)), cache(lambda f: _changed_since(f, started))
            for output, step in steps.items():
                if not output.exists() or output.stat().st_mtime_ns == kept.get(output):
                    continue
                if (read := self._files_read(output, step)) is None:
                    continue
                # Ninja's own times are right for the files that it makes.
                files = [file for file in read if file not in outputs]
                if not any(map(edited, files)):
                    lines = [self._hash(output, step, files), *files]
                    Path(f"{output}.stamp").write_bytes(os.fsencode("\0".join(lines)))
