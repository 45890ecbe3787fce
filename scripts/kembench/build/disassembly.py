"""The machine instructions of a program, and which of them are the scheme's."""

import re
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import Literal, NamedTuple

from kembench.build import binutils, libraries, symbols
from kembench.build.plan import Program
from kembench.util.hashing import digest

_FUNCTION = re.compile(r"\n([0-9a-f]+) <(.+)>:(?=\n)")
_INSTRUCTION = re.compile(r"^\s*([0-9a-f]+):\s+(\S.*)", re.MULTILINE)


Origin = Literal["scheme", "common", "runner", "library"]


class Disassembled(NamedTuple):
    name: str  # As C spells it.
    address: int
    origin: Origin
    listing: str


class Instruction(NamedTuple):
    address: int
    text: str


@lru_cache(maxsize=4)
def _listing(objdump: str, executable: Path, _digest: str) -> str:
    return binutils.output([objdump, "-d", "--no-show-raw-insn", executable])


def listing(program: Program) -> str:
    executable = program.executable
    return _listing(program.toolchain.tool("objdump"), executable, digest(executable))


def stem(name: str) -> str:
    """A symbol's name without what a compiler adds to its copies of a function."""
    return name[:1] + name[1:].partition(".")[0]


def _defined(program: Program, files: list[Path]) -> set[str]:
    return set(map(stem, symbols.names(program.toolchain, files, defined=True)))


def functions(program: Program) -> Iterator[Disassembled]:
    """The code under each symbol. Its static libraries are part of the scheme. A name that several
    parts have is judged by its place: the linker gets the runner, the common code, the adapter and
    then the scheme."""
    archives = libraries.archives(libraries.called(program))
    own = _defined(program, [program.adapter, *program.objects, *archives])
    runner, common = _defined(program, program.harness), _defined(program, program.common)
    _, *parts = _FUNCTION.split(listing(program))
    is_after_runner = is_after_adapter = False
    for at, symbol, body in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
        symbol = symbol.removeprefix("_" * program.toolchain.is_apple)
        name = stem(symbol)
        is_after_adapter |= name == "kembench_keygen"
        is_after_runner |= symbol in common and name not in runner
        origin: Origin = "runner" if name in runner else "library"
        if name in own and (is_after_adapter or not (name in runner or name in common)):
            origin = "scheme"
        elif name in common and (is_after_runner or name not in runner):
            origin = "common"
        yield Disassembled(symbol, int(at, 16), origin, body)


def of_scheme(program: Program) -> Iterator[Instruction]:
    for each in (each for each in functions(program) if each.origin == "scheme"):
        found = _INSTRUCTION.findall(each.listing)
        yield from (Instruction(int(at, 16), text) for at, text in found)
