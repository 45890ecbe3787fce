"""Describe the implementations in an external folder, as far as that needs no compiler."""

import os
import re
from dataclasses import replace
from fnmatch import fnmatch
from glob import glob
from pathlib import Path

from kembench.catalogue import vectors
from kembench.catalogue.external import layout, meta, vectorised
from kembench.catalogue.external.meta import Meta
from kembench.model.scheme import BuildSpec, ExternalFolder, Implementation, SchemeInfo
from kembench.util.errors import UsageError

MOST_SOURCES = 500

_SOURCES = (".c", ".s", ".S")
# A folder with such a name is one implementation of the scheme above it.
_IMPLEMENTATION = re.compile(r"(ref|reference|clean|opt|portable|avx(2|512)?|sse|neon|aarch64)")
# A folder with such a header must not hide the system's from #include <...>.
_SYSTEM_HEADER = re.compile(
    r"(assert|endian|errno|features|inttypes|limits|math|std[a-z]+|strings?|time|unistd)\.h"
)


def _name(text: str) -> str:
    return re.sub(r"[^\w.+-]+", "-", text).lstrip("_.+-").rstrip("-")[:80] or "added"


def _meta_file(folder: Path) -> Path | None:
    found = sorted(f for f in folder.iterdir() if f.name.lower() in ("meta.yml", "meta.yaml"))
    if len(found) > 1:
        raise UsageError(f"{folder} has both {found[0].name} and {found[1].name}. Keep one.")
    if found and not found[0].exists():
        raise UsageError(f"{layout.dangling(found[0])}. Restore that file, or remove the link.")
    return found[0] if found else None


