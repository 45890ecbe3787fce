"""What the C in profiling/ needs from the build."""

from pathlib import Path

from kembench.build.toolchain import Toolchain
from kembench.util import tools

_ALLOCATORS = ["malloc", "calloc", "realloc", "aligned_alloc", "posix_memalign", "free"]


def compile_flags(toolchain: Toolchain) -> list[str]:
    """Valgrind's client requests cost nothing outside Valgrind, so the timed binary has them."""
    if toolchain.static or not (valgrind := tools.find("valgrind")):
        return []
    header = Path(valgrind).resolve().parents[1] / "include" / "valgrind" / "memcheck.h"
    return [f'-DKEMBENCH_MEMCHECK="{header}"'] if header.exists() else []


def link_flags(toolchain: Toolchain) -> list[str]:
    """Send allocations through profiling/heap.c. Mach-O needs no flag for that."""
    return [] if toolchain.is_apple else [f"-Wl,--wrap={name}" for name in _ALLOCATORS]
