"""A short seeded run of fuzz.c on one set. KINDI_FUZZ_SECONDS=60 gives every set a minute."""

import os
import re
import subprocess

import pytest

from kembench.build.ninja import Graph
from kembench.build.plan import common_includes
from kembench.kindi.parameters import SETS
from kembench.util import paths
from kindi.builds import BUILDS, HERE, add_common, add_scheme
from support import need

SECONDS = os.environ.get("KINDI_FUZZ_SECONDS")


@pytest.mark.parametrize("chosen", SETS if SECONDS else SETS[:1], ids=lambda kindi: kindi.name)
def test_fuzzing_finds_nothing(chosen, tmp_path):
    build = BUILDS.get("avx2", BUILDS["aarch64"])
    compiler = [need("clang"), *build.flags, "-fsanitize=fuzzer", *common_includes()]
    compiler.append("-fno-sanitize-coverage=trace-cmp")  # Tracing comparisons only slows it.
    graph = Graph(paths.build_dir() / "tests-kindi" / "fuzz")
    program = graph.folder / chosen.name
    other = f"-DOTHER={build.implementation}_"
    objects = [
        *add_common(graph, compiler, build.keccak),
        *(add_scheme(graph, compiler, chosen, x) for x in ("fft", "small", build.implementation)),
        add_scheme(graph, [*compiler, other], chosen, "clean", HERE / "fuzz.c"),
    ]
    graph.add(program, objects, [*compiler, *objects, "-o", program])
    graph.build_or_fail([program], "Building the fuzzer")

    limit = f"-max_total_time={SECONDS}" if SECONDS else "-runs=300"
    command = [program, limit, "-seed=1", "-max_len=3400", "-len_control=1"]
    done = subprocess.run(command, capture_output=True, text=True, cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    runs = int(re.search(r"Done (\d+) runs", done.stderr)[1])
    print(f"{chosen.name}: {runs} inputs")
    assert runs >= 300
