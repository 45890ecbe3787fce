"""Merge the layers of a META.yml, and turn them into a build specification with real paths."""

import re
from pathlib import Path
from typing import Any

from kembench.catalogue import packages
from kembench.catalogue.schema import Layer
from kembench.model import notes
from kembench.model.primitive import KEM, Primitive
from kembench.model.scheme import BuildSpec
from kembench.util import paths
from kembench.util.errors import UsageError
from kembench.util.paths import load_yaml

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


def _upstream_features(upstream: dict[str, Any], implementation: str) -> list[str]:
    return [
        flag
        for each in upstream.get("implementations", [])
        if each["name"] == implementation
        for platform in each.get("supported_platforms", [])
        for flag in platform.get("required_flags", [])
    ]


def resolve(
    meta: Path,
    scheme: str,
    name: str,
    layer: Layer,
    features: list[str],
    primitive: Primitive = KEM,
) -> BuildSpec:
    # The package may know the set or the implementation by another name than the catalogue's.
    scheme, name = layer.variables.get("set", scheme), layer.variables.get("impl", name)
    namespace = re.sub(r"[^A-Z0-9_]", "", f"PQCLEAN_{scheme}_{name}_".upper())
    variables = {"set": scheme, "impl": name, "family": str(meta.parent), "namespace": namespace}
    variables["common"] = str(packages.locate(packages.COMMON))
    variables["glue"] = str(paths.ROOT / "common")
    if layer.package:
        variables["package"] = str(packages.locate(layer.package))
    variables |= layer.variables

    def fill(text: str) -> str:
        if unknown := set(re.findall(r"\{(\w+)\}", text)) - set(variables):
            raise UsageError(
                f"{meta}: '{text}' uses {{{min(unknown)}}}. Define it under 'variables', or use "
                f"one of: {', '.join(variables)}."
            )
        return re.sub(r"\{(\w+)\}", lambda match: variables[match[1]], text)

    folder = meta.parent / fill(layer.path)

    def find(patterns: list[str]) -> set[Path]:
        files = [folder / fill(pattern) for pattern in patterns]
        return {match for file in files for match in file.parent.glob(file.name)}

    def existing(key: str, pattern: str) -> Path:
        if not (file := folder / fill(pattern)).is_file():
            raise UsageError(f"{meta}: {file} does not exist. Correct the set or '{key}'.")
        return file

    upstream: dict[str, Any] = {}
    if layer.upstream:
        upstream = load_yaml(existing("upstream", layer.upstream))

    return BuildSpec(
        sources=sorted(find(layer.sources or DEFAULT_SOURCES) - find(layer.exclude)),
        includes=[folder, *(folder / fill(include) for include in layer.includes)],
        api=folder / fill(layer.api),
        function_prefix=fill(layer.function_prefix),
        macro_prefix=fill(layer.macro_prefix),
        form=layer.form,
        context=layer.context,
        flags=[fill(flag) for flag in [*(f"-D{define}" for define in layer.defines), *layer.flags]],
        libraries=layer.libraries,
        features=sorted({*features, *_upstream_features(upstream, name)}),
        audit_everything=layer.audit_everything,
        accepted_findings=layer.accepted_findings,
        generator=layer.generator,
        kats=({1: upstream["nistkat-sha256"]} if upstream else {}) | layer.kats,
        sizes={
            each.name: upstream[f"length-{each.meta_key}"] for each in primitive.buffers if upstream
        },
        vectors=[existing("vectors", layer.vectors)] if layer.vectors else [],
        functions=layer.functions,
        outside_common_code=layer.outside_common_code,
        notes=[notes.STATED(text=text) for text in layer.notes],
        meta=meta,
    )
