"""The cache of the checks that a binary has passed."""

import re
from typing import TypeVar

from kembench.build import symbols
from kembench.runner.benchmark import Benchmark
from kembench.util import tools
from kembench.util.cache import CacheFile

_NEEDED = re.compile(r"^\s*(?:NEEDED|name)\s+(?:.*/)?(\S+)", re.MULTILINE)  # ELF, or Mach-O.
_C_LIBRARY = re.compile(r"lib(c|m|dl|rt|pthread|gcc_s|System)\.|ld-|dyld$")

Value = TypeVar("Value")


def cache_file(benchmark: Benchmark, key: object, kind: type[Value]) -> CacheFile[Value]:
    """`key` is what the result depends on, besides the binary and the machine."""
    machine = benchmark.runner.target.machine
    where = machine.target, machine.cpu, machine.os, sorted(machine.features)
    return CacheFile(
        "verified", (benchmark.entry.sha256, where, benchmark.runner.options, key), kind
    )


def is_self_contained(benchmark: Benchmark) -> bool:
    """Whether the binary alone decides what it does: it loads no shared library but the C library,
    and draws no random bytes but the runner's."""
    if benchmark.is_self_contained is None:
        toolchain, program = benchmark.program.toolchain, benchmark.program
        headers = tools.answer(toolchain.tool("objdump"), "-p", str(program.executable))
        own = program.own_objects
        benchmark.is_self_contained = (
            bool(headers)
            and all(map(_C_LIBRARY.match, _NEEDED.findall(headers)))
            and "dlopen" not in symbols.table(toolchain, own).undefined
            and not symbols.private_generator(toolchain, program.executable, own)
        )
    return benchmark.is_self_contained
