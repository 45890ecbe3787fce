"""The pieces that the symmetric code is put together from, and the CPU features that each needs."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import NamedTuple

from kembench.build.ninja import Graph, Word
from kembench.catalogue import packages
from kembench.catalogue.symmetric import FOLDER, declared, pqclean_header
from kembench.util.hashing import short_hash

S2N_PACKAGE = "aws-lc-sys"
# The class of x86-64 CPU that vectorised schemes are written for, and the flag for each feature.
VECTOR_CLASS = {"avx2": "-mavx2", "bmi1": "-mbmi", "bmi2": "-mbmi2", "popcnt": "-mpopcnt"}
PERMUTATIONS = {1: "keccak_f1600", 2: "keccak_f1600_x2", 4: "keccak_f1600_x4"}
XKCP_PERMUTATION = "KeccakP1600times4_PermuteAll_24rounds"
XKCP_RENAMED = f"xkcp_{XKCP_PERMUTATION}"


@dataclass(frozen=True)
class Cpu:
    architecture: str
    features: Collection[str] = tuple(VECTOR_CLASS)
    is_apple: bool = False
    enabled: Collection[str] = ()  # Each X for which the build defines __ARM_FEATURE_X.

    def has(self, architecture: str, *features: str) -> bool:
        return architecture == self.architecture and set(features) <= set(self.features)

    @property
    def vector_flags(self) -> tuple[str, ...]:
        """Every Apple chip has the SHA-3 instructions, but -march=native can turn them off."""
        if self.is_apple and self.has("aarch64", "sha3"):
            return self.arm_flags("SHA3")
        return tuple(flag for name, flag in VECTOR_CLASS.items() if self.has("x86_64", name))

    def arm_flags(self, feature: str) -> tuple[str, ...]:
        """The flags that enable AES, SHA2, SHA3 or SHA512, unless the build has done so."""
        architecture = "armv8-a+crypto" if feature in ("AES", "SHA2") else "armv8.2-a+sha3"
        return () if feature in self.enabled else (f"-march={architecture}",)

    @property
    def keccak_uses_sha3(self) -> bool:
        """Whether PQClean's two-way permutation takes those instructions without further flags."""
        return "SHA3" in self.enabled or (self.is_apple and "CRYPTO" in self.enabled)


class SourceFile(NamedTuple):
    path: Path
    flags: tuple[str, ...] = ()
    name: str = ""  # What its object is named after, if not its own file.


class Permutation(NamedTuple):
    """One way to compute Keccak-f[1600]. `sources` defines it under the name that it is given."""

    name: str
    sources: Callable[[str], list[SourceFile]]


def includes() -> list[Word]:
    """The common code's headers. They must come before the incompatible copies of fips202.h that
    the schemes' packages hold."""
    common = packages.locate(packages.COMMON)
    return [f"-I{common / 'include'}", f"-I{common / 'cfiles'}", f"-I{FOLDER}"]


def plan_objects(
    graph: Graph, compiler: Sequence[Word], sources: Iterable[SourceFile]
) -> list[Path]:
    """Each object lies under a hash of its flags, so that all who want it share it."""
    objects = []
    for source in dict.fromkeys(sources):
        digest = short_hash([source, compiler])
        output = graph.folder / "symmetric" / digest / f"{source.name or source.path.name}.o"
        objects.append(graph.compile(output, source.path, [*compiler, *source.flags, *includes()]))
    return objects


def pqclean(name: str, *flags: str) -> SourceFile:
    return SourceFile(packages.locate(packages.COMMON) / "cfiles" / name, flags)


def ours(name: str, *flags: str) -> SourceFile:
    return SourceFile(FOLDER / name, flags)


def set_aside(functions: Iterable[str], prefix: str = "pqclean_") -> tuple[str, ...]:
    """Flags that rename functions, so that others can take their place."""
    return tuple(f"-D{name}={prefix}{name}" for name in functions)


def _defining(ways: int, symbol: str) -> tuple[str, str]:
    return f"-DKECCAK_WAYS={ways}", f"-DKECCAK_PERMUTATION={symbol}"


def alias(symbol: str, called: str) -> SourceFile:
    return ours("keccak_alias.c", f"-DKECCAK_PERMUTATION={symbol}", f"-DKECCAK_CALLED={called}")


def xkcp() -> SourceFile:
    source = "keccak4x/KeccakP-1600-times4-SIMD256.c"
    return pqclean(source, "-mavx2", f"-D{XKCP_PERMUTATION}={XKCP_RENAMED}")


def pqclean_sponge(ways: int, symbol: str, *flags: str) -> list[SourceFile]:
    """PQClean's SHAKE on one or two states, with its permutation as `symbol`."""
    if ways == 1:
        return [ours("keccak_pqclean.c", *_defining(1, symbol), *flags)._replace(name="fips202.c")]
    assembly = f"pqclean_{symbol}_f1600x2"
    flags = (*flags, f"-Df1600x2={assembly}", f"-D_f1600x2=_{assembly}")
    return [
        ours("keccak_pqclean.c", *_defining(2, symbol), *flags),
        pqclean("keccak2x/feat.S", *flags),
    ]


def of_pqclean(ways: int, *flags: str, name: str = "PQClean") -> Permutation:
    """The permutation alone: the sponge around it is renamed, and the linker drops it."""

    def sources(symbol: str) -> list[SourceFile]:
        header = pqclean_header("fips202") if ways == 1 else pqclean("keccak2x/fips202x2.h").path
        hidden = set_aside(declared(header), f"pqclean_{symbol}_")
        return [each._replace(name="") for each in pqclean_sponge(ways, symbol, *flags, *hidden)]

    return Permutation(name, sources)


def of_xkcp() -> Permutation:
    return Permutation("XKCP, AVX2", lambda symbol: [alias(symbol, XKCP_RENAMED), xkcp()])


def _one_file(file: str, ways: int, flags: tuple[str, ...], symbol: str) -> list[SourceFile]:
    return [ours(file, *_defining(ways, symbol), *flags)]


def in_c(name: str, ways: int, *flags: str, lane_words: int = 0) -> Permutation:
    flags = (f"-DKECCAK_LANE_WORDS={lane_words or ways}", *flags)
    return Permutation(name, partial(_one_file, "keccak_rounds.c", ways, flags))


def in_turn(ways: int, at_once: int) -> Permutation:
    name = f"the {'one' if at_once == 1 else 'two'}-way one in turn"
    flags = (f"-DKECCAK_AT_ONCE={at_once}",)
    return Permutation(name, partial(_one_file, "keccak_split.c", ways, flags))


def of_s2n(ways: int, folder: str, function: str) -> Permutation:
    def sources(symbol: str) -> list[SourceFile]:
        aws_lc = packages.locate(S2N_PACKAGE) / "aws-lc"
        s2n = aws_lc / "third_party" / "s2n-bignum" / "s2n-bignum-imported"
        headers = (f"-I{s2n / 'include'}", f"-I{aws_lc / 'include'}")
        return [
            ours("keccak_s2n.c", *_defining(ways, symbol), f"-DKECCAK_CALLED={function}"),
            SourceFile(s2n / folder / "sha3" / f"{function}.S", headers),
        ]

    return Permutation(f"s2n-bignum, {function}", sources)
