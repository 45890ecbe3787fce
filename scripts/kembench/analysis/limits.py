"""What a device has room for: --max-stack, --max-ram and --max-rom."""

import re
from dataclasses import dataclass
from decimal import Decimal

from kembench.util.errors import UsageError

_FACTORS = {"": 1, "b": 1, "byte": 1, "bytes": 1, "kb": 1000, "mb": 1000**2, "gb": 1000**3}
_FACTORS |= {
    prefix + suffix: 1024**power
    for power, prefix in enumerate("kmg", start=1)
    for suffix in ("", "i", "ib")
}


@dataclass(frozen=True)
class Limits:
    """Each limit is in bytes, or None if it was not given."""

    stack: int | None = None
    ram: int | None = None
    rom: int | None = None

    @classmethod
    def parse(cls, max_stack: str | None, max_ram: str | None, max_rom: str | None) -> "Limits":
        return cls(
            _size("--max-stack", max_stack),
            _size("--max-ram", max_ram),
            _size("--max-rom", max_rom),
        )

    def given(self) -> dict[str, int]:
        limits = {"stack": self.stack, "RAM": self.ram, "ROM": self.rom}
        return {name: limit for name, limit in limits.items() if limit is not None}


def _size(option: str, text: str | None) -> int | None:
    if text is None:
        return None
    match = re.fullmatch(r"([0-9]{1,15}(?:\.[0-9]{1,9})?) *([a-z]*)", text.strip().lower())
    if match and match[2] in _FACTORS:
        factor = _FACTORS[match[2]]
        size = int(Decimal(match[1]) * factor)
        if size > 0 and (factor > 1 or "." not in match[1]):
            return size
    raise UsageError(
        f"{option} {text!r} is not a size. Give whole bytes above zero, as in 16384, or a number "
        "and a unit, as in 16KiB, 20kB or 1.5MiB."
    )
