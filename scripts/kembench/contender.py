"""One implementation in one build, from its recipe to its figures."""

import math
import re
import signal
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from kembench.build.plan import Plan, Program
from kembench.catalogue.model import Implementation, Recipe
from kembench.console import say
from kembench.errors import Failure, KembenchError, as_failure
from kembench.protocol import (
    check_outcome,
    check_records,
    runner_arguments,
    transcript,
    whole_answer,
)
from kembench.results.model import KEM_OPERATIONS, PKE_OPERATIONS, REJECT, Entry, Figure
from kembench.targets.base import OUTPUT_BYTES, Outcome, Target

__all__ = ["NOT_FAILURES", "Contender", "Failure", "check_outcome", "runner_arguments"]

NOT_FAILURES = ("ok", "noisy", "unsupported", "emulated", "interrupted")
_GRACE = 2  # Seconds after the runner's own watchdog should have ended it.
_RECORD_BYTES = 8 << 20  # Three times the largest KAT record of Classic McEliece.


@dataclass(eq=False)
class Contender:
    implementation: Implementation
    recipe: Recipe
    plan: Plan
    target: Target
    entry: Entry
    timeout: float  # For one step, in seconds.
    program: Program = field(init=False)
    installed: str = field(init=False)  # The copy that is verified and measured.
    figures: list[Figure] = field(default_factory=list)
    # Rows for the results folder's other tables, by file name, less the key columns.
    tables: dict[str, list[list[Any]]] = field(default_factory=dict)
    # Further files for the results folder, by relative path.
    files: dict[str, str] = field(default_factory=dict)
    log: str = ""
    verified: bool = False
    key_pairs: int = 0  # How many its round trips used.
    has_inputs: bool = False

    def __str__(self) -> str:
        return f"{self.entry.scheme} {self.entry.implementation}"

    @property
    def ok(self) -> bool:
        return self.entry.status == "ok"

    @property
    def operations(self) -> list[str]:
        return [*KEM_OPERATIONS, *(PKE_OPERATIONS if self.recipe.pke else ())]

    @property
    def operations_with_reject(self) -> list[str]:
        """Only a CCA scheme notices an invalid ciphertext."""
        return self.operations + ([REJECT] if self.implementation.info.security == "CCA" else [])

    def _illegal_instruction(self) -> str:
        """Name the -m flags that do not stand for a feature of this CPU."""
        toolchain = self.plan.toolchain
        features = [name.replace("_", "") for name in self.target.machine.features]
        suspects = [
            flag
            for flag in [*toolchain.command[1:], *toolchain.flags, *self.recipe.flags]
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

    def _execute(
        self, command: str, expected: float, options: dict[str, object], most: int = OUTPUT_BYTES
    ) -> tuple[Outcome, list[str], float]:
        limit = math.ceil(self.timeout + expected)
        arguments = runner_arguments(command, {**options, "timeout": limit})
        outcome = self.target.run([self.installed, *arguments], limit + _GRACE, most)
        ending = outcome, [str(self.program.runner), *arguments], limit
        if outcome.status == -signal.SIGILL:
            raise Failure("crashed", self._illegal_instruction(), transcript(*ending[:2]))
        return ending

    def run(self, command: str, *, expected: float = 0, **options: Any) -> str:
        """Run a command of the runner, which may take `expected` seconds beyond the timeout."""
        if command != "kat":
            return whole_answer(*self._execute(command, expected, options))
        count = options.get("count", 1)
        most = OUTPUT_BYTES + count * _RECORD_BYTES
        return check_records(*self._execute(command, expected, options, most), count)

    def ask(self, command: str, **options: Any) -> list[dict[str, Any]]:
        """The same, for the commands that answer in lines of JSON."""
        return check_outcome(*self._execute(command, options.pop("expected", 0), options))

    def fail(self, failure: Failure) -> None:
        self.entry.status, self.entry.detail = failure.status, failure.detail
        if failure.status not in NOT_FAILURES:
            self.log = f"{failure.status}: {failure.detail}\n\n{failure.log}"
        say(
            f"{self} ({self.entry.build}): {failure.status}: {failure.detail}",
            "yellow" if failure.status in NOT_FAILURES else "red",
        )

    @contextmanager
    def attempt(self, *passing: type[Exception]) -> Iterator[None]:
        """Whatever goes wrong fails this row alone. What concerns the whole run passes through: a
        KembenchError, such as a lost connection or a missing tool, and the errors in `passing`."""
        try:
            yield
        except Exception as error:
            if isinstance(error, (KembenchError, *passing)):
                raise
            self.fail(as_failure(error))
