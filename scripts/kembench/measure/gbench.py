"""Time the same operations of the same objects under Google Benchmark."""

import math
import os
import shlex
import subprocess
from pathlib import Path

from kembench.build.ninja import Graph
from kembench.build.plan import Program
from kembench.measure.time import counters
from kembench.runner.matrix import BuildMatrix
from kembench.util import paths, sudo, tools
from kembench.util.errors import KembenchError
from kembench.util.files import write_if_changed

_SOURCES = paths.ROOT / "bench" / "gbench"


def library_flags() -> list[str]:
    library = tools.run([tools.require("pkg-config"), "--cflags", "--libs", "benchmark"])
    if library.returncode != 0:
        raise KembenchError(tools.missing("Google Benchmark", "google-benchmark"))
    return shlex.split(library.stdout)


def front_end() -> Path:
    compiler = tools.require(os.environ.get("CXX") or "c++", "c++")
    graph, source = Graph(paths.build_dir() / "gbench"), _SOURCES / "main.cc"
    program = graph.folder / "kembench-gbench"
    flags = ["-std=c++17", "-O2", "-Wall", "-Wextra", *library_flags(), "-ldl", "-pthread"]
    graph.add(program, [source, _SOURCES / "module.h"], [compiler, source, *flags, "-o", program])
    graph.build_or_fail([program], "Building the front end")
    return program


def _plan_module(program: Program) -> Program:
    flags = ["-shared", *program.link_flags, *["-Wl,-Bsymbolic"] * (not program.toolchain.is_apple)]
    entry_points = program.plan.harness_object(_SOURCES / "module.c")
    return program.derive("module.so", harness=[entry_points, *program.harness], link_flags=flags)


def run(matrix: BuildMatrix, program: Path, counter: str | None, arguments: list[str]) -> int:
    """Run Google Benchmark on the benchmarks that passed verification, and return its status."""
    matrix.require_kept_registers()
    modules = {benchmark: _plan_module(benchmark.program) for benchmark in matrix.running}
    matrix.build_programs(modules.values(), "Linking modules")
    for benchmark, module in modules.items():
        with benchmark.attempt():
            module.require_built()
    if not matrix.running:
        return 1

    watch = counters.of(matrix.running, counter)
    core = matrix.target.machine.core or 0
    timeout = math.ceil(max(each.runner.seconds_allowed for each in matrix.running))
    lines = [f"{watch.counter.name} {watch.unit} {core} {matrix.message_bytes} {timeout}"]
    for benchmark in matrix.running:
        entry = benchmark.entry
        stem = [entry.scheme, entry.implementation, *([entry.build] if matrix.plans[1:] else [])]
        lines += [
            f"{'/'.join([*stem, operation])}\t{operation}\t{modules[benchmark].executable}"
            for operation in benchmark.all_operations
        ]
    write_if_changed(Path(f"{program}.manifest"), "\n".join(lines) + "\n")
    return subprocess.call([program, *arguments], preexec_fn=sudo.in_child())
