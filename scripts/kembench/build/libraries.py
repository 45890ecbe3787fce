"""The libraries that a program links besides the C library, and which of them it calls."""

import hashlib
import os
import re
from dataclasses import dataclass
from pathlib import Path

from kembench.build import commands, symbols
from kembench.build.plan import Program
from kembench.util import tools
from kembench.util.hashing import digest

_OF_THE_SYSTEM = re.compile(r"lib(c|m|mvec|pthread|dl|rt|gcc|gcc_s|System)$|ld[-\d]|ld$")
_FILE_NAME = re.compile(r"\.(a|o|dylib|so(\.\d+)*)$")
_OF_CXX = ("libstdc++", "libc++")
_OPENED = "a library opened by dlopen"


@dataclass(frozen=True)
class Library:
    name: str  # Such as libgmp.
    file: Path | None = None  # None if the file was not found.

    @property
    def is_static(self) -> bool:
        return self.file is not None and self.file.suffix in (".a", ".o")

    @property
    def sha256(self) -> str:
        """Empty if the file was not found. That of a thin archive covers its members."""
        own = digest(self.file) if self.file else ""
        members = map(digest, commands.thin_members(self.file) if self.file else [])
        return hashlib.sha256(text.encode()).hexdigest() if (text := "".join(members)) else own


def _name(file: str) -> str:
    return _FILE_NAME.sub("", Path(file).name)


def names(libraries: list[Library]) -> str:
    return ", ".join(library.name for library in libraries)


def archives(libraries: list[Library]) -> list[Path]:
    return [library.file for library in libraries if library.file and library.is_static]


def shared(libraries: list[Library]) -> list[Library]:
    return [library for library in libraries if not library.is_static]


def beyond_the_language(libraries: list[Library]) -> list[Library]:
    return [library for library in libraries if library.name not in _OF_CXX]


def linked(program: Program) -> list[Library]:
    """The libraries that the link command names. The program need not be built yet."""
    graph, step = program.plan.graph, program.plan.graph.steps[program.executable]
    command = commands.words(step.command)
    folders = graph.stamps.library_folders(commands.driver(step.command))
    found = [
        Library(_name(name), next((f for c in choices if (f := graph.folder / c).is_file()), None))
        for name, choices in commands.library_choices(command, folders)
    ]
    objects = {str(each) for each in step.inputs if each in graph.steps}
    given = [x for x in command if x not in objects and _FILE_NAME.search(x) and x[0] != "-"]
    files = [file for word in given if (file := graph.folder / word) not in graph.steps]
    found += [Library(_name(file.name), file) for file in files if file.is_file()]
    return [each for each in dict.fromkeys(found) if not _OF_THE_SYSTEM.match(each.name)]


def loaded(program: Program) -> list[Path]:
    """The shared libraries that the program would load if it started now, as ldd finds them."""
    if program.toolchain.platform.static or program.toolchain.is_apple:
        return []
    folder, tracing = program.plan.graph.folder, {**os.environ, "LD_TRACE_LOADED_OBJECTS": "1"}
    listing = tools.run([program.executable], cwd=folder, env=tracing, errors="surrogateescape")
    return list(map(Path, re.findall(r"^\t(?:.*? => )?(/.*) \(0x\w+\)$", listing.stdout, re.M)))


def may_open_libraries(program: Program) -> bool:
    files = [*program.objects, *archives(linked(program))]
    return any(b"dlopen" in file.read_bytes() for file in files)


def called(program: Program) -> list[Library]:
    """The libraries that the scheme's code calls. One that is linked but unused is left out."""
    toolchain = program.toolchain
    found = {each.name: each for each in linked(program)}
    for file in loaded(program):
        name = _name(file.name)
        if not _OF_THE_SYSTEM.match(name) and not found.get(name, Library(name)).is_static:
            found[name] = Library(name, file)
    if not found and not may_open_libraries(program):
        return []

    in_program = symbols.table(toolchain, program.inputs).defined
    wanted = symbols.table(toolchain, [program.adapter, *program.objects]).undefined - in_program
    tables = {file: symbols.table(toolchain, [file]) for file in archives(list(found.values()))}
    for _ in tables:  # One static library may call another.
        reached = [table for table in tables.values() if table.defined & wanted]
        wanted = wanted.union(*(table.undefined - in_program for table in reached))
    imported = wanted & symbols.table(toolchain, [program.executable]).undefined

    def is_called(library: Library) -> bool:
        if library.file is None:
            return True
        if library.is_static:
            return bool(wanted & tables[library.file].defined)
        exported = symbols.exported(toolchain, library.file)
        return not exported or bool(imported & exported)  # A linker script exports nothing itself.

    return [*filter(is_called, found.values()), *([Library(_OPENED)] * ("dlopen" in imported))]


def versions(libraries: list[Library], packages: list[str]) -> dict[str, str]:
    """The version of each of pkg-config's `packages`, and a hash of each other library."""
    found = {each.name: each.sha256 for each in libraries}
    found = {name: f"sha256:{value}" if value else "unknown" for name, value in found.items()}
    for package in packages:
        flags = tools.answer("pkg-config", "--libs-only-l", "--", package).split()
        own = {f"lib{name}" for name in commands.values(flags, "-l")}
        version = tools.answer("pkg-config", "--modversion", "--", package)
        if version and (own & set(found) or not own):
            found = {name: found[name] for name in found if name not in own} | {package: version}
    return found
