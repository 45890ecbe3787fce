"""Merge the layers of a META.yml, and turn them into a build specification with real paths."""

import re
from functools import partial
from pathlib import Path
from typing import Any

from kembench.catalogue import packages, schema
from kembench.catalogue.schema import Layer
from kembench.model.scheme import BuildSpec
from kembench.util import paths
from kembench.util.errors import UsageError

DEFAULT_SOURCES = ["*.c", "*.s", "*.S"]


def _joined(earlier: Any, later: Any) -> Any:
    if isinstance(earlier, list):
        return earlier + later
    if isinstance(earlier, dict) and isinstance(later, dict):
        return earlier | {key: _joined(earlier.get(key), later[key]) for key in later}
    return later


def merge(*layers: Layer) -> dict[str, Any]:
    merged: dict[str, Any] = {}
    for layer in layers:
        for key in layer.model_fields_set:
            merged[key] = _joined(merged.get(key), getattr(layer, key))
    return merged


def filled(text: str, variables: dict[str, str], meta: Path) -> str:
    if unknown := set(re.findall(r"\{(\w+)\}", text)) - set(variables):
        raise UsageError(
            f"{meta}: '{text}' uses {{{min(unknown)}}}. Define it under 'variables', or use "
            f"one of: {', '.join(variables)}."
        )
    return re.sub(r"\{(\w+)\}", lambda match: variables[match[1]], text)


def resolve(meta: Path, scheme: str, name: str, layer: Layer, traits: dict[str, Any]) -> BuildSpec:
    """`traits` are further fields of the specification."""
    # The package may know the set or the implementation by another name than the catalogue's.
    scheme, name = layer.variables.get("set", scheme), layer.variables.get("impl", name)
    namespace = re.sub(r"[^A-Z0-9_]", "", f"PQCLEAN_{scheme}_{name}_".upper())
    variables = {"set": scheme, "impl": name, "family": str(meta.parent), "namespace": namespace}
    variables["common"] = str(packages.locate(packages.COMMON))
    variables["glue"] = str(paths.ROOT / "common")
    if layer.package:
        variables["package"] = str(packages.locate(layer.package))
    variables |= layer.variables

    fill = partial(filled, variables=variables, meta=meta)
    folder = meta.parent / fill(layer.path)

    def find(patterns: list[str]) -> set[Path]:
        files = [folder / fill(pattern) for pattern in patterns]
        return {match for file in files for match in file.parent.glob(file.name)}

    def existing(key: str, pattern: str) -> Path:
        if not (file := folder / fill(pattern)).is_file():
            raise UsageError(f"{meta}: {file} does not exist. Correct the set or '{key}'.")
        return file

    def prefix(given: str | None) -> str:
        return fill("{namespace}" if given is None else given)

    upstream = schema.FolderMeta()
    if layer.upstream:
        upstream = schema.read(existing("upstream", layer.upstream), schema.FolderMeta)
    required = [flag for each in upstream.platforms_of(name) for flag in each.required_flags]
    flags = [fill(flag) for flag in [*(f"-D{define}" for define in layer.defines), *layer.flags]]
    return BuildSpec(
        sources=sorted(find(layer.sources or DEFAULT_SOURCES) - find(layer.exclude)),
        includes=[folder, *(folder / fill(include) for include in layer.includes)],
        api=folder / fill(layer.api),
        function_prefix=prefix(layer.function_prefix),
        macro_prefix=prefix(layer.macro_prefix),
        form=layer.form,
        context=layer.context,
        context_forms=layer.context_forms,
        flags=flags,
        own_flags=flags,
        features=sorted({*layer.features, *required}),
        kats=upstream.all_kats | layer.kats,
        sizes=upstream.sizes,
        vectors=[existing("kat", layer.kat)] if layer.kat.lower() not in ("", "none") else [],
        outside_common_code=layer.outside_common_code,
        starts_up=layer.outside_common_code,
        meta=meta,
        **layer.spec_fields(),
        **traits,
    )
