"""What is compiled, and how it is linked."""

import hashlib
import re
import shlex
import subprocess
from dataclasses import dataclass, field
from pathlib import Path

from kembench import packages, paths, tools
from kembench.build.ninja import Graph, Word
from kembench.build.toolchain import Toolchain
from kembench.catalogue.model import Recipe
from kembench.profiling import hooks

ADAPTER = paths.ROOT / "common" / "adapter.c"
_HARNESS_FOLDERS = ["bench", "platforms", "profiling"]
_COMMON_CODE = ["fips202.c", "aes.c", "sha2.c", "sp800-185.c", "nistseedexpander.c"]
_VECTOR_KECCAK = {
    "x86_64": ["keccak4x/KeccakP-1600-times4-SIMD256.c"],
    "aarch64": ["keccak2x/fips202x2.c", "keccak2x/feat.S"],
}


class MissingLibrary(Exception):
    """An implementation needs a system library that is not there."""


@dataclass(frozen=True)
class Program:
    """One implementation's files in one build."""

    runner: Path
    objects: list[Path]  # The scheme's own.
    adapter: Path
    adapter_compiler: list[Word]
    libraries: list[str]
    flags: list[str]  # Less include folders and paths.
    glue: list[Path] = field(default_factory=list)  # Those of `objects` that we supplied.


def first_error(log: str) -> str:
    """The line of a build log that says the most."""
    if found := re.search(r"^kembench: error: (.*)", log, re.MULTILINE):
        return found[1]
    telling = r"error:|undefined reference|multiple definition|cannot find|missing and no known"
    found = re.search(rf"[^/\n]*({telling}).*", log, re.IGNORECASE)
    lines = [line for line in log.splitlines() if line.strip() and not line.startswith("ninja: b")]
    return (found[0] if found else lines[-1] if lines else "it gave no message").strip()[:200]


def file_name(name: str) -> str:
    """A name that is safe in any file system, and still differs where the names differ."""
    safe = re.sub(r"[^a-z0-9+_-]+", "_", name.lower())[:80]
    return safe if safe == name else f"{safe}-{hashlib.sha256(name.encode()).hexdigest()[:6]}"


def harness_flags() -> list[Word]:
    """The harness is compiled the same way whatever flags the schemes get."""
    folders = [paths.ROOT / folder for folder in ["common", *_HARNESS_FOLDERS]]
    return ["-std=c11", "-D_GNU_SOURCE", "-D_DARWIN_C_SOURCE", *(f"-I{f}" for f in folders)]


def common_includes() -> list[Word]:
    """First on every include path: the packages hold other, incompatible copies of fips202.h."""
    common = packages.locate(packages.COMMON)
    return [f"-I{common / 'include'}", f"-I{common / 'cfiles'}"]


def _fixed_flags(toolchain: Toolchain) -> list[str]:
    """Each function starts a cache line: left where the linker happens to put it, clean ML-KEM
    varies by 10% on Intel. Mach-O's ROM would include the padding, so Apple silicon goes without.
    Line tables are all the debug information that profiles need, and far quicker to make."""
    is_apple_silicon = toolchain.is_apple and toolchain.architecture == "aarch64"
    return [
        *toolchain.compile_flags,
        "-g1",
        *([] if is_apple_silicon else ["-falign-functions=64"]),
    ]


