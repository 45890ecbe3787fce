"""Verified, repeatable benchmarks of post-quantum key encapsulation. See docs/python.md."""

import importlib
from typing import TYPE_CHECKING, Any

from kembench.util.errors import KembenchError, UsageError

if TYPE_CHECKING:
    from kembench.api import compare, load, rank, run
    from kembench.results.read import Results

__all__ = ["KembenchError", "Results", "UsageError", "compare", "load", "rank", "run"]


def __getattr__(name: str) -> Any:
    """The interface is imported on first use, since pandas would slow down `kembench --help`."""
    if name not in __all__:
        raise AttributeError(f"module 'kembench' has no attribute '{name}'")
    return getattr(importlib.import_module("kembench.api"), name)
