"""Under `own`, say which symmetric code a scheme took from PQClean for lack of its own."""

import re

from kembench.build import symbols
from kembench.model import notes
from kembench.runner.benchmark import Benchmark
from kembench.util.text import listing

_KINDS = {"Keccak": r"c?shake|sha3_|keccak", "AES": r"aes|seedexpander", "SHA-2": r"sha\d{3}"}


def note(benchmark: Benchmark) -> None:
    program, entry = benchmark.program, benchmark.entry
    own = symbols.table(program.toolchain, program.objects)
    called = (own.undefined - own.defined) & symbols.table(
        program.toolchain, program.common
    ).defined
    kinds = [
        kind
        for kind, start in _KINDS.items()
        if any(re.match(start, name, re.IGNORECASE) for name in called)
    ]
    if kinds:
        entry.notes.append(notes.BORROWS_SYMMETRIC(parts=listing(kinds)))
