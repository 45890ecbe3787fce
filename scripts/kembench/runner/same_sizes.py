"""Compare an added scheme with the schemes of the catalogue that have its sizes."""

from collections.abc import Callable
from functools import cache

from kembench.catalogue import load, vectors
from kembench.model import notes
from kembench.model.failure import Failure
from kembench.model.scheme import Implementation
from kembench.runner import faults, verify
from kembench.runner.benchmark import Benchmark
from kembench.targets.base import ConnectionLost
from kembench.util.errors import KembenchError

_RECORDS = 3


@cache
def _references(extra_folders: str) -> list[Implementation]:
    """The first portable implementation of each scheme."""
    found: dict[str, Implementation] = {}
    for each in load.load():
        if each.architecture is None and not each.library:
            found.setdefault(each.scheme, each)
    return list(found.values())


def reference_of(scheme: str) -> Implementation:
    return next(each for each in _references(load.extra_folders()) if each.scheme == scheme)


def candidates(benchmark: Benchmark) -> list[Implementation]:
    sizes = benchmark.sizes
    return [
        each
        for each in _references(load.extra_folders())
        if each.sizes and all(sizes.get(name) == size for name, size in each.sizes.items())
    ]


def _difference(benchmark: Benchmark, reference: Benchmark) -> str:
    """SHAKE's stream does not depend on how a scheme divides its requests, as NIST's does."""
    theirs, own = (
        verify.kat_records(each.runner, _RECORDS, generator="shake")
        for each in (reference, benchmark)
    )
    fault = vectors.difference(theirs, own)
    return fault[0] if fault else ""


def _compare_invalid(benchmark: Benchmark, reference: Benchmark) -> None:
    theirs = faults.observe(reference, 0, digests_only=1).digests
    comparable = [
        (result, theirs[operation][1])
        for operation, (inputs, result) in benchmark.invalid_results.items()
        if operation in theirs and theirs[operation][0] == inputs
    ]
    if any(own != other for own, other in comparable):
        benchmark.entry.notes.append(notes.DIFFERS_ON_INVALID(scheme=reference.entry.scheme))
    else:
        benchmark.agrees_with_catalogue = bool(comparable)


def compare(benchmark: Benchmark, build: Callable[[Implementation], Benchmark]) -> None:
    """The same bytes serve as a KAT for a scheme that has none. Other bytes are no fault."""
    entry, found = benchmark.entry, []
    for candidate in candidates(benchmark):
        scheme = candidate.scheme
        try:
            reference = build(candidate)
        except ConnectionLost:
            raise
        except (Failure, KembenchError) as error:  # Its package may be out of reach.
            found.append(notes.NOT_COMPARED(scheme=scheme, reason=str(error).partition(".")[0]))
            continue
        if difference := _difference(benchmark, reference):
            found.append(notes.OTHER_BYTES(scheme=scheme, difference=difference))
            continue
        entry.notes.append(notes.SAME_BYTES(scheme=scheme, records=_RECORDS))
        benchmark.same_as = scheme
        if entry.kat == "none":
            entry.kat, entry.kat_records, entry.checked_against = (
                "matched",
                _RECORDS,
                str(reference),
            )
        _compare_invalid(benchmark, reference)
        return
    entry.notes += found
