"""The measurements, in the order in which a run takes them.

Each is a module here with two functions of a Session. `measure` adds figures to the contenders
that are still running. `finish` always follows, even after Ctrl-C, and adds a row with a status
for each figure that is missing. It may be called before `measure` too, to save the run so far:
those rows are taken back, so it must change nothing else."""

import importlib
from types import ModuleType

from kembench.catalogue.select import match_names

NAMES = ["time", "energy", "size", "memory", "profile", "audit"]
DEFAULT = ["time", "size", "memory", "profile"]


def choose(patterns: list[str]) -> list[str]:
    return match_names(patterns, NAMES, "measurement") or DEFAULT


def module(name: str) -> ModuleType:
    return importlib.import_module(f"kembench.measure.{name}")
