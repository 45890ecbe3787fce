"""Call the commands of the C runner that one implementation is linked with."""

import math
import re
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from kembench.build.plan import Program
from kembench.model.failure import Failure
from kembench.model.primitive import DEFAULT_MESSAGE_BYTES
from kembench.model.status import Status
from kembench.runner.protocol import Reply, runner_arguments
from kembench.targets.base import OUTPUT_BYTES, Target

GRACE = 2  # Seconds to wait for a command that its own watchdog should have ended.
_RECORD_BYTES = 12 << 20  # More than the largest KAT record of UOV.
# No command makes more key pairs and round trips than this, unless it is told how long to expect.
_MOST_ROUND_TRIPS = 40
_SLOW_SECONDS = 0.5  # For a key pair and a round trip. The timeout itself allows for less.
_OF_NO_STEP = (Status.MISMATCH, Status.UNSUPPORTED, Status.ERROR)

StepResult = tuple[dict[str, Any], dict[str, Any] | Failure]


@dataclass
class Runner:
    """A copy of a program on its target. No later build can change the copy."""

    program: Program
    target: Target
    timeout: float  # For one command, in seconds.
    message_bytes: int = DEFAULT_MESSAGE_BYTES
    protects_registers: bool = False  # The scheme does not keep them, so the runner must.
    path: str = field(init=False)
    _record_seconds: float = 0  # What one KAT record took, if that is slow.

    def __post_init__(self) -> None:
        self.path = self.target.install(self.program.executable)

    @property
    def seconds_allowed(self) -> float:
        """For one command. A scheme whose operations take seconds gets more than the timeout."""
        return self.timeout + _MOST_ROUND_TRIPS * self._record_seconds

    @property
    def options(self) -> dict[str, int]:
        """The options that every command gets."""
        options = (
            {"message_bytes": self.message_bytes} if self.program.primitive.has_messages else {}
        )
        return options | ({"protect": 1} if self.protects_registers else {})

    def _illegal_instruction(self) -> str:
        """Explain a SIGILL, naming any -m flag that stands for no feature of this CPU."""
        toolchain = self.program.toolchain
        features = [name.replace("_", "") for name in self.target.machine.features]
        suspects = [
            flag
            for flag in [*toolchain.command[1:], *toolchain.flags, *self.program.spec.flags]
            if re.fullmatch(r"-m(?!no-|tune=)(?!.*=native).+", flag)
            and not any(name.startswith(re.sub(r"[.-]", "", flag[2:])) for name in features)
        ]
        if suspects:
            return (
                f"Illegal instruction: it was compiled with {' '.join(suspects)}, for instructions "
                "that this CPU may lack. Leave that out of the flags, or use a CPU that has them"
            )
        return (
            "Illegal instruction: its code reached a trap, or an instruction that this CPU lacks. "
            "Try a portable implementation, or another CPU"
        )

    def _execute(self, command: str, options: dict[str, Any], most: int = OUTPUT_BYTES) -> Reply:
        step = math.ceil(self.seconds_allowed)
        limit = math.ceil(self.seconds_allowed + options.pop("expected", 0))
        limits = {"timeout": limit, "step_timeout": step}
        arguments = runner_arguments(command, {**self.options, **options, **limits})
        result = self.target.run([self.path, *arguments], limit + GRACE, most)
        shown = [str(self.program.executable), *arguments]
        return Reply(result, shown, step, self._illegal_instruction)

    def ask(self, command: str, **options: Any) -> list[dict[str, Any]]:
        """Run a command that answers in lines of JSON. The option `expected` is not passed on: it
        allows that many seconds beyond the timeout."""
        answers = self._execute(command, options).objects()
        if answers and answers[-1].keys() == {"pinned"}:  # It did not keep the core of `core=`.
            self.target.machine.record_pinning(answers.pop()["pinned"])
        return answers

    def steps(self, command: str, options: dict[str, Any]) -> Iterator[StepResult]:
        """Run a command that goes in steps, as bench/checks/steps.h describes. Each answer comes
        with its step, and so does each crash or hang. The command then goes on from the next step,
        with `options` as they are by then."""
        start = 0
        while True:
            reply = self._execute(command, {**options, "from": start})
            step: dict[str, Any] = {"step": None}
            for answer in reply.objects_so_far():
                if "step" in answer:
                    step = answer
                else:
                    yield step, answer
            if not (failure := reply.fault):
                return
            if step["step"] is None or failure.status in _OF_NO_STEP:
                raise failure
            yield step, failure
            start = step["step"] + 1

    def kat(self, count: int, **options: Any) -> str:
        """The runner's text of the first `count` KAT records. It also learns how slow they are."""
        primitive = self.program.primitive
        if count > 1 and primitive.has_messages:  # One signature may take many seconds.
            self.kat(1)
        options["expected"] = options.get("expected", 0) + 2 * count * self._record_seconds
        options = {"count": count, "generator": self.program.spec.generator} | options
        started = time.monotonic()
        reply = self._execute("kat", options, OUTPUT_BYTES + count * _RECORD_BYTES)
        seconds = (time.monotonic() - started) / count
        text = reply.records(count, primitive)
        self._record_seconds = seconds if seconds > _SLOW_SECONDS else 0
        return text
