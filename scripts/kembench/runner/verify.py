"""Check a binary's sizes, KATs, round trips and faults before anything is measured."""

import math
from typing import Any

from kembench.catalogue import vectors
from kembench.catalogue.vectors import KatRecord
from kembench.model import metrics
from kembench.model.failure import Failure
from kembench.model.run import Quantity
from kembench.model.status import Status
from kembench.runner import added_kats, common_code, faults, round_trips
from kembench.runner.benchmark import Benchmark
from kembench.runner.client import Runner
from kembench.util.cache import CacheFile, code_version
from kembench.util.student import t_quantile


def _check_sizes(benchmark: Benchmark) -> dict[str, int]:
    sizes = benchmark.runner.ask("info")[0]
    for name, size in (benchmark.implementation.sizes | benchmark.program.spec.sizes).items():
        if sizes[name] != size:
            raise Failure(
                Status.KAT_FAILED, f"{name} has {sizes[name]} bytes; META.yml says {size}"
            )
    return sizes


def kat_records(runner: Runner, count: int, **options: Any) -> list[KatRecord]:
    return vectors.from_runner(runner.kat(count, **options), runner.program.spec.form)


def in_published_layout(benchmark: Benchmark, records: list[KatRecord]) -> list[KatRecord]:
    """The records with any detached signatures laid out as in the scheme's own KAT."""
    spec, layouts = benchmark.program.spec, list(vectors.layouts(records))
    if len(layouts) == 1 or not (spec.kats or spec.vectors):
        return records
    count = min(spec.kats, default=1)
    firsts = [record for path in spec.vectors for record in vectors.read(path)[:1]]
    for layout, own in zip(
        layouts, vectors.layouts(kat_records(benchmark.runner, count)), strict=True
    ):
        if vectors.sha256(own) == spec.kats.get(count) or own[0] in firsts:
            return layout
    return records


def _check_kats(benchmark: Benchmark) -> None:
    kats = benchmark.program.spec.kats
    records = kat_records(benchmark.runner, max(kats))
    for count, expected in sorted(kats.items()):
        if expected not in map(vectors.sha256, vectors.layouts(records[:count])):
            found, first = vectors.sha256(records[:count]), vectors.format_records(records[:1])
            raise Failure(
                Status.KAT_FAILED,
                f"the SHA-256 of its first {count} KAT record(s) is wrong",
                f"expected {expected}\nfound    {found}\n\n{first[:20_000]}",
            )
    benchmark.entry.kat, benchmark.entry.kat_records = "matched", max(kats)


def _check_vectors(benchmark: Benchmark) -> None:
    """Check the KAT files. A folder may hold those of several parameter sets: one must match."""
    files = {path: vectors.read(path) for path in benchmark.program.spec.vectors}
    longest = max(files.values(), key=len)
    if longest and "c" in longest[0] and "ct" not in longest[0]:
        found = added_kats.encryption_records(benchmark.runner, longest)
    elif longest and "seed" in longest[0] and not vectors.generator_of(longest):
        found = [
            kat_records(
                benchmark.runner, 1, own_seed=x["seed"].hex(), message=x.get("msg", b"").hex()
            )[0]
            for x in longest
        ]
    else:
        found = kat_records(benchmark.runner, max(1, len(longest)))
    faults = []
    for path, expected in files.items():
        fault = vectors.difference(expected or [{}], found[: len(expected) or 1])
        if fault is None:
            entry = benchmark.entry
            entry.kat, entry.kat_records = "matched", max(entry.kat_records, len(expected))
            return
        faults.append((f"{path.name}: {fault[0]}", f"{path}: {fault[0]}\n{fault[1]}"))
    detail = faults[0][0] if len(faults) == 1 else f"none of its {len(faults)} KAT files matches"
    raise Failure(Status.KAT_FAILED, detail, "\n".join(log for _, log in faults))


def _outputs(benchmark: Benchmark) -> dict[str, str]:
    """A digest of each operation's outputs. Only a KAT shows that they are deterministic, so
    without one they are made twice."""
    runner, entry = benchmark.runner, benchmark.entry

    def find() -> dict[str, str]:
        chosen = dict.fromkeys(benchmark.all_operations, 1)
        runs = [runner.ask("outputs", **chosen) for _ in range(1 + (entry.kat != "matched"))]
        return runs[0][0] if runs[0] == runs[-1] else {}

    if entry.libraries:  # They may have changed, while the binary has not.
        return find()
    key = entry.sha256, benchmark.all_operations, runner.options, code_version("runner/*.py")
    return CacheFile("outputs", key, dict[str, str]).read_or(find)


def _mean_signature(passed: round_trips.PassedRoundTrips, most: int) -> Quantity:
    """The mean length of the round trips' signatures, with its 95% interval."""
    count, mean = passed.round_trips, passed.lengths / passed.round_trips
    variance = (count * passed.squares - passed.lengths**2) / (count * (count - 1))
    error = t_quantile(count - 1, 0.975) * math.sqrt(variance / count)
    low, high = max(0, mean - error), min(most, mean + error)
    return metrics.quantity("", "sig_bytes_mean", mean, Status.OK, low, high)


def check_known_answers(benchmark: Benchmark) -> None:
    if benchmark.entry.kat:
        return
    benchmark.sizes = _check_sizes(benchmark)
    if benchmark.program.spec.checksum:
        added_kats.check_checksum(benchmark)
    if benchmark.program.spec.kats:
        _check_kats(benchmark)
    if benchmark.program.spec.vectors:
        _check_vectors(benchmark)
    benchmark.entry.kat = benchmark.entry.kat or "none"


def verify(benchmark: Benchmark, seconds: float) -> None:
    """Run every check on one benchmark, allowing `seconds` for its round trips."""
    with benchmark.attempt():
        check_known_answers(benchmark)
        sizes = benchmark.sizes
        passed = round_trips.check(benchmark, seconds)
        faults.check(benchmark, seconds)
        common_code.label(benchmark)
        benchmark.entry.outputs = _outputs(benchmark)
        benchmark.results.quantities += [
            metrics.quantity("", f"{name}_bytes", size)
            for name, size in sizes.items()
            if size or name in benchmark.implementation.primitive.kat_fields
        ]
        if passed.lengths < passed.round_trips * sizes.get("sig", 0):
            benchmark.results.quantities.append(_mean_signature(passed, sizes["sig"]))
        benchmark.verified = True
