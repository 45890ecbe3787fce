"""Memory from outside malloc and the stack: mappings, the program break, threads and processes."""

import re
from collections.abc import Iterable
from dataclasses import astuple, dataclass
from pathlib import Path

from kembench.build import disassembly, libraries, lto, symbols
from kembench.runner.benchmark import Benchmark

_PAGE = 4096
_CALL = re.compile(r"SYSCALL\[[\d,]+\]\(\s*\d+\) sys_(\w+) \( (.*?) \)(?:(?!SYSCALL).)*?--> (.*)")
_SUCCESS = re.compile(r"(?:\[pre-success\] )?Success\((0x[0-9a-f]+)\)")
_STARTS = re.compile(r"sys_(clone3?|v?fork) ")

_MAPPING = re.compile(r"mmap(64)?|mremap|s?brk|shmat|(mach_)?vm_(allocate|map)")
_THREADS = re.compile(
    r"(pthread|thrd)_create|clone|v?fork|posix_spawnp?|system|popen|(GOMP|__kmpc|dispatch)_\w+"
)
# These functions allocate inside the C library, where profiling/heap.c does not see it.
_ALLOCATING = re.compile(
    r"_*(strn?dup|memalign|p?valloc|reallocarray|reallocf|v?asprintf(_chk)?|getline|getdelim"
    r"|open_memstream|qsort(_r)?)"
)
_MALLOC = re.compile(r"(m|c|re|aligned_)alloc|posix_memalign")
_CONSTRUCTORS = re.compile(rb"\.init_array|\.ctors|__mod_init_func|__init_offsets")
_SYSTEM_CALL = re.compile(r":\s+((syscall|sysenter|svc)\b|int\s+\$0x80)")


@dataclass(frozen=True)
class SystemCalls:
    """What the system calls of one operation show."""

    peak: int = 0  # The most bytes that were mapped at once.
    starts_threads: bool = False
    unsized: bool = False  # It took memory whose size no call states.

    @classmethod
    def worst(cls, several: Iterable["SystemCalls"]) -> "SystemCalls":
        return cls(*map(max, zip(*map(astuple, several), strict=True)))


def _without(regions: list[range], start: int, size: int) -> list[range]:
    parts = [
        (range(each.start, min(each.stop, start)), range(max(each.start, start + size), each.stop))
        for each in regions
    ]
    return [part for pair in parts for part in pair if part]


def _pages(size: str) -> int:
    return -(-int(size, 0) // _PAGE) * _PAGE


def parse_trace(log: str, parent_log: str = "") -> SystemCalls:
    """Parse Valgrind's --trace-syscalls. The parent's log gives the initial program break."""
    breaks = re.findall(r"sys_brk .*?Success\((0x[0-9a-f]+)\)", parent_log)
    first_break = int(breaks[-1], 0) if breaks else None
    regions: list[range] = []
    peak = grown = 0
    for name, listed, outcome in _CALL.findall(log):
        if not (success := _SUCCESS.match(outcome)):
            continue
        result, arguments = int(success[1], 0), listed.split(", ")
        if name in ("munmap", "mremap"):
            regions = _without(regions, int(arguments[0], 0), _pages(arguments[1]))
        if name in ("mmap", "mmap2", "mremap"):
            size = _pages(arguments[2 if name == "mremap" else 1])
            regions = [*_without(regions, result, size), range(result, result + size)]
        if name == "brk":
            first_break = first_break or result
            grown = max(0, result - first_break)
        peak = max(peak, grown + sum(map(len, regions)))
    return SystemCalls(peak, bool(_STARTS.search(log)), "sys_shmat " in log)


@dataclass(frozen=True)
class MemoryCalls:
    """The functions that the scheme and its static libraries call, and that may take memory."""

    mapping: list[str]
    threads: list[str]
    allocating: list[str]
    unexamined: list[str]  # Shared libraries, and system calls that it makes itself.

    @property
    def unseen(self) -> list[str]:
        """All of these: painting and counting can follow none."""
        return [*self.mapping, *self.threads, *self.allocating, *self.unexamined]


def _hidden_from_painting(benchmark: Benchmark, files: list[Path], calls: list[str]) -> list[str]:
    plan, found = benchmark.program.plan, []
    own = (x for x in disassembly.functions(benchmark.program) if x.origin == "scheme")
    if "syscall" in calls or any(_SYSTEM_CALL.search(each.listing) for each in own):
        found.append("the kernel directly")
    code = (lto.machine_code(plan.toolchain, file).read_bytes() for file in files)
    if any(map(_MALLOC.fullmatch, calls)) and any(map(_CONSTRUCTORS.search, code)):
        found.append("malloc, perhaps from its constructor")
    return found


def memory_calls(benchmark: Benchmark, *, traced: bool) -> MemoryCalls:
    """If Valgrind `traced` the system calls, the code need not be searched for them."""
    program, toolchain = benchmark.program, benchmark.program.toolchain
    used = libraries.called(program)
    files = [program.adapter, *program.objects, *libraries.archives(used)]
    own, runner = symbols.table(toolchain, files), symbols.table(toolchain, [program.executable])
    calls = sorted((own.undefined - own.defined) & (runner.undefined | runner.defined))
    unexamined = [library.name for library in libraries.shared(used)]
    return MemoryCalls(
        mapping=list(filter(_MAPPING.fullmatch, calls)),
        threads=list(filter(_THREADS.fullmatch, calls)),
        allocating=list(filter(_ALLOCATING.fullmatch, calls)),
        unexamined=unexamined + ([] if traced else _hidden_from_painting(benchmark, files, calls)),
    )
