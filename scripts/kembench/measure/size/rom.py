"""Measure ROM by linking only what an operation reaches, without the C library or the runner."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from kembench.build import assembly, binutils, lto, symbols
from kembench.build.frames import short_name
from kembench.build.plan import ADAPTER, Program
from kembench.measure.findings import Findings
from kembench.model import metrics
from kembench.targets.platform import SECTION_FLAGS
from kembench.util import paths
from kembench.util.files import write_if_changed

_LARGEST = 20
_ADAPTER = "kembench_"


@dataclass(frozen=True)
class Image:
    """A linked file that holds only what its entry points reach."""

    operation: str  # Empty for all the operations together.
    suffix: str  # Added to the names of its metrics.
    program: Program
    entry_points: list[str]

    @property
    def path(self) -> Path:
        return self.program.executable


def _adapter_for(program: Program, operation: str, operations: list[str]) -> Path:
    """An adapter with only this operation, for link-time optimisation, which keeps whatever any
    object refers to. The other operations are declared static, so the compiler drops them."""
    source = program.executable.with_name(f"adapter-{operation}.c")
    others = [_ADAPTER + name for name in operations if name != operation]
    lines = [f"static __typeof__({name}) unused_{name};" for name in others]
    lines += [f"#define {name} unused_{name}" for name in others]
    write_if_changed(source, "\n".join(['#include "scheme.h"', *lines, '#include "adapter.c"\n']))
    compiler = [*program.adapter_compiler, "-w", f"-iquote{ADAPTER.parent}"]
    return program.plan.graph.compile(source.with_suffix(".o"), source, compiler)


def _link_flags(program: Program, entry_points: list[str], archives: Sequence[Path]) -> list[str]:
    platform, searched = program.toolchain.platform, list(map(str, archives))
    if platform.is_apple:
        roots = [f"_{name}" for name in entry_points]
        flags = [*searched, "-Wl,-dead_strip", "-Wl,-undefined,dynamic_lookup"]
    else:
        roots = entry_points
        flags = ["-Wl,--start-group", *searched, "-Wl,--end-group"]
        flags += ["-nostdlib", "-static", "-Wl,--gc-sections", "-Wl,--build-id=none"]
        flags += [
            "-Wl,--unresolved-symbols=ignore-all",
            "-T",
            str(paths.ROOT / platform.rom_script),
        ]
    flags += SECTION_FLAGS  # With -flto, code is generated now.
    return [*flags, f"-Wl,-e,{roots[0]}", *(f"-Wl,-u,{root}" for root in roots[1:])]


def _stand_ins(program: Program, archives: Sequence[Path]) -> list[Path]:
    """An object that gives what an image leaves out an address, and no bytes. From binutils 2.44,
    32-bit Arm's linker must know whether each function that is called is Thumb code."""
    toolchain, plan = program.toolchain, program.plan
    if not toolchain.architecture.startswith("arm"):
        return []
    linked = symbols.table(toolchain, [program.executable]).defined
    called = symbols.table(toolchain, [*program.objects, *program.common]).undefined
    names = (linked | called) - (symbols.table(toolchain, archives).defined if archives else set())
    lines = ["#ifdef __thumb__", '#define AT "0x7001"', "#else", '#define AT "0x7000"', "#endif"]
    lines += [
        f'__asm__(".weak {name}; .type {name}, %function; .set {name}, " AT);'
        for name in sorted(filter(str.isidentifier, names))
    ]
    source = program.executable.parent / "stand-ins.c"
    write_if_changed(source, "\n".join(lines) + "\n")
    return [plan.graph.compile(source.with_suffix(".o"), source, [*plan.compiler, "-fno-lto"])]


def plan_images(
    program: Program, operations: list[str], archives: Sequence[Path] = ()
) -> list[Image]:
    """Plan the images. Code from the static libraries `archives` counts as the scheme's own."""
    images, stand_ins = [], _stand_ins(program, archives)
    with_lto = any(map(lto.is_intermediate, program.objects))
    for operation in ["", *operations]:
        names = [_ADAPTER + name for name in ([operation] if operation else operations)]
        adapter = (
            _adapter_for(program, operation, operations)
            if operation and with_lto
            else program.adapter
        )
        for suffix, common in (("", []), ("_with_common", program.common)):
            linked = program.derive(
                f"rom-{operation or 'all'}{suffix}",
                harness=[],
                common=[],
                adapter=adapter,
                objects=[*program.objects, *common, *stand_ins],
                link_flags=_link_flags(program, names, archives),
            )
            images.append(Image(operation, suffix, linked, names))
    return images


def read_images(program: Program, images: list[Image]) -> Findings:
    toolchain = program.toolchain
    graph = program.plan.graph
    unreached = {image.path: assembly.unreached(toolchain, graph, image.path) for image in images}
    labels = assembly.labels(toolchain, assembly.objects_of(graph, images[1].path))
    alone, with_common = (
        [
            symbol
            for symbol in symbols.located(toolchain, image.path, labels)
            if symbol.address not in {each.address for each in unreached[image.path]}
        ]
        for image in images[:2]
    )
    adapter = {symbol.name: symbol.size for symbol in alone if symbol.name.startswith(_ADAPTER)}

    findings = Findings()
    sizes = binutils.totals(toolchain, [image.path for image in images])
    for image, size in zip(images, sizes, strict=True):
        size["text"] -= sum(adapter.get(name, 0) for name in image.entry_points)
        size["text"] -= sum(symbol.size for symbol in unreached[image.path])
        size["rom"] = size["text"] + size["data"]
        findings.quantities += [
            metrics.quantity(image.operation, name + image.suffix, count)
            for name, count in size.items()
        ]

    own = {short_name(symbol.name, program) for symbol in alone}
    largest = sorted((s for s in with_common if s.name not in adapter), key=lambda s: -s.size)
    findings.tables["symbols.csv"] = [
        [name, symbol.kind, "scheme" if name in own else "common", symbol.size]
        for symbol in largest[:_LARGEST]
        for name in [short_name(symbol.name, program)]
    ]
    return findings
