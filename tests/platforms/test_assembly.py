"""Hand-written aarch64 assembly in profiles, and in the ROM of a Mac."""

import subprocess

import pytest

from kembench.build import assembly, symbols
from kembench.build.ninja import Graph
from kembench.build.toolchain import Toolchain, for_macos
from kembench.measure.profile.sampler import without_stale_link
from kembench.targets.platform import for_system
from support import ROOT, need

# No function has a size, and the file has no .subsections_via_symbols.
ASSEMBLY = """
.globl _used, _unused, _follows, _pointed_at
_used:       mov x1, 3
loop:        subs x1, x1, 1
             b.ne loop
             bl helper
             b _jumped_to
_unused:     .fill 100, 4, 0x91000400
             ret
helper:      adr x0, table
             ret
_jumped_to:  add x0, x0, 1
_follows:    ret
_pointed_at: ret
table:       .long 1, 2, 3
"""
CALLER = """
void used(void) __asm__("_used"), pointed_at(void) __asm__("_pointed_at");
void (*volatile pointer)(void) = pointed_at;
int main(void) { used(); pointer(); }
"""
# Each function is interrupted once, by its breakpoint.
INTERRUPTED = r"""
#include <signal.h>
#include <stdio.h>
#include <ucontext.h>
#include "backtrace.h"
static uintptr_t limit;
static void show(int number, siginfo_t *information, void *context) {
    struct backtrace trace = {0};
    backtrace_take(&trace, context, limit);
    printf("%d", trace.has_link);
    for (size_t i = 0; i < trace.depth; i++) printf(" %lu", trace.frames[i]);
    puts("");
    ((ucontext_t *)context)->uc_mcontext.pc += 4;
}
__attribute__((noipa)) void leaf(void) { __asm__ volatile("brk 0"); }
__attribute__((noipa)) void after_a_call(void) { leaf(); __asm__ volatile("brk 0"); }
__attribute__((noipa)) void with_data(void) { __asm__ volatile("mov x30, 77; brk 0" ::: "x30"); }
int main(void) {
    limit = (uintptr_t)__builtin_frame_address(0);
    sigaction(SIGTRAP, &(struct sigaction){.sa_sigaction = show, .sa_flags = SA_SIGINFO}, NULL);
    after_a_call();
    with_data();
}
"""


def for_linux():
    return Toolchain(
        "gcc", [need("aarch64-linux-gnu-gcc")], [], "", for_system("Linux", "aarch64", static=True)
    )


def link(toolchain, folder, sources):
    graph, objects = Graph(folder), []
    compiler = [*toolchain.command, "-O2", "-D_GNU_SOURCE", f"-I{ROOT / 'profiling'}"]
    for name, text in sources.items():
        (folder / name).write_text(text)
        objects.append(graph.compile(folder / f"{name}.o", folder / name, compiler))
    command = [
        *toolchain.command,
        *toolchain.platform.link_flags,
        *objects,
        "-o",
        folder / "linked",
    ]
    graph.build_or_fail([graph.add(folder / "linked", objects, command)], "Linking")
    return graph, folder / "linked"


def test_a_macs_rom_leaves_out_only_the_assembly_that_nothing_reaches(tmp_path):
    need("llvm-objdump")
    toolchain = for_macos("aarch64")
    graph, image = link(toolchain, tmp_path, {"code.S": ASSEMBLY, "main.c": CALLER})
    assert "unused" in [each.name for each in symbols.located(toolchain, image)]
    found = assembly.unreached(toolchain, graph, image)
    assert [(each.name, each.size) for each in found] == [("unused", 404)]


@pytest.mark.parametrize("toolchain", [for_linux, lambda: for_macos("aarch64")])
def test_a_label_belongs_to_its_function_and_a_called_one_is_a_function(tmp_path, toolchain):
    graph, image = link(toolchain(), tmp_path, {"code.S": ASSEMBLY, "main.c": CALLER})
    labels = assembly.labels(toolchain(), assembly.objects_of(graph, image))
    sizes = {s.name.lstrip("_"): s.size for s in symbols.located(toolchain(), image, labels)}
    assert "loop" not in sizes
    assert sizes["used"] == 20
    assert "helper" in sizes


def test_the_link_register_is_taken_for_the_caller_only_when_it_is(tmp_path):
    sources = {"main.c": INTERRUPTED, "walk.c": (ROOT / "profiling/backtrace.c").read_text()}
    _, program = link(for_linux(), tmp_path, sources)
    listed = symbols.located(for_linux(), program)

    def symbol_at(address):
        return next((s.name for s in listed if 0 <= address - s.address < s.size), None)

    lines = subprocess.check_output([need("qemu-aarch64"), program], text=True).splitlines()
    traces = [list(map(int, line.split())) for line in lines]
    assert [has_link for has_link, *_ in traces] == [1, 1, 1]
    assert [list(map(symbol_at, without_stale_link(stack, symbol_at))) for _, *stack in traces] == [
        ["leaf", "after_a_call", "main"],
        ["after_a_call", "main"],
        ["with_data", "main"],
    ]
