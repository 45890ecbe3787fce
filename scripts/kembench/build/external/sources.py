"""Narrow the sources of an external folder down to a specification that links with the runner."""

import hashlib
import re
from dataclasses import replace
from pathlib import Path

from kembench.build import symbols
from kembench.build.external import interface, shake, units
from kembench.build.external.units import Unit
from kembench.build.plan import Plan
from kembench.catalogue import packages
from kembench.catalogue.external import vectorised
from kembench.model.scheme import BuildSpec, ExternalFolder, Implementation
from kembench.util import paths
from kembench.util.files import write_if_changed

SUPPLIED = paths.ROOT / "common" / "supplied"
# For each library, by its pkg-config name: how its headers and its symbols start.
LIBRARIES = {
    "libcrypto": ("openssl/", re.compile(r"(EVP|AES|RAND|OPENSSL|ERR|BN|CRYPTO)_|SHA\d|HMAC")),
    "gmp": ("gmp.h", re.compile("__gmp")),
}
RESEED = "randombytes_init"
GENERATOR = {"randombytes", "PQCLEAN_randombytes", "PQCRYPTO_RUST_randombytes", RESEED}
# Functions of the common code that share a structure with their caller.
_STATEFUL = re.compile("_absorb|_inc_|_keyexp")


def _generated(plan: Plan, name: str, text: str) -> Path:
    """Write a file under a hash of its contents, so that it never changes once it is compiled."""
    path = plan.graph.folder / "generated" / hashlib.sha256(text.encode()).hexdigest()[:12] / name
    write_if_changed(path, text)
    return path


class CompiledSources:
    """Every source of an external folder, compiled once to learn what it defines and refers to."""

    def __init__(
        self, plan: Plan, implementation: Implementation, spec: BuildSpec, folder: ExternalFolder
    ) -> None:
        self.plan, self.spec, self.folder = plan, spec, folder
        objects = plan.compile(implementation, spec.sources, plan.scheme_compiler(spec))
        plan.graph.build_or_fail(plan.shared, "Building the runner")
        logs = plan.graph.build(objects, f"Reading {implementation.scheme} {implementation.name}")
        self.units = [
            Unit(source, each, symbols.table(plan.toolchain, [each]), self._distance(source))
            for source, each in zip(spec.sources, objects, strict=True)
            if each not in logs
        ]
        # The logs of the sources that did not compile and may matter.
        self.broken = {
            source: logs[each]
            for source, each in zip(spec.sources, objects, strict=True)
            if each in logs and not re.search(r"\bmain\s*\(", vectorised.text_of([source]))
        }
        self.common = {each: symbols.table(plan.toolchain, [each]).defined for each in plan.common}
        runner = symbols.table(plan.toolchain, plan.shared)
        self.reserved = (runner.defined | runner.undefined | runner.tentative) - GENERATOR

    def _distance(self, source: Path) -> int:
        shared = not source.is_relative_to(self.folder.path)
        return len(source.parts) + 1000 * shared

    def find_interface(self) -> None:
        compiler = self.plan.scheme_compiler(self.spec)
        sizes, keypair = interface.declared(compiler, self.spec, self.folder.having(".h"))
        self.entry_points = interface.entry_points(
            units.defined(self.units), keypair, self.spec.function_prefix
        )
        self.api = _generated(self.plan, "api.h", interface.header(sizes, self.entry_points))

    def chosen(self, replacement: shake.Replacement) -> list[Unit]:
        available = [unit for unit in self.units if unit not in replacement.removed]
        # A constructor runs although nothing refers to it.
        starting = [
            unit
            for unit in available
            if "main" not in unit.symbols.defined
            and re.search(r"\(\(\s*_*constructor", vectorised.text_of([unit.source]))
        ]
        roots = {*self.entry_points, *units.defined(starting)}
        return units.needed(available, roots, GENERATOR | units.defined(replacement.removed))

    def shake_replacement(self) -> shake.Replacement:
        chosen = self.chosen(shake.Replacement())
        toolchain = self.plan.toolchain
        keccak = [u for u in chosen if symbols.private_keccak(toolchain, u.object, [u.object])]
        return shake.plan(chosen, self.entry_points, set().union(*self.common.values()), keccak)

    def _common_headers(self, borrowed: set[str]) -> list[str]:
        """Lines that put the common code's header in place of the scheme's of the same name, where
        the scheme calls that code. The two may lay out a state differently, and fail silently."""
        lines = []
        for module, names in self.common.items():
            name = module.name.replace(".c.o", ".h")
            own = [header for header in self.folder.having(".h") if header.name == name]
            if own and any(map(_STATEFUL.search, names & borrowed)):
                lines.append(f'#include "{packages.locate(packages.COMMON) / "include" / name}"')
                guard = re.search(r"#\s*ifndef\s+(\w+)", vectorised.text_of(own))
                lines += [f"#define {guard[1]}"] if guard else []
        return lines

    def spec_for(self, replacement: shake.Replacement) -> BuildSpec:
        """The final specification. Names that clash with the runner's get a prefix. The scheme's
        randombytes becomes weak, so that the runner's is used even if the rest of that file is
        needed."""
        chosen = self.chosen(replacement)
        defined = units.defined(chosen) | set(replacement.wrappers)
        borrowed = units.wanted(chosen) - defined
        renamed = {name: f"added_{name}" for name in sorted(defined & self.reserved)}
        in_c = [f"#pragma weak {name}" for name in sorted(defined & GENERATOR)]
        in_c += self._common_headers(borrowed)
        lines = [f"#define {old} {new}" for old, new in renamed.items()]
        lines += ["#ifndef __ASSEMBLER__", *in_c, "#endif"] if in_c else []
        flags = self.spec.flags
        if lines:
            prelude = _generated(self.plan, "prelude.h", "\n".join(lines) + "\n")
            flags = ["-include", str(prelude), *flags]

        supplied = [SUPPLIED / "reseed.c"] if RESEED in defined | borrowed else []
        if replacement.wrappers:
            supplied.append(_generated(self.plan, "common_shake.c", replacement.source(renamed)))
        called = [name for name, (_, start) in LIBRARIES.items() if any(map(start.match, borrowed))]
        others = [name for name in self.spec.libraries if name not in LIBRARIES]
        return replace(
            self.spec,
            sources=[unit.source for unit in chosen],
            replacements=supplied,
            api=self.api,
            standalone_api=True,
            function_prefix=interface.namespace(self.entry_points),
            macro_prefix="",
            flags=flags,
            libraries=[*others, *called],
        )
