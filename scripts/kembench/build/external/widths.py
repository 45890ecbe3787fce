"""Serve a 32-bit scheme that declares one of the common functions with 64-bit lengths.

NIST's randombytes takes an unsigned long long, and the common one a size_t. On 32-bit Arm the two
travel in different registers, so such a call goes through a function that converts them."""

from collections.abc import Iterable

from kembench.build.external import prototypes
from kembench.build.external.units import Unit
from kembench.build.ninja import Word
from kembench.model.failure import Failure
from kembench.model.status import Status

Widths = list[bool]  # For each parameter, whether it is an integer of 64 bits.


class Conflict(Failure):
    """Two sources declare one function differently."""


def declared(compiler: list[Word], units: Iterable[Unit], names: set[str]) -> dict[str, Widths]:
    """Those of the functions `names` to which the units pass a 64-bit integer."""
    found: dict[str, tuple[Widths, Unit]] = {}
    for unit in units:
        own = sorted(names & (unit.symbols.undefined | unit.symbols.defined))
        for name, widths in prototypes.widths(compiler, unit.source, unit.object, own).items():
            first, other = found.setdefault(name, (widths, unit))
            if first != widths and any(first + widths):
                raise Conflict(
                    Status.BUILD_FAILED,
                    f"{other.source.name} and {unit.source.name} declare {name} with lengths of "
                    "different types, which a 32-bit CPU passes differently. Make them the same",
                )
    return {name: widths for name, (widths, _) in found.items() if any(widths)}


def name_of(function: str) -> str:
    """The name under which the scheme calls it."""
    return f"wide_{function}"


def source(functions: dict[str, Widths], renamed: dict[str, str]) -> str:
    """Every parameter of a common function fits in one register."""
    lines = ["#include <stddef.h>"]
    for name, widths in sorted(functions.items()):
        callee, arguments = renamed.get(name, name), [f"a{at}" for at in range(len(widths))]
        types = ["unsigned long long" if is_wide else "size_t" for is_wide in widths]
        parameters = ", ".join(map(" ".join, zip(types, arguments, strict=True)))
        lines += [
            f"int {callee}({', '.join(['size_t'] * len(widths))});",
            f"int {name_of(name)}({parameters}) {{ return {callee}({', '.join(arguments)}); }}",
        ]
    return "\n".join(lines) + "\n"
