"""Builds libkindi: all parameter sets, in each implementation that suits the compiler's target."""

import os
import re
import shutil
from dataclasses import dataclass, replace
from importlib.metadata import version
from pathlib import Path

from kembench.build.ninja import Graph, Word
from kembench.build.plan import common_includes
from kembench.build.toolchain import DEFAULT_FLAGS, Toolchain, split_words
from kembench.catalogue import packages
from kembench.kindi import SOURCE
from kembench.kindi.parameters import SETS
from kembench.util import tools
from kembench.util.errors import KembenchError, UsageError
from kembench.util.files import locked, replacing, write_if_changed, write_text

_LIB = SOURCE / "lib"
_ABI = 1
_INTERNAL = "kindi_internal_"
_SHA3_FLAG = "-march=armv8.2-a+sha3"


@dataclass(frozen=True)
class _Implementation:
    """One back end of KINDI, with the sources and header of the vector Keccak that it calls."""

    name: str
    folder: str
    flags: tuple[str, ...] = ()
    keccak: tuple[Path, ...] = ()
    keccak_header: Path | None = None
    keccak_flags: tuple[str, ...] = ()

    @property
    def symbol(self) -> str:
        return self.name.replace("-", "_")


def _predefined(toolchain: Toolchain, *flags: str) -> set[str]:
    """The macros that the compiler defines with these flags; none if it refuses them."""
    command = [*toolchain.command, *toolchain.flags, *flags, "-dM", "-E", "-x", "c", os.devnull]
    done = tools.run(command)
    macros = set(re.findall(r"^#define (\w+)", done.stdout, re.MULTILINE))
    if not macros and not flags:
        raise UsageError(f"The compiler does not work. Check --cc and --cflags:\n{done.stderr}")
    return macros


def any_toolchain(compiler: str | None, flags: str | None) -> Toolchain:
    """The toolchain for --cc and --cflags. It may be a cross-compiler for any target."""
    if compiler is None:
        compiler = os.environ.get("CC") or next(filter(tools.find, ["cc", "gcc", "clang"]), "cc")
    words = [compiler] if Path(compiler).is_file() else split_words(compiler, "--cc")
    if not words:
        raise UsageError("--cc is empty. Name a compiler, such as gcc or clang.")
    command = [str(Path(tools.require(words[0])).absolute()), *words[1:]]
    own = split_words(DEFAULT_FLAGS if flags is None else flags, "--cflags")
    banner = tools.run([*command, "--version"])
    name = " ".join([Path(words[0]).name, *words[1:], *own])
    toolchain = Toolchain(name, command, own, banner.stdout, "", "", static=False)
    macros = _predefined(toolchain)
    known = (each for each in ("x86_64", "aarch64", "arm") if f"__{each}__" in macros)
    system = "Darwin" if "__APPLE__" in macros else "Linux"
    return replace(toolchain, architecture=next(known, "other"), system=system)


def _implementations(toolchain: Toolchain) -> list[_Implementation]:
    """An implementation for every processor of the target, then a faster one if there is one."""
    common = packages.locate(packages.COMMON) / "cfiles"
    macros = _predefined(toolchain)
    clean = _Implementation("clean", "clean")
    if "__x86_64__" in macros:
        flags = ("-mavx2", "-mbmi2", "-mpopcnt")
        keccak = (common / "keccak4x" / "KeccakP-1600-times4-SIMD256.c",)
        header = common / "keccak4x" / "KeccakP-1600-times4-SnP.h"
        return [clean, _Implementation("avx2", "avx2", flags, keccak, header, flags)]
    if {"__AARCH64EL__", "__ARM_NEON"} <= macros:
        pair = (common / "keccak2x" / "fips202x2.c", _LIB / "keccak_sha3.S")
        neon = _Implementation("aarch64", "aarch64", (), pair, common / "keccak2x" / "fips202x2.h")
        sha3 = replace(neon, name="aarch64-sha3")
        if "__ARM_FEATURE_SHA3" in macros:
            return [sha3]
        if "__linux__" in macros and "__ARM_FEATURE_SHA3" in _predefined(toolchain, _SHA3_FLAG):
            return [neon, replace(sha3, keccak_flags=(_SHA3_FLAG,))]
        return [neon]
    return [clean]


def _renaming(header: Path, prefix: str) -> str:
    """Macros that give a prefix to each function that one of PQClean's headers declares."""
    names = re.findall(r"^(?:void|size_t) (\w+)\(", header.read_text(), re.MULTILINE)
    return "".join(f"#define {name} {prefix}{name}\n" for name in names)


