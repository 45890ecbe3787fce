"""Find the branches and addresses that depend on a secret under qemu-user, by comparing the traces
of calls with the same public inputs and different secrets. profiling/trace.c makes the calls."""

import re
from functools import cache
from pathlib import Path

from kembench.build import frames
from kembench.build.ninja import Graph
from kembench.measure.audit.leaks import Leak
from kembench.measure.inputs import Inputs
from kembench.measure.valgrind import CannotRun, seconds_allowed
from kembench.model.failure import Failure
from kembench.runner.benchmark import Benchmark
from kembench.runner.protocol import Reply, runner_arguments
from kembench.targets.process import run_process
from kembench.util import paths, tools
from kembench.util.files import locked


@cache
def _plugin(qemu: str) -> Path:
    if "-plugin" not in tools.run([qemu, "-h"]).stdout:
        raise CannotRun(f"{Path(qemu).name} was built without plugins, which Debian's build has")
    major = int(re.findall(r"version (\d+)", tools.answer(qemu, "--version"))[0])
    graph = Graph(paths.build_dir() / "qemu-plugin")
    source, plugin = paths.ROOT / "profiling" / "qemu" / "compare.c", graph.folder / "compare.so"
    compiler = [tools.require("cc"), "-O2", "-shared", "-fPIC"]
    version = f"-DPLUGIN_VERSION={1 if major < 9 else 2}"
    with locked(graph.folder / "lock", "Waiting for the build of QEMU's plugin."):
        graph.add(plugin, [source], [*compiler, version, source, "-o", plugin])
        graph.build_or_fail([plugin], "Building QEMU's plugin")
    return plugin


def compare(
    benchmark: Benchmark, symboliser: frames.Symboliser, emulator: list[str], operations: list[str]
) -> list[Leak]:
    """Each place is listed once, under the first of the operations that reaches it."""
    plugin = [str(_plugin(emulator[0])).replace(",", ",,")]
    for name in ("record", "compare", "stop"):
        address = symboliser.address_of(f"kembench_trace_{name}")
        plugin.append(f"{name}={address & ~1}")  # An odd address says that the code is Thumb.
    inputs = Inputs.first(benchmark, operations)
    timeout = seconds_allowed(inputs)
    options = {**inputs.saved(), "timeout": timeout}
    words = [*emulator, "-plugin", "file=" + ",".join(plugin), benchmark.runner.path]
    words += runner_arguments("trace", options)
    result = run_process(words, timeout + 5, Path(benchmark.runner.path).parent)
    events = re.findall(r"^trace (\w+) ?(\d*)$", result.stderr, re.MULTILINE)
    if ("full", "") in events:
        raise CannotRun("a call is too long to trace")
    try:
        traced = [answer["operation"] for answer in Reply(result, words, timeout).objects()]
    except Failure as failure:
        raise CannotRun(f"with random secrets, {failure.detail}") from None
    if not events.count(("compared", "")) >= events.count(("record", "")) == len(traced):
        raise CannotRun("QEMU's plugin did not see every call")

    stacks = symboliser.stacks(int(address) for _, address in events if address)
    leaks, index = [], -1
    for kind, address in events:
        index += kind == "record"
        if address:
            frame = stacks[int(address)][0]
            leaks.append(Leak(traced[index], kind, frame.function, frame.place))
    return leaks
