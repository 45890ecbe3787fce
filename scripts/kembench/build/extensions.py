"""Which instructions lie beyond the baseline of an architecture, and which were written by hand."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import NamedTuple

from kembench.build.disassembly import Instruction
from kembench.build.frames import SYSTEM_HEADER, Stack, Symboliser
from kembench.build.plan import Program
from kembench.util import tools

# For each extension, by the macro that a compiler defines for it: how its instructions begin. The
# first that matches decides. TZCNT is left out, since compilers use it for BSF on any CPU.
_EXTENSIONS = {
    "x86_64": {
        "AVX512F": r"v.*%(zmm|k\d)|kmov",
        "AES": r"v?aes",
        "PCLMUL": r"v?pclmul",
        "GFNI": r"v?gf2p8",
        "SHA": r"sha(1|256)",
        "AVX2": r"vp.*%ymm",
        "AVX": r"v.*%[xy]mm|vzero",
        "SSE3": r"(addsub|hadd|hsub)p|lddqu|mov(d|s[hl])dup",
        "SSSE3": r"p(abs|alignr|hadd|hsub|maddubsw|mulhrsw|shufb|sign)",
        "SSE4_1": r"p?blend|dpp|(extract|insert)ps|movntdqa|mpsadbw|round[ps]"
        r"|p(ackusdw|cmpeqq|test|(extr|insr)[bdq]|hminpos)"
        r"|p(m(ax|in)(s[bd]|u[wd])|mov[sz]x|mul(dq|ld))",
        "SSE4_2": r"pcmp(gtq|[ei]str)|crc32",
        "POPCNT": r"popcnt",
        "LZCNT": r"lzcnt",
        "BMI": r"(andn|bextr|bls(i|r|msk))[lq]?\s",
        "BMI2": r"(bzhi|mulx|pdep|pext|rorx|sarx|sh[lr]x)[lq]?\s",
        "ADX": r"ad[co]x",
        "MOVBE": r"movbe",
    },
    "aarch64": {
        "ARM_FEATURE_SVE": r".*\bz\d+\.[bhsd]",
        "ARM_FEATURE_AES": r"aes|pmull.*\.1q",
        "ARM_FEATURE_SHA3": r"eor3|rax1|xar|bcax|sha512",
        "ARM_FEATURE_SHA2": r"sha(1|256)",
        "ARM_FEATURE_DOTPROD": r"[su]dot",
        "ARM_FEATURE_QRDMX": r"sqrdml[as]h",
        "ARM_FEATURE_CRC32": r"crc32",
    },
    "arm": {"ARM_NEON": r"v.*\bq\d|v(ld|st)[1-4]\."},
}
_VECTOR_REGISTER = re.compile(r"%[xyz]mm\d|\bv\d+\.\d*[bhsd]\b|\bq\d|\.\d+[bhsd]\s")
_WIDE_REGISTER = re.compile(r"%[yz]mm\d")
_BY_HAND = re.compile(r"\b_mm\d*_\w+\s*\(|\bv[a-z]\w*_[usfp](8|16|32|64)\w*\s*\(|\b_*asm_*\b")
_DEFINE = re.compile(r"^[ \t]*#[ \t]*define[ \t]+(\w+)(.*)", re.MULTILINE)
_FILE_BY_HAND = re.compile(r"\b_mm\d*_(?!malloc|free)\w+\s*\(|\bvld\dq?_|vector_size|vector_type")


@cache
def _beyond(architecture: str, compiler: tuple[str, ...]) -> re.Pattern[str]:
    """It matches an instruction of any extension, in a group `beyond_...` if the build lacks it."""
    macros = tools.run([*compiler, "-dM", "-E", "-x", "c", os.devnull]).stdout
    groups = [
        f"(?P<{'' if re.search(f'define __{name}(__)? ', macros) else 'beyond_'}{name}>{pattern})"
        for name, pattern in _EXTENSIONS.get(architecture, {}).items()
    ]
    return re.compile("|".join(groups))


def beyond_baseline(program: Program, instructions: Iterable[Instruction]) -> list[int]:
    """Their addresses. What the run's flags allow to every row counts as the baseline."""
    toolchain = program.toolchain
    pattern = _beyond(toolchain.architecture, (*toolchain.command, *toolchain.flags))
    found = ((each.address, pattern.match(each.text)) for each in instructions)
    return [at for at, match in found if match and (match.lastgroup or "").startswith("beyond_")]


class ByHand(NamedTuple):
    """Addresses. Some SSE or AES-NI may run in code whose AVX2 never does."""

    all: list[int]
    widest: list[int]


def _macros(program: Program) -> dict[str, str]:
    """The intrinsics that each of the scheme's macros calls. Clang records only a macro's line."""
    spec = program.spec
    folders = {file.parent for file in spec.sources}.union(spec.leading_includes)
    files = [*spec.sources, *(file for folder in folders for file in folder.glob("*.h"))]
    text = "\n".join(file.read_text(errors="replace") for file in files if file.is_file())
    found: dict[str, str] = defaultdict(str)
    for name, body in _DEFINE.findall(text.replace("\\\n", " ")):
        found[name] += " ".join(x[0] for x in _BY_HAND.finditer(f"{body}(") if "asm" not in x[0])
    return found


def by_hand(program: Program, instructions: Iterable[Instruction]) -> ByHand:
    """The vector instructions that come from assembly or from an intrinsic. Vector types hide
    those, so without any, whole files count."""
    vectors = {x.address: x.text for x in instructions if _VECTOR_REGISTER.search(x.text)}
    stacks = Symboliser(program).stacks(vectors, intrinsics=True)
    macros = _macros(program) if vectors else {}

    @cache
    def lines(file: str) -> list[str]:
        path = Path(file)
        return path.read_text(errors="replace").split("\n") if path.is_file() else []

    @cache
    def written_as(stack: Stack) -> str:
        frame = stack[0]
        if frame.file.endswith((".s", ".S")):
            return "asm"
        calls = [f"{each.function}(" for each in stack if SYSTEM_HEADER.search(each.file)]
        text = " ".join(calls or lines(frame.file)[frame.line - 1 : frame.line])
        text += "".join(f" {macros[word]}" for word in re.findall(r"\w+", text) if word in macros)
        return " ".join(each[0] for each in _BY_HAND.finditer(text))

    files = {stack[0].file for stack in stacks.values()}
    files = {file for file in files if _FILE_BY_HAND.search("\n".join(lines(file)))}
    found = [at for at, stack in stacks.items() if written_as(stack)]
    found = found or [at for at, stack in stacks.items() if stack[0].file in files]
    wide = (at for at in found if _WIDE_REGISTER.search(vectors[at]))
    return ByHand(found, [at for at in wide if "_mm_" not in written_as(stacks[at])] or found)
