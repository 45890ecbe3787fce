"""Reading from a linked binary whose Keccak and generator it really uses."""

import re
import subprocess
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from kembench.build.lto import machine_code
from kembench.build.toolchain import Toolchain

_KECCAK = re.compile(r"keccak.*(permut|round_?const)|f1600|keccak_?[fp]$", re.IGNORECASE)
_GENERATOR = re.compile(r"_?(getrandom|getentropy|arc4random\w*|RAND_\w*bytes|s?rand(om)?)$")
# The seventh round constant, as a table or an instruction holds it.
_ROUND_CONSTANT = (0x8000000080008081).to_bytes(8, "little")


@dataclass(frozen=True)
class Table:
    """External symbols, as C spells them."""

    defined: set[str] = field(default_factory=set)
    tentative: set[str] = field(default_factory=set)
    undefined: set[str] = field(default_factory=set)


def _listing(toolchain: Toolchain, files: Iterable[Path], *options: str) -> list[list[str]]:
    readable = [str(machine_code(toolchain, file)) for file in files]
    command = [toolchain.tool("nm"), "-P", *options, *readable]
    done = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
    lines = [line for line in done.stdout.splitlines() if line and not line.endswith(":")]
    return [words for line in lines if len(words := line.split()) > 1]


def _in_c(toolchain: Toolchain, symbol: str) -> str:
    return symbol.partition("@")[0].removeprefix("_" if toolchain.is_apple else "")


def names(toolchain: Toolchain, files: Iterable[Path], *, defined: bool) -> list[str]:
    option = "--defined-only" if defined else "--undefined-only"
    return [_in_c(toolchain, words[0]) for words in _listing(toolchain, files, option)]


def exported(toolchain: Toolchain, library: Path) -> set[str]:
    listing = _listing(toolchain, [library], "-g" if toolchain.is_apple else "-D", "--defined-only")
    return {_in_c(toolchain, words[0]) for words in listing}


def table(toolchain: Toolchain, files: Iterable[Path]) -> Table:
    found = Table()
    kinds = {"C": found.tentative, **dict.fromkeys("Uwv", found.undefined)}
    for symbol, kind, *_ in _listing(toolchain, files, "-g"):
        kinds.get(kind, found.defined).add(_in_c(toolchain, symbol))
    return found


def _keccak_names(toolchain: Toolchain, files: Iterable[Path]) -> set[str]:
    return set(filter(_KECCAK.search, names(toolchain, files, defined=True)))


def private_keccak(toolchain: Toolchain, binary: Path, own: list[Path]) -> list[str]:
    """Evidence of a permutation that is not the common code's: symbols of the binary that the
    scheme's own objects define or, since names can be anything, its round constants in them."""
    linked = _keccak_names(toolchain, [binary])
    found = sorted(linked & _keccak_names(toolchain, own))
    if found or any(_ROUND_CONSTANT in machine_code(toolchain, path).read_bytes() for path in own):
        return found or ["Keccak's round constants"]
    return []


def private_generator(toolchain: Toolchain, binary: Path, own: list[Path]) -> list[str]:
    """Other sources of randomness that the scheme calls, from code that was linked. A
    randombytes of its own either gives way to the common one or fails to link."""
    linked = table(toolchain, [binary])
    called = table(toolchain, own).undefined & (linked.defined | linked.undefined)
    return sorted(filter(_GENERATOR.match, called))
