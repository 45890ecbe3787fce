"""Find the buffer sizes and entry points of an external folder, whatever it has named them."""

import re
import struct
import tempfile
from pathlib import Path

from kembench.build.ninja import Word, first_error
from kembench.model.failure import Failure
from kembench.model.primitive import KEM
from kembench.model.scheme import BuildSpec
from kembench.model.status import Status
from kembench.util import tools

MOST_BYTES = 1 << 28

_SIZES = [buffer.macro for buffer in KEM.buffers]
_PREFIX = f"crypto_{KEM.name}_"
_NIST_NAMES = [_PREFIX + operation.functions[0] for operation in KEM.operations]
_KEYGEN = f"({'|'.join(KEM.operations[0].functions)})$"
_MARK = b"kembench"


def _compile(compiler: list[Word], source: str, *options: Word) -> str:
    done = tools.run([*compiler, *options, "-x", "c", "-"], source)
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


def _read(compiler: list[Word], spec: BuildSpec, headers: list[Path]) -> tuple[list[int], str]:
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
    sizes = list(struct.unpack_from(f"<{len(_SIZES)}q", data, data.index(_MARK) + len(_MARK)))
    for name, size in zip(_SIZES, sizes, strict=True):
        if not 0 < size <= MOST_BYTES:
            raise Failure(
                Status.BUILD_FAILED, f"{prefix}{name} is {size}: give 1 to {MOST_BYTES:,}"
            )
    return sizes, _compile(compiler, _NIST_NAMES[0], "-E", "-P").split()[-1]


def declared(compiler: list[Word], spec: BuildSpec, headers: list[Path]) -> tuple[list[int], str]:
    """The buffer sizes in the headers, and the name that crypto_kem_keypair expands to. An api.h
    may rely on params.h being included first, or leave the sizes to kem.h."""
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
    """Choose from the defined `names` a function for each operation, all with one prefix.
    `keypair` is the header's name for key generation, and `given` is the prefix in META.yml."""
    complete = {}
    for stem in {name[: end.start()] for name in names if (end := re.search(_KEYGEN, name))}:
        found = [[stem + e for e in each.functions if stem + e in names] for each in KEM.operations]
        if all(found):
            complete[stem] = [each[0] for each in found]
    kems = sorted(stem for stem in complete if not re.search("(cpa|pke)_?$", stem, re.IGNORECASE))
    choices = [[stem for stem in complete if stem in (given, given + _PREFIX)]]
    if not given:
        declared = [stem for stem, functions in complete.items() if functions[0] == keypair]
        choices = [declared, [stem for stem in kems if stem.endswith(_PREFIX)], kems]
    for choice in choices:
        if len(choice) == 1:
            return complete[choice[0]]
    if kems:
        cause = f"its entry points may start {' or '.join(kems)}. Give one as 'function_prefix'"
        raise Failure(Status.BUILD_FAILED, f"{cause} in META.yml")
    lacking = [each for each in _NIST_NAMES if not any(name.endswith(each) for name in names)]
    cause = f"no C or assembly source defines {', '.join(lacking or _NIST_NAMES)}"
    raise Failure(Status.BUILD_FAILED, cause)


def namespace(functions: list[str]) -> str:
    return re.sub(f"({_PREFIX})?{_KEYGEN}", "", functions[0])


def header(sizes: list[int], functions: list[str]) -> str:
    """An api.h for common/adapter.c, which thus sees none of the scheme's own macros."""
    lines = [f"#define CRYPTO_{name} {size}" for name, size in zip(_SIZES, sizes, strict=True)]
    for operation, nist, name in zip(KEM.operations, _NIST_NAMES, functions, strict=True):
        inputs = ["const void *"] * len(operation.inputs)
        parameters = ", ".join(["void *"] * (len(operation.buffers) - len(inputs)) + inputs)
        lines += [f"#define {namespace(functions)}{nist} {name}", f"int {name}({parameters});"]
    return "\n".join(lines) + "\n"
