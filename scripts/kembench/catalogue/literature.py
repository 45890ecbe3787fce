"""How the literature names, cites and draws each family of the catalogue."""

import re
from functools import cache
from pathlib import Path

from kembench.catalogue import schema
from kembench.catalogue.load import extra_folders, meta_files


@cache
def _read(extra: str) -> dict[str, list[tuple[schema.Literature, Path]]]:
    """By the family's name, which several folders may share."""
    found: dict[str, list[tuple[schema.Literature, Path]]] = {}
    for file in meta_files(extra):
        family = schema.read(file, schema.FamilyMeta)
        found.setdefault(family.name, []).append((family.literature, file.parent))
    return found


def _folders_of(family: str) -> list[tuple[schema.Literature, Path]]:
    return _read(extra_folders()).get(family, [])


def family_name(family: str) -> str:
    return next((each.family for each, _ in _folders_of(family) if each.family), family)


def scheme_name(family: str, scheme: str) -> str:
    return next((x.sets[scheme] for x, _ in _folders_of(family) if scheme in x.sets), scheme)


def look(family: str) -> tuple[str, str] | None:
    """Its colour and its marker in plots."""
    return next(((x.colour, x.marker) for x, _ in _folders_of(family) if x.colour), None)


def reference(family: str) -> tuple[str, str] | None:
    """The key and the text of the entry in the family's reference.bib."""
    for _, folder in _folders_of(family):
        if (file := folder / "reference.bib").is_file():
            text = file.read_text(encoding="utf-8-sig", errors="replace").strip()
            if key := re.search(r"@\w+\s*\{\s*([\w:.+-]+)\s*,", text):
                return key[1], text
    return None
