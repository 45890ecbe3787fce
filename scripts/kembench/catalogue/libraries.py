"""The libraries that are measured as they ship, and the user's own builds of them."""

from functools import cache
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict

from kembench.catalogue.schema import Layer
from kembench.util import paths
from kembench.util.errors import UsageError

_KEPT = ("path", "api", "defines", "variables", "notes", "features")


class Recipe(BaseModel):
    """One entry of libraries.yml."""

    model_config = ConfigDict(extra="forbid")

    title: str
    package: str | None = None  # The crate with its pinned source. libkindi has none.
    wrapper: list[str]  # The sources beside libraries.yml that call it.
    loaded_keys: bool = True
    links: str  # Its file is libLINKS.a, or a shared library of that name.
    needs: list[str] = []  # Installed libraries that it calls, by their names for pkg-config.
    provides: str = ""  # The installed library for which a user's build of it also stands in.
    header: str
    version_macro: str = ""  # A string that `header` defines.
    oldest: str = "0"  # The first version that has what the wrapper calls.
    generator: str  # What it draws its random bytes from.
    generator_on_macos: str = ""  # If it is another, or works in another way.
    objects: int = 0  # About how many files its build compiles, for the progress bar.
    steps: list[str]  # Commands that install it, run in an empty folder and without a shell.

    @property
    def traits(self) -> dict[str, Any]:
        """The fields of its wrapper's BuildSpec that say what can be measured of it."""
        whole = dict.fromkeys(["own_generator", "chooses_code", "audit_secret_key_only"], True)
        return whole | {"counted_library": f"lib{self.links}"}

    def wrapping(self, merged: dict[str, Any]) -> dict[str, Any]:
        """The keys of META.yml for its wrapper. Those that describe the family's own sources and
        KATs do not apply."""
        kept = {key: merged[key] for key in merged if key in _KEPT or key not in Layer.model_fields}
        return kept | {
            "sources": [f"{{glue}}/libraries/{name}" for name in [*self.wrapper, "start.c"]],
            "includes": ["{glue}/libraries"],
            "libraries": self.needs,
            "function_prefix": "",
            "macro_prefix": "",
            "outside_common_code": True,
        }


@cache
def recipes() -> dict[str, Recipe]:
    listed = paths.read_yaml("common/libraries/libraries.yml")
    return {name: Recipe.model_validate(each) for name, each in listed.items()}


def parse_prefixes(values: list[str]) -> dict[str, Path]:
    """The values of --library, as each library's prefix."""
    prefixes: dict[str, Path] = {}
    for value in values:
        name, _, folder = value.partition("=")
        name = name.strip().lower()
        if name not in recipes() or not folder:
            raise UsageError(
                f"--library {value!r}: write NAME=PREFIX, such as openssl=/opt/openssl. "
                f"The names are {', '.join(recipes())}."
            )
        try:
            prefix = Path(folder).expanduser().absolute()
        except RuntimeError:
            raise UsageError(f"--library {value!r}: there is no such home folder.") from None
        if prefixes.setdefault(name, prefix) != prefix:
            raise UsageError(
                f"--library names two builds of {name}. Measure each in a run of its own, and "
                "give both runs to `kembench compare`."
            )
    return prefixes
