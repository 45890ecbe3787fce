"""From a selection of KEMs to an APK. Only code that has passed every check goes into it."""

import json
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any

from kembench.android import apk, libraries
from kembench.build.ninja import Graph
from kembench.build.plan import Plan, Program
from kembench.catalogue import vectors
from kembench.model.failure import Failure
from kembench.model.primitive import KEM
from kembench.model.status import Status
from kembench.runner.benchmark import Benchmark
from kembench.runner.matrix import BuildMatrix
from kembench.runner.verify import kat_records
from kembench.util import paths, progress
from kembench.util.errors import KembenchError
from kembench.util.files import locked, replacing, write_if_changed
from kembench.util.hashing import digest, short_hash

TARGET = "aarch64-linux"  # The code is verified there, since a phone runs the same objects.
DEFAULT_SUITE, DEFAULT_KEMS = "newhope", ["kindi-*", "ml-kem-*"]
_RECORDS_WITHOUT_KAT = 2


def _name(benchmark: Benchmark) -> str:
    """The name of its library. Android's installer skips names with unusual characters."""
    return f"kem_{short_hash(benchmark.entry.key)}"


def _link(matrix: BuildMatrix, system: Callable[[Plan], list[Path]]) -> dict[Benchmark, Program]:
    systems = {plan: system(plan) for plan in matrix.plans}
    planned = {
        each: libraries.plan_library(
            each.program, f"lib{_name(each)}.so", systems[each.program.plan]
        )
        for each in matrix.running
    }
    matrix.build_programs(planned.values(), "Linking the libraries")
    for benchmark, library in planned.items():
        with benchmark.attempt():
            try:
                library.require_built()
            except Failure as failure:
                if "undefined" not in failure.detail:
                    raise
                listed = "the part of Android's C library in platforms/android/system.yml"
                why = f"it needs a name that is not in {listed} ({failure.detail})"
                raise Failure(Status.UNSUPPORTED, why) from None
            benchmark.entry.sha256 = digest(library.executable)
    return planned


def _known_answers(benchmark: Benchmark) -> dict[str, Any]:
    """The phone must repeat the records of the runner, which has matched any KAT. Code that draws
    random bytes of its own has none that repeat."""
    entry, records = benchmark.entry, []
    if entry.randomness == "common":
        records = kat_records(benchmark.runner, entry.kat_records or _RECORDS_WITHOUT_KAT)
    return {
        "generator": benchmark.program.spec.generator,
        "seeds": [each["seed"].hex() for each in records],
        "sha256": vectors.sha256(records),
        "has_kat": entry.kat == "matched",
    }


def _describe(matrix: BuildMatrix, command: list[str]) -> dict[str, Any]:
    """The asset that MainActivity.java reads. Its `built` goes into every file that is saved."""
    answers = {}

    def ask(benchmark: Benchmark) -> None:
        with benchmark.attempt():
            answers[benchmark] = _known_answers(benchmark)

    progress.each("Writing the KATs", matrix.running, ask, matrix.target.jobs)
    info, kems = matrix.describe([], command), []
    info.started, info.entries = "", [each.entry for each in matrix.running]
    for number, benchmark in enumerate(matrix.running):
        title = f"{benchmark} ({benchmark.entry.build})" if matrix.plans[1:] else str(benchmark)
        kems.append({"entry": number, "title": title, "library": _name(benchmark)})
        kems[-1] |= answers[benchmark]
    return {"built": info.model_dump(mode="json"), "kems": kems}


def build(
    matrix: BuildMatrix,
    output: Path,
    command: list[str],
    system: Callable[[Plan], list[Path]] = libraries.android_system,
) -> None:
    """`system` gives the C library of a build, as `plan_library` takes it."""
    for benchmark in (each for each in matrix.running if each.implementation.primitive != KEM):
        benchmark.fail(Failure(Status.UNSUPPORTED, "the app measures only KEMs"))
    matrix.build()
    matrix.verify()
    matrix.require_kept_registers()
    linked = _link(matrix, system)
    description = _describe(matrix, command)
    if not matrix.running:
        matrix.show_logs()
        raise KembenchError("No implementation is left for the app. Select others, or mend these.")
    graph = Graph(paths.build_dir() / "app")
    with locked(graph.folder / "app.lock", ""):
        write_if_changed(asset := graph.folder / "kems.json", json.dumps(description))
        files = {"assets/kems.json": asset}
        for library in (linked[each].executable for each in matrix.running):
            files[f"lib/arm64-v8a/{library.name}"] = library
        signed = apk.plan(graph, files)
        graph.build_or_fail([signed], "Packaging the app")
        with replacing(output) as scratch:
            shutil.copyfile(signed, scratch)
