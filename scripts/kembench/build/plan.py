"""Plan the commands that compile each implementation and link it with the runner."""

import re
import shlex
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from kembench.build import archives
from kembench.build.ninja import Graph, Word
from kembench.build.symmetric import code, parts
from kembench.build.toolchain import Toolchain
from kembench.model.failure import Failure
from kembench.model.primitive import Primitive
from kembench.model.scheme import BuildSpec, Implementation, Kind
from kembench.model.status import Status
from kembench.util import paths, tools
from kembench.util.files import file_name
from kembench.util.hashing import short_hash

ADAPTER = paths.ROOT / "common" / "adapter.c"
_ALLOCATORS = ["malloc", "calloc", "realloc", "aligned_alloc", "posix_memalign", "free"]
_OPTIMISATION = re.compile(r"-O\w*|-flto(=.*)?")


@dataclass(frozen=True)
class Program:
    """One implementation's files in one build."""

    plan: "Plan"
    spec: BuildSpec
    executable: Path
    harness: list[Path]  # The runner's objects.
    common: list[Path]  # The symmetric code that it links.
    adapter: Path
    own_objects: list[Path]
    objects: list[Path]  # `own_objects`, and those of the specification's replacements.
    link_flags: list[str]
    adapter_compiler: list[Word]
    flags: list[str]  # The compiler's flags for the results, without any that hold a path.
    primitive: Primitive

    @property
    def toolchain(self) -> Toolchain:
        return self.plan.toolchain

    @property
    def inputs(self) -> list[Path]:
        return [*self.harness, *self.common, self.adapter, *self.objects]

    @property
    def checkout_objects(self) -> list[Path]:
        """Those of `own_objects` that are the common code of its checkout."""
        pairs = zip(self.spec.sources, self.own_objects, strict=False)
        return [each for source, each in pairs if source in self.spec.checkout_sources]

    def derive(self, name: str, **changes: Any) -> "Program":
        """Plan another program from the same objects, with other values for some of the fields."""
        derived = replace(self, executable=self.executable.parent / name, **changes)
        self.plan.link(derived.executable, derived.inputs, derived.link_flags)
        return derived

    def require_built(self) -> None:
        self.plan.graph.require(self.executable)


def harness_flags() -> list[Word]:
    """The flags for the runner's own sources, which do not depend on the scheme."""
    folders = [paths.ROOT / folder for folder in ("common", "bench", "platforms", "profiling")]
    return ["-std=c11", "-D_GNU_SOURCE", "-D_DARWIN_C_SOURCE", *(f"-I{f}" for f in folders)]


common_includes = parts.includes


