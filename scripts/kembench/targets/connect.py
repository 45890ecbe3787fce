"""Open the target that --target names.

A module of this package offers targets by defining TARGETS, and is found by that alone. Each key is
a name, or the form of an address, and its value makes the target from the text of --target."""

import importlib
import pkgutil
from collections.abc import Callable

from kembench import targets
from kembench.targets.base import Target
from kembench.util.errors import UsageError


def connect(name: str) -> Target:
    offered: dict[str, Callable[[str], Target]] = {}
    for module in pkgutil.iter_modules(targets.__path__, f"{targets.__name__}."):
        offered |= getattr(importlib.import_module(module.name), "TARGETS", {})
    for form, make in offered.items():
        if form.partition("://")[:2] == name.partition("://")[:2]:
            return make(name)
    raise UsageError(f"Unknown target '{name}'. Use one of: {', '.join(offered)}.")
