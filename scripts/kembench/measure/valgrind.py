"""Run the verified binary under one of Valgrind's tools."""

import math
from copy import copy
from dataclasses import replace
from typing import Any

from kembench.build.plan import Program
from kembench.measure.inputs import Inputs
from kembench.measure.session import Session
from kembench.model.failure import Failure
from kembench.runner.benchmark import Benchmark
from kembench.runner.protocol import Reply, runner_arguments

_SLOWDOWN = 1000  # Of vector code under memcheck, with room for a busy machine.
_START_SECONDS = 5
_LARGEST_FRAME = 256 << 20  # The runner's whole stack: no frame is then taken for a stack switch.


class CannotRun(Exception):
    """The binary works, but not under Valgrind."""


def _plan_dynamic(program: Program) -> Program:
    flags = [flag if flag != "-static" else "-Wl,-z,now" for flag in program.link_flags]
    return program.derive("dynamic", link_flags=flags)


def link_programs(session: Session, measurement: str) -> None:
    """Valgrind can replace malloc and memcpy only in a shared C library, and a remote target's
    programs are static. There it runs the same objects, linked again."""
    target = session.matrix.target
    if target.valgrind and target.platform.static:
        programs = [_plan_dynamic(each.program) for each in session.running(measurement)]
        session.matrix.build_programs(programs, "Linking for Valgrind")


def subject(benchmark: Benchmark) -> Benchmark:
    """The benchmark with the program that Valgrind is to run."""
    if not benchmark.program.toolchain.platform.static:
        return benchmark
    dynamic = copy(benchmark)
    dynamic.program = _plan_dynamic(benchmark.program)
    try:
        dynamic.program.require_built()
        dynamic.runner = replace(benchmark.runner, program=dynamic.program)
        dynamic.runner.ask("info")
    except Failure as failure:
        reason = f"it does not run with the target's own C library ({failure.detail})"
        raise CannotRun(reason) from None
    return dynamic


def seconds_allowed(inputs: Inputs, factor: int = 1) -> int:
    """The time-out, and what the calls may take under a tool that follows each instruction."""
    return math.ceil(inputs.benchmark.runner.seconds_allowed + factor * _SLOWDOWN * inputs.seconds)


def run(
    inputs: Inputs, options: list[str], command: str, **more: Any
) -> tuple[list[dict[str, Any]], dict[str, str]]:
    """The runner's answers, and the text of each of the tool's files."""
    runner, timeout = inputs.benchmark.runner, seconds_allowed(inputs)
    words = [runner.target.valgrind, "--command-line-only=yes", "--vgdb=no", *options]
    words += [f"--max-stackframe={_LARGEST_FRAME}", runner.path]
    words += runner_arguments(command, {**inputs.saved(), **more, "timeout": timeout})
    result, files = runner.target.run_for_files(words, timeout + _START_SECONDS)
    try:
        return Reply(result, words, timeout).objects(), files
    except Failure as failure:
        said = "".join([result.stderr, *(files[x] for x in files if x.startswith("log."))])
        if "Illegal instruction" in failure.detail or "SIGILL" in said:
            raise CannotRun("it has instructions that Valgrind lacks, such as AVX-512") from None
        raise CannotRun(failure.detail) from None
