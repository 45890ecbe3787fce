"""Map addresses in a program to functions and source lines, including inlined ones."""

import bisect
import re
from collections.abc import Iterable
from functools import cache
from pathlib import PurePath
from typing import NamedTuple

from kembench.build import assembly, binutils, symbols
from kembench.build.plan import Program
from kembench.util import tools

ROOT = "kembench_profiled"
RENAMED = "added_"  # Before each name of an external folder that the runner has too.
OUTSIDE = "(shared libraries)"

# The compiler's intrinsics and the C library's inline wrappers belong to whoever uses them.
SYSTEM_HEADER = re.compile(r"(intrin\w*|arm_neon|_fortified|byteswap)\.h$")

_CLONE = re.compile(r"(?<=\w)\.(constprop|isra|part|cold|lto_priv|llvm)\b.*")


class Frame(NamedTuple):
    function: str
    file: str = ""
    line: int = 0

    @property
    def place(self) -> str:
        return f"{PurePath(self.file).name}:{self.line}" if self.file else ""


Stack = tuple[Frame, ...]  # Innermost first.


def short_name(name: str, program: Program) -> str:
    """A function's name without the scheme's prefix, or the suffix of a compiler's clone."""
    name = _CLONE.sub("", name).removeprefix(RENAMED)
    prefix = program.spec.function_prefix
    has_underscore = bool(prefix) and name.startswith(f"_{prefix}")
    return name.removeprefix("_" * has_underscore + prefix)


def parse_addr2line(listing: str) -> list[Stack]:
    """addr2line prints each address, then a function and a place for each level of inlining."""

    @cache
    def stack(block: str) -> Stack:
        lines, frames = block.splitlines(), []
        for function, place in zip(lines[::2], lines[1::2], strict=False):
            found = re.match(r"(?!\?\?)(.*):(\d+)", place)
            frames.append(Frame(function, found[1], int(found[2])) if found else Frame(function))
        return tuple(frames)

    return list(map(stack, re.split(r"\n0x[0-9a-f]+\n", "\n" + listing)[1:]))


def parse_atos(listing: str) -> list[Stack]:
    """atos prints a line for each level of inlining, and an empty line after each address."""

    def frame(line: str) -> Frame:
        found = re.match(r"(\S+) \(in .*?\)(?: \((.*):(\d+)\))?", line)
        return Frame(found[1], found[2] or "", int(found[3] or 0)) if found else Frame("??")

    return [tuple(map(frame, block.splitlines())) for block in listing.strip().split("\n\n")]


class Symboliser:
    def __init__(self, program: Program) -> None:
        self._program, self._toolchain = program, program.toolchain
        self._binary = program.executable
        assembled = assembly.objects_of(program.plan.graph, self._binary)
        labels = assembly.labels(self._toolchain, assembled)
        listed = symbols.located(self._toolchain, self._binary, labels)
        self._symbols = [symbol for symbol in listed if symbol.kind == "text"]
        self._starts = [symbol.address for symbol in self._symbols]

    def address_of(self, name: str) -> int:
        return next(symbol.address for symbol in self._symbols if symbol.name == name)

    def symbol_at(self, address: int) -> str | None:
        symbol = self._symbols[bisect.bisect_right(self._starts, address) - 1]
        return symbol.name if 0 <= address - symbol.address < symbol.size else None

    def _look_up(self, addresses: list[int]) -> list[Stack]:
        text = "".join(f"{address:#x}\n" for address in addresses)
        if self._toolchain.is_apple and (atos := tools.find("atos")):
            return parse_atos(binutils.output([atos, "-i", "-o", self._binary], text))
        tool = self._toolchain.tool("addr2line")
        return parse_addr2line(binutils.output([tool, "-a", "-f", "-i", "-e", self._binary], text))

    def stacks(self, addresses: Iterable[int], *, intrinsics: bool = False) -> dict[int, Stack]:
        """For each address, the inlined functions there and then the function that holds them."""

        @cache
        def named(stack: Stack, holder: str) -> Stack:
            *inlined, outer = stack
            # Debug information may have no name for assembly; the symbol table always has.
            frames = [x for x in inlined if intrinsics or not SYSTEM_HEADER.search(x.file)]
            frames.append(outer._replace(function=holder))
            return tuple(x._replace(function=short_name(x.function, self._program)) for x in frames)

        holders = {address: self.symbol_at(address) or "" for address in set(addresses)}
        found: dict[int, Stack] = dict.fromkeys(holders, (Frame(OUTSIDE),))
        inside = sorted(address for address, symbol in holders.items() if symbol)
        for address, stack in zip(inside, self._look_up(inside) if inside else [], strict=True):
            found[address] = named(stack, holders[address])
        return found
