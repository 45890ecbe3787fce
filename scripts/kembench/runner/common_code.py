"""Whether a binary runs on the common Keccak and the common generator."""

import re

from pydantic import BaseModel

from kembench.build import disassembly, symbols
from kembench.build.symmetric import parts
from kembench.model import notes
from kembench.runner import traps, verified
from kembench.runner.benchmark import Benchmark
from kembench.util.cache import code_version
from kembench.util.hashing import digest

# The common permutations. PQClean's sponge calls its own under a static name.
_PERMUTATIONS = {*parts.PERMUTATIONS.values(), parts.XKCP_PERMUTATION, parts.XKCP_RENAMED}
_PERMUTATIONS |= {"KeccakF1600_StatePermute", "KeccakF1600_StatePermutex2"}
_SHA2_OR_AES = re.compile(r"sha(224|256|384|512)|aes|seedexpander")
_OF_KECCAK = re.compile(r"c?shake|sha3_|keccak", re.IGNORECASE)


class _Observed(BaseModel):
    own_keccak: list[str]  # The evidence in its objects.
    own_generators: list[str]  # The functions that it calls.
    ran_keccak: bool
    calls_others: bool  # The common SHA-2 or AES.


def _observe(benchmark: Benchmark) -> _Observed:
    program, own = benchmark.program, benchmark.program.own_objects
    toolchain, executable = program.toolchain, program.executable
    table = symbols.table(toolchain, [program.adapter, *program.objects])
    called = (table.undefined - table.defined) & symbols.table(toolchain, program.common).defined
    linked = symbols.listed(toolchain, [executable])
    entries = [each.address for each in linked if disassembly.stem(each.name) in _PERMUTATIONS]
    may_run = any(map(_OF_KECCAK.match, called))
    return _Observed(
        own_keccak=symbols.private_keccak(toolchain, executable, own),
        own_generators=symbols.private_generator(toolchain, executable, own),
        ran_keccak=may_run and bool(traps.any_runs(benchmark, entries)),
        calls_others=any(map(_SHA2_OR_AES.match, called)),
    )


def _label_randomness(benchmark: Benchmark, calls: list[str]) -> None:
    """The checks have shown that keys follow the common generator, unless outputs varied."""
    entry = benchmark.entry
    if calls:
        entry.notes.append(notes.OWN_GENERATOR(functions=calls))
    kinds = {note.definition for note in entry.notes}
    is_noted = bool(kinds & notes.ON_OWN_RANDOMNESS) or benchmark.program.spec.own_generator
    varies = bool(entry.checks and entry.checks.varying)
    if varies and not is_noted:
        entry.notes.append(notes.OUTPUTS_VARY())
    entry.randomness = "own" if varies or is_noted else "common"


def label(benchmark: Benchmark) -> None:
    entry, program = benchmark.entry, benchmark.program
    if program.spec.outside_common_code:
        entry.keccak = "outside"
        _label_randomness(benchmark, [])
        return
    key = list(map(digest, program.own_objects)), code_version("build/*.py", "runner/*.py")
    found = verified.cache_file(benchmark, key, _Observed).read_or(lambda: _observe(benchmark))
    if found.own_keccak or program.spec.private_shake:
        entry.keccak = "private"
        entry.notes += [notes.KECCAK_FOUND(evidence=found.own_keccak[:3])] * bool(found.own_keccak)
    else:
        entry.keccak = "common" if found.ran_keccak else "unused"
    if entry.keccak == "unused":
        entry.notes.append(notes.NO_KECCAK() if found.calls_others else notes.OWN_HASHING())
    _label_randomness(benchmark, found.own_generators)
