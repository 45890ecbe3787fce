"""A Linux machine that is reached through a shell. It needs no compiler and no Python."""

import itertools
import math
import re
import secrets
import shlex
import signal
from pathlib import Path, PurePosixPath

from kembench.model.machine import Machine
from kembench.targets import conditions, linux
from kembench.targets.base import LOG_BYTES, OUTPUT_BYTES, ProcessResult, Target
from kembench.targets.platform import architecture_named
from kembench.targets.shell import Shell
from kembench.util.errors import KembenchError

_ARCHITECTURES = ("x86_64", "aarch64", "arm")
_UTILITIES = "chmod head tail timeout"
_SIGNALLED = range(129, 193)  # A shell's status for a death by signal is 128 more than its number.
# The status goes through a file: toybox's timeout can answer 127 for a command that ends quickly.
_RECORDED = '"$@" >out 2>log & echo $! >pid; wait $!; echo $? >status'


def _glob_word(pattern: str) -> str:
    """Quote a pattern for the shell, leaving only its wildcards special."""
    pieces = re.split(r"([*?]|\[[\w-]+\])", pattern)
    return "".join(
        piece if index % 2 else shlex.quote(piece) for index, piece in enumerate(pieces) if piece
    )


class Remote(Target):
    def __init__(self, shell: Shell) -> None:
        self.shell = shell
        self._numbers = itertools.count(1)
        self._divider = secrets.token_hex(12)
        try:
            self.folder = self.output("pwd")
            self.machine = self._describe()
            self._check_usable()
        except BaseException:
            shell.close()
            raise

    def output(self, script: str) -> str:
        return self.shell.ask(script)[1].strip()

    def _describe(self) -> Machine:
        system, _, hardware = self.output("uname -sm").partition(" ")
        architecture = architecture_named(hardware)
        if system != "Linux" or architecture not in _ARCHITECTURES:
            raise KembenchError(
                f"{self.shell.name} is {system} on {hardware}, and a remote target must be Linux "
                "or Android on x86-64 or Arm. On a Mac, run kembench itself."
            )
        machine = linux.describe(self, architecture)
        machine.target = self.shell.name
        return machine

    def _check_usable(self) -> None:
        name = self.shell.name
        if lacking := self.output(
            f'for each in {_UTILITIES}; do command -v "$each" >/dev/null || echo "$each"; done'
        ):
            raise KembenchError(
                f"{name} lacks {', '.join(lacking.split())}. Install coreutils or BusyBox there."
            )
        if self.shell.ask("echo : >probe && chmod +x probe && ./probe")[0] != 0:
            raise KembenchError(
                f"{name} cannot run programs from {self.folder} (is it mounted noexec?). "
                "Name another folder, as in ssh://pi@host/var/tmp."
            )

    def _copy(self, binary: Path, path: str) -> None:
        self.shell.upload(binary.read_bytes(), path)

    def install(self, binary: Path) -> str:
        path = f"{self.folder}/{next(self._numbers)}-{binary.name}"
        self._copy(binary, path)
        if self.shell.ask(shlex.join(["chmod", "700", path]))[0] != 0:
            raise KembenchError(
                f"{path} did not arrive on {self.shell.name}. Check its free space."
            )
        return path

    def run(self, command: list[str], timeout: float, most: int = OUTPUT_BYTES) -> ProcessResult:
        """The output goes to files, which are removed before the reply is written in case they
        filled the disk. Where `timeout` makes a process group, the binary's children end with
        it."""
        limit = ["timeout", "-s", "KILL", str(math.ceil(timeout))]
        status, reply = self.shell.ask(
            f": >status; {shlex.join([*limit, 'sh', '-c', _RECORDED, 'sh', *command])} &\n"
            "wait $!; kill -9 -$!\n"
            f'read status <status || {{ kill -9 "$(cat pid)"; status={128 + signal.SIGALRM}; }}\n'
            f"said=$(if [ -s log ]; then tail -c {LOG_BYTES} log; fi; echo .); rm -f log\n"
            f"head -c {most + 1} out; rm -f out\n"
            f'echo {self._divider}; printf %s "${{said%.}}"; exit $status',
            timeout,
        )
        stdout, _, stderr = reply.partition(f"{self._divider}\n")
        if len(stdout) > most:
            return ProcessResult(-signal.SIGXFSZ, "", stderr)
        return ProcessResult(128 - status if status in _SIGNALLED else status, stdout, stderr)

    def run_for_files(
        self, command: list[str], timeout: float
    ) -> tuple[ProcessResult, dict[str, str]]:
        name = f"files-{next(self._numbers)}"
        inside = ["sh", "-c", f'mkdir {name} && cd {name} && exec "$@"', "sh"]
        result = self.run([*inside, *command], timeout)
        files = self.read(f"{name}/*")
        self.shell.ask(f"rm -rf {name}")
        return result, {PurePosixPath(path).name: text for path, text in files.items()}

    def read(self, *patterns: str) -> dict[str, str]:
        divider = self._divider
        _, reply = self.shell.ask(
            f"for file in {' '.join(map(_glob_word, patterns))}; do\n"
            f'[ -r "$file" ] && {{ cat "$file"; printf "{divider}%d%s{divider}" $? "$file"; }}\n'
            "done"
        )
        pieces = reply.split(divider)
        return {
            label[1:]: text
            for text, label in zip(pieces[::2], pieces[1::2], strict=False)
            if label.startswith("0")
        }

    def conditions(self) -> dict[str, str]:
        return conditions.of_linux(self)

    def close(self) -> None:
        self.shell.close()
