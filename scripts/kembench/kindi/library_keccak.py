"""The Keccak inside libkindi: the sponge of `fastest`, and permutations that it picks from at run
time by the processor's features."""

from kembench.build.symmetric import parts
from kembench.build.symmetric.parts import PERMUTATIONS, Permutation, SourceFile, in_c
from kembench.catalogue.symmetric import FOLDER, declared, pqclean_header
from kembench.kindi import SOURCE

INTERNAL = "kindi_internal_"
AVX2_FLAGS = tuple(parts.VECTOR_CLASS.values())
SHA3_FLAG = "-march=armv8.2-a+sha3"


def renaming() -> str:
    """Macros that give the library's prefix to each function of the symmetric code."""
    names = [*declared(pqclean_header("fips202")), *declared(FOLDER / "keccak_parallel.h")]
    return "".join(f"#define {name} {INTERNAL}{name}\n" for name in names)


def _only(ways: int, permutation: Permutation) -> list[SourceFile]:
    return permutation.sources(INTERNAL + PERMUTATIONS[ways])


def _either(ways: int, plain: Permutation, faster: Permutation, condition: str) -> list[SourceFile]:
    name = INTERNAL + PERMUTATIONS[ways]
    macros = {"PERMUTATION": name, "PLAIN": f"{name}_plain", "FASTER": f"{name}_faster"}
    macros["CONDITION"] = f"{INTERNAL}{condition}_runs"
    flags = tuple(f"-DKECCAK_{macro}={value}" for macro, value in macros.items())
    chooser = SourceFile(SOURCE / "lib" / "keccak.c", flags)
    return [chooser, *plain.sources(macros["PLAIN"]), *faster.sources(macros["FASTER"])]


def _on_sha3(*flags: str) -> Permutation:
    def sources(symbol: str) -> list[SourceFile]:
        assembly = f"{INTERNAL}f1600x2"
        names = (f"-Df1600x2={assembly}", f"-D_f1600x2=_{assembly}")
        return [
            SourceFile(SOURCE / "lib" / "keccak_x2.c", (f"-DKECCAK_PERMUTATION={symbol}", *names)),
            SourceFile(SOURCE / "lib" / "keccak_sha3.S", (*flags, *names)),
        ]

    return Permutation("SHA-3", sources)


def sources(implementations: list[str]) -> list[SourceFile]:
    """The Keccak for a library that holds the implementations of these names."""
    found, single = [parts.ours("keccak_fips202.c")], in_c("", 1)
    if "avx2" in implementations:
        wide = in_c("", 4, *AVX2_FLAGS, "-mavx512f", "-mavx512vl")
        found += _either(1, single, in_c("", 1, *AVX2_FLAGS), "best")
        found += _either(4, in_c("", 4, *AVX2_FLAGS), wide, "avx512")
        return [*found, parts.ours("keccak_parallel.c", "-DKECCAK_WAYS=4", *AVX2_FLAGS)]
    found += _only(1, single)
    if not any(name.startswith("aarch64") for name in implementations):
        return found
    if len(implementations) > 1:
        found += _either(2, in_c("", 2), _on_sha3(SHA3_FLAG), "best")
    else:
        found += _only(2, _on_sha3() if "aarch64-sha3" in implementations else in_c("", 2))
    return [
        *found,
        *_only(4, parts.in_turn(4, 2)),
        parts.ours("keccak_parallel.c", "-DKECCAK_WAYS=4"),
    ]
