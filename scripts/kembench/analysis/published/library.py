"""The papers in results/published/: each is a CSV of values and a YAML file that describes it."""

from pathlib import Path

import yaml
from pydantic import BaseModel

from kembench.util.errors import UsageError
from kembench.util.paths import ROOT
from kembench.util.text import listing

FOLDER = ROOT / "results" / "published"


class Paper(BaseModel):
    citation: str
    machines: dict[str, str] = {}  # By the name in the CSV's machine column.
    notes: list[str] = []


def names() -> list[str]:
    return sorted(path.stem for path in FOLDER.glob("*.yml"))


def paper(name: str) -> tuple[Paper, Path]:
    if name not in names():
        known = listing(f"published:{known}" for known in names())
        raise UsageError(f"There is no published:{name}. There are {known}.")
    described = yaml.safe_load((FOLDER / f"{name}.yml").read_bytes())
    return Paper.model_validate(described), FOLDER / f"{name}.csv"