class Plan:
    """The build graph of one toolchain: the shared parts, and a program for each implementation."""

    def __init__(self, toolchain: Toolchain) -> None:
        self.toolchain = toolchain
        self.graph = Graph(toolchain.folder)
        self.compiler: list[Word] = [*toolchain.command, *_fixed_flags(toolchain), *toolchain.flags]
        self.linker: list[Word] = [*toolchain.command, *toolchain.flags, *toolchain.link_flags]
        self.harness_compiler = [*self.compiler, "-O2", "-fno-lto", *harness_flags()]

        supplied = packages.locate(packages.COMMON) / "cfiles"
        self.common = [
            self._common(supplied / name, ["-mavx2"] if "keccak4x" in name else [])
            for name in [*_COMMON_CODE, *_VECTOR_KECCAK.get(toolchain.architecture, [])]
        ]
        renamed = "-DPQCRYPTO_RUST_randombytes=kembench_system_randombytes"
        self.generator = [self._common(supplied / "randombytes.c", [renamed])]
        self.generator += self._own("common", ["randombytes.c", "generator_*.c"])
        self.harness = [each for name in _HARNESS_FOLDERS for each in self._own(name, ["*.c"])]

    def _common(self, source: Path, flags: list[str]) -> Path:
        output = self.graph.folder / "pqclean" / f"{source.name}.o"
        return self.graph.compile(output, source, [*self.compiler, *flags, *common_includes()])

    def _own(self, folder: str, patterns: list[str]) -> list[Path]:
        compiler = [
            *self.harness_compiler,
            *common_includes(),
            *hooks.compile_flags(self.toolchain),
        ]
        return [
            self.graph.compile(self.graph.folder / folder / f"{source.name}.o", source, compiler)
            for pattern in patterns
            for source in sorted((paths.ROOT / folder).glob(pattern))
        ]

    def library_flags(self, libraries: list[str], kind: str) -> list[str]:
        if not libraries:
            return []
        names = ", ".join(libraries)
        if self.toolchain.static:
            raise MissingLibrary(f"needs {names}, which is linked only into local builds")
        if not (pkg_config := tools.find("pkg-config")):
            raise MissingLibrary(f"needs {names}. {tools.missing('pkg-config')}")
        command = [pkg_config, kind, "--", *libraries]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        if done.returncode != 0:
            raise MissingLibrary(tools.missing(names))
        return shlex.split(done.stdout)

    def link(self, output: Path, objects: list[Path], flags: list[str]) -> Path:
        return self.graph.add(output, objects, [*self.linker, *objects, *flags, "-o", output])

    def _folder(self, scheme: str, implementation: str) -> Path:
        return self.graph.folder / "schemes" / file_name(scheme) / file_name(implementation)

    def _flags(self, recipe: Recipe) -> list[str]:
        return [*self.toolchain.feature_flags(recipe.features), *recipe.flags]

    def scheme_compiler(self, recipe: Recipe) -> list[Word]:
        """An added scheme's headers go with its own sources, so there they come first."""
        own: list[Word] = [f"-I{include}" for include in recipe.includes]
        includes = own + common_includes() if recipe.added else common_includes() + own
        libraries = self.library_flags(recipe.libraries, "--cflags")
        return [*self.compiler, *self._flags(recipe), *includes, *libraries]

    def _object(self, folder: Path, source: Path, compiler: list[Word]) -> Path:
        """Named after its command, so that the trial builds of an added scheme share objects."""
        digest = hashlib.sha256(repr([source, *compiler]).encode()).hexdigest()[:8]
        output = folder / f"{digest}-{file_name(source.stem)}.o"
        return self.graph.compile(output, source, compiler)

    def objects(self, scheme: str, implementation: str, recipe: Recipe) -> list[Path]:
        """One for each of the recipe's sources, in their order."""
        folder, compiler = self._folder(scheme, implementation), self.scheme_compiler(recipe)
        if recipe.added:
            return [self._object(folder, source, compiler) for source in recipe.sources]
        return [
            self.graph.compile(folder / f"{index}-{file_name(source.stem)}.o", source, compiler)
            for index, source in enumerate(recipe.sources)
        ]

    def add(self, scheme: str, implementation: str, recipe: Recipe) -> Program:
        folder, compiler = self._folder(scheme, implementation), self.scheme_compiler(recipe)
        plain = [*self.compiler, *common_includes(), f"-I{paths.ROOT / 'common'}"]
        glue = [self._object(folder, source, plain) for source in recipe.glue]
        objects = self.objects(scheme, implementation, recipe) + glue
        if recipe.added:  # Its header is one that we wrote, and its macros could be any name.
            compiler = plain
        names = [
            f"-DKEMBENCH_FUNCTIONS={recipe.function_prefix}",
            f"-DKEMBENCH_MACROS={recipe.macro_prefix}",
            *(["-DKEMBENCH_PKE"] if recipe.pke else []),
        ]
        compiler = [*compiler, *names, "-O2", "-fno-lto", "-include", recipe.api]
        adapter = self.graph.compile(folder / "adapter.o", ADAPTER, compiler)
        libraries = [*self.library_flags(recipe.libraries, "--libs"), *recipe.link_flags, "-lm"]
        everything = [*self.harness, *self.generator, *self.common, adapter, *objects]
        shown = [*_fixed_flags(self.toolchain), *self.toolchain.flags, *self._flags(recipe)]
        return Program(
            runner=self.link(
                folder / "runner", everything, [*libraries, *hooks.link_flags(self.toolchain)]
            ),
            objects=objects,
            adapter=adapter,
            adapter_compiler=compiler,
            libraries=libraries,
            flags=[flag for flag in shown if "/" not in flag and flag != "-include"],
            glue=glue,
        )
