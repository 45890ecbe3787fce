"""The known answers that only added schemes have: SUPERCOP's checksums, and NIST's records for
public-key encryption."""

from kembench.catalogue.vectors import KatRecord
from kembench.model import notes
from kembench.model.failure import Failure
from kembench.model.status import Status
from kembench.runner.benchmark import Benchmark
from kembench.runner.client import Runner

_ROUNDS = 8  # As in bench/checks/checksum.c.


def check_checksum(benchmark: Benchmark) -> None:
    runner, expected = benchmark.runner, benchmark.program.spec.checksum
    runner.kat(1)  # This shows how much time a slow scheme needs.
    first, second = benchmark.program.spec.checksum_remainders
    found = runner.ask("checksum", offset=first % 2**32, step=max(1, second - first))[0]["checksum"]
    if found != expected:
        raise Failure(
            Status.KAT_FAILED,
            "its outputs do not give SUPERCOP's checksumsmall",
            f"expected {expected}\nfound    {found}\n",
        )
    benchmark.entry.kat, benchmark.entry.kat_records = "matched", _ROUNDS
    benchmark.entry.notes.append(notes.CHECKSUM_AS_KAT())


def encrypted(runner: Runner, seed: bytes, message: bytes) -> KatRecord:
    answer = runner.ask("encrypt", entropy=seed.hex(), message=message.hex())[0]
    return {name: bytes.fromhex(value) for name, value in answer.items()}


def encryption_records(runner: Runner, expected: list[KatRecord]) -> list[KatRecord]:
    """The scheme's own records for the seeds and messages of those `expected`."""
    return [encrypted(runner, each.get("seed", b""), each.get("msg", b"")) for each in expected]
