"""What kembench needs of a machine."""

import platform
import sys
from abc import ABC, abstractmethod
from dataclasses import dataclass
from pathlib import Path

from kembench.model.machine import Machine
from kembench.util.errors import KembenchError

LOG_BYTES = 20_000  # Only the end of standard error is kept: a scheme may chatter without limit.
OUTPUT_BYTES = 64 << 20  # More standard output than this is no answer of the runner's.


def architecture_named(machine: str) -> str:
    """From the word of `uname -m` to the catalogue's. All of 32-bit Arm is "arm"."""
    if machine == "arm64":
        return "aarch64"
    return "arm" if machine.startswith("armv") else machine


def own_architecture() -> str:
    """That of this machine's programs: 32-bit Raspberry Pi OS runs on a 64-bit kernel."""
    kernel = architecture_named(platform.machine())
    return "arm" if kernel == "aarch64" and sys.maxsize < 2**32 else kernel


class ConnectionLost(KembenchError):
    """The target is gone. What was measured so far is kept."""


@dataclass(frozen=True)
class Outcome:
    status: int  # Negative: the number of the signal that ended it.
    stdout: str
    stderr: str


class Target(ABC):
    machine: Machine
    # Binaries are built for this machine by its own compiler, and local tools can run them.
    is_local = False
    # How many binaries may be verified at once.
    jobs = 1

    @abstractmethod
    def install(self, binary: Path) -> str:
        """Copy a binary to where no build can change it, and return its path there."""

    @abstractmethod
    def run(self, command: list[str], timeout: float, most: int = OUTPUT_BYTES) -> Outcome:
        """Run an installed binary in a scratch folder. One that outlasts `timeout` ends as if by
        SIGALRM, the signal of the runner's own watchdog. One that prints more than `most` bytes
        ends as if by SIGXFSZ."""

    @abstractmethod
    def read(self, *patterns: str) -> dict[str, str]:
        """The text of each readable file that matches one of these absolute globs."""

    @abstractmethod
    def close(self) -> None:
        """Remove all that was installed."""

    def conditions(self) -> dict[str, str]:
        """Readings that may change during a run, such as temperature."""
        return {}
