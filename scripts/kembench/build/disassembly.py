"""The machine instructions of a program, and which of them are the scheme's."""

import re
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from kembench.build import binutils, libraries, symbols
from kembench.build.plan import Program
from kembench.util.hashing import digest

_FUNCTION = re.compile(r"^([0-9a-f]+) <(.+)>:$", re.MULTILINE)
_INSTRUCTION = re.compile(r"^\s*([0-9a-f]+):\s+(\S.*)", re.MULTILINE)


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


def of_scheme(program: Program) -> Iterator[Instruction]:
    """Those of the scheme and its static libraries. A name that the runner or the common code has
    too is the scheme's only after the adapter, which is linked between them."""
    archives = libraries.archives(libraries.called(program))
    own = _defined(program, [program.adapter, *program.objects, *archives])
    others = _defined(program, [*program.harness, *program.common])
    _, *parts = _FUNCTION.split(listing(program))
    is_after_adapter = False
    for symbol, body in zip(parts[1::3], parts[2::3], strict=True):
        name = stem(symbol.removeprefix("_" * program.toolchain.is_apple))
        is_after_adapter |= name == "kembench_keygen"
        if name in own and (is_after_adapter or name not in others):
            yield from (Instruction(int(at, 16), text) for at, text in _INSTRUCTION.findall(body))
