"""Audit one binary with the method that its target allows, and count what was found."""

from kembench.build import libraries
from kembench.measure import valgrind
from kembench.measure.audit import traces
from kembench.measure.audit.code import Disassembly, Division
from kembench.measure.audit.leaks import Leak, judged
from kembench.measure.audit.memcheck import Memcheck
from kembench.measure.findings import Findings
from kembench.model import metrics, notes
from kembench.model.primitive import operation_of
from kembench.model.status import Status
from kembench.runner.benchmark import Benchmark
from kembench.targets.base import Target

SECRET_DIVISIONS = "secret_divisions"
ACCEPTED = "accepted_findings"
_WORST_FIRST = ["secret", "unknown", "accepted", "public", "unreached"]


def why_only_divisions(target: Target) -> str:
    return "" if target.emulator else target.why_no_valgrind


def audited_operations(benchmark: Benchmark) -> list[str]:
    """A trace cannot tell which random bytes end up in a public key."""
    if benchmark.program.spec.audit_everything:
        return benchmark.all_operations
    if benchmark.program.spec.audit_secret_key_only:
        return [name for name in benchmark.all_operations if operation_of(name).always_audited]
    if benchmark.runner.target.emulator:
        return [name for name in benchmark.all_operations if operation_of(name).needs_key]
    return benchmark.all_operations


def _draws_unmarked_bytes(benchmark: Benchmark, operations: list[str]) -> bool:
    """Whether the operations may draw random bytes that the audit cannot mark as secret."""
    entry = benchmark.entry
    if entry.randomness != "own":
        return False
    only_secret_key = all(operation_of(name).always_audited for name in operations)
    varying = entry.checks.varying if entry.checks else operations
    return not only_secret_key or any(operation_of(name).name in varying for name in operations)


def _run(
    benchmark: Benchmark, code: Disassembly, divisions: list[Division]
) -> tuple[list[Leak], dict[Division, str]]:
    """What depends on a secret, and the verdict on each division that was watched."""
    target, operations = benchmark.runner.target, audited_operations(benchmark)
    if benchmark.program.spec.own_generator and benchmark.implementation.primitive.has_messages:
        raise valgrind.CannotRun(
            "a library's signatures do not repeat, so what is public is unknown"
        )
    # A place is reported once in a process, so an accepted one could hide in a later operation.
    apart = any(each.operation for each in benchmark.program.spec.accepted_findings)
    groups = [[name] for name in operations] if apart else [operations]
    if target.emulator:
        arguments = benchmark, code.symboliser, list(target.emulator)
        return [leak for group in groups for leak in traces.compare(*arguments, group)], {}
    memcheck = Memcheck(benchmark, code, divisions)
    for group in groups:
        memcheck.run(group)
    return memcheck.leaks, memcheck.verdicts


def _once_for_each_place(leaks: list[Leak]) -> list[Leak]:
    """Keep the worst verdict on each place, and the first operation that has it."""
    places: dict[tuple[str, str, str], Leak] = {}
    for leak in sorted(leaks, key=lambda leak: _WORST_FIRST.index(leak.verdict)):
        places.setdefault((leak.kind, leak.function, leak.place), leak)
    return list(places.values())


def audit(benchmark: Benchmark) -> Findings:
    used, findings = libraries.called(benchmark.program), Findings()
    can_run = not why_only_divisions(benchmark.runner.target)
    try:
        benchmark = valgrind.subject(benchmark) if benchmark.runner.target.valgrind else benchmark
    except valgrind.CannotRun as reason:
        can_run = False
        findings.notes.append(notes.BRANCHES_NOT_AUDITED(reason=str(reason)))
    code = Disassembly(benchmark.program, libraries.archives(used))
    divisions = code.divisions()
    leaks: list[Leak] = []
    verdicts: dict[Division, str] = {}
    if can_run:
        try:
            leaks, verdicts = _run(benchmark, code, divisions)
            findings.audited = audited_operations(benchmark)
        except valgrind.CannotRun as reason:
            findings.notes.append(notes.BRANCHES_NOT_AUDITED(reason=str(reason)))
    if benchmark.program.spec.chooses_code:  # Most of its divisions belong to other algorithms.
        divisions = [each for each in divisions if verdicts.get(each) == "public"]
    leaks += [
        Leak("", "division", each.frame.function, each.frame.place, verdict)
        for each in divisions
        if (verdict := verdicts.get(each, "unknown")) != "secret"
    ]
    accepted = benchmark.program.spec.accepted_findings
    leaks = _once_for_each_place([judged(leak, accepted) for leak in leaks])
    findings.tables["audit.csv"] = [list(leak) for leak in leaks]

    counts: dict[str, int | None] = {
        metric.name: sum(leak.kind == kind and leak.fails for leak in leaks)
        if findings.audited
        else None
        for kind, metric in metrics.FINDINGS.items()
    }
    if findings.audited and _draws_unmarked_bytes(benchmark, findings.audited):
        counts = {name: count or None for name, count in counts.items()}
        findings.notes.append(notes.RANDOMNESS_NOT_AUDITED())
    counts["divisions"] = sum(leak.kind == "division" for leak in leaks)
    counts[SECRET_DIVISIONS] = sum(leak.kind == "division" and leak.fails for leak in leaks)
    counts[ACCEPTED] = sum(leak.verdict == "accepted" for leak in leaks)
    if shared := libraries.shared(used):
        counts["divisions"] = counts[SECRET_DIVISIONS] = None
        findings.notes.append(notes.DIVISIONS_NOT_AUDITED(libraries=libraries.names(shared)))
    elif benchmark.program.spec.chooses_code:
        counts["divisions"] = None
        counts[SECRET_DIVISIONS] = counts[SECRET_DIVISIONS] if verdicts else None
        findings.notes.append(notes.ONLY_DIVISIONS_THAT_RAN())
    findings.quantities = [
        metrics.quantity("", metric, count, Status.UNSUPPORTED if count is None else Status.OK)
        for metric, count in counts.items()
    ]
    return findings
