"""The runner's protocol: the arguments of a command, and the checks on its reply."""

import json
import re
import shlex
import signal
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from kembench.model.failure import Failure
from kembench.model.primitive import Primitive
from kembench.model.status import Status
from kembench.targets.base import ProcessResult

# bench/runner.h defines the exit statuses and the last line.
_STATUS_OF_EXIT = {
    71: Status.MISMATCH,
    72: Status.OVERRUN,
    73: Status.COUNTER_FAILED,
    74: Status.UNSUPPORTED,
    75: Status.ERROR,
}
_END_OF_RESULTS = "{}\n"
_CAUSES = {
    0: "it exited in the middle of a command, with status 0",
    -signal.SIGKILL: "Killed, perhaps by the system for lack of memory",
    -signal.SIGXFSZ: "it wrote more than the limit on its output or on a file",
}


def runner_arguments(command: str, options: dict[str, object]) -> list[str]:
    return [command, *(f"{key}={value}" for key, value in options.items())]


@dataclass(frozen=True)
class Reply:
    """A finished command. Reading its output raises Failure unless it is whole and well formed."""

    result: ProcessResult
    command: list[str]
    timeout: float
    illegal_instruction: Callable[[], str] | None = None  # Explains a SIGILL.

    def failure(self, detail: str, status: Status = Status.CRASHED, more: str = "") -> Failure:
        return Failure(status, detail, f"$ {shlex.join(self.command)}\n{self.result.stderr}{more}")

    @property
    def fault(self) -> Failure | None:
        """Why the command did not run to its end, if it did not."""
        try:
            self._text()
        except Failure as failure:
            return failure
        return None

    def _text(self) -> str:
        status, stdout, stderr = self.result.status, self.result.stdout, self.result.stderr
        if status == 0 and stdout.endswith(_END_OF_RESULTS):
            return stdout.removesuffix(_END_OF_RESULTS)
        if status == -signal.SIGILL and self.illegal_instruction:
            raise self.failure(self.illegal_instruction())
        if status == -signal.SIGALRM:
            detail = f"no end after {self.timeout:.0f} s (--timeout allows more)"
            raise self.failure(detail, Status.TIMEOUT)
        if status <= 0:
            raise self.failure(
                _CAUSES.get(status) or signal.strsignal(-status) or f"signal {-status}"
            )
        if reasons := re.findall(r"^runner: (.{1,300})", stderr, re.MULTILINE):
            raise self.failure(reasons[-1], _STATUS_OF_EXIT.get(status, Status.CRASHED))
        if found := re.search(
            r"^SUMMARY: (\w+Sanitizer: [\w-]+).*?( in \S+)?$", stderr, re.MULTILINE
        ):
            raise self.failure("".join(found.groups("")))
        raise self.failure(f"it exited with status {status}")

    def _malformed(self, text: str) -> Failure:
        detail = "its answer is malformed: does it write to a file descriptor that it did not open?"
        return self.failure(detail, more=f"\nIt answered: {text[:200]!a}")

    def objects(self) -> list[dict[str, Any]]:
        """The non-empty objects of a reply in lines of JSON."""
        return self._parsed(self._text())

    def objects_so_far(self) -> list[dict[str, Any]]:
        """The same for a command that may have been cut short."""
        return self._parsed(self.result.stdout.rpartition("\n")[0])

    def _parsed(self, text: str) -> list[dict[str, Any]]:
        objects = []
        for line in text.splitlines():
            try:
                objects.append(json.loads(line))
            except (ValueError, RecursionError):
                raise self._malformed(line) from None
            if not isinstance(objects[-1], dict):
                raise self._malformed(line)
        return list(filter(None, objects))

    def records(self, count: int, primitive: Primitive) -> str:
        """The text of a reply that must be `count` KAT records and nothing else."""
        text = self._text()
        record = "".join(f"{name} = [0-9A-F]*\n" for name in ("count", *primitive.kat_fields))
        if text.count("count") != count or not re.fullmatch(f"{record}(?:\n{record})*", text):
            raise self._malformed(text)
        return text
