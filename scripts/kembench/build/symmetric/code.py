"""The whole of the symmetric code that a program links, under each setting."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from kembench.build.symmetric import parts
from kembench.build.symmetric.candidates import Accelerated
from kembench.build.symmetric.parts import PERMUTATIONS, Cpu, Permutation, SourceFile
from kembench.model.scheme import Kind
from kembench.model.symmetric import SymmetricSetting

TITLES = {1: "one-way Keccak", 2: "two-way Keccak", 4: "four-way Keccak"}
_COMPRESSING = ("", "_inc_blocks", "_inc_finalize")  # What sha2_padding.h defines for each hash.


@dataclass(frozen=True)
class Choice:
    """What `fastest` takes on one target."""

    permutations: Mapping[int, Permutation]  # By the number of states.
    accelerated: Sequence[Accelerated] = ()


def _aes_and_sha2(flags: tuple[str, ...], faster: Sequence[Accelerated] = ()) -> list[SourceFile]:
    starts = tuple(start for each in faster for start in each.functions)
    hashes = [start + end for start in starts if start != "aes" for end in _COMPRESSING]
    return [
        *([] if "aes" in starts else [parts.pqclean("aes.c", *flags)]),
        parts.pqclean("sha2.c", *flags, *parts.set_aside(hashes)),
        *(each.source._replace(name="aes.c" * (each.name == "AES")) for each in faster),
    ]


def _around_keccak(cpu: Cpu, flags: tuple[str, ...], xkcp_calls: str) -> list[SourceFile]:
    """All that lies on top of the permutations and of fips202.h."""
    sources = [parts.ours("keccak_parallel.c", f"-DKECCAK_WAYS={ways}", *flags) for ways in (2, 4)]
    sources += [parts.pqclean(name) for name in ("sp800-185.c", "nistseedexpander.c")]
    sources.append(parts.ours("shake_parallel.c"))
    if cpu.has("x86_64"):
        sources += [parts.xkcp(), parts.alias(parts.XKCP_PERMUTATION, xkcp_calls)]
    return sources


def _word_sponge(flags: tuple[str, ...]) -> SourceFile:
    return parts.ours("keccak_fips202.c", *flags)._replace(name="fips202.c")


def _defined(permutations: Mapping[int, Permutation], prefix: str = "") -> list[SourceFile]:
    return [
        source
        for ways, each in permutations.items()
        for source in each.sources(prefix + PERMUTATIONS[ways])
    ]


def _in_turn(ways: Iterable[int]) -> dict[int, Permutation]:
    return {each: parts.in_turn(each, 1) for each in ways}


def portable(cpu: Cpu, *, whole_words: bool = True) -> list[SourceFile]:
    """PQClean's permutation, under our sponge or under PQClean's. The parallel interface permutes
    one state at a time."""
    sources = parts.pqclean_sponge(1, PERMUTATIONS[1])
    if whole_words:
        sources = [_word_sponge(()), *_defined({1: parts.of_pqclean(1)})]
    sources += _defined(_in_turn([2, 4]))
    if cpu.has("aarch64"):
        sources += parts.pqclean_sponge(2, "neon_keccak_f1600_x2")
    return [*sources, *_aes_and_sha2(()), *_around_keccak(cpu, (), parts.XKCP_RENAMED)]


def vectorised(cpu: Cpu, *, whole_words: bool = True) -> list[SourceFile]:
    """PQClean's permutations for the class of CPU, under our sponge or under PQClean's."""
    flags, wider = cpu.vector_flags, _in_turn([2, 4])
    widths = [1, 2] if cpu.has("aarch64") else [1]
    if cpu.has("aarch64"):
        wider = {4: parts.in_turn(4, 2)}
    elif cpu.has("x86_64", "avx2"):
        wider[4] = parts.of_xkcp()
    if whole_words:
        sources = [_word_sponge(flags), *_defined({n: parts.of_pqclean(n, *flags) for n in widths})]
    else:
        sources = [s for n in widths for s in parts.pqclean_sponge(n, PERMUTATIONS[n], *flags)]
    sources += [*_defined(wider), *_aes_and_sha2(flags)]
    return [*sources, *_around_keccak(cpu, flags, PERMUTATIONS[4])]


def fastest(cpu: Cpu, choice: Choice) -> list[SourceFile]:
    flags = cpu.vector_flags
    sources = [_word_sponge(flags), *_defined(choice.permutations)]
    sources += _aes_and_sha2(flags, choice.accelerated)
    return [*sources, *_around_keccak(cpu, flags, PERMUTATIONS[4])]


def for_rows(
    cpu: Cpu, setting: SymmetricSetting, kind: Kind, choice: Choice | None
) -> list[SourceFile]:
    """Under `own`, this is what a scheme gets where it brings nothing of its own."""
    if setting.is_chosen_by_timing:
        assert choice
        return fastest(cpu, choice)
    of_kind = vectorised if kind == "vectorised" else portable
    return of_kind(cpu, whole_words=not setting.keeps_own)


def counting(cpu: Cpu) -> list[SourceFile]:
    """Code that gives the same outputs, and counts the calls of each permutation."""
    sources = [_word_sponge(()), parts.ours("keccak_counting.c"), *_aes_and_sha2(())]
    sources += _defined({1: parts.in_c("", 1), **_in_turn([2, 4])}, "uncounted_")
    return [*sources, *_around_keccak(cpu, (), PERMUTATIONS[4])]


def describe(cpu: Cpu, setting: SymmetricSetting, choice: Choice | None) -> dict[str, str]:
    """What a results folder records of a build's symmetric code."""
    if choice:
        names = {TITLES[ways]: each.name for ways, each in choice.permutations.items()}
        names |= dict.fromkeys(["AES", "SHA-256", "SHA-512"], "PQClean")
        return names | {each.name: "CPU instructions" for each in choice.accelerated}
    if setting.is_chosen_by_timing:
        return {}
    code = "PQClean" if setting.keeps_own else "PQClean under a sponge of whole words"
    return {"portable": code, "vectorised": ", ".join([code, *cpu.vector_flags])}
