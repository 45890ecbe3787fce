"""Standard output and standard error. Rich's markup is off, so users' text is printed as is."""

import codecs
import contextlib
import sys
import unicodedata
from typing import IO, Any, cast

from rich.console import Console

PLAIN_SIGNS = "kembench-plain"  # An error handler, for a stream whose encoding lacks a character.
_SIGNS = {"±": "+/-", "×": "x", "→": ">", "…": "~", "°": "", "’": "'"}
_SIGNS |= dict.fromkeys("µμ", "u") | dict.fromkeys("–—−", "-")


def _plain(error: UnicodeError) -> tuple[str | bytes, int]:
    assert isinstance(error, UnicodeEncodeError)
    character = error.object[error.start]
    if "\udc80" <= character <= "\udcff":  # A byte of a file name, which the terminal may know.
        return character.encode(errors="surrogateescape"), error.start + 1
    unaccented = unicodedata.normalize("NFKD", character).encode("ascii", "ignore").decode()
    return _SIGNS.get(character, unaccented or "?"), error.start + 1


codecs.register_error(PLAIN_SIGNS, _plain)


class _Messages:
    """Standard error, ignoring write errors: a closed terminal or pipe must not end the run."""

    def __getattr__(self, name: str) -> Any:
        return getattr(sys.stderr, name)

    def write(self, text: str) -> None:
        with contextlib.suppress(OSError):
            sys.stderr.write(text)

    def flush(self) -> None:
        with contextlib.suppress(OSError):
            sys.stderr.flush()


out = Console(markup=False, highlight=False, emoji=False)
err = Console(markup=False, highlight=False, emoji=False, file=cast(IO[str], _Messages()))


def say(message: str, style: str | None = None) -> None:
    """Print a progress message or a warning. It is not wrapped, so commands can be copied."""
    err.print(message, style=style, soft_wrap=True)
