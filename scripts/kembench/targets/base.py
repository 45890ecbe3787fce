"""The interface that every target implements."""

import os
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from kembench.model.machine import Machine
from kembench.targets.platform import Platform, for_system
from kembench.util import tools
from kembench.util.errors import KembenchError

LOG_BYTES = 20_000  # Only the end of standard error is kept: a scheme may print without limit.
OUTPUT_BYTES = 64 << 20  # The runner itself never prints more than this.


class ConnectionLost(KembenchError):
    """The target is gone. What was measured so far is kept."""


@dataclass(frozen=True)
class ProcessResult:
    status: int  # The exit status, or minus the number of the signal that ended the process.
    stdout: str
    stderr: str


class Target(ABC):
    """A target declares what it can do, and nothing else asks which target it is."""

    machine: Machine
    is_local = False  # Binaries run natively on this machine, with its installed libraries.
    jobs = 1  # How many binaries may be verified at once.
    has_timer = True
    counts_instructions = False  # Its runner has the command `instructions`.
    emulator: Sequence[str] = ()  # The command of a QEMU that can trace a binary.
    valgrind = ""  # Its command on the target. If there is none, the next line says why.
    why_no_valgrind = "Valgrind does not run on this target."

    @property
    def platform(self) -> Platform:
        return for_system(self.machine.system, self.machine.architecture, static=not self.is_local)

    @abstractmethod
    def install(self, binary: Path) -> str:
        """Copy a binary to where no build can change it, and return its path there."""

    def upload(self, file: Path) -> str:
        """The same for a file that a binary reads."""
        return self.install(file)

    @abstractmethod
    def run(self, command: list[str], timeout: float, most: int = OUTPUT_BYTES) -> ProcessResult:
        """Run an installed binary in a scratch folder. One that outlasts `timeout` ends as if by
        SIGALRM, the signal of the runner's own watchdog. One that prints more than `most` bytes
        ends as if by SIGXFSZ."""

    def run_for_files(
        self, command: list[str], timeout: float
    ) -> tuple[ProcessResult, dict[str, str]]:
        """Run a command in an empty folder, and also return the text of each file that it wrote.
        Only a target with Valgrind needs this."""
        raise NotImplementedError

    @cached_property
    def valgrind_version(self) -> str:
        return self.run([self.valgrind, "--version"], 60).stdout.strip()

    @abstractmethod
    def read(self, *patterns: str) -> dict[str, str]:
        """The text of each readable file that matches one of these absolute globs."""

    @abstractmethod
    def close(self) -> None:
        """Remove everything that was installed."""

    def default_compiler(self) -> str:
        """The compiler to use without --cc."""
        if prefix := self.platform.tool_prefix:
            return f"{prefix}gcc"
        chosen = os.environ.get("CC") if self.is_local else None
        return chosen or next(filter(tools.find, ["cc", "gcc", "clang"]), "cc")

    def conditions(self) -> dict[str, str]:
        """Readings that may change during a run, such as temperature."""
        return {}
