"""Exact instruction counts, and calls of the Keccak permutation, by Valgrind's callgrind."""

from collections import Counter, defaultdict
from collections.abc import Callable
from pathlib import PurePath

from kembench.measure import frames, valgrind
from kembench.measure.findings import Findings
from kembench.measure.profile import callgraph, shares
from kembench.measure.profile.callgraph import Costs, Function
from kembench.measure.profile.shares import CallPath
from kembench.model import metrics
from kembench.model.primitive import operation_of
from kembench.model.run import Quantity
from kembench.model.status import Status
from kembench.runner.benchmark import Benchmark

_OPTIONS = [
    "--tool=callgrind",
    "--callgrind-out-file=out",
    "--dump-instr=yes",
    "--separate-recs=1",
    f"--toggle-collect={frames.ROOT}",
    f"--dump-after={frames.ROOT}",
]
_WRAPPER = 20  # Inlined code of at most this many instructions only wraps a permutation.
# One call says little of an operation that retries, so as many are counted as these allow.
_MOST_CALLS, _MOST_INSTRUCTIONS = 256, 400_000_000

CallGraph = dict[Function, Costs]
Locator = Callable[[Function, int], CallPath]


def weigh_paths(graph: CallGraph, locate: Locator) -> dict[CallPath, float]:
    """The cost of each call path. A function's cost is shared among its callers in proportion to
    what their calls cost, which keeps its own and inclusive costs exact."""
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

    def descend(function: Function, callers: CallPath, active: set[Function], part: float) -> None:
        for path, cost in own[function].items():
            if inside := shares.within_scheme(path + callers):
                weights[inside] += cost * part
        for (site, callee), cost in calls[function].items():
            if callee not in active:
                descend(callee, site + callers, active | {callee}, part * cost / incoming[callee])

    root = next(function for function in graph if function.name == frames.ROOT)
    descend(root, (), {root}, 1)
    return weights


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


def _files(benchmark: Benchmark, operations: list[str], calls: int = 1) -> dict[str, str]:
    with valgrind.run(benchmark, _OPTIONS, "callgrind", operations, calls=calls) as (
        answers,
        folder,
    ):
        return {
            answer["operation"]: (folder / f"out.{number}").read_text(errors="replace")
            for number, answer in enumerate(answers, 1)
        }


def calls_for_mean(instructions: int) -> int:
    """How many calls to count of an operation that retries, given the instructions of one."""
    return max(1, min(_MOST_CALLS, _MOST_INSTRUCTIONS // instructions))


def _calls_to_count(operation: str, text: str) -> int:
    """`text` is Callgrind's file of one call."""
    if not operation_of(operation).by_mean:
        return 1
    instructions = sum(sum(costs.own.values()) for costs in callgraph.parse(text).values())
    return calls_for_mean(instructions)


def _of_one_call(quantity: Quantity, calls: int) -> Quantity:
    if calls == 1 or quantity.value is None or quantity.unit == "percent":
        return quantity
    return quantity._replace(value=round(quantity.value / calls, 1))


def measure(benchmark: Benchmark) -> Findings:
    texts = _files(benchmark, benchmark.operations)
    calls = {operation: _calls_to_count(operation, text) for operation, text in texts.items()}
    for operation in [name for name in calls if calls[name] > 1]:
        texts |= _files(benchmark, [operation], calls[operation])
    graphs = {operation: callgraph.parse(text) for operation, text in texts.items()}

    def is_ours(function: Function) -> bool:
        return PurePath(function.binary).name == PurePath(benchmark.runner.path).name

    stacks = frames.Symboliser(benchmark.program).stacks(
        address
        for graph in graphs.values()
        for function, costs in graph.items()
        if is_ours(function)
        for address in [*costs.own, *(call.site for call in costs.calls)]
    )
    as_paths = {stack: shares.path_of(stack) for stack in set(stacks.values())}

    def locate(function: Function, address: int) -> CallPath:
        if is_ours(function):
            return as_paths[stacks[address]]
        return ((frames.OUTSIDE if function.name.startswith("0x") else function.name, ""),)

    findings = Findings(tables={"profiles.csv": []})
    for operation, graph in graphs.items():
        weights = weigh_paths(graph, locate)
        rows, by_group = shares.roll_up(weights)
        findings.tables["profiles.csv"] += [[operation, "instructions", *row] for row in rows]
        total = round(sum(weights.values()))
        quantities = [
            metrics.quantity(operation, "executed_instructions", total),
            *(metrics.quantity(operation, f"instruction_share_{g}", by_group[g]) for g in by_group),
            *_count_permutations(benchmark, operation, graph, weights, locate),
        ]
        findings.quantities += [_of_one_call(each, calls[operation]) for each in quantities]
        if operation_of(operation).by_mean:
            findings.quantities.append(
                metrics.quantity(operation, "counted_calls", calls[operation])
            )
        findings.files.append(("callgrind", operation, texts[operation]))
    return findings
