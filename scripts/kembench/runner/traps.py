"""Learn whether some instructions run: in a copy of the program, a trap takes the place of each.

This needs no debugger and no Valgrind, so it works on every target and for every instruction."""

from collections.abc import Collection

from kembench.model.failure import Failure
from kembench.model.status import Status
from kembench.runner import altered
from kembench.runner.benchmark import Benchmark

_TRAPS = {"x86_64": b"\xcc", "aarch64": b"\x00\x00\x20\xd4"}
_TRAP_OF_32_BIT_ARM = b"\xfe\xde\xff\xe7"  # It is undefined in Arm and in Thumb code.
_ROUND_TRIPS, _MILLISECONDS = 256, 100


def traps_at(addresses: Collection[int], architecture: str) -> dict[int, bytes]:
    """An odd address of 32-bit Arm says that the code is Thumb."""
    trap = _TRAPS.get(architecture, _TRAP_OF_32_BIT_ARM)
    return {address - address % min(2, len(trap)): trap for address in addresses}


def any_runs(benchmark: Benchmark, addresses: Collection[int]) -> bool | None:
    """Whether some round trips, with the other operations, reach one of the instructions. None if
    they fail in another way, as they do if what looked like an instruction is a constant."""
    if not addresses:
        return False
    architecture = benchmark.program.toolchain.architecture
    runner = altered.runner(benchmark.runner, traps_at(addresses, architecture))
    try:
        chosen = dict.fromkeys(benchmark.all_operations, 1)
        runner.ask("check", count=_ROUND_TRIPS, ms=_MILLISECONDS, **chosen)
    except Failure as failure:
        if failure.status == Status.TIMEOUT:
            raise
        return True if failure.status == Status.CRASHED else None
    return False
