"""ROM: what is left when only an operation's entry point is kept, with no C library or harness."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from kembench import paths
from kembench.build import lto
from kembench.build.plan import ADAPTER
from kembench.contender import Contender
from kembench.files import write_if_changed
from kembench.profiling import binutils
from kembench.profiling.findings import Findings
from kembench.profiling.frames import short_name
from kembench.results.model import Figure

_LARGEST = 20
_ADAPTER = "kembench_"


@dataclass(frozen=True)
class Image:
    operation: str  # Empty for all of them together.
    suffix: str  # Of its metrics.
    path: Path
    entry_points: list[str]


def _adapter_for(contender: Contender, operation: str) -> Path:
    """Link-time optimisation keeps whatever any object refers to, and merges its constants. So the
    other operations are declared static here, and the compiler drops them from the adapter."""
    program = contender.program
    source = program.runner.with_name(f"adapter-{operation}.c")
    others = [_ADAPTER + name for name in contender.operations if name != operation]
    lines = [f"static __typeof__({name}) unused_{name};" for name in others]
    lines += [f"#define {name} unused_{name}" for name in others]
    write_if_changed(source, "\n".join(['#include "scheme.h"', *lines, '#include "adapter.c"\n']))
    compiler = [*program.adapter_compiler, "-w", f"-iquote{ADAPTER.parent}"]
    return contender.plan.graph.compile(source.with_suffix(".o"), source, compiler)


def _link(
    contender: Contender, image: Image, objects: list[Path], archives: Sequence[Path]
) -> None:
    plan = contender.plan
    command: list[str | Path] = [*plan.toolchain.command, *plan.toolchain.flags]
    command += ["-ffunction-sections", "-fdata-sections"]  # With -flto, code is generated now.
    inputs = [*objects, *archives]
    searched: list[str | Path] = [*archives]
    if plan.toolchain.is_apple:
        roots = [f"_{name}" for name in image.entry_points]
        command += ["-Wl,-dead_strip", "-Wl,-undefined,dynamic_lookup"]
    else:
        roots = image.entry_points
        inputs.append(paths.ROOT / "profiling" / "rom.ld")
        command += ["-nostdlib", "-static", "-Wl,--gc-sections", "-Wl,--build-id=none"]
        command += ["-Wl,--unresolved-symbols=ignore-all", "-T", inputs[-1]]
        searched = ["-Wl,--start-group", *archives, "-Wl,--end-group"]
    command += [f"-Wl,-e,{roots[0]}", *(f"-Wl,-u,{root}" for root in roots[1:])]
    plan.graph.add(image.path, inputs, [*command, *objects, *searched, "-o", image.path])


def plan_images(contender: Contender, archives: Sequence[Path] = ()) -> list[Image]:
    """What it reaches of the static libraries `archives` counts as the scheme's own code."""
    program, images = contender.program, []
    with_lto = any(map(lto.is_intermediate, program.objects))
    for operation in ["", *contender.operations]:
        names = [_ADAPTER + name for name in ([operation] if operation else contender.operations)]
        adapter = _adapter_for(contender, operation) if operation and with_lto else program.adapter
        for suffix, common in (("", []), ("_with_common", contender.plan.common)):
            path = program.runner.with_name(f"rom-{operation or 'all'}{suffix}")
            images.append(Image(operation, suffix, path, names))
            _link(contender, images[-1], [adapter, *program.objects, *common], archives)
    return images


def read_images(contender: Contender, images: list[Image]) -> Findings:
    toolchain = contender.plan.toolchain
    alone, with_common = (binutils.symbols(toolchain, image.path) for image in images[:2])
    adapter = {symbol.name: symbol.size for symbol in alone if symbol.name.startswith(_ADAPTER)}

    findings = Findings()
    sizes = binutils.totals(toolchain, [image.path for image in images])
    for image, size in zip(images, sizes, strict=True):
        size["text"] -= sum(adapter.get(name, 0) for name in image.entry_points)
        size["rom"] = size["text"] + size["data"]
        findings.figures += [
            Figure(image.operation, name + image.suffix, count, "bytes")
            for name, count in size.items()
        ]

    own = {short_name(symbol.name, contender) for symbol in alone}
    largest = sorted((s for s in with_common if s.name not in adapter), key=lambda s: -s.size)
    findings.tables["symbols.csv"] = [
        [name, symbol.kind, "scheme" if name in own else "common", symbol.size]
        for symbol in largest[:_LARGEST]
        for name in [short_name(symbol.name, contender)]
    ]
    return findings
