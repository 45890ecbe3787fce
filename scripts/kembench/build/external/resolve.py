"""Build an external folder by trial, and record on its entry what the trials show."""

import re
from dataclasses import replace

from kembench.build import libraries, origin, symbols
from kembench.build.external import shake, units
from kembench.build.external.sources import LIBRARIES, RESEED, SUPPLIED, CompiledSources
from kembench.build.ninja import first_error
from kembench.build.plan import Plan, Program
from kembench.catalogue import packages
from kembench.catalogue.external import layout, vectorised
from kembench.model.failure import Failure
from kembench.model.run import Entry
from kembench.model.scheme import BuildSpec, Implementation
from kembench.model.status import Status
from kembench.util import tools

# Accept the old C that gcc 10 and 14, and clang 11 and 16, began to reject.
_LENIENT = ["-w", "-fcommon"] + [
    f"-Wno-error={fault}"
    for fault in (
        "implicit-function-declaration",
        "implicit-int",
        "int-conversion",
        "incompatible-pointer-types",
    )
]


class ExternalBuild:
    """The trial builds of one external implementation. Call `as_written`, then `link` for any other
    specification to try, and finally `examine`."""

    sources: CompiledSources

    def __init__(self, plan: Plan, implementation: Implementation, entry: Entry) -> None:
        assert implementation.external
        self.plan, self.implementation, self.entry = plan, implementation, entry
        self._folder, self._given = implementation.external, implementation.spec()
        self._text = vectorised.text_of({*self._given.sources, *self._folder.having(".h", ".inc")})
        self._lacking: list[str] = []  # For each missing library that it includes, the message.

    def _starting_spec(self) -> BuildSpec:
        spec, text = self._given, self._text
        wanted = list(spec.libraries)
        for name, (header, _) in LIBRARIES.items():
            if re.search(rf'#\s*include\s*[<"]{header}', text):
                try:
                    self.plan.library_flags([name], "--cflags")
                    wanted.append(name)
                except Failure as missing:
                    self._lacking.append(missing.detail)
        given = [*self.plan.toolchain.flags, *spec.flags]
        flags = [] if any(flag.startswith("-std=") for flag in given) else ["-std=gnu17"]
        if re.search("CRYPTO_(NAMESPACE|ALIGN|SHARED)", text):
            flags += ["-include", str(SUPPLIED / "supercop.h")]
        common = packages.locate(packages.COMMON) / "cfiles"
        supplied = [SUPPLIED, common / "keccak4x", common / "keccak2x"]
        return replace(
            spec,
            flags=[*flags, *spec.flags, *_LENIENT],
            leading_includes=[*spec.leading_includes, *supplied],
            libraries=list(dict.fromkeys(wanted)),
        )

    def link(self, spec: BuildSpec) -> Program:
        program = self.plan.add(self.implementation, spec)
        title = f"Linking {self.entry.scheme} {self.entry.implementation}"
        for log in self.plan.graph.build([program.executable], title).values():
            if "recompile with -fPI" in log and "-no-pie" not in spec.link_flags:
                # Older assembly uses absolute addresses.
                return self.link(replace(spec, link_flags=[*spec.link_flags, "-no-pie"]))
            raise Failure(Status.BUILD_FAILED, first_error(log), log)
        return program

    def _first_that_links(self, cpu_features: list[str]) -> Program:
        """Try ever more of the CPU features that the intrinsics need, until the sources link."""
        spec = self._starting_spec()
        usable = vectorised.used_features(self._text) & set(cpu_features) - set(spec.features)
        narrower = {feature for feature in usable if not feature.startswith("avx512")}
        extras = [narrower if vectorised.needs_vectors(spec.features) else set(), narrower, usable]
        tries = list(dict.fromkeys(tuple(sorted({*spec.features, *extra})) for extra in extras))
        while True:
            spec = built = replace(spec, features=list(tries.pop(0)))
            self.sources = CompiledSources(self.plan, self.implementation, spec, self._folder)
            try:
                self.sources.find_interface()
                final = self.sources.spec_for(shake.Replacement())
                built = replace(spec, sources=final.sources)
                return self.link(final)
            except Failure as failure:
                if not self.sources.broken:
                    raise
                if not tries:
                    raise self._root_cause(failure) from None
            finally:
                compiler = self.plan.scheme_compiler(built)
                self.entry.source = origin.describe(self._folder.path, built, compiler)

    def _root_cause(self, failure: Failure) -> Failure:
        """Blame the source that did not compile, of which an undefined name is only a symptom."""
        wanted = units.wanted(self.sources.units)
        names = {
            name for name in re.findall(r"\w+", failure.detail) if "_" in name or name in wanted
        }
        broken = sorted(
            self.sources.broken,
            key=lambda source: (
                not names & set(re.findall(r"\w+", vectorised.text_of([source]))),
                source.stem in ("rng", "randombytes"),
            ),
        )
        logs = [self.sources.broken[source] for source in broken]
        if self._lacking and any(header in logs[0] for header, _ in LIBRARIES.values()):
            return Failure(Status.UNSUPPORTED, self._lacking[0])
        whole = "\n".join([failure.detail, failure.log, *reversed(logs)])
        return Failure(Status.BUILD_FAILED, first_error(logs[0]), whole)

    def as_written(self, cpu_features: list[str]) -> Program:
        """Build the implementation with its own SHAKE. A failure names any dangling link."""
        links = sorted(
            self._folder.dangling, key=lambda f: f.suffix not in (".c", ".h", ".s", ".S")
        )
        lost = [layout.dangling(link) for link in links[:3]]
        try:
            program = self._first_that_links(cpu_features)
        except Failure as failure:
            if failure.status != Status.BUILD_FAILED or not lost:
                raise
            detail = f"{failure.detail}. {lost[0]}: restore that file if the scheme needs it"
            raise Failure(failure.status, detail, "\n".join([failure.log, *lost])) from None
        self.entry.notes += [f"Skipped a file: {each}." for each in lost]
        return program

    def _uses_vectors(self, spec: BuildSpec) -> bool:
        in_c = [file for file in spec.sources if file.suffix == ".c"]
        if vectorised.REGISTERS.search(vectorised.text_of(set(spec.sources) - set(in_c))):
            return True
        if vectorised.INLINE_ASSEMBLY.search(vectorised.text_of(in_c)):
            return True
        if not vectorised.INTRINSICS.search(self._text):
            return False
        headers = tools.run([*self.plan.scheme_compiler(spec), "-M", *in_c])
        return bool(vectorised.INTRINSICS_HEADER.search(headers.stdout))

    def _record_kind(self, spec: BuildSpec, used: list[libraries.Library]) -> None:
        entry, stated = self.entry, self.implementation.stated_kind
        if self._uses_vectors(spec):
            entry.kind = "vectorised"
        if entry.kind == "vectorised" and stated == "portable":
            entry.notes.append(
                "Ranks as vectorised, though META.yml says portable: its code needs SIMD."
            )
        if used and entry.kind == "portable" and not stated:
            entry.kind = "unknown"
            entry.notes.append(
                f"Whether {libraries.names(used)} uses vector instructions was not examined. "
                "META.yml can state 'kind: portable' or 'kind: vectorised'."
            )

    def examine(self, program: Program) -> BuildSpec:
        """Record on the entry what the program uses, and return its completed specification."""
        entry, spec, toolchain = self.entry, program.spec, program.toolchain
        used = libraries.called(program)
        entry.libraries = libraries.versions(used, spec.libraries)
        self._record_kind(spec, used)
        outside = any(
            symbols.private_keccak(toolchain, program.executable, [each.file])
            for each in used
            if each.file
        )
        linked = symbols.table(toolchain, [program.executable])
        if RESEED in linked.defined:
            entry.notes.append("Reseeds NIST's generator, whose slow AES is then part of its time.")
        for name, (_, start) in LIBRARIES.items():
            if calls := sorted(filter(start.match, linked.undefined)):
                entry.notes.append(f"Calls {name} ({', '.join(calls[:3])}).")
                outside |= name == "libcrypto"
        if left_out := [each.name for each in self.sources.broken if each.stem != "rng"]:
            entry.notes.append(f"Left out {', '.join(left_out)}, which did not compile.")
        own = symbols.table(toolchain, program.own_objects)
        defines_shake = any(map(shake.NAME.search, own.defined & linked.defined))
        calls_common_shake = any(map(shake.NAME.search, own.undefined - own.defined))
        private_shake = spec.private_shake or (defines_shake and not calls_common_shake)
        return replace(spec, outside_common_code=outside, private_shake=private_shake)
