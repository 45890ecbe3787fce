"""From all the sources of an added folder to a spec that links with the harness."""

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
# By the name that pkg-config knows: how its headers and its symbols start.
LIBRARIES = {
    "libcrypto": ("openssl/", re.compile(r"(EVP|AES|RAND|OPENSSL|ERR|BN|CRYPTO)_|SHA\d|HMAC")),
    "gmp": ("gmp.h", re.compile("__gmp")),
}
RESEED = "randombytes_init"
GENERATOR = {"randombytes", "PQCLEAN_randombytes", "PQCRYPTO_RUST_randombytes", RESEED}
# Functions of the common code that share a structure with their caller.
_STATEFUL = re.compile("_absorb|_inc_|_keyexp")


def _generated(plan: Plan, name: str, text: str) -> Path:
    """Named after its contents, so that it never changes under an object built from it."""
    path = plan.graph.folder / "generated" / hashlib.sha256(text.encode()).hexdigest()[:12] / name
    write_if_changed(path, text)
    return path


class CompiledSources:
    """Every source compiled once, to learn what it defines and what it wants."""

    def __init__(
        self, plan: Plan, implementation: Implementation, spec: BuildSpec, folder: ExternalFolder
    ) -> None:
        self.plan, self.spec, self.folder = plan, spec, folder
        objects = plan.compile(implementation, spec.sources, plan.scheme_compiler(spec))
        shared = [*plan.harness, *plan.generator, *plan.common]
        plan.graph.build_or_fail(shared, "Building the harness")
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
        harness = symbols.table(plan.toolchain, shared)
        self.reserved = (harness.defined | harness.undefined | harness.tentative) - GENERATOR

    def _distance(self, source: Path) -> int:
        shared = not source.is_relative_to(self.folder.path)
        return len(source.parts) + 1000 * shared

    def find_interface(self) -> None:
        compiler = self.plan.scheme_compiler(self.spec)
        declared = interface.declared(compiler, self.spec, self.folder.having(".h"))
        self.entry_points = interface.entry_points(
            units.defined(self.units), declared.keypair, self.spec.function_prefix
        )
        self.api = _generated(
            self.plan, "api.h", interface.header(declared.sizes, self.entry_points)
        )

    def chosen(self, swap: shake.Swap) -> list[Unit]:
        available = [unit for unit in self.units if unit not in swap.displaced]
        # Nothing asks for a constructor, and yet it runs.
        starting = [
            unit
            for unit in available
            if "main" not in unit.symbols.defined
            and re.search(r"\(\(\s*_*constructor", vectorised.text_of([unit.source]))
        ]
        roots = {*self.entry_points, *units.defined(starting)}
        return units.needed(available, roots, GENERATOR | units.defined(swap.displaced))

    def swap(self) -> shake.Swap:
        chosen = self.chosen(shake.Swap())
        toolchain = self.plan.toolchain
        keccak = [u for u in chosen if symbols.private_keccak(toolchain, u.object, [u.object])]
        return shake.plan(chosen, self.entry_points, set().union(*self.common.values()), keccak)

    def _common_headers(self, borrowed: set[str]) -> list[str]:
        """Where the common code is called, its header displaces the scheme's of the same name.
        The two may lay out a state differently, which would go wrong without a sign."""
        lines = []
        for module, names in self.common.items():
            name = module.name.replace(".c.o", ".h")
            own = [header for header in self.folder.having(".h") if header.name == name]
            if own and any(map(_STATEFUL.search, names & borrowed)):
                lines.append(f'#include "{packages.locate(packages.COMMON) / "include" / name}"')
                guard = re.search(r"#\s*ifndef\s+(\w+)", vectorised.text_of(own))
                lines += [f"#define {guard[1]}"] if guard else []
        return lines

    def spec_for(self, swap: shake.Swap) -> BuildSpec:
        """Names that the harness has or uses get a prefix. A generator's become weak, so that
        ours holds even where the scheme needs the rest of that file."""
        chosen = self.chosen(swap)
        defined = units.defined(chosen) | set(swap.stand_ins)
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

        replacements = [SUPPLIED / "reseed.c"] if RESEED in defined | borrowed else []
        if swap.stand_ins:
            replacements.append(_generated(self.plan, "common_shake.c", swap.source(renamed)))
        called = [name for name, (_, start) in LIBRARIES.items() if any(map(start.match, borrowed))]
        others = [name for name in self.spec.libraries if name not in LIBRARIES]
        return replace(
            self.spec,
            sources=[unit.source for unit in chosen],
            replacements=replacements,
            api=self.api,
            standalone_api=True,
            function_prefix=interface.namespace(self.entry_points),
            macro_prefix="",
            flags=flags,
            libraries=[*others, *called],
        )
