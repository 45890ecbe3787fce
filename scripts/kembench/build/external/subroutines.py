"""The other primitives of a SUPERCOP checkout that a scheme calls, such as crypto_sort_int32.

SUPERCOP generates their headers, and links the implementation that it timed as fastest. kembench
generates the same names, and chooses by rank: one with vector instructions for a scheme that has
them too, and otherwise a portable one where there is one."""

import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from kembench.catalogue.external import layout, vectorised
from kembench.catalogue.external.folder import CXX_SOURCES, SOURCES
from kembench.catalogue.schema import FolderMeta
from kembench.model.failure import Failure
from kembench.model.machine import Machine
from kembench.model.scheme import ExternalFolder
from kembench.model.status import Status

# The functions of each operation, by what follows its name. O is an output, I an input, and L and S
# are an unsigned and a signed length.
_FUNCTIONS = {
    "verify": {"": "int I I"},
    "decode": {"": "void void* I"},
    "encode": {"": "void O const-void*"},
    "sort": {"": "void void* S"},
    "core": {"": "int O I I I"},
    "hashblocks": {"": "int O I L"},
    "xof": {"": "int O S I S"},
    "hash": {"": "int O I L"},
    "stream": {
        "": "int O L I I",
        "_xor": "int O I L I I",
        "_beforenm": "int O I",
        "_afternm": "int O L I I",
        "_xor_afternm": "int O I L I I",
    },
    "onetimeauth": {"": "int O I L I", "_verify": "int I I L I"},
    "auth": {"": "int O I L I", "_verify": "int I I L I"},
    "secretbox": {"": "int O I L I I", "_open": "int O I L I I"},
    "rng": {"": "int O O I"},
    "scalarmult": {"": "int O I I", "_base": "int O I"},
    "dh": {"": "int O I I", "_keypair": "int O O"},
}
_TYPES = {
    "O": "unsigned char *",
    "I": "const unsigned char *",
    "L": "unsigned long long",
    "S": "long long",
}
_INCLUDE = re.compile(
    rf'#\s*include\s*[<"](crypto_({"|".join(_FUNCTIONS)})_(\w+?)(?:_publicinputs)?\.h)[>"]'
)
_LIBRARY = re.compile(r'#\s*include\s*[<"](openssl/|cryptopp/|gmp|NTL/)')
# Implementations whose names match an earlier pattern are usually the faster.
_SPEED = [
    "avx2?$",
    "avx|256x4$",
    "portable|faster$|opt|64|useint|little",
    "^(?!ref|compact|simple)",
    "",
]


@dataclass(frozen=True)
class Subroutine:
    """One implementation of such a primitive."""

    operation: str
    primitive: str
    path: Path
    files: tuple[Path, ...]
    architecture: str | None
    features: tuple[str, ...]
    text: str

    @property
    def name(self) -> str:
        return f"crypto_{self.operation}_{self.primitive}"

    @property
    def title(self) -> str:
        collection = next(p for p in self.path.parents if p.name == f"crypto_{self.operation}")
        return self.path.relative_to(collection.parent).as_posix()

    @property
    def sources(self) -> list[Path]:
        return [file for file in self.files if file.suffix in SOURCES]

    @property
    def flags(self) -> list[str]:
        starts = [
            f"-D{under}CRYPTO_{kind}NAMESPACE" for under in ("", "_") for kind in ("", "SHARED_")
        ]
        return [
            f"{start}{end}".replace("@", "_" * start.startswith("-D_") + self.name)
            for start in starts
            for end in ("TOP=@", "(name)=@_##name")
        ]

    def _aliases(self, name: str) -> str:
        """Macros that give its functions and sizes a second name."""
        api = vectorised.text_of([self.path / "api.h"])
        endings = [*_FUNCTIONS[self.operation], *dict.fromkeys(re.findall(r"\sCRYPTO(_\w+)", api))]
        lines = [f"#define {name}{ending} {self.name}{ending}" for ending in endings]
        return "\n".join([f'#include "{self.name}.h"', *lines, ""])

    def headers(self) -> dict[str, str]:
        """The headers for its callers, by their file names."""
        api = re.sub(r"(?<=\s)CRYPTO_", f"{self.name}_", vectorised.text_of([self.path / "api.h"]))
        # Its guard would hide the caller's own api.h.
        for guard in re.findall(r"#\s*ifndef\s+(\w+)\s+#\s*define\s+\1\b", api)[:1]:
            api = re.sub(rf"\b{guard}\b", f"{self.name}_{guard}", api)
        lines = ["#pragma once", api, "#ifndef __ASSEMBLER__", '#include "c_linkage.h"']
        for ending, short in _FUNCTIONS[self.operation].items():
            result, *types = (_TYPES.get(w, w.replace("-", " ")) for w in short.split())
            lines.append(f"KEMBENCH_C {result} {self.name}{ending}({', '.join(types)});")
        public = f"{self.name}_publicinputs"
        return {
            f"{self.name}.h": "\n".join([*lines, "#endif\n"]),
            f"{public}.h": self._aliases(public),
        }

    def own_header(self) -> dict[str, str]:
        return {f"crypto_{self.operation}.h": self._aliases(f"crypto_{self.operation}")}


