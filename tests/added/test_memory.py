"""Memory from outside malloc and the caller's stack is counted or withheld, by either method."""

import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from added import toys
from kembench.measure.memory import mappings
from support import need

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="these calls are Linux's")

SIZE = 4 << 20
TOP = f"""\
#include <pthread.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>
#define SIZE {SIZE}
#define MAP(size) mmap(0, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON, -1, 0)
#define KEEP(p) __asm__ volatile("" : : "r"(p) : "memory")
"""
MAPS = "char *p = MAP(SIZE); memset(p, 1, SIZE); KEEP(p); munmap(p, SIZE);"
THREAD = "static void *deep(void *p) { char frame[100000]; KEEP(frame); return p; }"
POOL = "char *pool; __attribute__((constructor)) static void start(void) { pool = %s(SIZE); }"
KERNEL = """static long kernel(long number, long at) {
#ifdef __x86_64__
    register long flags __asm__("r10") = 34, file __asm__("r8") = -1, offset __asm__("r9") = 0;
    __asm__ volatile("syscall" : "+a"(number) : "D"(at), "S"((long)SIZE), "d"(3L), "r"(flags),
                     "r"(file), "r"(offset) : "rcx", "r11", "memory");
    return number;
#else
    register long x0 __asm__("x0") = at, x1 __asm__("x1") = SIZE, x2 __asm__("x2") = 3,
        x3 __asm__("x3") = 34, x4 __asm__("x4") = -1, x5 __asm__("x5") = 0,
        x8 __asm__("x8") = number;
    __asm__ volatile("svc 0" : "+r"(x0) : "r"(x1), "r"(x2), "r"(x3), "r"(x4), "r"(x5), "r"(x8)
                     : "memory");
    return x0;
#endif
}"""
# Code before the entry points, and code for encapsulation.
COUNTED = {
    "mmap": ("", MAPS),
    "sbrk": ("", "char *p = sbrk(SIZE); KEEP(p); sbrk(-SIZE);"),
    "syscall": ("", "syscall(SYS_munmap, syscall(SYS_mmap, 0L, (long)SIZE, 3, 34, -1, 0L), SIZE);"),
    "instruction": (KERNEL, "kernel(SYS_munmap, kernel(SYS_mmap, 0));"),
    "valloc": ("", "char *p = valloc(SIZE); KEEP(p); free(p);"),
    "library": ("void work(void);", "work();"),
}
WITHHELD = {
    "thread": (THREAD, "pthread_t t; pthread_create(&t, 0, deep, 0); pthread_join(t, 0);"),
    "mapped-pool": (POOL % "MAP", "pool[9] = 1;"),
    "malloc-pool": (POOL % "malloc", "pool[9] = 1;"),
}
CASES = COUNTED | WITHHELD | {"plain": ("", "")}
# With BEYOND set, it stops under Valgrind, as code with AVX-512 does.
BEYOND = 'if (getenv("BEYOND") && getenv("LD_PRELOAD")) __builtin_trap();'


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    need("valgrind")
    root = tmp_path_factory.mktemp("memory")
    source = f"#include <string.h>\n{TOP}void work(void) {{ {MAPS} }}"
    command = [need("cc"), "-shared", "-fPIC", "-xc", "-", "-o", root / "libwork.so"]
    subprocess.run(command, input=source, text=True, check=True)
    folders = [
        toys.bare(root / name, TOP + top, enc=body, keypair=BEYOND)
        for name, (top, body) in CASES.items()
    ]
    toys.write(root / "library", {"META.yml": f"flags: -L.. -lwork -Wl,-rpath,{root}"})
    options = ["--measure", "memory"]
    # OPENSSL_CONF only keeps the second run from being answered by the cache.
    beyond = {"BEYOND": "1", "OPENSSL_CONF": "/dev/null"}
    return {
        "massif": toys.run(root / "massif", *folders, options=options),
        "painting": toys.run(root / "painting", *folders, options=options, env=beyond),
    }


def is_withheld(results, scheme):
    row = results.row(scheme, "encaps", "ram")
    said = any("is withheld" in note for note in results.notes(scheme))
    return row.status == "unsupported" and row.value != row.value and said


@pytest.mark.parametrize("scheme", COUNTED)
def test_massif_counts_it_for_the_operation_that_took_it(runs, scheme):
    results = runs["massif"]
    assert results.value(scheme, "encaps", "heap") == SIZE
    assert SIZE < results.value(scheme, "encaps", "ram") < SIZE + 10_000
    assert results.value(scheme, "decaps", "ram") == results.value("plain", "decaps", "ram")
    assert results.row(scheme, "encaps", "heap_counted").status == "unsupported"


@pytest.mark.parametrize("scheme", WITHHELD)
def test_massif_withholds_what_it_cannot_count(runs, scheme):
    assert is_withheld(runs["massif"], scheme)


@pytest.mark.parametrize("scheme", COUNTED | WITHHELD)
def test_painting_withholds_it(runs, scheme):
    assert runs["painting"].entry(scheme)["memory_method"] == "painting"
    assert is_withheld(runs["painting"], scheme)


@pytest.mark.parametrize("method", ["massif", "painting"])
def test_only_a_thread_takes_the_stack_away(runs, method):
    results = runs[method]
    assert results.entry("plain")["memory_method"] == method
    assert 0 < results.value("plain", "encaps", "ram") < 5000
    assert 0 < results.value("mmap", "encaps", "stack") < 5000
    for metric in ("stack", "stack_painted"):
        assert results.row("thread", "encaps", metric).status == "unsupported"


@given(st.lists(st.tuples(st.booleans(), st.integers(1, 20), st.integers(1, 30_000)), max_size=12))
def test_the_peak_is_that_of_the_pages_mapped_at_once(calls):
    log, pages, peak = "", set(), 0
    for maps, first, size in calls:
        at, touched = hex(first * 4096), set(range(first, first + (size + 4095) // 4096))
        pages = pages | touched if maps else pages - touched
        peak = max(peak, len(pages))
        log += (
            f"SYSCALL[7,2](9) sys_mmap ( 0x0, {size}, 3, 34 ) --> [pre-success] Success({at}) \n"
            if maps
            else f"SYSCALL[7,2](11) sys_munmap ( {at}, {size} )[sync] --> Success(0x0) \n"
        )
        log += "SYSCALL[7,2](9) sys_mmap ( 0x0, 999999, 3, 34 ) --> [pre-fail] Failure(0xc) \n"
    assert mappings.parse_trace(log) == mappings.SystemCalls(peak * 4096)
