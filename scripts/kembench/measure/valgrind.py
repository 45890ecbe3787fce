"""Run the verified binary under one of Valgrind's tools."""

import math
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

from kembench.measure.inputs import Inputs
from kembench.model.failure import Failure
from kembench.runner.protocol import Reply, runner_arguments
from kembench.targets.process import run_process
from kembench.util import tools

_SLOWDOWN = 1000  # Of vector code under memcheck, with room for a busy machine.
_START_SECONDS = 5
_LARGEST_FRAME = 256 << 20  # The runner's whole stack: no frame is then taken for a stack switch.


class CannotRun(Exception):
    """The binary works, but not under Valgrind."""


@cache
def version() -> str:
    return tools.answer("valgrind", "--version")


def seconds_allowed(inputs: Inputs) -> int:
    """The time-out, and what the calls may take under a tool that follows each instruction."""
    return math.ceil(inputs.benchmark.runner.seconds_allowed + _SLOWDOWN * inputs.seconds)


@contextmanager
def run(
    inputs: Inputs, options: list[str], command: str, **more: Any
) -> Iterator[tuple[list[dict[str, Any]], Path]]:
    """Yield the runner's answers, and the scratch folder with the tool's files."""
    runner, timeout = inputs.benchmark.runner, seconds_allowed(inputs)
    words = [tools.require("valgrind"), "--command-line-only=yes", "--vgdb=no", *options]
    words += [f"--max-stackframe={_LARGEST_FRAME}", runner.path]
    words += runner_arguments(command, {**inputs.saved(), **more, "timeout": timeout})
    with tempfile.TemporaryDirectory(dir=Path(runner.path).parent) as folder:
        result = run_process(words, timeout + _START_SECONDS, Path(folder))
        try:
            answers = Reply(result, words, timeout).objects()
        except Failure as failure:
            logs = [log.read_text(errors="replace") for log in Path(folder).glob("log.*")]
            said = "".join([result.stderr, *logs])
            if "Illegal instruction" in failure.detail or "SIGILL" in said:
                raise CannotRun(
                    "it has instructions that Valgrind lacks, such as AVX-512"
                ) from None
            raise CannotRun(failure.detail) from None
        yield answers, Path(folder)
