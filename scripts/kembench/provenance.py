"""What a reader needs in order to repeat a run."""

import sys
from datetime import datetime, timezone
from importlib.metadata import version

from kembench import packages, paths, tools
from kembench.build import libraries
from kembench.catalogue import source
from kembench.contender import Contender
from kembench.field import Field
from kembench.results.model import Run


def now() -> str:
    return datetime.now(timezone.utc).isoformat(timespec="seconds")


def _commit() -> str:
    if paths.INSTALLED:
        return (paths.ROOT / "COMMIT").read_text().strip()
    if not (paths.ROOT / ".git").exists():
        return ""
    return tools.answer(
        "git", "-C", str(paths.ROOT), "describe", "--always", "--dirty", "--abbrev=12"
    )


def _record_origin(contender: Contender) -> None:
    """Of an implementation in the catalogue. For an added one, its trial builds do this."""
    entry, recipe, plan = contender.entry, contender.recipe, contender.plan
    entry.libraries = libraries.versions(
        libraries.linked(plan, contender.program), recipe.libraries
    )
    if recipe.meta and recipe.meta.parents[1] != (paths.ROOT / "crypto_kem").resolve():
        entry.source = source.describe(recipe.meta.parent, recipe, plan.scheme_compiler(recipe))


def describe(field: Field, measured: list[str]) -> Run:
    for contender in field.running:
        if not contender.recipe.added:
            _record_origin(contender)
    return Run(
        kembench=version("kembench"),
        commit=_commit(),
        command=["kembench", *sys.argv[1:]],
        started=now(),
        measured=measured,
        machine=field.target.machine,
        builds={toolchain.name: toolchain.info for toolchain in field.toolchains},
        packages={name: packages.versions()[name] for name in sorted(field.packages)},
        schemes={each.entry.scheme: each.implementation.info for each in field.contenders},
        entries=[each.entry for each in field.contenders],
    )
