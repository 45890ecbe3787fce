"""Find the implementations in an external folder, and the files that belong to each."""

import os
from pathlib import Path

from kembench.model.scheme import ExternalFolder
from kembench.util.errors import UsageError

MOST_FILES = 20_000

# Folders that are part of one implementation, not one of several.
_PARTS = {"include", "includes", "inc", "headers", "src", "source", "lib"}


def _refuse(error: OSError) -> None:
    raise error


def walk(root: Path) -> list[Path]:
    """The files under `root`, except hidden ones. Symbolic links are followed, since SUPERCOP's
    folders are full of them, and dangling ones are listed too."""
    files: list[Path] = []
    seen = 0
    for name, folders, names in os.walk(root, onerror=_refuse, followlinks=True):
        folder = Path(name)
        if (seen := seen + len(folders) + len(names)) > MOST_FILES:
            raise UsageError(f"{root} holds over {MOST_FILES:,} files. Add one scheme's folder.")
        above = {each.resolve() for each in (folder, *folder.parents)}
        folders[:] = [f for f in folders if f[0] != "." and (folder / f).resolve() not in above]
        visible = [folder / each for each in names if each[0] != "."]
        files += [file for file in visible if file.is_file() or not file.exists()]
    return sorted(files)


def dangling(link: Path) -> str:
    return f"{link} is a link to {link.readlink()}, which does not exist"


def _owner(root: Path, header: Path, api: str) -> Path:
    folder = header.parents[len(Path(api).parts) - 1]
    while folder != root and folder.name.lower() in _PARTS:
        folder = folder.parent
    return folder


def implementations(root: Path, files: list[Path], api: str) -> list[ExternalFolder]:
    headers = [file for file in files if file.as_posix().lower().endswith(f"/{api.lower()}")]
    if headers and not any(map(Path.exists, headers)):
        raise UsageError(f"{dangling(headers[0])}. Restore that file, or correct the link.")
    headers.sort(key=lambda header: len(header.parts), reverse=True)
    owners = {_owner(root, header, api): header for header in headers}
    if not owners:
        raise UsageError(
            f"{root} has no {api}. Add the folder that holds it, or name the header with the "
            "CRYPTO_*BYTES sizes under 'api' in META.yml."
        )
    chosen = [root] if root in owners else sorted(o for o in owners if o.parent == root)
    if not chosen and len(owners) > 1:
        shown = "".join(f"\n  {folder}" for folder in sorted(owners)[:12])
        raise UsageError(f"{root} holds several schemes. Give each its own --add:{shown}")

    def owner_of(file: Path) -> Path | None:
        return next((parent for parent in file.parents if parent in owners), None)

    owned = [(file, owner_of(file)) for file in sorted(files, key=lambda file: len(file.parts))]

    def describe(folder: Path) -> ExternalFolder:
        own = [file for whose in (folder, None) for file, owner in owned if owner == whose]
        found = [file for file in own if file.exists()]
        return ExternalFolder(
            folder, owners[folder], found, [file for file in own if not file.exists()]
        )

    return [describe(folder) for folder in chosen or list(owners)]
