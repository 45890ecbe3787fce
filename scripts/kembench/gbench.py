"""The same operations of the same objects, under Google Benchmark."""

import os
import shlex
import subprocess
from pathlib import Path

from kembench import paths, tools
from kembench.build.ninja import Graph
from kembench.contender import Contender, Failure
from kembench.errors import KembenchError
from kembench.field import Field
from kembench.files import write_if_changed
from kembench.profiling import hooks
from kembench.timing import counters

_SOURCES = paths.ROOT / "bench" / "gbench"


def library_flags() -> list[str]:
    query = [tools.require("pkg-config"), "--cflags", "--libs", "benchmark"]
    library = subprocess.run(query, capture_output=True, text=True, check=False)
    if library.returncode != 0:
        raise KembenchError(tools.missing("Google Benchmark", "google-benchmark"))
    return shlex.split(library.stdout)


def front_end() -> Path:
    compiler = tools.require(os.environ.get("CXX") or "c++", "c++")
    graph, source = Graph(paths.build_dir() / "gbench"), _SOURCES / "main.cc"
    program = graph.folder / "kembench-gbench"
    flags = ["-std=c++17", "-O2", "-Wall", "-Wextra", *library_flags(), "-ldl"]
    graph.add(program, [source, _SOURCES / "module.h"], [compiler, source, *flags, "-o", program])
    graph.build_or_fail([program], "Building the front end")
    return program


def _plan_module(contender: Contender) -> Path:
    plan, program = contender.plan, contender.program
    glue = plan.graph.compile(
        plan.graph.folder / "bench" / "module.c.o", _SOURCES / "module.c", plan.harness_compiler
    )
    shared = [*plan.harness, *plan.generator, *plan.common]
    flags = ["-shared", *program.libraries, *hooks.link_flags(plan.toolchain)]
    flags += [] if plan.toolchain.is_apple else ["-Wl,-Bsymbolic"]
    return plan.link(
        program.runner.with_name("module.so"),
        [glue, *shared, program.adapter, *program.objects],
        flags,
    )


def run(field: Field, program: Path, counter: str | None, arguments: list[str]) -> int:
    """Only what is verified is registered. Returns Google Benchmark's exit status."""
    modules = {contender: _plan_module(contender) for contender in field.running}
    for plan in field.plans:
        own = {module: each for each, module in modules.items() if each.plan is plan}
        for module, log in plan.graph.build(list(own), "Linking modules").items():
            own[module].fail(Failure("build-failed", "it does not link as a module", log))
    if not field.running:
        return 1

    watch = counters.of(field.running, counter)
    lines = [f"{watch.counter.name} {watch.unit} {field.target.machine.core or 0}"]
    for contender in field.running:
        entry = contender.entry
        stem = [entry.scheme, entry.implementation, *([entry.build] if field.plans[1:] else [])]
        lines += [
            f"{'/'.join([*stem, operation])}\t{operation}\t{modules[contender]}"
            for operation in contender.operations_with_reject
        ]
    write_if_changed(Path(f"{program}.manifest"), "\n".join(lines) + "\n")
    return subprocess.run([program, *arguments], check=False).returncode
