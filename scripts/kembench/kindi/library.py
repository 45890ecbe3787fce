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
from kembench.kindi import SOURCE, library_keccak
from kembench.kindi.library_keccak import AVX2_FLAGS, INTERNAL, SHA3_FLAG
from kembench.kindi.parameters import SETS
from kembench.targets.platform import for_system
from kembench.util import tools
from kembench.util.errors import KembenchError, UsageError
from kembench.util.files import locked, replacing, write_if_changed, write_text
from kembench.util.hashing import short_hash

_LIB = SOURCE / "lib"
_ABI = 1
_PORTABLE = ("clean", "fft", "small")


@dataclass(frozen=True)
class _Implementation:
    """One back end of KINDI. Two that differ only in their Keccak have the same folder."""

    name: str
    folder: str
    flags: tuple[str, ...] = ()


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
    toolchain = Toolchain(name, command, own, banner.stdout, for_system("Linux", ""))
    macros = _predefined(toolchain)
    known = (each for each in ("x86_64", "aarch64", "arm") if f"__{each}__" in macros)
    system = "Darwin" if "__APPLE__" in macros else "Linux"
    return replace(toolchain, platform=for_system(system, next(known, "other")))


def _implementations(toolchain: Toolchain, only: str | None) -> list[_Implementation]:
    """An implementation for every processor of the target, then a faster one if there is one."""
    if only is not None:
        if only.lower() not in _PORTABLE:
            raise UsageError(
                f"--impl {only}: give clean, fft or small, or leave it out for the fastest code."
            )
        return [_Implementation(only.lower(), only.lower())]
    macros = _predefined(toolchain, "-include", str(SOURCE / "fft" / "doubles.h"))
    name = "fft" if "KINDI_HAS_DOUBLES" in macros else "clean"
    portable = _Implementation(name, name)
    if "__x86_64__" in macros:
        return [portable, _Implementation("avx2", "avx2", AVX2_FLAGS)]
    if {"__AARCH64EL__", "__ARM_NEON"} <= macros:
        neon = _Implementation("aarch64", "aarch64")
        sha3 = replace(neon, name="aarch64-sha3")
        if "__ARM_FEATURE_SHA3" in macros:
            return [sha3]
        if "__linux__" in macros and "__ARM_FEATURE_SHA3" in _predefined(toolchain, SHA3_FLAG):
            return [neon, sha3]
        return [neon]
    return [portable]


class _Build:
    """The library's object files. The symmetric code's symbols get the prefix kindi_internal_ too,
    so that a program can link the static library beside a copy of PQClean."""

    def __init__(self, toolchain: Toolchain, folder: Path, is_shared: bool) -> None:
        self.graph = Graph(folder)
        self.objects: list[Path] = []
        names = folder / "names.h"
        generator = f"#define PQCRYPTO_RUST_randombytes {INTERNAL}randombytes\n"
        write_if_changed(names, library_keccak.renaming() + generator)
        self.compiler: list[Word] = [*toolchain.command, "-fvisibility=hidden"]
        self.compiler += ["-fPIC"] if is_shared else []
        self.compiler += ["-ffunction-sections", "-fdata-sections", *toolchain.flags]
        self.compiler += [*common_includes(), "-include", names]
        # Unoptimised, the vector Keccak takes far more stack than lib/kindi.c wipes.
        self.keccak_optimisation = [] if "__OPTIMIZE__" in _predefined(toolchain) else ["-O1"]

    def _compile(self, tag: str, sources: list[Path], flags: list[Word]) -> None:
        for source in sources:
            output = self.graph.folder / f"{tag}-{source.stem}.o"
            self.objects.append(self.graph.compile(output, source, [*self.compiler, *flags]))

    def add_implementation(self, implementation: _Implementation) -> None:
        folder = SOURCE / implementation.folder
        sources = [*sorted(SOURCE.glob("*.c")), *sorted(folder.glob("*.c")), _LIB / "functions.c"]
        for kindi in SETS:
            name = kindi.name.removeprefix("kindi-").replace("-", "_")
            flags: list[Word] = [*implementation.flags, f"-I{folder}", f"-I{SOURCE}"]
            flags += [f"-DKINDI_SET={kindi.code}"]
            flags += [f"-DKINDI_NAMESPACE={INTERNAL}{implementation.folder}_{name}_"]
            self._compile(f"{implementation.folder}-{kindi.code}", sources, flags)

    def add_entry_points(self, implementations: list[_Implementation]) -> None:
        flags: list[Word] = ["-DKINDI_SMALL"] if implementations[0].name == "small" else []
        for role, each in (("BASE", implementations[0]), ("BEST", implementations[-1])):
            flags += [f"-DKINDI_{role}={each.folder}", f'-DKINDI_{role}_NAME="{each.name}"']
        self._compile("lib", [_LIB / name for name in ("kindi.c", "cpu.c", "random.c")], flags)
        keccak = library_keccak.sources([each.name for each in implementations])
        for index, source in enumerate(keccak):
            own = [*flags, *source.flags, *self.keccak_optimisation]
            self._compile(f"symmetric-{index}", [source.path], own)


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


