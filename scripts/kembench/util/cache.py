"""Values that are slow to compute, kept as JSON files in the build folder."""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Generic, TypeVar

from pydantic import TypeAdapter, ValidationError

from kembench.util import paths
from kembench.util.files import write_text
from kembench.util.hashing import digest, short_hash

Value = TypeVar("Value")


@cache
def code_version(*patterns: str) -> list[str]:
    """Hashes of the package's modules that match, for the key of a value that they compute."""
    package = Path(__file__).parents[1]
    return [digest(file) for pattern in patterns for file in sorted(package.glob(pattern))]


class CacheFile(Generic[Value]):
    """`key` must hold everything that the value depends on. A damaged file counts as absent."""

    def __init__(self, folder: str, key: object, kind: type[Value]) -> None:
        name = short_hash(key, 32)
        self._path, self._adapter = paths.build_dir() / folder / f"{name}.json", TypeAdapter(kind)

    def read(self) -> Value | None:
        try:
            return self._adapter.validate_json(self._path.read_bytes())
        except (FileNotFoundError, ValidationError):
            return None

    def write(self, value: Value) -> None:
        write_text(self._path, self._adapter.dump_json(value).decode())

    def read_or(self, compute: Callable[[], Value]) -> Value:
        if (value := self.read()) is None:
            self.write(value := compute())
        return value