class FolderReader:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.is_implementation = bool(_IMPLEMENTATION.fullmatch(root.name.lower()))
        scheme = root.parent if self.is_implementation else root
        self.meta_file = _meta_file(root) or _meta_file(scheme)
        self.meta = meta.read(self.meta_file) if self.meta_file else Meta.model_validate({})
        self.base = self.meta_file.parent if self.meta_file else root  # Where its paths start.
        # In PQClean's META.yml the name is a title, and the folder names the scheme.
        self.name = _name(("" if self.meta.implementations else self.meta.name) or scheme.name)

    def _existing(self, key: str, pattern: str) -> list[Path]:
        literal = self.base / pattern
        names = [pattern] if literal.exists() else glob(pattern, root_dir=self.base)  # noqa: PTH207
        if not names:
            raise UsageError(
                f"{self.meta_file}: key '{key}': nothing matches '{pattern}'. Give a path from "
                f"{self.base}."
            )
        found = [self.base / name for name in sorted(names)]
        if lost := [file for file in found if not file.exists()]:
            raise UsageError(
                f"{self.meta_file}: key '{key}': {layout.dangling(lost[0])}. Restore that file, "
                "or remove the link."
            )
        return found

    def _excluded(self, file: Path) -> bool:
        inside = file.relative_to(self.base)
        names = [file.name, *map(str, [inside, *inside.parents][:-1])]
        patterns = [str(Path(pattern)) for pattern in self.meta.exclude]
        return any(fnmatch(name, pattern) for name in names for pattern in patterns)

    def _flags(self) -> tuple[list[str], list[str]]:
        """META.yml's compiler flags and linker flags, with their paths made absolute."""
        flags, link_flags = [f"-D{define}" for define in self.meta.defines], []
        words = iter(self.meta.flags)
        for word in words:
            if word in ("-I", "-L", "-l", "-D"):
                word += next(words, "")
            if word.startswith(("-I", "-L")):
                word = f"{word[:2]}{self.base / word[2:]}"
            if word == "-include":
                flags += [word, str(self.base / next(words, ""))]
            elif word.startswith(("-l", "-L", "-Wl,")):
                link_flags.append(word)
            elif word.startswith("-"):
                flags.append(word)
            else:
                raise UsageError(
                    f"{self.meta_file}: key 'flags': '{word}' is no flag. Start it with '-', or "
                    "join it to the flag before it."
                )
        return flags, link_flags

    def _kat_files(self, external: ExternalFolder) -> list[Path]:
        if self.meta.kat:
            return [] if self.meta.kat.lower() == "none" else self._existing("kat", self.meta.kat)
        if own := [file for file in external.files if file.suffix.lower() == ".rsp"]:
            return own
        # A NIST submission keeps its KAT files apart from the code, in KAT/<the same name>/.
        return sorted(
            file
            for above in list(external.path.parents)[:4]
            for pattern in ("*/*.rsp", "*/*/*.rsp")
            for file in (above / "KAT").glob(pattern)
            if file.parent.name == external.path.name
        )

    def _with_kats(self, spec: BuildSpec, external: ExternalFolder) -> BuildSpec:
        generator = "shake" if self.meta.nistkat_rng == "hqc" else "drbg"
        usable, notes = [], []
        for file in self._kat_files(external):
            records = vectors.read(file)
            if not records or not records[0].get("ct"):
                notes.append(f"{file.name} was not checked: it holds no KEM's records.")
            elif found := vectors.generator_of(records):
                usable.append(file)
                generator = found
            else:
                notes.append(f"{file.name} was not checked: its seeds are not NIST's.")
        recorded = self.meta.nistkat_sha256.lower() if self.meta.kat.lower() != "none" else ""
        return replace(
            spec,
            kats={1: recorded} if recorded else {},
            vectors=usable,
            generator=generator,
            notes=spec.notes + notes,
        )

    def _ignored_defines(self, external: ExternalFolder) -> list[str]:
        """A note on the Makefile's -D flags, which are not used but may choose a parameter set."""
        texts = [
            f.read_text(errors="replace") for f in external.files if f.name.lower() == "makefile"
        ]
        defines = dict.fromkeys(re.findall(r"(?<!\S)-D\w+(?:=\w+)?", "\n".join(texts)))
        if not defines or self.meta.defines or self.meta.flags:
            return []
        shown = " ".join(list(defines)[:6])
        return [f"Built without its Makefile's {shown}. META.yml can give them under 'defines'."]

    def _implementation(self, external: ExternalFolder) -> Implementation:
        is_named = external.path.parent == self.root or (
            external.path == self.root and self.is_implementation
        )
        name = _name(external.path.name) if is_named else "ref"
        further = [file for each in self.meta.sources for file in self._existing("sources", each)]
        sources = list(dict.fromkeys(external.having(*_SOURCES) + further))
        if not sources and external.dangling:
            raise UsageError(f"{layout.dangling(external.dangling[0])}. Restore that file.")
        if not sources:
            raise UsageError(
                f"{external.path} has no .c, .s or .S file. Only C and assembly build."
            )
        if len(sources) > MOST_SOURCES:
            raise UsageError(
                f"{external.path} has over {MOST_SOURCES} sources. List those that the KEM does "
                "not need under 'exclude' in META.yml."
            )
        headers = external.having(".h")
        folders = [external.api.parent, external.path]
        folders += [f for each in self.meta.includes for f in self._existing("includes", each)]
        folders += [
            above
            for header in headers
            for above in header.parents
            if above.is_relative_to(self.root)
        ]
        shadowing = {header.parent for header in headers if _SYSTEM_HEADER.fullmatch(header.name)}
        flags, link_flags = self._flags()
        architecture, features = vectorised.declared(external.path, name, self.meta)
        spec = BuildSpec(
            sources=sources,
            includes=[],
            leading_includes=[
                folder for folder in dict.fromkeys(folders) if folder not in shadowing
            ],
            api=external.api,
            function_prefix=self.meta.function_prefix,
            macro_prefix=self.meta.macro_prefix,
            flags=[*flags, *(f"-iquote{folder}" for folder in sorted(shadowing))],
            link_flags=link_flags,
            libraries=self.meta.libraries,
            features=features,
            sizes=self.meta.sizes,
            notes=self._ignored_defines(external),
            audit_everything=self.meta.audit_everything,
            meta=self.meta_file,
        )
        spec = self._with_kats(spec, external)
        return Implementation(
            scheme=self.name,
            name=name,
            info=SchemeInfo(
                family=self.meta.family or self.meta.name or self.name,
                category=self.meta.category,
                category_note=self.meta.category_note,
                security=self.meta.security,
                version=self.meta.version,
            ),
            kind="vectorised"
            if vectorised.needs_vectors(features)
            else self.meta.kind or "portable",
            architecture=architecture,
            package=None,
            spec=lambda: spec,
            external=external,
            stated_kind=self.meta.kind,
        )

    def implementations(self) -> list[Implementation]:
        files = [file for file in layout.walk(self.root) if not self._excluded(file)]
        found = map(self._implementation, layout.implementations(self.root, files, self.meta.api))
        return sorted(found, key=lambda each: (each.kind, each.name not in ("clean", "ref")))


def load(roots: list[Path], taken: set[str]) -> list[Implementation]:
    """The implementations in these folders. A name in `taken` becomes NAME-added,
    NAME-added-2..."""
    taken = {name.lower() for name in taken}
    found = []
    # A link keeps the name that the user knows it by.
    absolute = [Path(os.path.abspath(root.expanduser())) for root in roots]  # noqa: PTH100
    for root in dict.fromkeys(absolute):
        if root.is_symlink() and not root.exists():
            raise UsageError(f"--add: {layout.dangling(root)}. Give the scheme's folder.")
        if not root.is_dir():
            raise UsageError(
                f"--add {root}: no such folder. Unpack the scheme and give its folder."
            )
        try:
            folder = FolderReader(root)
            wanted, tries = folder.name, 0
            while folder.name.lower() in taken:
                tries += 1
                folder.name = f"{wanted}-added" + (f"-{tries}" if tries > 1 else "")
            taken.add(folder.name.lower())
            found += folder.implementations()
        except OSError as error:
            raise UsageError(f"--add {root}: {error}. Make the whole folder readable.") from None
    return found
