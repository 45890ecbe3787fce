"""Work out from a compiler's command line which programs it runs and which files it reads."""

import os
import re
import shutil
from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile
from pathlib import Path

from kembench.util import tools
from kembench.util.hashing import digest

_ASSEMBLER_INCLUDE = re.compile(rb'\.inc(?:lude|bin)\s+\\?"([^"\\\n]+)')
_SHARED_SUFFIXES = (".so", ".dylib", ".tbd")


def driver(command: Sequence[str]) -> tuple[str, ...]:
    """The words that name the compiler, as in `gcc`, `ccache gcc` or `zig cc`."""
    named = takewhile(lambda word: not word.startswith("-"), command[1:])
    return (command[0], *(word for word in named if not word.endswith((".o", ".c", ".cc"))))


def _ask(command: Sequence[str], folder: Path) -> str:
    environment = {**os.environ, "LC_ALL": "C"}
    done = tools.run(command, cwd=folder, env=environment, errors="surrogateescape")
    return done.stdout + done.stderr


def identity(compiler: Sequence[str], folder: Path) -> str:
    """A text that changes whenever the compiler does: the commands that it would run, and hashes of
    those programs. This covers a wrapper's added flags and the compiler behind it."""
    trial = [*compiler, "-###", "-pipe", "-c", "-x", "c", os.devnull, "-o", os.devnull]
    steps = re.findall(r'^ ("[^"]+"|\S+)(.*)', _ask(trial, folder), re.MULTILINE)
    linker = _ask([*compiler, "-print-prog-name=ld"], folder).strip()
    programs = [*compiler, *(program.strip('"') for program, _ in steps), linker]
    return repr([steps, [digest(shutil.which(each) or each) for each in programs]])


def words(command: Iterable[str]) -> list[str]:
    """The command, with the options inside -Wl, -Wa and -Wp split into separate words."""
    return [
        part
        for word in command
        for part in (word.split(",")[1:] if word.startswith(("-Wl,", "-Wa,", "-Wp,")) else [word])
        if part != "-Xlinker"
    ]


def values(command: Sequence[str], *options: str) -> list[str]:
    """The values of options that may be written as `-Ifolder` or as `-I folder`."""
    return [
        word.removeprefix(option) or following
        for word, following in zip(command, [*command[1:], ""], strict=False)
        if word.startswith(options)
        for option in options
        if word.startswith(option)
    ]


def library_folders(compiler: Sequence[str], folder: Path) -> list[str]:
    """Where the linker looks after the folders of -L."""
    found = re.search(r"^libraries: =(.*)", _ask([*compiler, "-print-search-dirs"], folder), re.M)
    listed = [*(found[1] if found else "").split(":"), *os.getenv("LIBRARY_PATH", "").split(":")]
    return [*filter(None, listed), "/usr/local/lib"]


def library_choices(
    command: Sequence[str], folders: Sequence[str]
) -> Iterator[tuple[str, list[Path]]]:
    """For each -l, its name and the files that could satisfy it, in the linker's order."""
    folders = [*values(command, "-L"), *folders]
    static = "-static" in command
    for index, word in enumerate(command):
        if word in ("-Bstatic", "-Bdynamic"):
            static = word == "-Bstatic"
        elif word.startswith("-l"):
            name = values(command[index : index + 2], "-l")[0]
            suffixes = (".a",) if static else (*_SHARED_SUFFIXES, ".a")
            files = [name[1:]] if name.startswith(":") else [f"lib{name}{s}" for s in suffixes]
            yield files[0], [Path(folder, file) for folder in folders for file in files]


def named_files(command: Sequence[str], folder: Path) -> list[Path]:
    """The existing files that the command names as `file`, `@file` or `-specs=file`."""
    names = [
        word.partition("=")[2] if word.startswith("-") else word.removeprefix("@")
        for word in command
    ]
    return [folder / name for name in names if name and os.path.isfile(folder / name)]  # noqa: PTH113


def parse_depfile(text: str) -> list[str]:
    """The prerequisites in the rules for make that a compiler's -M options write."""
    rules = text.replace("\\\n", " ").splitlines()
    return [
        re.sub(r"\\([ \t#:])", r"\1", word).replace("$$", "$")
        for rule in rules
        for word in re.findall(r"(?:\\[ \t]|[^ \t])+", rule.rpartition(".o: ")[2])
    ]


def assembler_files(sources: Iterable[Path], folders: Sequence[Path]) -> list[Path]:
    """The files that `.include` and `.incbin` read, which the preprocessor does not report."""
    found: set[Path] = set()
    waiting = [source for source in sources if source.is_file()]
    while waiting:
        for name in _ASSEMBLER_INCLUDE.findall(waiting.pop().read_bytes()):
            files = {(folder / os.fsdecode(name)).resolve() for folder in folders} - found
            found |= files
            waiting += [file for file in files if file.is_file()]
    return sorted(found)


def thin_members(file: Path) -> list[Path]:
    """The files that a thin archive only names. Any other file has none."""
    if file.suffix != ".a" or not file.is_file():
        return []
    with file.open("rb") as stream:
        if stream.read(8) != b"!<thin>\n":
            return []
    listed = tools.run([tools.require("ar", "binutils"), "t", file], errors="surrogateescape")
    return list(map(Path, listed.stdout.splitlines()))
