"""What one method finds out about one binary, and the cache of it."""

import hashlib
import os
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ValidationError

from kembench import paths
from kembench.build import libraries
from kembench.build.content import digest
from kembench.contender import Contender
from kembench.files import write_text
from kembench.results.model import Figure
from kembench.results.write import stem

# They choose among the routines of the C library and of OpenSSL.
_ENVIRONMENT = ["GLIBC_TUNABLES", "OPENSSL_ia32cap", "OPENSSL_armcap", "OPENSSL_CONF"]


class Findings(BaseModel):
    figures: list[Figure] = []
    tables: dict[str, list[list[Any]]] = {}
    files: list[tuple[str, str, str]] = []  # Folder, operation, text.
    notes: list[str] = []
    audited: list[str] = []
    memory_method: Literal["massif", "painting"] | None = None

    def give_to(self, contender: Contender) -> None:
        entry = contender.entry
        contender.figures += self.figures
        for name, rows in self.tables.items():
            contender.tables.setdefault(name, []).extend(rows)
        for folder, operation, text in self.files:
            contender.files[f"{folder}/{folder}.out.{stem(entry)}.{operation}"] = text
        entry.notes += self.notes
        entry.audited += self.audited
        entry.memory_method = self.memory_method or entry.memory_method


@cache
def _method_digest() -> bytes:
    """A change to the methods or their rules must not be answered from the cache."""
    package = Path(__file__).parents[1]
    sources = sorted([*package.glob("profiling/*.py"), *package.glob("build/*.py")])
    sources.append(paths.ROOT / "profiling" / "rules.yml")
    return hashlib.sha256(b"".join(path.read_bytes() for path in sources)).digest()


def cached(contender: Contender, method: str, find: Callable[[Contender], Findings]) -> Findings:
    """`method` names whatever else the findings depend on, such as a tool's version."""
    machine = contender.target.machine  # Its C library picks routines by CPU.
    plan, program, recipe = contender.plan, contender.program, contender.recipe
    if libraries.may_open_libraries(plan, program):
        return find(contender)  # Which files it depends on is not known.
    files = [library.file for library in libraries.linked(plan, program) if library.file]
    key = [
        (contender.entry.sha256, method, machine.cpu, machine.os),
        (contender.operations_with_reject, recipe.audit_everything),
        (contender.entry.keccak, recipe.function_prefix),
        [digest(file) for file in [*files, *libraries.loaded(plan, program)]],
        [os.getenv(name) for name in _ENVIRONMENT],
    ]
    name = hashlib.sha256(ascii(key).encode() + _method_digest()).hexdigest()[:32]
    path = paths.build_dir() / "findings" / f"{name}.json"
    try:
        return Findings.model_validate_json(path.read_bytes())
    except (FileNotFoundError, ValidationError):
        findings = find(contender)
    write_text(path, findings.model_dump_json())
    return findings
