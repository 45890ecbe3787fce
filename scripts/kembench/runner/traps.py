"""Learn whether some instructions run: in a copy of the program, a trap takes the place of each.

This needs no debugger and no Valgrind, so it works on every target and for every instruction."""

import tempfile
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

from kembench.build import binutils
from kembench.model.failure import Failure
from kembench.model.status import Status
from kembench.runner.benchmark import Benchmark
from kembench.util import elf, tools

_TRAPS = {"x86_64": b"\xcc", "aarch64": b"\x00\x00\x20\xd4"}
_TRAP_OF_32_BIT_ARM = b"\xfe\xde\xff\xe7"  # It is undefined in Arm and in Thumb code.
_MACHO_TEXT = elf.Segment(range(1 << 32, 1 << 33), 0)
_ROUND_TRIPS, _MILLISECONDS = 256, 100


def with_traps(image: bytes, addresses: Collection[int], architecture: str) -> bytes:
    trap, patched = _TRAPS.get(architecture, _TRAP_OF_32_BIT_ARM), bytearray(image)
    for segment in elf.segments(image) if image.startswith(b"\x7fELF") else [_MACHO_TEXT]:
        for address in filter(segment.addresses.__contains__, addresses):
            start = address - segment.addresses.start + segment.offset
            start -= start % min(2, len(trap))  # An odd address says that the code is Thumb.
            patched[start : start + len(trap)] = trap
    return bytes(patched)


def any_runs(benchmark: Benchmark, addresses: Collection[int]) -> bool | None:
    """Whether some round trips, with the other operations, reach one of the instructions. None if
    they fail in another way, as they do if what looked like an instruction is a constant."""
    if not addresses:
        return False
    program, image = benchmark.program, benchmark.program.executable.read_bytes()
    with tempfile.TemporaryDirectory(dir=program.executable.parent) as folder:
        copy = Path(folder, "runner")
        copy.write_bytes(with_traps(image, addresses, program.toolchain.architecture))
        copy.chmod(0o755)
        if program.toolchain.is_apple:  # A changed program must be signed again.
            binutils.output([tools.require("codesign"), "--force", "--sign", "-", copy])
        runner = replace(benchmark.runner, program=replace(program, executable=copy))
    try:
        chosen = dict.fromkeys(benchmark.all_operations, 1)
        runner.ask("check", count=_ROUND_TRIPS, ms=_MILLISECONDS, **chosen)
    except Failure as failure:
        if failure.status == Status.TIMEOUT:
            raise
        return True if failure.status == Status.CRASHED else None
    return False