class _Build:
    """The library's object files. PQClean's symbols get the prefix kindi_internal_ too, so that a
    program can link the static library beside another copy of PQClean."""

    def __init__(self, toolchain: Toolchain, folder: Path) -> None:
        self.graph = Graph(folder)
        self.objects: list[Path] = []
        self.common = packages.locate(packages.COMMON)
        self.compiler: list[Word] = [*toolchain.command, "-fPIC", "-fvisibility=hidden"]
        self.compiler += ["-ffunction-sections", "-fdata-sections", *toolchain.flags]
        self.compiler += common_includes()
        self.renames = _renaming(self.common / "include" / "fips202.h", _INTERNAL)
        self.renames += f"#define PQCRYPTO_RUST_randombytes {_INTERNAL}randombytes\n"
        # Unoptimised, the unrolled vector Keccak takes far more stack than lib/kindi.c wipes.
        self.keccak_optimisation = [] if "__OPTIMIZE__" in _predefined(toolchain) else ["-O1"]

    def _compile(self, tag: str, sources: list[Path], flags: list[Word]) -> None:
        for source in sources:
            output = self.graph.folder / f"{tag}-{source.stem}.o"
            self.objects.append(self.graph.compile(output, source, [*self.compiler, *flags]))

    def _rename_flags(self, tag: str, text: str) -> list[Word]:
        header = self.graph.folder / f"{tag}-names.h"
        write_if_changed(header, self.renames + text)
        return ["-include", header]

    def add_implementation(self, implementation: _Implementation) -> None:
        prefix = f"{_INTERNAL}{implementation.symbol}_"
        renames = f"#define f1600x2 {prefix}f1600x2\n#define _f1600x2 _{prefix}f1600x2\n"
        header = implementation.keccak_header
        names = self._rename_flags(
            implementation.name, renames + _renaming(header, prefix) if header else ""
        )
        keccak_flags = [*names, *implementation.keccak_flags, *self.keccak_optimisation]
        self._compile(implementation.name, list(implementation.keccak), keccak_flags)

        folder = SOURCE / implementation.folder
        sources = [*sorted(SOURCE.glob("*.c")), *sorted(folder.glob("*.c")), _LIB / "functions.c"]
        for kindi in SETS:
            namespace = prefix + kindi.name.removeprefix("kindi-").replace("-", "_")
            flags = [*names, *implementation.flags, f"-I{folder}", f"-I{SOURCE}"]
            flags += [f"-DKINDI_SET={kindi.code}", f"-DKINDI_NAMESPACE={namespace}_"]
            self._compile(f"{implementation.name}-{kindi.code}", sources, flags)

    def add_entry_points(self, base: _Implementation, best: _Implementation) -> None:
        flags = self._rename_flags("lib", "")
        for role, each in (("BASE", base), ("BEST", best)):
            flags += [f"-DKINDI_{role}={each.symbol}", f'-DKINDI_{role}_NAME="{each.name}"']
        sources = [_LIB / name for name in ("kindi.c", "cpu.c", "random.c")]
        self._compile("lib", [*sources, self.common / "cfiles" / "fips202.c"], flags)


def _archiver(toolchain: Toolchain) -> list[str]:
    for index, word in enumerate(toolchain.command):
        if Path(word).name in ("zig", "ziglang"):
            return [*toolchain.command[: index + 1], "ar"]
    return [toolchain.tool("ar")]


def _archive(toolchain: Toolchain, objects: list[Path], output: Path) -> None:
    with replacing(output) as scratch:
        command = [*_archiver(toolchain), "rcs", str(scratch), *map(str, objects)]
        done = tools.run(command)
        if done.returncode != 0:
            raise KembenchError(f"{command[0]} could not write {output}:\n{done.stderr}")


def _copy(source: Path, output: Path) -> None:
    with replacing(output) as scratch:
        shutil.copy(source, scratch)


def _pkg_config() -> str:
    """The text of kindi.pc. Its paths are relative to itself, so that the folder can be moved."""
    return (
        "prefix=${pcfiledir}/../..\n"
        "libdir=${prefix}/lib\n"
        "includedir=${prefix}/include\n\n"
        "Name: kindi\n"
        "Description: The KINDI post-quantum KEM and encryption, for research\n"
        f"Version: {version('kembench')}\n"
        "Libs: -L${libdir} -lkindi\n"
        "Cflags: -I${includedir}\n"
    )


def build(toolchain: Toolchain, prefix: Path) -> tuple[list[str], list[Path]]:
    """Write lib/ and include/ under `prefix`. Return the implementations' names and the files."""
    implementations = _implementations(toolchain)
    if toolchain.is_apple:
        link, shared = "libkindi.dylib", f"libkindi.{_ABI}.dylib"
        flags = ["-dynamiclib", f"-Wl,-install_name,@rpath/{shared}", "-Wl,-dead_strip"]
    else:
        link, shared = "libkindi.so", f"libkindi.so.{_ABI}"
        flags = ["-shared", f"-Wl,-soname,{shared}", "-Wl,--gc-sections", "-Wl,-z,now"]

    folder, lib = toolchain.folder / "libkindi", prefix / "lib"
    files = [lib / "libkindi.a", lib / shared, lib / link, lib / "pkgconfig" / "kindi.pc"]
    files.append(prefix / "include" / "kindi.h")
    lib.mkdir(parents=True, exist_ok=True)
    with locked(folder / "lock", "Waiting for another build of libkindi"):
        parts = _Build(toolchain, folder)
        for implementation in implementations:
            parts.add_implementation(implementation)
        parts.add_entry_points(implementations[0], implementations[-1])
        command: list[Word] = [*toolchain.command, *toolchain.flags, *flags, *parts.objects]
        linked = parts.graph.add(folder / shared, parts.objects, [*command, "-o", folder / shared])
        parts.graph.build_or_fail([linked], "Building libkindi")
        _archive(toolchain, parts.objects, lib / "libkindi.a")
        _copy(linked, lib / shared)
    with replacing(lib / link) as scratch:
        scratch.symlink_to(shared)
    write_text(lib / "pkgconfig" / "kindi.pc", _pkg_config())
    _copy(_LIB / "kindi.h", prefix / "include" / "kindi.h")
    return [implementation.name for implementation in implementations], files
