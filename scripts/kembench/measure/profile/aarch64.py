"""Make Callgrind's call graph sound on aarch64, and tell when it is not.

Valgrind takes each plain `b` there for a call. A function that has a frame and such a branch then
seems never to return, and its caller's work is charged to it. The cost of each address is right."""

import re
from collections.abc import Callable, Mapping
from copy import copy

from kembench.build import disassembly
from kembench.measure.profile.callgraph import Costs, Function
from kembench.runner import altered
from kembench.runner.benchmark import Benchmark

OPTIONS = ["--skip-plt=no"]  # Otherwise a call of memset, too, may seem never to return.
_BRANCH = re.compile(r"^\s*([0-9a-f]+):\s+b\s+(?:0x)?([0-9a-f]+) <", re.MULTILINE)
_BRANCH_ALWAYS, _REACH = 0x5400000E, 1 << 20


def conditional_branches(listing: str) -> dict[int, bytes]:
    """For each `b` of a disassembly, the `b.al` that does the same."""
    distances = {int(at, 16): int(to, 16) - int(at, 16) for at, to in _BRANCH.findall(listing)}
    return {
        at: (_BRANCH_ALWAYS | distance % (2 * _REACH) << 3).to_bytes(4, "little")
        for at, distance in distances.items()
        if -_REACH <= distance < _REACH
    }


def without_plain_branches(benchmark: Benchmark) -> Benchmark:
    """It executes as many instructions, at the same addresses."""
    changed = copy(benchmark)
    changes = conditional_branches(disassembly.listing(benchmark.program))
    changed.runner = altered.runner(benchmark.runner, changes)
    return changed


def is_sound(
    graph: Mapping[Function, Costs],
    is_ours: Callable[[Function], bool],
    symbol_at: Callable[[int], str | None],
) -> bool:
    """Shared libraries keep their branches. After a call of malloc, say, the program's own code
    appears under the wrong function."""
    named = {function.name for function in graph if is_ours(function)}
    for function, costs in graph.items():
        if is_ours(function):
            if named.intersection(map(symbol_at, costs.own)) - {function.name}:
                return False
        elif costs.own and any(is_ours(call.callee) and call.times for call in costs.calls):
            return False
    return True
