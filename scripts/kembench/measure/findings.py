"""What one measurement finds out about one binary, and the cache of such findings."""

import os
from collections.abc import Callable
from typing import Any, Literal

from pydantic import BaseModel

from kembench.build import libraries
from kembench.model.note import Note
from kembench.model.run import Quantity
from kembench.runner.benchmark import Benchmark
from kembench.util import paths
from kembench.util.cache import CacheFile, code_version
from kembench.util.hashing import digest

# These variables choose among the routines of the C library and of OpenSSL.
_ENVIRONMENT = ["GLIBC_TUNABLES", "OPENSSL_ia32cap", "OPENSSL_armcap", "OPENSSL_CONF"]


class Findings(BaseModel):
    quantities: list[Quantity] = []
    tables: dict[str, list[list[Any]]] = {}
    files: list[tuple[str, str, str]] = []  # Folder, operation, text.
    notes: list[Note] = []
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


def add_cached(benchmark: Benchmark, method: str, find: Callable[[Benchmark], Findings]) -> None:
    """Add the findings to the benchmark's results, calling `find` only if they are not cached.
    `method` names whatever else they depend on, such as a tool's version."""
    program, spec = benchmark.program, benchmark.program.spec
    if libraries.may_open_libraries(program):  # Then the files that they depend on are unknown.
        return find(benchmark).add_to(benchmark)
    machine = benchmark.runner.target.machine  # The C library picks its routines by CPU.
    files = [library.file for library in libraries.linked(program) if library.file]
    key = [
        (benchmark.entry.sha256, method, machine.cpu, machine.os),
        (benchmark.all_operations, spec.audit_everything, benchmark.runner.options),
        (repr(spec.accepted_findings), spec.audit_secret_key_only, spec.starts_up),
        (benchmark.entry.keccak, benchmark.entry.randomness, spec.function_prefix),
        [digest(file) for file in [*files, *libraries.loaded(program)]],
        [os.getenv(name) for name in _ENVIRONMENT],
        code_version("measure/**/*.py", "build/*.py", "model/*.py"),
        digest(paths.ROOT / "profiling" / "rules.yml"),
    ]
    CacheFile("findings", key, Findings).read_or(lambda: find(benchmark)).add_to(benchmark)