def _shared_library(toolchain: Toolchain) -> tuple[str, str, list[str]]:
    """The name that programs link with, the file's own name, and the flags that link it."""
    if toolchain.is_apple:
        name = f"libkindi.{_ABI}.dylib"
        flags = ["-dynamiclib", f"-Wl,-install_name,@rpath/{name}", "-Wl,-dead_strip"]
        return "libkindi.dylib", name, flags
    name = f"libkindi.so.{_ABI}"
    return (
        "libkindi.so",
        name,
        ["-shared", f"-Wl,-soname,{name}", "-Wl,--gc-sections", "-Wl,-z,now"],
    )


def _link(toolchain: Toolchain, parts: _Build, lib: Path) -> list[Path]:
    link, name, flags = _shared_library(toolchain)
    linked = parts.graph.folder / name
    command: list[Word] = [*toolchain.command, *toolchain.flags, *flags, *parts.objects]
    parts.graph.add(linked, parts.objects, [*command, "-o", linked])
    parts.graph.build_or_fail([linked], "Building libkindi")
    _copy(linked, lib / name)
    with replacing(lib / link) as scratch:
        scratch.symlink_to(name)
    return [lib / name, lib / link]


def build(
    toolchain: Toolchain, prefix: Path, only: str | None = None
) -> tuple[list[str], list[Path]]:
    """Write lib/ and include/ under `prefix`. Return the implementations' names and the files.
    `only` names a portable implementation to use alone. Bare metal gets no shared library."""
    implementations = _implementations(toolchain, only)
    is_shared = bool({"__unix__", "__APPLE__"} & _predefined(toolchain))

    folder = toolchain.folder / f"libkindi-{short_hash([toolchain.flags, implementations])}"
    lib, header = prefix / "lib", prefix / "include" / "kindi.h"
    lib.mkdir(parents=True, exist_ok=True)
    with locked(folder / "lock", "Waiting for another build of libkindi"):
        parts = _Build(toolchain, folder, is_shared)
        for implementation in {each.folder: each for each in implementations}.values():
            parts.add_implementation(implementation)
        parts.add_entry_points(implementations)
        if is_shared:
            shared = _link(toolchain, parts, lib)
        else:
            shared = []
            parts.graph.build_or_fail(parts.objects, "Building libkindi")
        _archive(toolchain, parts.objects, lib / "libkindi.a")
    write_text(lib / "pkgconfig" / "kindi.pc", _pkg_config())
    _copy(_LIB / "kindi.h", header)
    files = [lib / "libkindi.a", *shared, lib / "pkgconfig" / "kindi.pc", header]
    return [implementation.name for implementation in implementations], files
