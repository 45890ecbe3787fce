"""Run a program that may hang, stop itself, flood its output or leave children behind."""

import contextlib
import errno
import os
import selectors
import signal
import subprocess
import time
from pathlib import Path

from kembench.targets.base import LOG_BYTES, OUTPUT_BYTES, ProcessResult
from kembench.util import cancellation, sudo

_BUSY_SECONDS = 5


def _kill_group(process: subprocess.Popen[bytes]) -> None:
    with contextlib.suppress(ProcessLookupError, PermissionError):
        os.killpg(process.pid, signal.SIGKILL)


def _watch(process: subprocess.Popen[bytes], deadline: float, most: int) -> ProcessResult:
    """Read until the process ends. Its pipes may be closed sooner, or held open for longer."""
    assert process.stdout and process.stderr
    output, log, status = bytearray(), bytearray(), None
    with selectors.DefaultSelector() as selector:
        selector.register(process.stdout, selectors.EVENT_READ, output)
        selector.register(process.stderr, selectors.EVENT_READ, log)
        if (cancelled := cancellation.descriptor.get()) is not None:
            selector.register(cancelled, selectors.EVENT_READ)
        pause = 1.0  # Long while the program works, since waking up would disturb its timing.
        while len(output) <= most and (left := deadline - time.monotonic()) > 0:
            if status is None and (status := process.poll()) is not None:
                _kill_group(process)
            ready = selector.select(min(pause, left) if status is None else 0)
            if status is not None and not ready:
                break
            for key, _ in ready:
                if key.fd == cancelled:
                    raise KeyboardInterrupt
                if more := os.read(key.fd, 1 << 16):
                    key.data.extend(more)
                else:
                    selector.unregister(key.fd)
                    pause = 0.001
            del log[:-LOG_BYTES]
    if len(output) > most:
        status, output = -signal.SIGXFSZ, bytearray()
    status = -signal.SIGALRM if status is None else status
    return ProcessResult(status, output.decode(errors="replace"), log.decode(errors="replace"))


def _start(command: list[str], folder: Path, *, as_root: bool) -> subprocess.Popen[bytes]:
    """A program that was just copied is busy while the child of another thread, between its fork
    and its exec, still has the copy open."""
    deadline = time.monotonic() + _BUSY_SECONDS
    while True:
        try:
            return subprocess.Popen(
                command,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                cwd=folder,
                start_new_session=True,
                preexec_fn=sudo.in_child() if as_root else None,
            )
        except OSError as error:
            if error.errno != errno.ETXTBSY or time.monotonic() > deadline:
                raise
            time.sleep(0.005)


def run_process(
    command: list[str],
    timeout: float,
    folder: Path,
    most: int = OUTPUT_BYTES,
    *,
    as_root: bool = False,
) -> ProcessResult:
    """Run a command as Target.run describes. It gets its own session, so it cannot reach the
    terminal or signal kembench's process group, and its children end with it."""
    with _start(command, folder, as_root=as_root) as process:
        try:
            return _watch(process, time.monotonic() + timeout, most)
        finally:
            _kill_group(process)
