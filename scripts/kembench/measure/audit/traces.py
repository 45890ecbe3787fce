"""Find the branches and addresses that depend on a secret under qemu-user, by comparing the traces
of calls with the same public inputs and different secrets. profiling/trace.c makes the calls."""

import re
from functools import cache
from pathlib import Path

from kembench.build import disassembly, frames
from kembench.build.ninja import Graph
from kembench.measure.audit import accesses
from kembench.measure.audit.leaks import Leak
from kembench.measure.inputs import Inputs
from kembench.measure.valgrind import CannotRun, seconds_allowed
from kembench.model.failure import Failure
from kembench.runner.benchmark import Benchmark
from kembench.runner.protocol import Reply, runner_arguments
from kembench.targets.process import run_process
from kembench.util import paths, tools
from kembench.util.files import locked

_SOURCES = paths.ROOT / "profiling" / "qemu"
_SLOWDOWN_BY_LOG = 50  # Against the tools of Valgrind.


@cache
def loads_plugins(qemu: str) -> bool:
    """A QEMU that is linked statically, as Debian 13's is, does not."""
    return "-plugin" in tools.run([qemu, "-h"]).stdout


@cache
def _built(source: str, *flags: str) -> Path:
    graph = Graph(paths.build_dir() / "qemu-tracing")
    sources, program = [_SOURCES / source, _SOURCES / "compare.c"], graph.folder / Path(source).stem
    command: list[str | Path] = [tools.require("cc"), "-O2", *flags, *sources, "-o", program]
    with locked(graph.folder / "lock", "Waiting for the build of QEMU's tracer."):
        graph.add(program, [*sources, _SOURCES / "compare.h"], command)
        graph.build_or_fail([program], "Building QEMU's tracer")
    return program


def _tracing(benchmark: Benchmark, emulator: list[str], markers: list[str]) -> list[str]:
    """The command that runs a program and compares its traces."""
    if loads_plugins(emulator[0]):
        major = int(re.findall(r"version (\d+)", tools.answer(emulator[0], "--version"))[0])
        plugin = _built("plugin.c", "-shared", "-fPIC", f"-DPLUGIN_VERSION={1 if major < 9 else 2}")
        return [*emulator, "-plugin", ",".join([f"file={plugin}".replace(",", ",,"), *markers])]
    program, table = benchmark.program, Path(f"{benchmark.runner.path}.accesses")
    table.write_bytes(accesses.table(disassembly.listing(program), program.toolchain.architecture))
    return [str(_built("log.c")), *markers, str(table), *emulator]


def compare(
    benchmark: Benchmark, symboliser: frames.Symboliser, emulator: list[str], operations: list[str]
) -> list[Leak]:
    """Each place is listed once, under the first of the operations that reaches it."""
    markers = [  # An odd address says that the code is Thumb.
        f"{name}={symboliser.address_of(f'kembench_trace_{name}') & ~1}"
        for name in ("record", "compare", "stop")
    ]
    inputs = Inputs.first(benchmark, operations)
    timeout = seconds_allowed(inputs, 1 if loads_plugins(emulator[0]) else _SLOWDOWN_BY_LOG)
    words = [*_tracing(benchmark, emulator, markers), benchmark.runner.path]
    words += runner_arguments("trace", {**inputs.saved(), "timeout": timeout})
    result = run_process(words, timeout + 5, Path(benchmark.runner.path).parent)
    events = re.findall(r"^trace (\w+) ?(\d*)$", result.stderr, re.MULTILINE)
    if ("full", "") in events:
        raise CannotRun("a call is too long to trace")
    try:
        traced = [answer["operation"] for answer in Reply(result, words, timeout).objects()]
    except Failure as failure:
        raise CannotRun(f"with random secrets, {failure.detail}") from None
    if not events.count(("compared", "")) >= events.count(("record", "")) == len(traced):
        raise CannotRun("the trace did not show every call")

    stacks = symboliser.stacks(int(address) for _, address in events if address)
    leaks, index = [], -1
    for kind, address in events:
        index += kind == "record"
        if address:
            frame = stacks[int(address)][0]
            leaks.append(Leak(traced[index], kind, frame.function, frame.place))
    return leaks
