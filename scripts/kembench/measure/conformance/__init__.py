"""--measure conformance: published test vectors, such as NIST's ACVP and Wycheproof's."""

from collections import Counter, defaultdict
from dataclasses import replace
from typing import get_args

from kembench.measure.conformance import calls, cases, formats
from kembench.measure.conformance.calls import Verdict
from kembench.measure.conformance.cases import Case
from kembench.measure.session import Measurement, Session
from kembench.model import metrics, notes
from kembench.model.failure import Failure
from kembench.model.scheme import Implementation
from kembench.model.status import Status
from kembench.runner import same_sizes
from kembench.runner.benchmark import Benchmark

_NAME = "conformance"

Judged = list[tuple[Case, Verdict]]


def _owner(benchmark: Benchmark) -> Implementation | None:
    """The scheme whose vectors may apply. An added one is known by its bytes, or else its sizes."""
    if not benchmark.implementation.external:
        owners = [benchmark.implementation]
    elif benchmark.same_as:
        owners = [same_sizes.reference_of(benchmark.same_as)]
    else:
        owners = same_sizes.candidates(benchmark)
    return next((each for each in owners if each.conformance), None)


def _with_keys(listed: list[Case], reference: Benchmark) -> list[Case]:
    """Expand the seeds with the catalogue's code, since a library cannot be given random bytes."""
    seeds = list(dict.fromkeys(case.seed for case in listed if case.seed))
    made = calls.answers(reference, [Case("", "keygen", coins=seed) for seed in seeds])
    keys = {
        seed: {"sk": bytes.fromhex(answer["sk"])}
        for seed, answer in zip(seeds, made, strict=True)
        if isinstance(answer, dict)
    }
    return [
        replace(case, inputs=case.inputs | keys[case.seed]) if case.seed else case
        for case in listed
    ]


def _with_lengths_checked(case: Case, sizes: dict[str, int]) -> Case:
    fixed = ("pk", "sk", "ct", *["message"] * (case.operation == "encrypt"))
    fits = all(
        len(value) == sizes.get(name) for name, value in case.inputs.items() if name in fixed
    )
    return case if fits or case.expected is not None else replace(case, kind=cases.WRONG_LENGTH)


def _can_run(case: Case, benchmark: Benchmark) -> bool:
    """The runner encrypts only messages of the greatest length."""
    if case.operation == "encrypt" and len(case.inputs["message"]) != benchmark.sizes["message"]:
        return False
    return case.kind not in cases.CANNOT_RUN and case.operation in benchmark.operations


def _run(benchmark: Benchmark, listed: list[Case]) -> Judged:
    runnable = [case for case in listed if _can_run(case, benchmark)]
    answers = zip(runnable, calls.answers(benchmark, runnable), strict=True)
    judged: Judged = [(case, calls.judge(benchmark, case, answer)) for case, answer in answers]
    return judged + [(case, "skipped") for case in listed if not _can_run(case, benchmark)]


def _in_either_order(benchmark: Benchmark, judged: Judged) -> Judged:
    """FIPS 203 does not bind an implementation to draw d before z."""
    keygen = [(case, verdict) for case, verdict in judged if case.operation == "keygen"]
    if any(verdict != "failed" for _, verdict in keygen):
        return judged
    swapped = [replace(case, coins=case.coins[32:] + case.coins[:32]) for case, _ in keygen]
    return _run(benchmark, swapped) + [each for each in judged if each[0].operation != "keygen"]


def _record(benchmark: Benchmark, judged: Judged) -> None:
    counts: dict[tuple[str, str], Counter[Verdict]] = defaultdict(Counter)
    for case, verdict in judged:
        counts[case.source, case.kind][verdict] += 1
    benchmark.results.tables["conformance.csv"] = [
        [*key, *(counts[key][verdict] for verdict in get_args(Verdict))]
        for key in sorted(counts, key=lambda key: key[0])
    ]
    benchmark.results.quantities += [
        metrics.quantity("", f"vectors_{verdict}", sum(each[verdict] for each in counts.values()))
        for verdict in get_args(Verdict)
    ]
    failed = [case for case, verdict in judged if verdict == "failed"]
    if wrong := [case for case in failed if case.kind not in cases.INPUT_CHECKS]:
        detail = f"it fails {len(wrong)} test vector(s), such as {wrong[0].name} ({wrong[0].kind})"
        log = "".join(f"{case.source}: {case.name}: {case.kind}\n" for case in failed)
        benchmark.fail(Failure(Status.KAT_FAILED, detail, log))
    elif failed:
        kinds = sorted({case.kind.removeprefix("check of ") for case in failed})
        benchmark.entry.notes.append(notes.INPUTS_UNCHECKED(inputs=" or ".join(kinds)))


def _measure(session: Session) -> None:
    owners = {each: owner for each in session.matrix.running if (owner := _owner(each))}
    listed: dict[str, list[Case]] = {}
    for benchmark, owner in owners.items():
        with session.attempt(benchmark, _NAME):
            if owner.scheme not in listed:
                found = [
                    x for files in owner.conformance for x in formats.read(files, owner.scheme)
                ]
                if any(case.seed for case in found):
                    reference = same_sizes.reference_of(owner.scheme)
                    found = _with_keys(found, session.matrix.verified_apart(reference, benchmark))
                listed[owner.scheme] = [_with_lengths_checked(x, benchmark.sizes) for x in found]

    def check(benchmark: Benchmark) -> None:
        if not (owner := owners.get(benchmark)):
            return
        judged = _run(benchmark, listed[owner.scheme])
        if benchmark.implementation.external and not benchmark.same_as:
            judged = _in_either_order(benchmark, judged)
            if not any(verdict == "passed" and x.expected is not None for x, verdict in judged):
                benchmark.entry.notes.append(notes.VECTORS_DO_NOT_APPLY(scheme=owner.scheme))
                return
        _record(benchmark, judged)

    session.each(_NAME, "Running test vectors", check)


MEASUREMENT = Measurement(
    _NAME,
    _measure,
    order=0,  # A row that fails must have no time.
    by_default=False,
    scheme_metrics=metrics.named(*(f"vectors_{verdict}" for verdict in get_args(Verdict))),
)
