"""What the rest of kembench knows of a scheme."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from kembench.added.layout import Place
from kembench.results.model import Kind, SchemeInfo


@dataclass(frozen=True)
class Recipe:
    """How to compile one implementation, and what it must then produce."""

    sources: list[Path]
    includes: list[Path]
    api: Path
    function_prefix: str = ""
    macro_prefix: str = ""
    flags: list[str] = field(default_factory=list)
    link_flags: list[str] = field(default_factory=list)
    libraries: list[str] = field(default_factory=list)
    features: list[str] = field(default_factory=list)
    pke: bool = False
    audit_everything: bool = False
    generator: str = "drbg"
    # The SHA-256 of the first so many KAT records. Without any, round trips are the only test.
    kats: dict[int, str] = field(default_factory=dict)
    # Files of KAT records, one of which it must reproduce.
    vectors: list[Path] = field(default_factory=list)
    # What its package says of pk, sk, ct and ss.
    sizes: dict[str, int] = field(default_factory=dict)
    outside_common_code: bool = False
    notes: list[str] = field(default_factory=list)
    # Of a scheme from --add, whose recipe is final only once the field is built.
    added: Place | None = None
    # Our own sources that stand in for some of its own. They get none of its flags.
    glue: list[Path] = field(default_factory=list)
    private_shake: bool = False
    meta: Path | None = None  # Its META.yml.
    stated_kind: Kind | None = None  # By the META.yml of an added scheme.


@dataclass(frozen=True)
class Implementation:
    scheme: str
    name: str
    info: SchemeInfo
    kind: Kind
    architecture: str | None
    package: str | None
    # Called only once the implementation is selected, since it may need its package.
    recipe: Callable[[], Recipe]
    added: bool = False
