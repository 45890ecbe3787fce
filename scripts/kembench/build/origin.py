"""Identify the version of a user's own sources: their hash, and their git commit."""

import hashlib
import os
from collections.abc import Sequence
from pathlib import Path

from kembench.build import commands
from kembench.build.ninja import Word
from kembench.model.run import SourceInfo
from kembench.model.scheme import BuildSpec
from kembench.util import paths, tools
from kembench.util.hashing import digest


def files(spec: BuildSpec, compiler: Sequence[Word]) -> set[Path]:
    """An implementation's META.yml, sources and included files, without kembench's own headers."""
    command = [*compiler, "-MM", "-MG", *spec.sources, "-x", "c", spec.api]
    listing = tools.run(command, errors="surrogateescape").stdout
    found = [*spec.sources, *map(Path, commands.parse_depfile(listing))]
    found += commands.assembler_files(spec.sources, spec.leading_includes + spec.includes)
    found += [*spec.archives, *filter(None, [spec.meta])]
    found += [file for each in spec.subroutines for file in [*each.sources, each.api]]
    given = (paths.ROOT / "common", paths.build_dir())
    return {
        Path(os.path.normpath(file)) if ".." not in file.parts else file.resolve()
        for file in found
        if file.is_absolute() and file.is_file() and not any(map(file.is_relative_to, given))
    }


def _git(folder: Path, *arguments: str | Path) -> list[str]:
    if not (git := tools.find("git")):
        return []
    command = [git, "--no-optional-locks", "--literal-pathspecs", "-C", folder, *arguments]
    done = tools.run(command, errors="surrogateescape")
    return [] if done.returncode else done.stdout.splitlines()


def _commit(folder: Path, built: set[Path]) -> tuple[str, bool]:
    """The commit, and whether any built file differs from it. Other files there do not count."""
    if len(found := _git(folder, "rev-parse", "--show-toplevel", "HEAD")) != 2:
        return "", False
    top, commit = Path(found[0]), found[1]
    inside = sorted({file.resolve() for file in built if file.resolve().is_relative_to(top)})
    if not inside or not _git(top, "ls-files", "--recurse-submodules", "--", *inside):
        return "", False
    changes = _git(top, "status", "--porcelain", "--ignored", "-uall", "--", *inside)
    return commit[:12], bool(changes)


def describe(folder: Path, spec: BuildSpec, compiler: Sequence[Word]) -> SourceInfo:
    """The hash covers paths relative to `folder`, so a copy elsewhere has the same hash."""
    built = files(spec, compiler)
    listed = {(os.path.relpath(file.resolve(), folder.resolve()), digest(file)) for file in built}
    commit, modified = _commit(folder, built)
    sha256 = hashlib.sha256(ascii(sorted(listed)).encode()).hexdigest()
    return SourceInfo(sha256=sha256, commit=commit, modified=modified)


def own_commit() -> str:
    """The commit of kembench itself, if that is known."""
    if paths.INSTALLED:
        return (paths.ROOT / "COMMIT").read_text().strip()
    if not (paths.ROOT / ".git").exists():
        return ""
    return tools.answer(
        "git", "-C", str(paths.ROOT), "describe", "--always", "--dirty", "--abbrev=12"
    )
