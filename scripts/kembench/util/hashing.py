"""Hashes of files. Every decision on whether a file has changed uses them."""

import hashlib
import os
import stat
import time
from pathlib import Path

# A file can change again within one tick of its file system's clock, and keep its times.
_SETTLED_NS = 2_000_000_000
_known: dict[tuple[int, ...], str] = {}


def short_hash(value: object, digits: int = 10) -> str:
    """A name for whatever is made from `value`."""
    return hashlib.sha256(ascii(value).encode()).hexdigest()[:digits]


def digest(path: str | Path) -> str:
    """The SHA-256 of a file, or an empty string if no file can be read there."""
    try:
        status = os.stat(path)  # noqa: PTH116 (A Path for each header would be slower.)
        state = status.st_dev, status.st_ino, status.st_size, status.st_ctime_ns
        if state in _known or not stat.S_ISREG(status.st_mode):
            return _known.get(state, "")
        settled = time.time_ns() - status.st_ctime_ns > _SETTLED_NS
        found = hashlib.sha256()
        with Path(path).open("rb") as file:
            while block := file.read(1 << 20):
                found.update(block)
    except OSError:
        return ""
    if settled:
        _known[state] = found.hexdigest()
    return found.hexdigest()