@cache
def _describe(operation: str, primitive: str, path: Path) -> Subroutine:
    files = tuple(sorted(filter(Path.is_file, path.iterdir())))
    text = vectorised.text_of(f for f in files if f.suffix in (*SOURCES, ".h", ".inc"))
    architecture, features = vectorised.declared(path, path.name, FolderMeta())
    used = vectorised.used_features(text) if architecture != "aarch64" else set()
    architecture = architecture or ("x86_64" if used else None)
    features = sorted({*features, *used})
    return Subroutine(operation, primitive, path, files, architecture, tuple(features), text)


class Subroutines:
    """Chooses the subroutines of one implementation, leaving out those in `failed`."""

    def __init__(self, folder: ExternalFolder, machine: Machine, supplied: set[str]) -> None:
        """`supplied` names the headers that kembench maps onto the common code."""
        self._folder, self._machine, self._supplied = folder, machine, supplied
        self.failed: set[Path] = set()
        _describe.cache_clear()
        checkout = folder.checkout or folder.path
        self._named = [checkout / each for each in folder.subroutines]
        if lacking := [each for each in self._named if not (each / "api.h").is_file()]:
            raise Failure(
                Status.BUILD_FAILED,
                f"{lacking[0]} has no api.h. Under 'subroutines' in META.yml, give paths in the "
                "checkout, such as crypto_sort/int32/portable4",
            )

    def _best(self, operation: str, primitive: str, vectors: bool) -> Subroutine | None:
        home = (self._folder.checkout or self._folder.path) / f"crypto_{operation}" / primitive
        paths = layout.owners(home, "api.h", lambda _: False) if home.is_dir() else {}

        def rank(each: Subroutine) -> tuple[object, ...]:
            is_portable = not each.features and not (each.path / "architectures").exists()
            return (
                each.path not in self._named,
                bool(_LIBRARY.search(each.text))
                or any(f.suffix in CXX_SOURCES for f in each.files),
                not vectorised.needs_vectors(list(each.features)) if vectors else not is_portable,
                any(feature.startswith(("avx512", "v")) for feature in each.features),
                not (each.path / "goal-constbranch").exists(),
                next(at for at, name in enumerate(_SPEED) if re.search(name, each.path.name)),
            )

        usable = [
            each
            for path in paths
            if path not in self.failed and (each := _describe(operation, primitive, path)).sources
            if each.architecture in (None, self._machine.architecture)
            and set(each.features) <= set(self._machine.features)
        ]
        return min(usable, key=rank, default=None)

    def choose(self, text: str, vectors: bool) -> list[Subroutine]:
        """Those whose headers `text` includes, and those that they include in turn."""
        chosen: dict[tuple[str, str], Subroutine | None] = {}
        waiting = [(text, tuple(self._folder.files))]
        while waiting:
            text, files = waiting.pop()
            own = self._supplied | {file.name for file in files}
            for header, operation, primitive in _INCLUDE.findall(text):
                if header not in own and (operation, primitive) not in chosen:
                    best = chosen[operation, primitive] = self._best(operation, primitive, vectors)
                    waiting += [(best.text, best.files)] if best else []
        return [each for each in chosen.values() if each]
