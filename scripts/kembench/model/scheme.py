"""A scheme, its implementations, and how each of them is built."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from kembench.model.primitive import KEM, Primitive

# `unknown` is code that kembench could not examine, such as a library's.
Kind = Literal["portable", "vectorised", "unknown"]


class SchemeInfo(BaseModel):
    family: str
    category: int | None = None
    category_note: str = ""  # What a reader must know wherever it is ranked by its category.
    security: str = ""
    standing: str = ""
    version: str = ""


@dataclass(frozen=True)
class BuildSpec:
    """How to compile one implementation, and what it must then produce."""

    sources: list[Path]
    includes: list[Path]
    api: Path  # The header that declares its sizes and entry points.
    # These come before the common code's headers on the include path, and `includes` after them.
    leading_includes: list[Path] = field(default_factory=list)
    standalone_api: bool = False  # `api` needs none of the implementation's flags or headers.
    # Sources of kembench's that replace some of its own. They get none of its flags.
    replacements: list[Path] = field(default_factory=list)
    function_prefix: str = ""
    macro_prefix: str = ""
    flags: list[str] = field(default_factory=list)
    link_flags: list[str] = field(default_factory=list)
    libraries: list[str] = field(default_factory=list)  # By the names that pkg-config knows.
    features: list[str] = field(default_factory=list)  # What it needs of the CPU.
    generator: str = "drbg"  # The generator behind its KATs.
    # The SHA-256 of the first so many KAT records. Without any, round trips are the only test.
    kats: dict[int, str] = field(default_factory=dict)
    vectors: list[Path] = field(default_factory=list)  # KAT files, one of which it must reproduce.
    sizes: dict[str, int] = field(
        default_factory=dict
    )  # Of its buffers, as its authors state them.
    audit_everything: bool = False
    outside_common_code: bool = False
    private_shake: bool = False
    notes: list[str] = field(default_factory=list)
    meta: Path | None = None  # Its META.yml.


@dataclass(frozen=True)
class ExternalFolder:
    """One implementation in a folder that --add names."""

    path: Path
    api: Path
    files: list[Path]  # Its own first, then those that it shares with other implementations.
    dangling: list[Path]  # Links that lead nowhere.

    def having(self, *suffixes: str) -> list[Path]:
        return [file for file in self.files if file.suffix in suffixes]


@dataclass(frozen=True)
class Implementation:
    scheme: str
    name: str
    info: SchemeInfo
    kind: Kind
    architecture: str | None
    package: str | None
    # Called only once the implementation is selected, since it may need its package. That of an
    # external folder lists every source there, and trial builds then narrow it down.
    spec: Callable[[], BuildSpec]
    primitives: tuple[Primitive, ...] = (KEM,)  # The first is the one that it is ranked as.
    external: ExternalFolder | None = None
    stated_kind: Kind | None = None  # By the META.yml of an external folder.

    @property
    def operations(self) -> list[str]:
        return [name for each in self.primitives for name in each.operation_names]

    @property
    def all_operations(self) -> list[str]:
        """With the runs on invalid inputs, which only a CCA-secure scheme promises to notice."""
        invalid = [each.name for primitive in self.primitives for each in primitive.rejections]
        return self.operations + (invalid if self.info.security == "CCA" else [])
