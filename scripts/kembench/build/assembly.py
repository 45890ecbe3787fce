"""Find the functions in hand-written assembly, which the linker sees only as whole files."""

import bisect
import re
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

from kembench.build import binutils, lto, symbols
from kembench.build.ninja import Graph
from kembench.build.toolchain import Toolchain
from kembench.util.hashing import digest

_CALLED = re.compile(r"\s(?:blx?|callq?)\s+\w+ <([^>+]+)>")
_INSTRUCTION = re.compile(r"^\s*([0-9a-f]+):\s+(\S+)(.*)", re.MULTILINE)
_NEVER_FALLS_THROUGH = re.compile(r"ret\w*|b|br|jmpq?|udf|ud2")
_ADDRESS_TAKEN = re.compile(r"^[0-9a-f]+ +\w+_RELOC_(?!BRANCH)\w+ +_?([\w.$]+)", re.MULTILINE)


def objects_of(graph: Graph, linked: Path) -> tuple[Path, ...]:
    """The objects in a linked file that were assembled, not compiled."""
    steps = {path: graph.steps[path] for path in graph.steps[linked].inputs if path in graph.steps}
    return tuple(path for path, step in steps.items() if step.inputs[0].suffix.lower() == ".s")


@lru_cache(maxsize=64)
def _listing(command: tuple[str | Path, ...], _hashes: tuple[str, ...]) -> str:
    return binutils.output(list(command))


def _objdump(toolchain: Toolchain, options: str, files: tuple[Path, ...]) -> str:
    return _listing(
        (toolchain.tool("objdump"), *options.split(), *files), tuple(map(digest, files))
    )


def labels(toolchain: Toolchain, objects: tuple[Path, ...]) -> set[str]:
    """The local symbols that nothing calls, such as `loop`. They belong to the function before."""
    local = {each.name for each in symbols.listed(toolchain, objects) if each.kind == "t"}
    code = _objdump(toolchain, "-d --no-show-raw-insn", objects) if local else ""
    return local - {name.removeprefix("_" * toolchain.is_apple) for name in _CALLED.findall(code)}


@dataclass
class _Code:
    """What one symbol's instructions can pass control to, or read."""

    targets: list[int] = field(default_factory=list)
    falls_through: bool = False


def _read_code(listing: str, starts: list[int]) -> list[_Code]:
    found = [_Code() for _ in starts]
    for at, mnemonic, operands in _INSTRUCTION.findall(listing):
        code = found[bisect.bisect_right(starts, address := int(at, 16)) - 1]
        code.targets += [int(target, 16) for target in re.findall(r"0x([0-9a-f]+) <", operands)]
        if mnemonic == "adr" and (offset := re.search(r"#(-?\w+)", operands)):
            code.targets.append(address + int(offset[1], 0))
        if not mnemonic.startswith("nop"):  # Padding.
            code.falls_through = not _NEVER_FALLS_THROUGH.fullmatch(mnemonic)
    return found


def unreached(toolchain: Toolchain, graph: Graph, image: Path) -> list[symbols.Symbol]:
    """The assembly in a Mach-O file that nothing in it reaches.

    Unless a source says .subsections_via_symbols, -dead_strip cannot split it, and may keep it
    even if nothing refers to it. Code whose address is taken anywhere counts as reached."""
    assembled = objects_of(graph, image) if toolchain.is_apple else ()
    if not assembled:
        return []
    defined = {each.name for each in symbols.listed(toolchain, assembled) if each.kind in "tT"}
    inputs = [lto.machine_code(toolchain, path) for path in graph.steps[image].inputs]
    taken = _ADDRESS_TAKEN.findall(_objdump(toolchain, "-r", tuple(inputs)))
    removable = defined - set(taken)

    functions = [each for each in symbols.located(toolchain, image) if each.kind == "text"]
    starts = [each.address for each in functions]
    listing = binutils.output([toolchain.tool("objdump"), "-d", "--no-show-raw-insn", image])
    code = _read_code(listing, starts)
    left = {index for index, each in enumerate(functions) if each.name in removable}
    waiting = list(set(range(len(functions))) - left)
    while waiting:
        index = waiting.pop()
        reached = {bisect.bisect_right(starts, target) - 1 for target in code[index].targets}
        if code[index].falls_through and functions[index].name in defined:
            reached.add(index + 1)
        waiting += reached & left
        left -= reached
    return [functions[index] for index in sorted(left)]
