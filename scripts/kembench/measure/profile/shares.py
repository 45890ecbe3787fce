"""Turn weighted call stacks into the share of each function and of each group of functions."""

import re
from collections import Counter
from collections.abc import Mapping
from functools import cache, lru_cache
from typing import Any

from kembench.build.frames import Stack
from kembench.model.primitive import OPERATIONS
from kembench.util import paths

OTHER = "other"
# A function, with the name of its file.
Site = tuple[str, str]
CallPath = tuple[Site, ...]  # Innermost first.

_RUNNER = re.compile(f"kembench_|generator_use_fast$|run_({'|'.join(OPERATIONS)})$")


def rules() -> dict[str, Any]:
    return paths.read_yaml("profiling/rules.yml")


def groups() -> list[str]:
    return [*rules()["groups"], OTHER]


def fits(patterns: str, text: str) -> bool:
    return any(re.search(pattern, text, re.IGNORECASE) for pattern in patterns.split())


@cache
def _group_of_site(site: Site) -> str | None:
    for key, text in zip(("functions", "files"), site, strict=True):
        for group, rule in rules()["groups"].items():
            if fits(rule[key], text):
                return str(group)
    return None


@lru_cache(maxsize=1 << 14)
def group_of(path: CallPath) -> str:
    return next(filter(None, map(_group_of_site, path)), OTHER)


def paths_of(stacks: Mapping[int, Stack]) -> dict[int, CallPath]:
    """By address. Many addresses have the same stack."""
    found = {
        stack: tuple((frame.function, frame.file.rpartition("/")[2]) for frame in stack)
        for stack in set(stacks.values())
    }
    return {address: found[stack] for address, stack in stacks.items()}


@lru_cache(maxsize=1 << 14)
def within_scheme(path: CallPath) -> CallPath:
    """The part of a call path that lies in the scheme, without the runner's own functions."""
    runner = (index for index, (function, _) in enumerate(path) if _RUNNER.match(function))
    return path[: next(runner, None)]


def roll_up(weights: Mapping[CallPath, float]) -> tuple[list[list[Any]], dict[str, float]]:
    """Rows of function, group, self and inclusive, and each group's share, all in percent.
    A function is listed under the group that most of its own cost went to."""
    scale = 100 / sum(weights.values())
    by_group = dict.fromkeys(groups(), 0.0)
    own: dict[str, Counter[str]] = {}
    inclusive: dict[str, float] = {}
    home: dict[str, str] = {}
    for path, weight in weights.items():
        group = group_of(path)
        by_group[group] += weight * scale
        own.setdefault(path[0][0], Counter()).update({group: weight * scale})
        for function in {function for function, _ in path}:
            inclusive[function] = inclusive.get(function, 0) + weight * scale
        for site in path:
            home.setdefault(site[0], _group_of_site(site) or OTHER)
    rows: list[list[Any]] = []
    for function, share in sorted(inclusive.items(), key=lambda item: (-item[1], item[0])):
        spent = own.get(function, Counter())
        group = spent.most_common(1)[0][0] if spent else home[function]
        rows.append([function, group, round(sum(spent.values()), 4), round(share, 4)])
    return rows, by_group
