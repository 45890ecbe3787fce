"""Turn code of any origin into a build specification: the catalogue's, a library, or a folder that
--add names. No later step asks where code came from."""

import shlex
from collections.abc import Callable, Iterable
from pathlib import Path

from kembench.build import libraries, origin
from kembench.build.plan import Plan, Program
from kembench.build.prefixes import Prefixes
from kembench.catalogue.load import own_folders
from kembench.catalogue.vectors import KatRecord
from kembench.model.machine import Machine
from kembench.model.scheme import BuildSpec, Implementation
from kembench.runner import trials
from kembench.runner.benchmark import Benchmark
from kembench.runner.client import Runner
from kembench.util.console import say
from kembench.util.text import listing


class Resolver:
    def __init__(
        self,
        machine: Machine,
        start: Callable[[Program], Runner],
        prefixes: dict[str, Path],
        added: list[Path],
    ) -> None:
        """`prefixes` are the values of --library, and `added` those of --add."""
        self._machine, self._start, self._added = machine, start, added
        self._prefixes = Prefixes(prefixes)
        self._first_records: dict[Benchmark, KatRecord] = {}  # Of the external folders.

    def unused_libraries(
        self, chosen: list[Implementation], specs: Iterable[BuildSpec]
    ) -> list[str]:
        return self._prefixes.unused(chosen, specs)

    def program(self, benchmark: Benchmark, spec: BuildSpec, plan: Plan) -> Program:
        """Plan the benchmark's program, and record on its entry which code that is."""
        implementation, entry = benchmark.implementation, benchmark.entry
        if implementation.external:
            spec, first = trials.resolve(benchmark, plan, self._machine, self._start)
            self._first_records[benchmark] = first
            return plan.add(implementation, spec, entry.kind)
        if spec.meta and spec.meta.parents[1] not in own_folders():
            entry.source = origin.describe(spec.meta.parent, spec, plan.scheme_compiler(spec))
        spec = self._prefixes.attach(implementation.library, spec, plan.toolchain, entry)
        program = plan.add(implementation, spec, entry.kind)
        linked = libraries.versions(libraries.linked(program), spec.libraries)
        entry.libraries = linked | entry.libraries
        return program

    def after_verifying(self) -> None:
        """An external folder may have no KAT, so its implementations must agree with each other."""
        trials.check_agreement(self._first_records)
        lacking = {
            each.entry.scheme: each.implementation.external().path
            for each in self._first_records
            if each.ok and each.entry.kat == "none" and each.implementation.external
        }
        for scheme, folder in list(lacking.items())[:1]:
            added = [word for each in self._added for word in ("--add", str(each))]
            save = shlex.join(["kembench", "kat", scheme, *added, "--count", "10"])
            say(
                f"No KAT came with {listing(lacking, most=4)}, so a change of its outputs would "
                f"go unnoticed. Once you trust the code, save one:\n"
                f"  {save} > kat.tmp && mv kat.tmp {shlex.quote(str(folder / 'kat.rsp'))}",
                "yellow",
            )
