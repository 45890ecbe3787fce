"""The one reader of symbols, and what they show of a binary's Keccak and random generator."""

import bisect
import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from kembench.build import binutils
from kembench.build.commands import thin_members
from kembench.build.lto import machine_code
from kembench.build.toolchain import Toolchain
from kembench.model.failure import Failure
from kembench.model.status import Status
from kembench.util import tools
from kembench.util.cache import CacheFile
from kembench.util.hashing import digest

_KECCAK = re.compile(r"keccak.*(permut|round_?const)|f1600|keccak_?[fp]$", re.IGNORECASE)
_GENERATOR = re.compile(r"_?(getrandom|getentropy|arc4random\w*|RAND_\w*bytes|s?rand(om)?)$")
# Keccak's seventh round constant, as it appears in a table or an instruction.
_ROUND_CONSTANT = (0x8000000080008081).to_bytes(8, "little")


@dataclass(frozen=True)
class SymbolTable:
    """External symbols, as C spells them."""

    defined: set[str] = field(default_factory=set)
    tentative: set[str] = field(default_factory=set)
    undefined: set[str] = field(default_factory=set)


class Symbol(NamedTuple):
    name: str  # As C spells it.
    address: int
    size: int
    kind: str  # nm's letter or, from `located`, the kind of its section.

    @property
    def is_defined(self) -> bool:
        return self.kind not in "Uwv"


@lru_cache(maxsize=256)
def _nm(command: tuple[str | Path, ...], hashes: tuple[str, ...], prefix: str) -> list[Symbol]:
    """nm is slow to start, and the same files are asked about many times, in many runs."""
    cached = CacheFile("nm", (command, hashes), str)
    if (text := cached.read()) is None:
        done = tools.run(command)
        text = done.stdout
        if done.returncode == 0:
            cached.write(text)
    found = re.findall(r"^(\S+) ([A-Za-z?])\b *(\d*) *(\d*) *$", text, re.MULTILINE)
    return [
        Symbol(name.partition("@")[0].removeprefix(prefix), int(at or 0), int(size or 0), kind)
        for name, kind, at, size in found
    ]


def listed(toolchain: Toolchain, files: Iterable[Path], *options: str) -> list[Symbol]:
    readable = [machine_code(toolchain, file) for file in files]
    command = (*toolchain.nm(readable), "-P", "-t", "d", *options, *readable)
    hashes = tuple(digest(each) for file in readable for each in [file, *thin_members(file)])
    return _nm(command, hashes, "_" * toolchain.is_apple) if readable else []


def names(toolchain: Toolchain, files: Iterable[Path], *, defined: bool) -> list[str]:
    return [each.name for each in listed(toolchain, files) if each.is_defined == defined]


def exported(toolchain: Toolchain, library: Path) -> set[str]:
    found = listed(toolchain, [library], "-g" if toolchain.is_apple else "-D")
    return {each.name for each in found if each.is_defined}


def table(toolchain: Toolchain, files: Iterable[Path]) -> SymbolTable:
    found = SymbolTable()
    kinds = {"C": found.tentative, **dict.fromkeys("Uwv", found.undefined)}
    for each in listed(toolchain, files):
        if each.kind.isupper() or each.kind in "wvui":
            kinds.get(each.kind, found.defined).add(each.name)
    return found


def located(toolchain: Toolchain, file: Path, labels: Collection[str] = ()) -> list[Symbol]:
    """A linked file's symbols, sorted by address. Assembly and Mach-O record no sizes, so such a
    symbol is taken to reach to the next one. The local symbols `labels` are left out."""
    everything = [each for each in listed(toolchain, [file]) if each.is_defined]
    if not everything:
        raise Failure(Status.TOOL_FAILED, f"nm found no symbols in {file.name}")
    kept = [
        each
        for each in everything
        if not each.name.startswith("$")
        and (each.kind != "t" or each.size or each.name not in labels)
    ]
    parts = binutils.sections(toolchain, file)
    bounds = sorted({each.address for each in kept} | {part.address + part.size for part in parts})
    found: dict[int, Symbol] = {}
    for name, address, size, _ in sorted(kept, key=lambda each: not each.size):
        part = next((p for p in parts if 0 <= address - p.address < p.size), None)
        if part and address not in found:
            size = size or bounds[bisect.bisect_right(bounds, address)] - address
            found[address] = Symbol(name, address, size, part.kind)
    return sorted(found.values(), key=lambda symbol: symbol.address)


def _keccak_names(toolchain: Toolchain, files: Iterable[Path]) -> set[str]:
    return set(filter(_KECCAK.search, names(toolchain, files, defined=True)))


def private_keccak(toolchain: Toolchain, binary: Path, own: list[Path]) -> list[str]:
    """Evidence that the objects `own` have their own Keccak permutation: the names that they define
    in the binary or, since names can be anything, Keccak's round constants in their bytes."""
    linked = _keccak_names(toolchain, [binary])
    found = sorted(linked & _keccak_names(toolchain, own))
    if found or any(_ROUND_CONSTANT in machine_code(toolchain, path).read_bytes() for path in own):
        return found or ["Keccak's round constants"]
    return []


def private_generator(toolchain: Toolchain, binary: Path, own: list[Path]) -> list[str]:
    """The sources of randomness, other than randombytes, that the linked objects `own` call. A
    scheme's own randombytes either gives way to the common one or fails to link."""
    linked = table(toolchain, [binary])
    called = table(toolchain, own).undefined & (linked.defined | linked.undefined)
    return sorted(filter(_GENERATOR.match, called))
