"""What `fastest` chooses from on a given CPU. Among equals, the earlier candidate is taken."""

from typing import NamedTuple

from kembench.build.symmetric import parts
from kembench.build.symmetric.parts import Cpu, Permutation, SourceFile, in_c, in_turn, of_s2n


class Accelerated(NamedTuple):
    """Functions of aes.h or sha2.h on the CPU's instructions."""

    name: str
    source: SourceFile
    functions: tuple[str, ...]  # How the names start.


def _on_x86(cpu: Cpu, ways: int) -> list[Permutation]:
    flags, found = cpu.vector_flags, []
    if cpu.has("x86_64", "avx2", "avx512f", "avx512vl"):
        wide = (*flags, "-mavx512f", "-mavx512vl")
        found.append(in_c("kembench, AVX-512VL", ways, *wide, lane_words=max(2, ways)))
    if ways == 1:
        bmi = ", BMI" * cpu.has("x86_64", "bmi1", "bmi2")
        found += [in_c(f"kembench{bmi}", 1, *flags), of_s2n(1, "x86_att", "sha3_keccak_f1600")]
        return [*found, parts.of_pqclean(1, *flags, name=f"PQClean{bmi}")]
    if not cpu.has("x86_64", "avx2"):
        return [in_turn(ways, 1), in_c("kembench, SSE2", ways)]
    found.append(in_c("kembench, AVX2", ways, *flags))
    if ways == 4:
        found += [of_s2n(4, "x86_att", f"sha3_keccak4_f1600{suffix}") for suffix in ("_alt", "")]
        found.append(parts.of_xkcp())
    return [*found, in_turn(ways, 1)]


def _on_aarch64(cpu: Cpu, ways: int) -> list[Permutation]:
    def s2n(*suffixes: str) -> list[Permutation]:
        stem = f"sha3_keccak{ways if ways > 1 else ''}_f1600"
        return [of_s2n(ways, "arm", stem + suffix) for suffix in suffixes]

    sha3 = cpu.has("aarch64", "sha3")
    if ways == 1:
        return [*s2n(*["_alt"] * sha3, "", "_alt2"), in_c("kembench", 1), parts.of_pqclean(1)]
    if ways == 4:
        return [in_turn(4, 2), *s2n(*["_alt2", ""] * sha3, "_alt"), in_turn(4, 1)]
    found = [in_c("kembench, NEON", 2), in_turn(2, 1)]
    if not cpu.keccak_uses_sha3:
        found.insert(1, parts.of_pqclean(2, name="PQClean, NEON"))
    if sha3:
        flags = cpu.arm_flags("SHA3")
        return [parts.of_pqclean(2, *flags, name="PQClean, SHA-3"), *s2n("", "_alt"), *found]
    return found


def permutations(cpu: Cpu, ways: int) -> list[Permutation]:
    if cpu.has("x86_64"):
        return _on_x86(cpu, ways)
    if cpu.has("aarch64", "asimd"):
        return _on_aarch64(cpu, ways)
    return [in_c("kembench", 1), parts.of_pqclean(1)] if ways == 1 else [in_turn(ways, 1)]


def accelerated(cpu: Cpu) -> list[Accelerated]:
    """Instructions always beat portable code here, so these are taken without timing them."""
    offered = [
        ("AES", ("x86_64", "aes"), (*cpu.vector_flags, "-maes")),
        ("AES", ("aarch64", "aes"), cpu.arm_flags("AES")),
        ("SHA-256", ("x86_64", "sha_ni", "sse4_1"), ("-msha", "-msse4.1")),
        ("SHA-256", ("aarch64", "sha2"), cpu.arm_flags("SHA2")),
        ("SHA-512", ("aarch64", "sha512", "sha3"), cpu.arm_flags("SHA512")),
    ]
    files = {
        "AES": ("aes_instructions.c", ("aes",)),
        "SHA-256": ("sha256_instructions.c", ("sha224", "sha256")),
        "SHA-512": ("sha512_instructions.c", ("sha384", "sha512")),
    }
    return [
        Accelerated(name, parts.ours(files[name][0], *flags), files[name][1])
        for name, needs, flags in offered
        if cpu.has(*needs)
    ]
