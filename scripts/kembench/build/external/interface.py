"""The sizes and entry points of an added scheme, whatever it has called them."""

import re
import struct
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

from kembench.build.ninja import Word, first_error
from kembench.model.failure import Failure
from kembench.model.scheme import BuildSpec
from kembench.model.status import Status

MOST_BYTES = 1 << 28

_SIZES = ("PUBLICKEYBYTES", "SECRETKEYBYTES", "CIPHERTEXTBYTES", "BYTES")
_OPERATIONS = {
    "keypair": ("keypair", "keygen"),
    "enc": ("enc", "encaps", "encap", "encapsulate"),
    "dec": ("dec", "decaps", "decap", "decapsulate"),
}
_MARK = b"kembench"


@dataclass(frozen=True)
class Declared:
    """What the headers say."""

    sizes: list[int]
    keypair: str  # What crypto_kem_keypair expands to.


def _compile(compiler: list[Word], source: str, *options: Word) -> str:
    command = list(map(str, [*compiler, *options, "-x", "c", "-"]))
    done = subprocess.run(
        command, input=source, capture_output=True, text=True, errors="replace", check=False
    )
    if done.returncode != 0:
        raise Failure(Status.BUILD_FAILED, first_error(done.stderr), f"{source}\n{done.stderr}")
    return done.stdout


def _size_prefix(macros: set[str], spec: BuildSpec) -> str:
    stems = {name.removesuffix(_SIZES[0]) for name in macros if name.endswith(_SIZES[0])}
    whole = sorted(stem for stem in stems if all(stem + size in macros for size in _SIZES))
    given = spec.macro_prefix
    nist = [stem for stem in whole if stem.endswith("CRYPTO_")]
    for choice in ([s for s in whole if s in (f"{given}CRYPTO_", given)], nist, whole):
        if len(choice) == 1:
            return choice[0]
        if given:
            break
    if whole:
        cause = f"has sizes that start {', '.join(whole)}. Give one as 'macro_prefix' in META.yml"
    else:
        stem = min(stems, key=len, default=f"{given}CRYPTO_")
        lacking = ", ".join(stem + size for size in _SIZES if stem + size not in macros)
        cause = f"does not define {lacking}. Define it there, or under 'defines' in META.yml"
    raise Failure(Status.BUILD_FAILED, f"{spec.api.name} {cause}", str(spec.api))


def _read(compiler: list[Word], spec: BuildSpec, headers: list[Path]) -> Declared:
    """The sizes are read from an object file, since a cross-compiler's output cannot run here."""
    compiler = [*compiler, "-include", "stddef.h", "-include", "stdint.h"]
    compiler += [word for header in headers for word in ("-include", str(header))]
    macros = set(re.findall(r"^#define (\w+)", _compile(compiler, "", "-E", "-dM"), re.MULTILINE))
    prefix = _size_prefix(macros, spec)
    values = [f"{int.from_bytes(_MARK, 'little')}ULL", *(f"({prefix}{size})" for size in _SIZES)]
    with tempfile.TemporaryDirectory() as scratch:
        output = Path(scratch) / "sizes.o"
        source = f"const long long sizes_[] = {{{', '.join(values)}}};"
        _compile(compiler, source, "-fno-lto", "-g0", "-c", "-o", output)
        data = output.read_bytes()
    sizes = list(struct.unpack_from("<4q", data, data.index(_MARK) + len(_MARK)))
    for name, size in zip(_SIZES, sizes, strict=True):
        if not 0 < size <= MOST_BYTES:
            raise Failure(
                Status.BUILD_FAILED, f"{prefix}{name} is {size}: give 1 to {MOST_BYTES:,}"
            )
    return Declared(sizes, _compile(compiler, "crypto_kem_keypair", "-E", "-P").split()[-1])


def declared(compiler: list[Word], spec: BuildSpec, headers: list[Path]) -> Declared:
    """An api.h may count on params.h coming first, or leave the sizes to kem.h."""
    try:
        return _read(compiler, spec, [spec.api])
    except Failure:
        for name, rest in (("params.h", [spec.api]), ("kem.h", [])):
            for header in [header for header in headers if header.name == name][:1]:
                try:
                    return _read(compiler, spec, [header, *rest])
                except Failure:
                    continue
        raise


def entry_points(names: set[str], keypair: str, given: str) -> list[str]:
    """Three names with one prefix. `keypair` is the header's word, and `given` META.yml's."""
    triples = {}
    for name in names:
        if stem := re.fullmatch(r"(.*)key(?:pair|gen)", name):
            found = [
                [stem[1] + e for e in ends if stem[1] + e in names] for ends in _OPERATIONS.values()
            ]
            if all(found):
                triples[stem[1]] = [each[0] for each in found]
    kems = sorted(stem for stem in triples if not re.search("(cpa|pke)_?$", stem, re.IGNORECASE))
    choices = [[stem for stem in triples if stem in (given, f"{given}crypto_kem_")]]
    if not given:
        declared = [stem for stem, triple in triples.items() if triple[0] == keypair]
        choices = [declared, [stem for stem in kems if stem.endswith("crypto_kem_")], kems]
    for choice in choices:
        if len(choice) == 1:
            return triples[choice[0]]
    if kems:
        cause = f"its entry points may start {' or '.join(kems)}. Give one as 'function_prefix'"
        raise Failure(Status.BUILD_FAILED, f"{cause} in META.yml")
    nist = [f"crypto_kem_{operation}" for operation in _OPERATIONS]
    lacking = [each for each in nist if not any(name.endswith(each) for name in names)] or nist
    raise Failure(Status.BUILD_FAILED, f"no C or assembly source defines {', '.join(lacking)}")


def namespace(functions: list[str]) -> str:
    return re.sub("(crypto_kem_)?key(pair|gen)$", "", functions[0])


def header(sizes: list[int], functions: list[str]) -> str:
    """All that common/adapter.c sees of the scheme, so that none of its macros reach there."""
    lines = [f"#define CRYPTO_{name} {size}" for name, size in zip(_SIZES, sizes, strict=True)]
    parameters = [
        "void *, void *",
        "void *, void *, const void *",
        "void *, const void *, const void *",
    ]
    for operation, name, each in zip(_OPERATIONS, functions, parameters, strict=True):
        lines += [
            f"#define {namespace(functions)}crypto_kem_{operation} {name}",
            f"int {name}({each});",
        ]
    return "\n".join(lines) + "\n"
