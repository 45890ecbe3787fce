"""Exact instruction counts, and calls of the Keccak permutation, by Valgrind's callgrind."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable
from functools import cache
from pathlib import PurePath
from typing import NamedTuple

from kembench.build import frames
from kembench.measure import valgrind
from kembench.measure.findings import Findings
from kembench.measure.inputs import Inputs, count_means
from kembench.measure.profile import aarch64, callgraph, shares
from kembench.measure.profile.callgraph import Costs, Function
from kembench.measure.profile.calls import of_instructions
from kembench.measure.profile.shares import CallPath
from kembench.model import metrics, notes
from kembench.model.run import Quantity
from kembench.model.status import Status
from kembench.runner.benchmark import Benchmark

_OPTIONS = [
    "--tool=callgrind",
    "--callgrind-out-file=out",
    "--dump-instr=yes",
    "--separate-recs=1",
    "--zero-before=kembench_count_from",
    "--dump-before=kembench_count_to",
]
_WRAPPER = 20  # Inlined code of at most this many instructions only wraps a permutation.
_ROUNDING_ERROR = 1e-9
_MOST_LOST = 0.001  # The share of the instructions by which the call paths may miss the total.
_STARTS_PROCESS = re.compile(r"fn=\(\d+\) _*(libc_)?(v?[fF]ork|posix_spawnp?|spawnix?)\b")

CallGraph = dict[Function, Costs]
Locator = Callable[[Function, int], CallPath]


def weigh_paths(graph: CallGraph, locate: Locator) -> dict[CallPath, float]:
    """The cost of each call path. A function's cost is shared among its callers in proportion to
    what their calls cost, which keeps its own and inclusive costs exact. What no path from the
    operation reaches, such as the work of another thread, counts without its callers."""
    own: dict[Function, Counter[CallPath]] = defaultdict(Counter)
    calls: dict[Function, Counter[tuple[CallPath, Function]]] = defaultdict(Counter)
    incoming: Counter[Function] = Counter()
    for function, costs in graph.items():
        for address, cost in costs.own.items():
            own[function][locate(function, address)] += cost
        for call in costs.calls:
            if call.callee != function and call.cost:
                calls[function][locate(function, call.site), call.callee] += call.cost
                incoming[call.callee] += call.cost

    weights: dict[CallPath, float] = defaultdict(float)

    unreached = dict.fromkeys(graph, 1.0)

    def add(function: Function, callers: CallPath, part: float) -> None:
        unreached[function] = unreached.get(function, 0) - part
        for path, cost in own[function].items():
            if inside := shares.within_scheme(path + callers):
                weights[inside] += cost * part

    def descend(function: Function, callers: CallPath, active: set[Function], part: float) -> None:
        add(function, callers, part)
        for (site, callee), cost in calls[function].items():
            if callee not in active:
                descend(callee, site + callers, active | {callee}, part * cost / incoming[callee])

    root = next(function for function in graph if function.name == frames.ROOT)
    descend(root, (), {root}, 1)
    for function, part in list(unreached.items()):
        if part > _ROUNDING_ERROR:
            add(function, (), part)
    return weights


@cache
def _permutation(name: str) -> str | None:
    kinds = shares.rules()["permutations"].items()
    return next((str(metric) for metric, patterns in kinds if shares.fits(patterns, name)), None)


def _count_permutations(
    benchmark: Benchmark,
    operation: str,
    graph: CallGraph,
    weights: dict[CallPath, float],
    locate: Locator,
) -> list[Quantity]:
    calls: Counter[str | None] = Counter()
    inlined: set[str | None] = set()
    for function, costs in graph.items():
        caller = _permutation(frames.short_name(function.name, benchmark.program))
        if not caller:
            sizes = Counter(name for at in costs.own for name, _ in locate(function, at)[:-1])
            inlined |= {_permutation(name) for name, size in sizes.items() if size > _WRAPPER}
        for call in costs.calls:
            metric = _permutation(frames.short_name(call.callee.name, benchmark.program))
            calls[metric] += 0 if caller else call.times  # A wide one may call narrow ones.
    # A permutation that was inlined, even into only one of its callers, cannot be counted. Nor can
    # one that goes by a name that the rules do not know.
    kinds = {name: _permutation(name) for name in {name for path in weights for name, _ in path}}
    ran = {next((kinds[name] for name, _ in path[::-1] if kinds[name]), None) for path in weights}
    unknown = benchmark.entry.keccak != "common" and not any(ran)
    return [
        metrics.quantity(operation, metric, None, Status.UNSUPPORTED)
        if unknown or metric in inlined or (metric in ran and not calls[metric])
        else metrics.quantity(operation, metric, calls[metric])
        for metric in shares.rules()["permutations"]
    ]


class _Profile(NamedTuple):
    text: str  # Callgrind's file of all the calls.
    calls: int
    instructions: float
    spread: float  # Between the first call and the mean.


def _profile(inputs: Inputs) -> dict[str, _Profile]:
    found: dict[str, _Profile] = {}
    is_aarch64 = inputs.benchmark.program.toolchain.architecture == "aarch64"
    answers, files = valgrind.run(inputs, _OPTIONS + aarch64.OPTIONS * is_aarch64, "callgrind")
    for number, answer in enumerate(answers, 1):
        text, name, calls = files[f"out.{number}"], answer["operation"], answer["calls"]
        if _STARTS_PROCESS.search(text):  # Now, since thousands of forks would take minutes.
            raise valgrind.CannotRun("it starts another process")
        mean = callgraph.total(text) / calls
        spread = abs(found[name].instructions / mean - 1) if name in found else 0
        found[name] = _Profile(text, calls, mean, spread)
    return found


def _of_one_call(quantity: Quantity, calls: int) -> Quantity:
    if calls == 1 or quantity.value is None or quantity.unit == "percent":
        return quantity
    return quantity._replace(value=round(quantity.value / calls, 1))


def _withheld(operation: str) -> list[Quantity]:
    names = [*(f"instruction_share_{x}" for x in shares.groups()), *shares.rules()["permutations"]]
    return [metrics.quantity(operation, name, None, Status.UNSUPPORTED) for name in names]


def _executed(text: str, graph: CallGraph, locate: Locator) -> int:
    """Callgrind's own total, less the few instructions of the runner. It needs no call graph."""
    costs: Counter[CallPath] = Counter()
    for function, each in graph.items():
        for address, cost in each.own.items():
            costs[locate(function, address)] += cost
    if costs.total() != callgraph.total(text):
        raise valgrind.CannotRun("the costs in Callgrind's file do not add up to its total")
    return sum(cost for path, cost in costs.items() if shares.within_scheme(path))


