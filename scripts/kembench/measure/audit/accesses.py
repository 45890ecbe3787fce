"""Which registers give the address of each load and store of Arm code, for profiling/qemu/log.c."""

import re
import struct

_INSTRUCTION = re.compile(r"^\s*([0-9a-f]+):\s+([a-z]\w*)[\w.]*[ \t]+([^@;<\n]*)", re.MULTILINE)
# As in [x1, w2, sxtw #1], or 32-bit Arm's [r1, -r2] and [r1 :128]. The lane of v0.h[3] is none.
_BRACKETS = re.compile(r"\[(?=[a-z])(.*?)\]")
_NUMBERED = re.compile(r"\b[xwr](\d+)\b")
_NAMED = {
    "aarch64": {"sp": 31},
    "arm": {"sb": 9, "sl": 10, "fp": 11, "ip": 12, "sp": 13, "lr": 14},
}
# For each condition of 32-bit Arm, a bit for each value of the flags NZCV under which it holds.
_ALWAYS, _N, _Z, _C, _V = 0xFFFF, 0xFF00, 0xF0F0, 0xCCCC, 0xAAAA
_HOLDS = {"eq": _Z, "cs": _C, "hs": _C, "mi": _N, "vs": _V, "hi": _C & ~_Z}
_HOLDS |= {"lt": _N ^ _V, "le": _Z | (_N ^ _V)}
_OPPOSITES = {"ne": "eq", "cc": "cs", "lo": "hs", "pl": "mi", "vc": "vs", "ls": "hi"}
_OPPOSITES |= {"ge": "lt", "gt": "le"}
_HOLDS |= {name: _ALWAYS ^ _HOLDS[other] for name, other in _OPPOSITES.items()}


def _address(mnemonic: str, operands: str) -> str | None:
    """The operands that make up the address, or None if the instruction has none."""
    if found := _BRACKETS.search(operands):
        return found[1]
    if re.match("v?(push|pop)", mnemonic):
        return "sp"
    if re.match("v?(ldm|stm)", mnemonic):
        return operands.partition(",")[0]
    return operands if mnemonic == "dc" else None


def table(listing: str, architecture: str) -> bytes:
    """A struct access for each such instruction of a disassembly."""
    named, rows = _NAMED[architecture], []
    for at, mnemonic, operands in _INSTRUCTION.findall(listing):
        if (address := _address(mnemonic, operands)) is not None:
            numbers = set(map(int, _NUMBERED.findall(address)))
            numbers |= {named[word] for word in re.findall(r"\w+", address) if word in named}
            condition = _HOLDS.get(mnemonic[-2:], _ALWAYS) if architecture == "arm" else _ALWAYS
            rows.append((int(at, 16), sum(1 << number for number in numbers), condition))
    return b"".join(struct.pack("QII", *row) for row in sorted(rows))
