"""Call a binary as a careless or hostile caller would, and judge what it does.

bench/checks/faults.c makes the calls, and docs/checks.md describes them."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from pydantic import BaseModel

from kembench.model import notes
from kembench.model.failure import Failure
from kembench.model.note import Note, NoteKind
from kembench.model.primitive import REJECTIONS
from kembench.model.run import Checks
from kembench.model.scheme import AcceptedFinding
from kembench.model.status import Status
from kembench.runner import verified
from kembench.runner.benchmark import Benchmark
from kembench.util.cache import code_version
from kembench.util.text import listing

_SHARE = 0.05  # Of the time for round trips. Each check takes a multiple of that.
_ALLOWANCES = 240  # All of a signature's take 60 at most, and a busy machine takes longer.


class Fault(BaseModel):
    """What the runner found, or the step in which it crashed."""

    kind: str
    operation: str
    subject: str
    ending: str = ""  # How the process ended.


class Observed(BaseModel):
    faults: list[Fault] = []
    counts: dict[str, int] = {}
    digests: dict[str, tuple[str, str]] = {}  # By operation: of its valid inputs, and its results.
    seconds: float = 0
    is_complete: bool = True


def _options(benchmark: Benchmark) -> dict[str, object]:
    tests_rejection = benchmark.implementation.info.security != "CPA"
    options: dict[str, object] = dict.fromkeys(benchmark.all_operations, 1)
    if padding := benchmark.program.spec.ignored_padding:
        options["padding"] = f"{padding.byte},{padding.mask}"
    return options | {"rejection": int(tests_rejection)}


def observe(benchmark: Benchmark, seconds: float, **more: object) -> Observed:
    options = _options(benchmark) | more
    options |= {"ms": round(1000 * seconds), "expected": _ALLOWANCES * seconds}
    observed, counts = Observed(seconds=seconds), Counter[str]()
    for step, answer in benchmark.runner.steps("faults", options):
        if isinstance(answer, Failure):
            observed.faults.append(Fault(**step, ending=answer.detail))
            options["aligned"] = options.get("aligned") or int(step["kind"] == "needs-alignment")
            if answer.status == Status.TIMEOUT:  # Each further step might take as long.
                observed.is_complete = False
                break
        elif "kind" in answer:
            observed.faults.append(Fault(**answer))
        elif "count" in answer:
            counts[answer["name"]] += answer["count"]
        else:
            observed.digests[answer["operation"]] = answer["inputs"], answer["results"]
    observed.counts = dict(counts)
    return observed


def _observe_once(benchmark: Benchmark, seconds: float) -> Observed:
    """A crash is not cached, since a longer --timeout or a quieter machine may avoid it."""
    key = _options(benchmark), code_version("runner/faults.py")
    cached = verified.cache_file(benchmark, key, Observed)
    if (known := cached.read()) and known.seconds >= seconds:
        return known
    observed = observe(benchmark, seconds)
    if observed.is_complete and verified.is_self_contained(benchmark):
        cached.write(observed)
    return observed


def _place(fault: Fault) -> str:
    if fault.kind == notes.CRASHES.name:
        return f"{fault.operation} on {fault.subject} ({fault.ending})"
    return fault.operation + f" ({fault.subject})" * bool(fault.subject)


def _places(faults: list[Fault]) -> str:
    """A step on all of an operation's buffers is named only if none of them is to blame alone."""
    if faults[0].kind == notes.CRASHES.name:
        return listing(map(_place, faults), most=3)
    if faults[0].kind == notes.ACCEPTS_TOO_LONG.name:
        return faults[0].subject
    subjects: dict[str, dict[str, None]] = defaultdict(dict)
    for fault in faults:
        subjects[fault.operation][fault.subject] = None
    return listing(
        _place(Fault(kind="", operation=name, subject=", ".join(filter(None, own))))
        for name, own in subjects.items()
    )


def _unsafe(faults: list[Fault], accepted: list[AcceptedFinding]) -> Iterator[Note]:
    """One note for each kind of fault, and for each reason that META.yml gives for it."""
    groups: dict[tuple[NoteKind, str], list[Fault]] = defaultdict(list)
    for fault in faults:
        if kind := notes.UNSAFE.get(fault.kind):
            reasons = (
                each.reason
                for each in accepted
                if each.kind == fault.kind and each.operation in (None, fault.operation)
            )
            groups[kind, next(reasons, "")].append(fault)
    for (kind, reason), own in groups.items():
        note = kind(places=_places(own))
        yield notes.ACCEPTED(fault=note.text, reason=reason) if reason else note


def _as_claimed(fault: Fault, security: str) -> Fault:
    """What a fault amounts to depends on the security that the scheme claims."""
    kind, subject = fault.kind, fault.subject
    if kind == "padded":
        kind = notes.ACCEPTS_TOO_LONG.name if security == "SUF-CMA" else "malleable"
    elif kind == "malleable" and security == "SUF-CMA":
        kind, subject = "wrong", f"it claims SUF-CMA, but verify accepts {subject}"
    elif kind == "no-rejection" and security == "CCA":
        kind, subject = "wrong", f"it claims CCA, but {subject}. To time it, claim 'security: CPA'"
    rejection = REJECTIONS.get(fault.operation)
    operation = rejection.operation if rejection else fault.operation
    return Fault(kind=kind, operation=operation, subject=subject, ending=fault.ending)


def _other_notes(benchmark: Benchmark, first: dict[str, Fault], checks: Checks) -> Iterator[Note]:
    if fault := first.get("no-rejection"):
        yield notes.NO_REJECTION(evidence=fault.subject)
    if fault := first.get("malleable"):
        is_claimed = benchmark.implementation.info.security == "EUF-CMA"
        yield (notes.MALLEABLE_WITHIN_CLAIM if is_claimed else notes.MALLEABLE)(
            evidence=fault.subject
        )
    if fault := first.get("refuses"):
        yield notes.LONG_MESSAGE_REFUSED(message=fault.subject)
    if checks.rejection == "unknown" and not benchmark.implementation.primitive.has_messages:
        yield notes.REJECTION_UNKNOWN()


def check(benchmark: Benchmark, seconds: float) -> None:
    """Fail if the code is wrong. Otherwise note what is unsafe, and record what was checked."""
    observed = _observe_once(benchmark, _SHARE * seconds)
    security, entry = benchmark.implementation.info.security, benchmark.entry
    faults = [_as_claimed(fault, security) for fault in observed.faults]
    first = {fault.kind: fault for fault in reversed(faults)}
    if "wrong" in first:
        log = "".join(f"{x.operation}: {x.kind}: {x.subject} {x.ending}\n" for x in faults)
        raise Failure(Status.MISMATCH, first["wrong"].subject, log)
    counts = dict(observed.counts)
    is_shown = counts.pop("undecided", 0) == 0 and "altered_inputs" in counts
    checks = entry.checks = Checks.model_validate(counts)
    checks.varying = list(dict.fromkeys(x.operation for x in faults if x.kind == "varies"))
    if "no-rejection" in first or "malleable" in first:
        checks.rejection = "refuted"
    elif security != "CPA":
        checks.rejection = "shown" if is_shown else "unknown"
    entry.notes += _unsafe(faults, benchmark.program.spec.accepted_findings)
    entry.notes += _other_notes(benchmark, first, checks)
    entry.notes += [] if observed.is_complete else [notes.CHECKS_STOPPED()]
    benchmark.runner.protects_registers = notes.CHANGES_REGISTERS.name in first
    benchmark.invalid_results = observed.digests
