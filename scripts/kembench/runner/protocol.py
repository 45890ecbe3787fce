"""A command of the runner: its arguments, how it ended, and whether its answer is whole."""

import json
import re
import shlex
import signal
from typing import Any

from kembench.model.failure import Failure
from kembench.model.primitive import KEM
from kembench.model.status import Status
from kembench.targets.base import Outcome

# These two are from bench/runner.h.
_STATUS_OF_EXIT = {71: Status.MISMATCH, 72: Status.OVERRUN, 73: Status.COUNTER_FAILED}
_END_OF_RESULTS = "{}\n"

_MALFORMED = "its answer is malformed: does it write to a file descriptor that it did not open?"


def runner_arguments(command: str, options: dict[str, object]) -> list[str]:
    return [command, *(f"{key}={value}" for key, value in options.items())]


def transcript(outcome: Outcome, command: list[str]) -> str:
    return f"$ {shlex.join(command)}\n{outcome.stderr}"


def whole_answer(outcome: Outcome, command: list[str], timeout: float) -> str:
    """What the command printed. Raises Failure unless it ran to its end."""
    if outcome.status == 0 and outcome.stdout.endswith(_END_OF_RESULTS):
        return outcome.stdout.removesuffix(_END_OF_RESULTS)
    log = transcript(outcome, command)
    if outcome.status == 0:
        raise Failure(Status.CRASHED, "it exited in the middle of a command, with status 0", log)
    if outcome.status == -signal.SIGALRM:
        raise Failure(Status.TIMEOUT, f"no end after {timeout:.0f} s (--timeout allows more)", log)
    if outcome.status == -signal.SIGXFSZ:
        raise Failure(
            Status.CRASHED, "it wrote more than the limit on its output or on a file", log
        )
    if outcome.status < 0:
        cause = signal.strsignal(-outcome.status) or f"signal {-outcome.status}"
        raise Failure(Status.CRASHED, cause, log)
    if reasons := re.findall(r"^runner: (.{1,300})", outcome.stderr, re.MULTILINE):
        raise Failure(_STATUS_OF_EXIT.get(outcome.status, Status.CRASHED), reasons[-1], log)
    raise Failure(Status.CRASHED, f"it exited with status {outcome.status}", log)


def _malformed(line: str, outcome: Outcome, command: list[str]) -> Failure:
    return Failure(
        Status.CRASHED, _MALFORMED, f"{transcript(outcome, command)}\nIt answered: {line[:200]!a}"
    )


def check_outcome(outcome: Outcome, command: list[str], timeout: float) -> list[dict[str, Any]]:
    """The objects of an answer in lines of JSON, less the empty ones."""
    answers = []
    for line in whole_answer(outcome, command, timeout).splitlines():
        try:
            answers.append(json.loads(line))
        except (ValueError, RecursionError):
            raise _malformed(line, outcome, command) from None
        if not isinstance(answers[-1], dict):
            raise _malformed(line, outcome, command)
    return list(filter(None, answers))


def check_records(outcome: Outcome, command: list[str], timeout: float, count: int) -> str:
    """The text of an answer that must be `count` KAT records, and nothing else."""
    text = whole_answer(outcome, command, timeout)
    record = "".join(f"{name} = [0-9A-F]*\n" for name in ("count", *KEM.kat_fields))
    if text.count("count") != count or not re.fullmatch(f"{record}(?:\n{record})*", text):
        raise _malformed(text, outcome, command)
    return text
