"""Run the verified binary under one of Valgrind's tools."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

from kembench.model.failure import Failure
from kembench.runner.benchmark import Benchmark
from kembench.runner.protocol import Reply, runner_arguments
from kembench.targets.process import run_process
from kembench.util import tools

_SLOWDOWN = 20
_LARGEST_FRAME = 256 << 20  # The runner's whole stack: no frame is then taken for a stack switch.


class CannotRun(Exception):
    """The binary works, but not under Valgrind."""


@cache
def version() -> str:
    return tools.answer("valgrind", "--version")


@contextmanager
def run(
    benchmark: Benchmark, options: list[str], command: str, operations: list[str], **more: Any
) -> Iterator[tuple[list[dict[str, Any]], Path]]:
    """Yield the runner's answers, and the scratch folder with the tool's files."""
    timeout = round(benchmark.runner.seconds_allowed * _SLOWDOWN)
    words = [tools.require("valgrind"), "--command-line-only=yes", "--vgdb=no", *options]
    words += [f"--max-stackframe={_LARGEST_FRAME}", benchmark.runner.path]
    words += runner_arguments(
        command, {**benchmark.on_saved_inputs(operations), **more, "timeout": timeout}
    )
    with tempfile.TemporaryDirectory(dir=Path(benchmark.runner.path).parent) as folder:
        result = run_process(words, timeout + 5, Path(folder))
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
