"""Known-answer records in NIST's .rsp format, from which NGCC's differs only in its names."""

import hashlib
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from pathlib import Path

from kembench.model.primitive import KEM
from kembench.model.scheme import Form
from kembench.util.errors import UsageError

FIELDS = KEM.kat_fields
_SIGNATURE_FIELDS = "seed", "msg", "pk", "sk"  # Then comes sm, the signed message, or sig.
_KNOWN = {*FIELDS, *_SIGNATURE_FIELDS, "sm", "sig", "c"}  # c is what crypto_encrypt gives.
_OF_NGCC = {"m": "msg", "sn": "sig"}
_LENGTHS = {"msg": "mlen", "sm": "smlen", "sig": "siglen"}  # Each has a line before its bytes.
MOST_RECORDS = 10  # A file usually has 100, but one key may take seconds and megabytes.

KatRecord = dict[str, bytes]

# How the seed of the first record begins, under each generator of common/generator.h.
_FIRST_SEEDS = {
    "drbg": bytes.fromhex("061550234D158C5E"),
    "shake": hashlib.shake_256(bytes([*range(48), 1])).digest(8),
    "shake0": hashlib.shake_256(bytes([*range(48), 0])).digest(8),
}


def parse(lines: Iterable[str], origin: object) -> Iterator[KatRecord]:
    """Read records, ignoring comments and unknown lines. A record ends where a key repeats."""
    record: KatRecord = {}
    for number, line in enumerate(lines, 1):
        key, _, value = (part.strip().lower() for part in line.partition("="))
        if (key := _OF_NGCC.get(key, key)) not in _KNOWN:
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


def format_records(records: list[KatRecord]) -> str:
    texts = []
    for count, record in enumerate(records):
        lines = [f"count = {count}\n"]
        for name, value in record.items():
            lines += [f"{_LENGTHS[name]} = {len(value)}\n"] if name in _LENGTHS else []
            lines += [f"{name} = {value.hex().upper()}\n"]
        texts.append("".join(lines))
    return "\n".join(texts)


def sha256(records: list[KatRecord]) -> str:
    """The hash of their text, as META.yml has it under `kats`."""
    return hashlib.sha256(format_records(records).encode()).hexdigest()


def from_runner(text: str, form: Form) -> list[KatRecord]:
    """The runner's records, under NIST's names and in NIST's order."""
    records = list(parse(text.replace("\nmessage =", "\nmsg =").splitlines(), "the runner"))
    signed = "sm" if form == "attached" else "sig"
    return [
        {**{name: each[name] for name in _SIGNATURE_FIELDS}, signed: each["sig"]}
        if "sig" in each
        else each
        for each in records
    ]


def _as_falcon(sig: bytes, msg: bytes) -> bytes:
    """A length, the nonce, the message, and the rest of the signature under another header."""
    nonce, rest = sig[1:41], bytes(header ^ 0x10 for header in sig[:1]) + sig[41:]
    return (len(rest) % 65536).to_bytes(2, "big") + nonce + msg + rest


# The ways in which schemes make a signed message from a detached signature and its message.
_ATTACHMENTS: list[Callable[[bytes, bytes], bytes]] = [
    lambda sig, msg: sig + msg,
    lambda sig, msg: msg + sig,
    _as_falcon,
]


def layouts(records: list[KatRecord]) -> Iterator[list[KatRecord]]:
    """The records as they are and then, if their signatures are detached, attached in each way.
    So a detached signature can match a KAT that was made with crypto_sign."""
    yield records
    for attach in _ATTACHMENTS if "sig" in records[0] else []:
        yield [
            {name: each[name] for name in _SIGNATURE_FIELDS}
            | {"sm": attach(each["sig"], each["msg"])}
            for each in records
        ]


def read(path: Path) -> list[KatRecord]:
    with path.open(encoding="utf-8-sig", errors="replace") as lines:
        return list(islice(parse(lines, path), MOST_RECORDS))


def generator_of(records: list[KatRecord]) -> str | None:
    """The runner's random generator that gives these records' seeds, if there is one."""
    seed = records[0].get("seed", b"")
    return next((name for name, start in _FIRST_SEEDS.items() if seed.startswith(start)), None)


def _first_difference(expected: list[KatRecord], found: list[KatRecord]) -> tuple[str, str] | None:
    for count, (theirs, ours) in enumerate(zip(expected, found, strict=True)):
        for name in ours:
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


def difference(expected: list[KatRecord], found: list[KatRecord]) -> tuple[str, str] | None:
    """The first difference between two lists of records: a short message, and lines for a log.
    There is none if they agree in some layout."""
    if "sig" in expected[0] and "sm" in found[0] and "sm" not in expected[0]:
        pairs = [(each, found) for each in layouts(expected)][1:]
    else:
        pairs = [
            (expected, each) for each in layouts(found) if each[0].keys() <= expected[0].keys()
        ]
    faults = [_first_difference(*pair) for pair in pairs or [(expected, found)]]
    return None if None in faults else faults[0]
