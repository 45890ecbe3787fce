"""Print what the constant-time audit found, and which operations it covered."""

from kembench.measure.audit.leaks import Leak
from kembench.model.primitive import OPERATIONS
from kembench.model.status import Status
from kembench.results.columns import AUDIT_METRICS
from kembench.runner.benchmark import Benchmark
from kembench.util.console import out
from kembench.util.text import listing

_WHAT = {
    "branch": "secret-dependent branch",
    "address": "secret-dependent address",
    "division": "division",
}


def _coverage(benchmark: Benchmark) -> str:
    """An invalid ciphertext is one more input of decapsulation, and no operation of its own."""
    names = [OPERATIONS[name].title for name in benchmark.entry.audited if name in OPERATIONS]
    if not names:
        return "no operation audited for branches and addresses"
    return f"{listing(names)} audited"


def _leaks(benchmark: Benchmark) -> list[Leak]:
    return [Leak(*row) for row in benchmark.results.tables.get("audit.csv", [])]


def _is_whole(benchmark: Benchmark) -> bool:
    return all(
        f.status == Status.OK
        for f in benchmark.results.quantities
        if f.metric in AUDIT_METRICS.values()
    )


def _show_one(benchmark: Benchmark) -> None:
    leaks = _leaks(benchmark)
    verdict = f"{len(leaks)} finding{'' if len(leaks) == 1 else 's'} ({_coverage(benchmark)})"
    verdict += "" if _is_whole(benchmark) else ", and not audited in full"
    out.print(f"\n{benchmark} ({benchmark.entry.build}): {verdict}", style="red", soft_wrap=True)
    for leak in leaks:
        during = f", during {leak.operation}" if leak.operation else ""
        out.print(f"  {leak.place}: {_WHAT[leak.kind]} in {leak.function}{during}", soft_wrap=True)


def show(benchmarks: list[Benchmark]) -> bool:
    """Returns whether all were audited in full, and found clean."""
    audited = [benchmark for benchmark in benchmarks if benchmark.ok]
    doubtful = [each for each in audited if _leaks(each) or not _is_whole(each)]
    for benchmark in doubtful:
        _show_one(benchmark)
    out.print()
    for coverage in dict.fromkeys(map(_coverage, audited)):
        group = [benchmark for benchmark in audited if _coverage(benchmark) == coverage]
        count = sum(bool(_leaks(benchmark)) for benchmark in group)
        verb = "has" if count == 1 else "have"
        out.print(f"{count} of {len(group)} implementations {verb} findings ({coverage}).")
    if any(not benchmark.program.spec.audit_everything for benchmark in audited):
        out.print(
            "With 'audit_everything: true' in its META.yml, every operation of a scheme is audited."
        )
    out.print(
        "The audit sees only the paths that its inputs take, and cannot tell whether a division's "
        "operands are secret: docs/constant-time.md lists its limits."
    )
    return not doubtful