def measure(benchmark: Benchmark) -> Findings:
    is_aarch64 = benchmark.program.toolchain.architecture == "aarch64"
    benchmark = aarch64.without_plain_branches(benchmark) if is_aarch64 else benchmark
    profiles = count_means(benchmark, _profile)
    graphs = {operation: callgraph.parse(each.text) for operation, each in profiles.items()}

    @cache
    def is_ours(function: Function) -> bool:
        return PurePath(function.binary).name == PurePath(benchmark.runner.path).name

    symboliser = frames.Symboliser(benchmark.program)
    stacks = symboliser.stacks(
        address
        for graph in graphs.values()
        for function, costs in graph.items()
        if is_ours(function)
        for address in [*costs.own, *(call.site for call in costs.calls)]
    )
    paths = shares.paths_of(stacks)

    def locate(function: Function, address: int) -> CallPath:
        if is_ours(function):
            is_seeding = function.name == "generator_use_fast"  # With what is inlined in it.
            return ((function.name, ""),) if is_seeding else paths[address]
        return ((frames.OUTSIDE if function.name.startswith("0x") else function.name, ""),)

    findings, unsound = Findings(tables={"profiles.csv": []}), []
    for operation, graph in graphs.items():
        text, calls, *_ = profiles[operation]
        executed, spread = _executed(text, graph, locate), benchmark.cost(operation).known_spread
        findings.quantities += of_instructions(operation, executed / calls, calls, spread)
        shown = callgraph.for_other_tools(text, operation, calls)
        findings.files.append(("callgrind", operation, shown))
        is_sound = not is_aarch64 or aarch64.is_sound(graph, is_ours, symboliser.symbol_at)
        weights = weigh_paths(graph, locate) if is_sound else {}
        if abs(sum(weights.values()) - executed) > _MOST_LOST * executed:
            unsound.append(operation)
            findings.quantities += _withheld(operation)
            continue
        rows, by_group = shares.roll_up(weights)
        findings.tables["profiles.csv"] += [[operation, "instructions", *row] for row in rows]
        quantities = [
            *(metrics.quantity(operation, f"instruction_share_{g}", by_group[g]) for g in by_group),
            *_count_permutations(benchmark, operation, graph, weights, locate),
        ]
        findings.quantities += [_of_one_call(each, calls) for each in quantities]
    findings.notes += [notes.NO_CALL_GRAPH(operations=unsound)] if unsound else []
    return findings
