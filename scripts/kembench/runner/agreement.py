"""Implementations of one scheme must give the same results on invalid inputs."""

from collections import defaultdict

from kembench.model.failure import Failure
from kembench.model.status import Status
from kembench.runner.benchmark import Benchmark
from kembench.util.text import listing


def _standing(side: list[Benchmark]) -> tuple[bool, bool, int]:
    """Why to believe those that gave one result, the strongest reason first."""
    return (
        any(each.agrees_with_catalogue for each in side),
        any(each.entry.checks and each.entry.checks.rejection == "shown" for each in side),
        len({each.entry.implementation for each in side}),
    )


def _blame(operation: str, sides: list[list[Benchmark]]) -> None:
    best = max(map(_standing, sides))
    believed = [side for side in sides if _standing(side) == best]
    for side in (side for side in sides if believed != [side]):
        others = [each for other in believed if other is not side for each in other]
        several = len({each.entry.build for each in side + others}) > 1
        names = (x.entry.implementation + f" ({x.entry.build})" * several for x in others)
        detail = f"on invalid inputs, its {operation} disagrees with {listing(names, most=3)}"
        if any(side is each for each in believed):
            detail += ", and nothing shows which is right"
        for benchmark in (each for each in side if each.ok):
            benchmark.fail_verification(Failure(Status.MISMATCH, detail))


def check(benchmarks: list[Benchmark]) -> None:
    """Only those that made the same keys and valid inputs can be compared."""
    results: dict[tuple[str, str, str], dict[str, list[Benchmark]]] = defaultdict(dict)
    for benchmark in benchmarks:
        for operation, (inputs, result) in benchmark.invalid_results.items():
            sides = results[benchmark.entry.scheme, operation, inputs]
            sides.setdefault(result, []).append(benchmark)
    for (_, operation, _), sides in results.items():
        _blame(operation, list(sides.values()))
