"""The kind of a user's code, by the instructions that it executes."""

from kembench.build import disassembly, extensions, libraries
from kembench.model import notes
from kembench.runner import traps, verified
from kembench.runner.benchmark import Benchmark
from kembench.util.cache import code_version


def _observe(benchmark: Benchmark) -> list[bool | None]:
    """Whether instructions beyond the baseline ran, whether it has vector code that was written by
    hand, whether any of that ran, and whether its widest did. NEON and SSE2 belong to the baseline,
    and show only as code written by hand."""
    program = benchmark.program
    instructions = list(disassembly.of_scheme(program))
    beyond = extensions.beyond_baseline(program, instructions)
    is_examined = beyond or benchmark.entry.kind == "vectorised"
    by_hand, widest = extensions.by_hand(program, instructions if is_examined else [])
    ran = ran_widest = traps.any_runs(benchmark, widest)
    if not ran and widest != by_hand:
        ran = traps.any_runs(benchmark, by_hand)
    return [traps.any_runs(benchmark, beyond), bool(by_hand), ran, ran_widest]


def settle(benchmark: Benchmark) -> None:
    """Replace the kind that its META.yml, its name and its sources suggest."""
    entry = benchmark.entry
    key = entry.kind, code_version("build/*.py", "runner/*.py")
    cached = verified.cache_file(benchmark, key, list[bool | None])
    went_beyond, has_by_hand, ran_by_hand, ran_widest = cached.read_or(lambda: _observe(benchmark))
    is_whole = not libraries.beyond_the_language(libraries.called(benchmark.program))
    suggested = entry.kind
    if went_beyond or ran_by_hand:
        entry.kind = "vectorised"
    elif entry.kind == "vectorised" and is_whole and None not in (went_beyond, ran_by_hand):
        entry.kind = "portable"

    if entry.kind == "vectorised":
        entry.notes = [x for x in entry.notes if x.definition is not notes.LIBRARY_UNEXAMINED]
        if benchmark.implementation.stated_kind == "portable":
            entry.notes.append(notes.NEEDS_VECTORS())
        elif suggested == "portable":
            entry.notes.append(notes.BEYOND_BASELINE())
    if has_by_hand and ran_widest is False and (suggested == "vectorised" or not went_beyond):
        entry.notes.append(notes.VECTORS_NEVER_RAN())
    elif (suggested, entry.kind) == ("vectorised", "portable"):
        entry.notes.append(notes.NO_VECTORS_RAN())
