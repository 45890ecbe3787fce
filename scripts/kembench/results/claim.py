"""Choose a results folder, and keep other runs out of it."""

import itertools
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from datetime import datetime
from pathlib import Path

from kembench.util.errors import UsageError
from kembench.util.files import Busy, locked

_DEFAULT = Path("results")
_LOCK = ".running"


def _hold(folder: Path, stack: ExitStack, command: str = "") -> None:
    try:
        stack.enter_context(locked(folder / _LOCK, None, command))
    except Busy as holder:
        raise UsageError(f"Another run is writing to {folder}. Name a new --out.{holder}") from None
    except OSError as error:
        raise UsageError(
            f"Cannot write to {folder}: {error.strerror}. Name another --out."
        ) from None


def _check_empty(folder: Path) -> None:
    """Refuse a folder in use. Hidden files, which a killed run leaves, do not count."""
    if folder.exists() and (
        not folder.is_dir() or any(not each.name.startswith(".") for each in folder.iterdir())
    ):
        raise UsageError(f"{folder} already holds something, and is left alone. Name a new --out.")


def check_free(chosen: Path | None) -> None:
    """Refuse now, without making anything, a folder that `claimed` would refuse later."""
    folder = chosen or _DEFAULT
    nearest = next(each for each in [folder, *folder.parents] if os.path.lexists(each))
    if chosen and os.path.lexists(chosen / _LOCK):
        with ExitStack() as stack:
            _hold(chosen, stack)
    if chosen and nearest == chosen:
        _check_empty(chosen)
    if not nearest.is_dir() or not os.access(nearest, os.W_OK | os.X_OK):
        why = "is read-only" if nearest.is_dir() else "is not a folder"
        raise UsageError(f"Cannot write to {folder}: {nearest} {why}. Name another --out.")


@contextmanager
def claimed(chosen: Path | None, command: str = "") -> Iterator[Path]:
    """Create and lock the results folder. A new folder that stays empty is removed again."""
    stem = _DEFAULT / datetime.now().strftime("%Y-%m-%d-%H%M%S")
    numbered = (Path(f"{stem}-{n}" if n > 1 else stem) for n in itertools.count(1))
    folder = chosen or next(each for each in numbered if not each.exists())
    existed = folder.exists()
    with ExitStack() as stack:
        _hold(folder, stack, command)
        try:
            _check_empty(folder)
            yield folder
        finally:
            (folder / _LOCK).unlink(missing_ok=True)
            stack.close()
            if not existed and folder.exists() and not any(folder.iterdir()):
                folder.rmdir()
