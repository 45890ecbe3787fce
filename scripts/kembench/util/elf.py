"""The segments that a little-endian ELF file loads."""

import struct
from typing import NamedTuple

_LOADED = 1


class Segment(NamedTuple):
    addresses: range
    offset: int  # In the file.


def segments(elf: bytes) -> list[Segment]:
    is_wide = elf[4] == 2
    (table,) = struct.unpack_from("<32xQ" if is_wide else "<28xI", elf)
    size, count = struct.unpack_from("<HH", elf, 54 if is_wide else 42)
    layout = "<I4xQQ16xQ" if is_wide else "<III8xI"
    headers = (struct.unpack_from(layout, elf, table + index * size) for index in range(count))
    return [
        Segment(range(at, at + n), offset) for kind, offset, at, n in headers if kind == _LOADED
    ]
