"""Atomic writes, safe file names, and locks between processes."""

import fcntl
import hashlib
import json
import os
import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from pathlib import Path

from kembench.util.console import say


def file_name(name: str) -> str:
    """A form of `name` that is safe in any file system. Different names stay different."""
    safe = re.sub(r"[^a-z0-9+_-]+", "_", name.lower())[:80]
    return safe if safe == name else f"{safe}-{hashlib.sha256(name.encode()).hexdigest()[:6]}"


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a temporary path, with the same suffix, that replaces `path` if the block succeeds."""
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".{threading.get_native_id()}.{path.name}")
    try:
        yield scratch
        scratch.replace(path)
    except OSError as error:
        if error.errno and str(error.filename or scratch) == str(scratch):
            raise OSError(error.errno, error.strerror, str(path)) from None
        raise
    finally:
        scratch.unlink(missing_ok=True)


def valid_unicode(text: str) -> str:
    """Replace the bytes of arguments and file names that the locale could not decode."""
    return text.encode(errors="surrogateescape").decode(errors="replace")


def write_text(path: Path, text: str) -> None:
    with replacing(path) as scratch:
        scratch.write_text(valid_unicode(text), encoding="utf-8")


def write_if_changed(path: Path, text: str) -> None:
    """Write a build file, in the encoding of file names, since it holds paths. An identical file is
    left alone, so that Ninja does not rebuild what depends on it."""
    content = os.fsencode(text)
    if not path.exists() or path.read_bytes() != content:
        with replacing(path) as scratch:
            scratch.write_bytes(content)


def _open_lock(path: Path) -> int:
    """Open a lock file that all users share. Locking it needs only read access."""
    try:
        descriptor = os.open(path, os.O_RDWR | os.O_CREAT | os.O_EXCL)
    except FileExistsError:
        return os.open(path, os.O_NOFOLLOW | (os.O_RDWR if os.access(path, os.W_OK) else 0))
    with suppress(OSError):  # Not every file system has permissions.
        os.fchmod(descriptor, 0o666)
    return descriptor


def _record_holder(descriptor: int, text: str) -> None:
    with suppress(OSError):
        os.ftruncate(descriptor, 0)
        os.pwrite(descriptor, text.encode(), 0)


def _holder(descriptor: int) -> str:
    """A sentence that names the process holding the lock, or nothing if that is not recorded."""
    try:
        process, since, command = json.loads(os.pread(descriptor, 4096, 0))
    except (OSError, ValueError, TypeError):
        return ""
    sentence = f" Process {process} has held the lock since {since}: {command}".removesuffix(": ")
    return "".join(filter(str.isprintable, sentence))


class Busy(Exception):
    """Another process has the lock. The message names it, if it can."""


def _take(descriptor: int, waiting: str | None, mode: int) -> None:
    try:
        fcntl.flock(descriptor, mode | fcntl.LOCK_NB)
    except BlockingIOError:
        if waiting is None:
            raise Busy(_holder(descriptor)) from None
        if waiting:
            say(waiting + _holder(descriptor), "yellow")
        fcntl.flock(descriptor, mode)


@contextmanager
def locked(
    path: Path, waiting: str | None, command: str = "", *, shared: bool = False
) -> Iterator[None]:
    """Hold a lock on `path`, which is exclusive unless `shared`. If another process is in the way,
    print `waiting` and wait, or raise Busy if `waiting` is None. Waiting processes are shown the
    holder's `command`."""
    path.parent.mkdir(parents=True, exist_ok=True)
    descriptor = _open_lock(path)
    try:
        _take(descriptor, waiting, fcntl.LOCK_SH if shared else fcntl.LOCK_EX)
        since = f"{datetime.now():%Y-%m-%d %H:%M:%S}"
        _record_holder(descriptor, json.dumps([os.getpid(), since, command[:300]]))
        try:
            yield
        finally:
            _record_holder(descriptor, "")
    finally:
        os.close(descriptor)
