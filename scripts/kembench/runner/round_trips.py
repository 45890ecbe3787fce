"""Thousands of round trips, and a cache of the binaries that have passed them."""

import hashlib
import math
import os
import re
from pathlib import Path

from pydantic import BaseModel, ValidationError

from kembench.build import symbols
from kembench.runner.benchmark import Benchmark
from kembench.util import paths, tools
from kembench.util.errors import UsageError
from kembench.util.files import write_text

GOAL = 4000
_SECONDS, _QUICK_SECONDS, _EMULATED_SECONDS = 2.0, 0.2, 0.05
_SECONDS_VARIABLE = "KEMBENCH_ROUND_TRIP_SECONDS"
_LEAST, _LEAST_WITHOUT_KAT = 2, 10  # However long they take, and each with a new key pair.
_WALL_TIME_FACTOR = 6  # On a busy machine, with key generation. See bench/verify.c.

_NEEDED = re.compile(r"^\s*(?:NEEDED|name)\s+(?:.*/)?(\S+)", re.MULTILINE)  # ELF, or Mach-O.
_C_LIBRARY = re.compile(r"lib(c|m|dl|rt|pthread|gcc_s|System)\.|ld-|dyld$")


class Passed(BaseModel):
    round_trips: int
    key_pairs: int
    seconds: float  # What they were allowed.
    first_record: str  # Its SHA-256, where no KAT shows that the outputs repeat.


def seconds_allowed(*, quick: bool, emulated: bool) -> float:
    if not (text := os.environ.get(_SECONDS_VARIABLE)):
        return _EMULATED_SECONDS if emulated else _QUICK_SECONDS if quick else _SECONDS
    try:
        seconds = float(text)
    except ValueError:
        seconds = math.nan
    if not 0 <= seconds <= 86_400:
        raise UsageError(f"{_SECONDS_VARIABLE} is '{text}'. Set it to seconds, such as 2.")
    return seconds


def _cache_file(benchmark: Benchmark) -> Path:
    spec, machine = benchmark.program.spec, benchmark.runner.target.machine
    key = (
        benchmark.entry.sha256,
        (machine.target, machine.cpu, machine.os, sorted(machine.features)),
        (spec.generator, sorted(spec.kats.items()), benchmark.entry.kat_records),
        (GOAL, benchmark.all_operations),
    )
    digest = hashlib.sha256(repr(key).encode())
    for path in spec.vectors:
        digest.update(path.read_bytes())
    return paths.build_dir() / "verified" / f"{digest.hexdigest()[:32]}.json"


def _first_record(benchmark: Benchmark) -> str:
    if benchmark.entry.kat == "matched":
        return ""
    text = benchmark.runner.kat(1)
    return hashlib.sha256(text.encode()).hexdigest()


def _is_self_contained(benchmark: Benchmark) -> bool:
    """Whether the binary alone decides what it does: it loads no shared library but the C library,
    and draws no random bytes but the runner's."""
    toolchain, program = benchmark.program.toolchain, benchmark.program
    headers = tools.answer(toolchain.tool("objdump"), "-p", str(program.executable))
    own = program.own_objects
    return (
        bool(headers)
        and all(map(_C_LIBRARY.match, _NEEDED.findall(headers)))
        and "dlopen" not in symbols.table(toolchain, own).undefined
        and not symbols.private_generator(toolchain, program.executable, own)
    )


def _remembered(path: Path, seconds: float, first_record: str) -> Passed | None:
    try:
        passed = Passed.model_validate_json(path.read_bytes())
    except (FileNotFoundError, ValidationError):
        return None
    is_enough = passed.round_trips >= GOAL or passed.seconds >= seconds
    return passed if is_enough and passed.first_record == first_record else None


def check(benchmark: Benchmark, seconds: float) -> None:
    """Make as many of the round trips as fit in `seconds`, unless this binary has made them."""
    path, first_record = _cache_file(benchmark), _first_record(benchmark)
    if not (passed := _remembered(path, seconds, first_record)):
        counts = benchmark.runner.ask(
            "check",
            expected=_WALL_TIME_FACTOR * seconds,
            count=GOAL,
            least=_LEAST if benchmark.entry.kat == "matched" else _LEAST_WITHOUT_KAT,
            ms=round(1000 * seconds),
            **dict.fromkeys(benchmark.all_operations, 1),
        )[0]
        passed = Passed(**counts, seconds=seconds, first_record=first_record)
        if _is_self_contained(benchmark):
            write_text(path, passed.model_dump_json())
    benchmark.entry.round_trips, benchmark.entry.key_pairs = passed.round_trips, passed.key_pairs
