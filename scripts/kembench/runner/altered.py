"""A runner on a copy of a program in which some instructions are replaced."""

import tempfile
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from kembench.build import binutils
from kembench.runner.client import Runner
from kembench.util import elf, tools

_MACHO_TEXT = elf.Segment(range(1 << 32, 1 << 33), 0)


def patched(image: bytes, changes: Mapping[int, bytes]) -> bytes:
    """`changes` has the new bytes for each address."""
    result = bytearray(image)
    for segment in elf.segments(image) if image.startswith(b"\x7fELF") else [_MACHO_TEXT]:
        for address in filter(segment.addresses.__contains__, changes):
            start = address - segment.addresses.start + segment.offset
            result[start : start + len(changes[address])] = changes[address]
    return bytes(result)


def runner(original: Runner, changes: Mapping[int, bytes]) -> Runner:
    program = original.program
    with tempfile.TemporaryDirectory(dir=program.executable.parent) as folder:
        copy = Path(folder, "runner")
        copy.write_bytes(patched(program.executable.read_bytes(), changes))
        copy.chmod(0o755)
        if program.toolchain.is_apple:  # A changed program must be signed again.
            binutils.output([tools.require("codesign"), "--force", "--sign", "-", copy])
        return replace(original, program=replace(program, executable=copy))
