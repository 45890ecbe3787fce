"""Generate the C that connects an external folder's functions with common/adapter.c."""

import re

from kembench.build.external import nist
from kembench.build.external.nist import Api
from kembench.build.external.prototypes import EntryPoint
from kembench.model.failure import Failure
from kembench.model.scheme import CallTexts
from kembench.model.status import Status

SETUP = "added_setup"
# The longest message that is encrypted, which also serves as a shared secret.
MESSAGE_BYTES = 32


def symbol_of_call(operation: str) -> str:
    return f"added_{operation}"


def apis_for(calls: CallTexts, apis: list[Api]) -> list[Api]:
    """The interfaces that META.yml's calls can belong to. A signature's calls show their form by
    the names of their arguments."""
    known = [function.operation for function in apis[0].functions]
    if unknown := [operation for operation in calls.operations if operation not in known]:
        raise Failure(
            Status.BUILD_FAILED,
            f"META.yml has a call for {unknown[0]}, but this scheme's operations are "
            f"{', '.join(known)}. Correct that key, or give 'type'",
        )
    text = " ".join(call for name, call in calls.operations.items() if name in ("sign", "verify"))
    if not text:
        return apis
    return [nist.DETACHED if re.search(r"\bsig\b", text) else nist.ATTACHED]


def calls_source(calls: CallTexts, api: Api, header: str) -> str:
    """META.yml's C text as a source of the scheme. A compiler's error names the key."""

    def text(key: str, code: str) -> str:
        return f'#line 1 "{key} in META.yml"\n{code}\n'

    lines = [f'#include <stddef.h>\n#include <stdint.h>\n#include <string.h>\n#include "{header}"']
    lines += ['#include "c_linkage.h"']
    lines += [text("declarations", calls.declarations)]
    lines += [f"KEMBENCH_C void {SETUP}(void) {{", text("setup", calls.setup + ";"), "}"]
    for function in api.functions:
        if call := calls.operations.get(function.operation, "").strip().rstrip(";"):
            parameters = ", ".join(function.parameters).replace("size_t", "unsigned long long")
            *first, last = call.split(";")
            last = last if re.match(r"\s*return\b", last) or "}" in last else f" return {last}"
            lines += [f"KEMBENCH_C int {symbol_of_call(function.operation)}({parameters}) {{"]
            lines += [text(function.operation, ";".join([*first, last, ""])), "}"]
    return "\n".join(lines) + "\n"


def _wrapper(entry: EntryPoint, name: str, *, in_context: bool = False) -> list[str]:
    """A function with NIST's parameters, and lengths of type size_t, that calls the scheme's."""
    function, types = entry.function, list(entry.types)
    arguments, before, after = function.arguments, "", ""
    for at, (kind, argument) in enumerate(zip(entry.types, function.arguments, strict=True)):
        if argument.endswith("len") and kind.endswith("*") and not kind.startswith("size_t"):
            before = f"size_t *const volatile result = {argument}; {kind[:-1]}length = *result; "
            after = "*result = length; "
            arguments[at] = "&length"
    if entry.has_context:
        types[-1:-1] = ["const uint8_t *", "size_t"]
        arguments[-1:-1] = ["ctx", "ctxlen"] if in_context else ['(const uint8_t *)""', "0"]
    parameters = list(function.parameters)
    parameters[-1:-1] = ["const uint8_t *ctx", "size_t ctxlen"] * in_context
    call = f"{entry.symbol}({', '.join(arguments)}){', 0' * entry.is_void}"
    return [
        f"{'void' if entry.is_void else 'int'} {entry.symbol}({', '.join(types)});",
        f"static inline int {name}({', '.join(parameters)}) {{",
        f"    {before}const int status = ({call}); {after}return status;",
        "}",
    ]


def _in_context(entry: EntryPoint) -> list[str]:
    """The same for test vectors, which may have a context string."""
    if not entry.has_context or entry.function not in nist.DETACHED.functions:
        return []
    name = f"{entry.function.operation}_in_context"
    return [*_wrapper(entry, name, in_context=True), f"#define KEMBENCH_{name.upper()} {name}"]


def header(sizes: dict[str, int], entries: list[EntryPoint], namespace: str, setup: bool) -> str:
    """An api.h for the adapter, which thus sees none of the scheme's own macros."""
    lines = ["#include <stddef.h>", "#include <stdint.h>"]
    lines += [f"#define CRYPTO_{name} {size}" for name, size in sizes.items()]
    names = [f"call_{entry.function.operation}" for entry in entries]
    lines += [line for each in zip(entries, names, strict=True) for line in _wrapper(*each)]
    lines += [line for entry in entries for line in _in_context(entry)]
    if setup:
        lines += [
            f"void {SETUP}(void);",
            "static inline void set_up_once(void) {",
            f"    static int done; if (!done) {{ done = 1; {SETUP}(); }}",
            "}",
            "#define KEMBENCH_START set_up_once",
        ]
    if entries[1].function.operation == "encrypt":
        return "\n".join([*lines, '#include "supplied/encryption.h"\n'])
    lines += [
        f"#define {namespace}{entry.function.name} {name}"
        for entry, name in zip(entries, names, strict=True)
    ]
    return "\n".join(lines) + "\n"


def encryption_sizes(declared: dict[str, int], ciphertext: int = 0) -> dict[str, int]:
    """The sizes for supplied/encryption.h. NIST's CRYPTO_BYTES is the most that encryption adds to
    a message, so the size of a `ciphertext` is found by encrypting one."""
    message = min(MESSAGE_BYTES, declared.get("MAXPLAINTEXT", MESSAGE_BYTES))
    most = max(declared.get("CIPHERTEXTBYTES", 0), message + declared["BYTES"])
    return {
        **{name: declared[name] for name in ("PUBLICKEYBYTES", "SECRETKEYBYTES")},
        "CIPHERTEXTBYTES": ciphertext or most,
        "BYTES": message,
        "MESSAGEBYTES": message,
        "OPENEDBYTES": declared.get("MAXPLAINTEXT", most),
    }
