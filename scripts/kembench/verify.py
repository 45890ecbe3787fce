"""Proving a binary correct before anything is measured."""

import contextlib
import hashlib
import json
from pathlib import Path

from kembench import paths, round_trips
from kembench.build import symbols
from kembench.catalogue import vectors
from kembench.contender import Contender, Failure
from kembench.files import write_text
from kembench.results.model import Figure


def _check_sizes(contender: Contender) -> dict[str, int]:
    sizes = contender.ask("info")[0]
    for name, size in contender.recipe.sizes.items():
        if sizes[name] != size:
            raise Failure("kat-failed", f"{name} has {sizes[name]} bytes; META.yml says {size}")
    return sizes


def _check_kats(contender: Contender) -> None:
    kats = contender.recipe.kats
    text = contender.run("kat", count=max(kats), generator=contender.recipe.generator)
    records = text.removesuffix("\n").split("\n\n")
    for count, expected in sorted(kats.items()):
        found = hashlib.sha256(("\n\n".join(records[:count]) + "\n").encode()).hexdigest()
        if found != expected:
            raise Failure(
                "kat-failed",
                f"the SHA-256 of its first {count} KAT record(s) is wrong",
                f"expected {expected}\nfound    {found}\n\n{records[0][:20_000]}\n",
            )
    contender.entry.kat, contender.entry.kat_records = "matched", max(kats)


def kat_records(contender: Contender, count: int) -> list[vectors.Record]:
    text = contender.run("kat", count=count, generator=contender.recipe.generator)
    return list(vectors.parse(text.splitlines(), contender))


def _check_vectors(contender: Contender) -> None:
    """A folder may hold the files of several parameter sets: one of them must match."""
    files = {path: vectors.read(path) for path in contender.recipe.vectors}
    found = kat_records(contender, max(1, *map(len, files.values())))
    faults = []
    for path, expected in files.items():
        fault = vectors.difference(expected or [{}], found[: len(expected) or 1])
        if fault is None:
            entry = contender.entry
            entry.kat, entry.kat_records = "matched", max(entry.kat_records, len(expected))
            return
        faults.append((f"{path.name}: {fault[0]}", f"{path}: {fault[0]}\n{fault[1]}"))
    detail = faults[0][0] if len(faults) == 1 else f"none of its {len(faults)} KAT files matches"
    raise Failure("kat-failed", detail, "\n".join(log for _, log in faults))


def _private_code(contender: Contender) -> list[list[str]]:
    """The evidence of a Keccak of its own, and of a generator. Reading the symbols takes longer
    than a KAT, so the answer is cached by the contents of the files that it comes from."""
    program, toolchain = contender.program, contender.plan.toolchain
    own = [each for each in program.objects if each not in program.glue]
    digest = hashlib.sha256(contender.entry.sha256.encode())
    for file in [*own, Path(symbols.__file__), Path(__file__)]:
        digest.update(file.read_bytes())
    path = paths.build_dir() / "verified" / f"symbols-{digest.hexdigest()[:32]}.json"
    with contextlib.suppress(FileNotFoundError, ValueError):
        return list(json.loads(path.read_bytes()))
    found = [
        symbols.private_keccak(toolchain, program.runner, own),
        symbols.private_generator(toolchain, program.runner, own),
    ]
    write_text(path, json.dumps(found))
    return found


def _check_common_code(contender: Contender) -> None:
    entry = contender.entry
    if contender.recipe.outside_common_code:
        entry.keccak = "outside"
        return
    evidence, calls = _private_code(contender)
    entry.keccak = "private" if evidence or contender.recipe.private_shake else "common"
    if evidence:
        entry.notes.append(f"Carries its own Keccak ({', '.join(evidence[:3])}).")
    if calls:
        entry.notes.append(f"Draws randomness of its own ({', '.join(calls)}).")


def verify(contender: Contender, seconds: float) -> None:
    """`seconds` is the time allowed for its round trips."""
    with contender.attempt():
        sizes = _check_sizes(contender)
        if contender.recipe.kats:
            _check_kats(contender)
        if contender.recipe.vectors:
            _check_vectors(contender)
        contender.entry.kat = contender.entry.kat or "none"
        round_trips.check(contender, seconds)
        _check_common_code(contender)
        contender.figures += [
            Figure("", f"{name}_bytes", size, "bytes") for name, size in sizes.items() if size
        ]
        contender.verified = True
