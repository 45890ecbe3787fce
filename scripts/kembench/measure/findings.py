"""What one method finds out about one binary, and the cache of it."""

import hashlib
import os
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ValidationError

from kembench.build import libraries
from kembench.model.run import Quantity
from kembench.runner.benchmark import Benchmark
from kembench.util import paths
from kembench.util.files import write_text
from kembench.util.hashing import digest

# They choose among the routines of the C library and of OpenSSL.
_ENVIRONMENT = ["GLIBC_TUNABLES", "OPENSSL_ia32cap", "OPENSSL_armcap", "OPENSSL_CONF"]


class Findings(BaseModel):
    quantities: list[Quantity] = []
    tables: dict[str, list[list[Any]]] = {}
    files: list[tuple[str, str, str]] = []  # Folder, operation, text.
    notes: list[str] = []
    audited: list[str] = []
    memory_method: Literal["massif", "painting"] | None = None

    def add_to(self, benchmark: Benchmark) -> None:
        entry = benchmark.entry
        benchmark.results.quantities += self.quantities
        for name, rows in self.tables.items():
            benchmark.results.tables.setdefault(name, []).extend(rows)
        for folder, operation, text in self.files:
            benchmark.results.files[f"{folder}/{folder}.out.{entry.file_stem}.{operation}"] = text
        entry.notes += self.notes
        entry.audited += self.audited
        entry.memory_method = self.memory_method or entry.memory_method


@cache
def _method_digest() -> bytes:
    """A change to the methods or their rules must not be answered from the cache."""
    package = Path(__file__).parents[1]
    sources = sorted([*package.glob("measure/**/*.py"), *package.glob("build/*.py")])
    sources.append(paths.ROOT / "profiling" / "rules.yml")
    return hashlib.sha256(b"".join(path.read_bytes() for path in sources)).digest()


def add_cached(benchmark: Benchmark, method: str, find: Callable[[Benchmark], Findings]) -> None:
    """Add the findings to the benchmark's results, calling `find` only if they are not cached.
    `method` names whatever else they depend on, such as a tool's version."""
    _cached(benchmark, method, find).add_to(benchmark)


def _cached(benchmark: Benchmark, method: str, find: Callable[[Benchmark], Findings]) -> Findings:
    machine = benchmark.runner.target.machine  # Its C library picks routines by CPU.
    program, spec = benchmark.program, benchmark.program.spec
    if libraries.may_open_libraries(program):
        return find(benchmark)  # Which files it depends on is not known.
    files = [library.file for library in libraries.linked(program) if library.file]
    key = [
        (benchmark.entry.sha256, method, machine.cpu, machine.os),
        (benchmark.all_operations, spec.audit_everything),
        (benchmark.entry.keccak, spec.function_prefix),
        [digest(file) for file in [*files, *libraries.loaded(program)]],
        [os.getenv(name) for name in _ENVIRONMENT],
    ]
    name = hashlib.sha256(ascii(key).encode() + _method_digest()).hexdigest()[:32]
    path = paths.build_dir() / "findings" / f"{name}.json"
    try:
        return Findings.model_validate_json(path.read_bytes())
    except (FileNotFoundError, ValidationError):
        findings = find(benchmark)
    write_text(path, findings.model_dump_json())
    return findings