class Plan:
    """The build graph of one toolchain: the shared parts, and a program for each implementation.
    Every output is named by a hash of how it is made, so all builds that want it share it."""

    def __init__(
        self, toolchain: Toolchain, features: Collection[str] = tuple(parts.VECTOR_CLASS)
    ) -> None:
        """`features` are those of the target's CPU."""
        self.toolchain, platform = toolchain, toolchain.platform
        self.graph = Graph(toolchain.folder)
        self.compiler: list[Word] = [
            *toolchain.command,
            *platform.compile_flags,
            *toolchain.debug_flags,
            *toolchain.flags,
        ]
        # The runner is always compiled at -O2, so builds that differ only in that share it.
        self.harness_compiler: list[Word] = [
            *(word for word in self.compiler if not _OPTIMISATION.fullmatch(str(word))),
            *("-O2", "-g1", "-fno-lto", *harness_flags(), *platform.runner_flags),
            *common_includes(),
        ]
        self.cpu = parts.Cpu(
            platform.architecture, features, platform.is_apple, toolchain.arm_features()
        )
        self.choice: code.Choice | None = None  # Under `fastest`, set it before adding programs.
        self._symmetric: dict[Kind, list[Path]] = {}
        renamed = "-DPQCRYPTO_RUST_randombytes=kembench_system_randombytes"
        system = [parts.pqclean("randombytes.c", renamed)] * platform.has_system_generator
        self.generators = self._harness_objects("common/randombytes.c", "common/generator_*.c")
        self.generators += self.objects_of(system)
        self.harness = [*self._harness_objects(*platform.runner_sources), *self.generators]

    def _harness_objects(self, *patterns: str) -> list[Path]:
        return [self.harness_object(x) for each in patterns for x in sorted(paths.ROOT.glob(each))]

    def harness_object(self, source: Path, *flags: Word) -> Path:
        compiler = [*self.harness_compiler, *flags]
        folder = self.graph.folder / "runner" / short_hash(compiler)
        return self.graph.compile(
            folder / source.parent.name / f"{source.name}.o", source, compiler
        )

    def objects_of(self, sources: list[parts.SourceFile]) -> list[Path]:
        return parts.plan_objects(self.graph, self.compiler, sources)

    def symmetric_objects(self, kind: Kind) -> list[Path]:
        """The symmetric code for implementations of this kind."""
        if kind not in self._symmetric:
            sources = code.for_rows(self.cpu, self.toolchain.symmetric, kind, self.choice)
            self._symmetric[kind] = self.objects_of(sources)
        return self._symmetric[kind]

    @property
    def common(self) -> list[Path]:
        """The symmetric code of a portable implementation. Other kinds' has the same interface."""
        return self.symmetric_objects("portable")

    @property
    def shared(self) -> list[Path]:
        return [*self.harness, *self.common]

    def library_flags(self, libraries: list[str], kind: str) -> list[str]:
        if not libraries:
            return []
        names = ", ".join(libraries)
        if self.toolchain.platform.static:
            raise Failure(
                Status.UNSUPPORTED, f"needs {names}, which is linked only into local builds"
            )
        if not (pkg_config := tools.find("pkg-config")):
            raise Failure(Status.UNSUPPORTED, f"needs {names}. {tools.missing('pkg-config')}")
        done = tools.run([pkg_config, kind, "--", *libraries])
        if done.returncode != 0:
            raise Failure(Status.UNSUPPORTED, tools.missing(names))
        return shlex.split(done.stdout)

    def link(self, output: Path, objects: list[Path], flags: Sequence[str]) -> Path:
        linker = [*self.toolchain.command, *self.toolchain.flags]
        return self.graph.add(output, objects, [*linker, *objects, *flags, "-o", output])

    def _folder(self, implementation: Implementation) -> Path:
        names = map(file_name, [implementation.scheme, implementation.name])
        return self.graph.folder.joinpath("schemes", *names)

    def _flags(self, spec: BuildSpec, source: Path | None = None) -> list[str]:
        own = spec.source_flags.get(source, spec.usual_flags) if source else spec.usual_flags
        return [*self.toolchain.feature_flags(spec.features), *own, *spec.flags]

    def scheme_compiler(self, spec: BuildSpec, source: Path | None = None) -> list[Word]:
        return [
            *self.compiler,
            *self._flags(spec, source),
            *(f"-I{folder}" for folder in spec.leading_includes),
            *common_includes(),
            *(f"-I{folder}" for folder in spec.includes),
            *self.library_flags(spec.libraries, "--cflags"),
        ]

    def compile(
        self, implementation: Implementation, sources: list[Path], compiler: list[Word]
    ) -> list[Path]:
        folder = self._folder(implementation)
        return [
            self.graph.compile(
                folder / f"{short_hash([source, *compiler])}-{file_name(source.stem)}.o",
                source,
                compiler,
            )
            for source in sources
        ]

    def compile_own(
        self, implementation: Implementation, sources: list[Path], spec: BuildSpec
    ) -> list[Path]:
        """Each source with the flags that the specification has for it."""
        usual = self.scheme_compiler(spec)
        return [
            self.compile(implementation, [source], own)[0]
            for source in sources
            for own in [
                self.scheme_compiler(spec, source) if source in spec.source_flags else usual
            ]
        ]

    def add(
        self, implementation: Implementation, spec: BuildSpec, kind: Kind | None = None
    ) -> Program:
        """`kind` is what an external folder proved to be, once that is known."""
        compiler, platform = self.scheme_compiler(spec), self.toolchain.platform
        common = self.symmetric_objects(kind or implementation.kind)
        plain = [*self.compiler, *common_includes(), f"-I{paths.ROOT / 'common'}"]
        prefix = f"-DKEMBENCH_FUNCTIONS={spec.function_prefix}"
        own = [
            compiled
            for each in [spec, *spec.subroutines]
            for compiled in self.compile_own(implementation, each.sources, each)
        ]
        if spec.archives:
            own.append(
                archives.plan_object(self.graph, self.toolchain, self._folder(implementation), spec)
            )
        objects = own + self.compile(implementation, spec.replacements, [*plain, prefix])
        adapter_compiler = [
            *(plain if spec.standalone_api else compiler),
            prefix,
            f"-DKEMBENCH_MACROS={spec.macro_prefix}",
            *(f"-DKEMBENCH_{each.name.upper()}" for each in implementation.primitives),
            *["-DKEMBENCH_ATTACHED"] * (spec.form == "attached"),
            *["-DKEMBENCH_CONTEXT"] * spec.context,
            *["-DKEMBENCH_CONTEXT_FORMS"] * spec.context_forms,
            *("-O2", "-fno-lto", "-include", spec.api),
        ]
        (adapter,) = self.compile(implementation, [ADAPTER], adapter_compiler)
        linking = [*platform.link_flags, *self.library_flags(spec.libraries, "--libs")]
        linking += [*spec.link_flags, "-lm"]
        # Mach-O needs no flag to allocate through profiling/heap.c.
        linking += [] if platform.is_apple else [f"-Wl,--wrap={name}" for name in _ALLOCATORS]
        shown = [*platform.compile_flags, *self.toolchain.flags, *self._flags(spec)]
        identity = short_hash([self.harness, common, adapter, objects, linking])
        program = Program(
            self,
            spec,
            self._folder(implementation) / identity / "runner",
            self.harness,
            common,
            adapter,
            own,
            objects,
            linking,
            adapter_compiler,
            [flag for flag in shown if "/" not in flag and flag != "-include"],
            implementation.primitive,
        )
        self.link(program.executable, program.inputs, linking)
        return program
