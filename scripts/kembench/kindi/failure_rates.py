"""KINDI's decryption failure probabilities, which a run stores for its report."""

from collections.abc import Collection
from typing import Any

from kembench.util.cache import CacheFile, code_version


def _compute() -> list[dict[str, Any]]:
    from kembench.kindi.failure import failure_table

    return failure_table()


def of(schemes: Collection[str]) -> list[dict[str, Any]]:
    """The rows for these schemes. They take seconds to compute, so they are cached."""
    if not any(scheme.startswith("kindi-") for scheme in schemes):
        return []
    cached = CacheFile("findings", code_version("kindi/*.py"), list[dict[str, Any]])
    return [row for row in cached.read_or(_compute) if row["scheme"] in schemes]
