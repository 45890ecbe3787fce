"""Known-answer records in NIST's .rsp format."""

import hashlib
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

from kembench.model.primitive import KEM
from kembench.util.errors import UsageError

FIELDS = KEM.kat_fields
MOST_RECORDS = 10  # A file usually has 100, but one key may take seconds and megabytes.

KatRecord = dict[str, bytes]

# How the seed of the first record begins, under each generator of common/generator.h.
_FIRST_SEEDS = {
    "drbg": bytes.fromhex("061550234D158C5E"),
    "shake": hashlib.shake_256(bytes([*range(48), 1])).digest(8),
}


def parse(lines: Iterable[str], origin: object) -> Iterator[KatRecord]:
    """Read records, ignoring comments and unknown lines. A record ends where a key repeats."""
    record: KatRecord = {}
    for number, line in enumerate(lines, 1):
        key, _, value = (part.strip().lower() for part in line.partition("="))
        if key not in FIELDS:
            continue
        if key in record:
            yield record
            record = {}
        try:
            record[key] = bytes.fromhex(value)
        except ValueError:
            raise UsageError(
                f"{origin}, line {number}: {key} is not bytes in hexadecimal. Generate the file "
                "again, or remove it."
            ) from None
    if record:
        yield record


def read(path: Path) -> list[KatRecord]:
    with path.open(encoding="utf-8-sig", errors="replace") as lines:
        return list(islice(parse(lines, path), MOST_RECORDS))


def generator_of(records: list[KatRecord]) -> str | None:
    """The runner's random generator that gives these records' seeds, if there is one."""
    seed = records[0].get("seed", b"")
    return next((name for name, start in _FIRST_SEEDS.items() if seed.startswith(start)), None)


def difference(expected: list[KatRecord], found: list[KatRecord]) -> tuple[str, str] | None:
    """The first difference between two lists of records: a short message, and lines for a log."""
    for count, (theirs, ours) in enumerate(zip(expected, found, strict=True)):
        for name in FIELDS:
            if name not in theirs:
                return f"record {count} has no {name}", ""
            if (one := theirs[name]) == (other := ours[name]):
                continue
            if len(one) != len(other):
                return f"{name} of record {count} has {len(one)} bytes, not {len(other)}", ""
            at = next(i for i in range(len(one)) if one[i] != other[i])
            shown = f"expected {one[at : at + 32].hex()}\nfound    {other[at : at + 32].hex()}\n"
            return f"{name} of record {count} differs from byte {at} on", shown
    return None
