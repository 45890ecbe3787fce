"""The interface that every target implements."""

import os
import platform
import sys
from abc import ABC, abstractmethod
from dataclasses import dataclass
from pathlib import Path

from kembench.model.machine import Machine
from kembench.util import tools
from kembench.util.errors import KembenchError

LOG_BYTES = 20_000  # Only the end of standard error is kept: a scheme may print without limit.
OUTPUT_BYTES = 64 << 20  # The runner itself never prints more than this.


def architecture_named(machine: str) -> str:
    """The catalogue's name for what `uname -m` prints. All of 32-bit Arm is "arm"."""
    if machine == "arm64":
        return "aarch64"
    return "arm" if machine.startswith("armv") else machine


def own_architecture() -> str:
    """The architecture of this machine's programs, which may be 32-bit on a 64-bit kernel."""
    kernel = architecture_named(platform.machine())
    return "arm" if kernel == "aarch64" and sys.maxsize < 2**32 else kernel


def triple(architecture: str) -> str:
    """How the names of the GNU cross tools for Linux on this architecture start."""
    return f"{architecture}-linux-gnu{'eabihf' if architecture == 'arm' else ''}"


class ConnectionLost(KembenchError):
    """The target is gone. What was measured so far is kept."""


@dataclass(frozen=True)
class ProcessResult:
    status: int  # The exit status, or minus the number of the signal that ended the process.
    stdout: str
    stderr: str


class Target(ABC):
    machine: Machine
    # Whether binaries run natively on this machine, where tools such as Valgrind can run them.
    is_local = False
    # How many binaries may be verified at once.
    jobs = 1

    @abstractmethod
    def install(self, binary: Path) -> str:
        """Copy a binary to where no build can change it, and return its path there."""

    @abstractmethod
    def run(self, command: list[str], timeout: float, most: int = OUTPUT_BYTES) -> ProcessResult:
        """Run an installed binary in a scratch folder. One that outlasts `timeout` ends as if by
        SIGALRM, the signal of the runner's own watchdog. One that prints more than `most` bytes
        ends as if by SIGXFSZ."""

    @abstractmethod
    def read(self, *patterns: str) -> dict[str, str]:
        """The text of each readable file that matches one of these absolute globs."""

    @abstractmethod
    def close(self) -> None:
        """Remove everything that was installed."""

    def default_compiler(self) -> str:
        """The compiler to use without --cc."""
        architecture = self.machine.architecture
        if self.is_local or (sys.platform == "linux" and architecture == own_architecture()):
            chosen = os.environ.get("CC") if self.is_local else None
            return chosen or next(filter(tools.find, ["cc", "gcc", "clang"]), "cc")
        return f"{triple(architecture)}-gcc"

    def conditions(self) -> dict[str, str]:
        """Readings that may change during a run, such as temperature."""
        return {}
