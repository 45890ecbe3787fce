"""The keys of a family's META.yml. docs/catalogue.md explains them."""

from pathlib import Path
from typing import Annotated, Literal, TypeVar

import yaml
from pydantic import BaseModel, ConfigDict, Field, StringConstraints, ValidationError

from kembench.model.inner_function import InnerFunctions
from kembench.model.scheme import AcceptedFinding, Form
from kembench.util.errors import UsageError
from kembench.util.paths import load_yaml

Name = Annotated[str, StringConstraints(pattern=r"^[A-Za-z0-9][\w.+-]*$", max_length=80)]
Sha256 = Annotated[str, StringConstraints(pattern=r"^[0-9a-f]{64}$")]
# What one setting of --symmetric adds to an implementation's other keys.
Additions = dict[Literal["sources", "exclude", "includes", "defines", "flags", "notes"], list[str]]


class Layer(BaseModel):
    """The keys that a family, an implementation and a set may each give. They are merged in that
    order: lists and mappings are joined, and any other value replaces the earlier one."""

    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)

    extends: list[str] = []
    package: str | None = None
    path: str = "{family}/{impl}"
    upstream: str | None = None
    sources: list[str] = []
    exclude: list[str] = []
    includes: list[str] = []
    defines: list[str] = []
    flags: list[str] = []
    libraries: list[str] = []
    variables: dict[str, str] = {}
    api: str = "api.h"
    function_prefix: str = "{namespace}"
    macro_prefix: str = "{namespace}"
    pke: bool = False
    form: Form = "detached"
    context: bool = False
    audit_everything: bool = False
    accepted_findings: list[AcceptedFinding] = []
    generator: Literal["drbg", "shake"] = "drbg"
    kats: dict[Annotated[int, Field(ge=1, le=1000)], Sha256] = {}
    vectors: str | None = None
    functions: InnerFunctions = {}
    outside_common_code: bool = False
    common_symmetric: Additions = {}
    own_symmetric: Additions = {}
    notes: list[str] = []


class Claims(Layer):
    category: Annotated[int, Field(ge=1, le=5)] | None = None
    category_note: str = ""
    security: Literal["CPA", "CCA", "EUF-CMA", "SUF-CMA"] | None = None
    broken: str = ""
    standing: Literal["standardised", "selected", "not selected", ""] = ""
    version: str = ""


class ImplementationMeta(Layer):
    kind: Literal["portable", "vectorised", "library"] | None = None
    architecture: Literal["x86_64", "aarch64"] | None = None
    features: list[str] = []
    on_request: bool = False
    library: str = ""
    checked_against: str = "clean"
    default_on: list[str] = []


class Literature(BaseModel):
    """How papers spell the family and its sets, where that differs, and how plots draw it."""

    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)

    family: str = ""
    sets: dict[str, str] = {}
    colour: Annotated[str, StringConstraints(pattern=r"^#[0-9A-Fa-f]{6}$")] = ""
    marker: Annotated[str, StringConstraints(pattern=r"^[osDd^v<>PXphH8*]$")] = "*"


class FamilyMeta(Claims):
    name: str
    literature: Literature = Literature()
    primitive: Literal["kem", "sign"] | None = None
    implementations: dict[Name, ImplementationMeta]
    sets: dict[Name, Claims]


_Keys = TypeVar("_Keys", bound=Layer)


def read(path: Path) -> FamilyMeta:
    return _read(path, FamilyMeta)


def with_extended(layer: Layer, path: Path, above: tuple[Path, ...] = ()) -> list[Layer]:
    """The layers of the files that `layer`, which was read from `path`, extends; then `layer`."""
    layers = []
    for name in layer.extends:
        file = (path.parent / name).resolve()
        if not file.is_file():
            raise UsageError(f"{path}: {file} does not exist. Correct 'extends'.")
        if file in above:
            raise UsageError(f"{path}: {name} extends itself. Remove it from 'extends'.")
        layers += with_extended(_read(file, Layer), file, (*above, file))
    return [*layers, layer]


def _read(path: Path, keys: type[_Keys]) -> _Keys:
    try:
        return keys.model_validate(load_yaml(path))
    except yaml.YAMLError as error:
        raise UsageError(f"{path} is not valid YAML. Correct this line:\n{error}") from None
    except ValidationError as error:
        faults = [
            f"{path}: key '{'.'.join(map(str, fault['loc']))}': {fault['msg']}."
            for fault in error.errors()
        ]
        raise UsageError("\n".join([*faults, "docs/catalogue.md lists the keys."])) from None
