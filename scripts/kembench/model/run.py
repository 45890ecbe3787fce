"""The record of one run, as a results folder stores it. docs/results.md describes each key."""

from dataclasses import dataclass, field
from datetime import datetime, timezone
from typing import Any, Literal, NamedTuple

from pydantic import BaseModel

from kembench.model import notes
from kembench.model.machine import Machine
from kembench.model.noise import Noise
from kembench.model.note import Note
from kembench.model.scheme import Form, Kind, SchemeInfo
from kembench.model.status import Status
from kembench.model.symmetric import SETTINGS, Symmetric, SymmetricSetting
from kembench.util.files import file_name

FORMAT_VERSION = 4

Keccak = Literal["common", "private", "outside", "unused"]


def now() -> str:
    """The time, as run.json has it."""
    return datetime.now(timezone.utc).isoformat(timespec="seconds")


class Quantity(NamedTuple):
    """One row of summary.csv, without the three columns that name the entry."""

    operation: str
    metric: str
    value: float | None
    unit: str
    status: Status = Status.OK
    low: float | None = None
    high: float | None = None


class CandidateResult(BaseModel):
    """How one candidate for the symmetric code of `fastest` did on the target."""

    part: str  # Such as `four-way Keccak`.
    name: str
    nanoseconds: float | None = None  # The least time of one call in this run, if it was timed.
    least_nanoseconds: float | None = None  # The same over all runs on this machine, which decides.
    problem: str = ""  # Why it could not be chosen.
    chosen: bool = False


class BuildInfo(BaseModel):
    compiler: str
    version: str
    flags: str
    symmetric: Symmetric = "common"
    symmetric_code: dict[str, str] = {}  # The code for each part.
    candidates: list[CandidateResult] = []

    @property
    def setting(self) -> SymmetricSetting:
        return SETTINGS[self.symmetric]


class TimingInfo(BaseModel):
    counter: str
    unit: str
    statistic: str
    mean_if_input_dependent: bool = False
    precision: float | None = None  # The half-width aimed at, in percent.
    input_precision: float | None = None  # The same, where the cost depends on the input.
    covers_other_runs: bool = False  # Whether the intervals allow for the variation between runs.
    repeats_inputs: bool = True  # Whether each input was timed in several processes.
    budget: float | None = None  # Seconds.
    iterations: int | None = None
    seconds: float = 0
    seed: int = 0
    overhead: float = 0
    step: float = 0
    ticks_per_ns: float = 0
    quiet_ratio: float | None = None
    quiet_share: float | None = None
    refused: dict[str, str] = {}


class SourceInfo(BaseModel):
    """The state of a user's own sources when they were built."""

    sha256: str = ""  # The hash of the files' names and contents.
    commit: str = ""  # Empty if git does not track the folder.
    modified: bool = False  # Whether the files differ from that commit.


class Checks(BaseModel):
    """How many calls of each kind a binary was checked with, besides its KATs and round trips."""

    invalid_inputs: int = 0  # Random, all-zero or all-one ciphertexts or signatures.
    altered_inputs: int = 0  # Ciphertexts or signatures with a small change.
    altered_bytes: int = 0  # How many of their bytes had a bit flipped.
    also_valid: int = 0  # Those that were accepted as the encryption of another message.
    # Whether all others were refused. It is None for a KEM that claims only CPA security.
    rejection: Literal["shown", "refuted", "unknown"] | None = None
    altered_messages: int = 0
    message_bytes: int = 0  # How many bytes of a message of 1,021 had a bit flipped.
    lengths: int = 0  # Wrong lengths of a signature.
    placements: int = 0  # Calls on buffers that were unaligned, read-only or beside a guard page.
    fills: int = 0  # Calls on memory that was filled with other bytes.
    varying: list[str] = []  # The operations whose outputs do not repeat, so those showed nothing.

    @property
    def altered(self) -> int:
        return self.altered_inputs + self.altered_messages

    @property
    def invalid(self) -> int:
        return self.invalid_inputs + self.lengths


class Entry(BaseModel):
    """One implementation of one scheme, in one build."""

    scheme: str
    implementation: str
    build: str
    kind: Kind = "portable"
    status: Status = Status.OK
    detail: str = ""
    log: str = ""
    keccak: Keccak | None = None
    # Whether all its random bytes were the common generator's. None if that was not recorded.
    randomness: Literal["common", "own"] | None = None
    form: Form | None = None  # The interface through which a signature was verified and measured.
    kat: Literal["matched", "exchanged", "none"] | None = None
    kat_records: int = 0
    checked_against: str = ""  # The implementation that it was compared with, in place of a KAT.
    generator: str = ""  # What a library draws its random bytes from.
    round_trips: int = 0
    key_pairs: int = 0  # How many key pairs the round trips used.
    checks: Checks | None = None
    # A digest of what each operation gives for fixed random bytes. It is empty if that varies,
    # and None if it was not recorded.
    outputs: dict[str, str] | None = None
    audited: list[str] = []  # The operations whose branches and addresses were audited.
    source: SourceInfo | None = None
    libraries: dict[str, str] = {}  # The version of each linked library.
    noise: dict[str, Noise] = {}  # For each operation whose time is noisy.
    functions: dict[str, str] = {}  # What one call of each inner function covers.
    flags: str = ""
    own_flags: list[str] = []  # Those that a user's META.yml or build file gave, without any paths.
    sha256: str = ""
    memory_method: Literal["massif", "painting"] | None = None
    notes: list[Note] = []

    @property
    def key(self) -> tuple[str, str, str]:
        return self.scheme, self.implementation, self.build

    @property
    def file_stem(self) -> str:
        """How the names of the entry's logs and other files start."""
        return ".".join(map(file_name, self.key))

    def all_notes(self, info: SchemeInfo) -> list[Note]:
        """The stored notes, after those that follow from the scheme's claims and the other keys."""
        detail = self.detail.strip().partition("\n")[0][:160].rstrip(".")
        why = ", ".join(filter(None, [self.status, detail, self.log]))
        security = info.security.upper()
        tuning = [flag for flag in self.own_flags if flag.startswith(("-O", "-f", "-m"))]
        applies = {
            notes.BROKEN(attack=info.broken): bool(info.broken),
            notes.WEAKENED(attack=info.weakened): bool(info.weakened),
            notes.NOT_FOR_USE(warning=info.warning): bool(info.warning),
            notes.CPA_ONLY(): "CPA" in security and "CCA" not in security,
            notes.PRIVATE_KECCAK(): self.keccak == "private",
            notes.OUTSIDE_COMMON_CODE(): self.keccak == "outside",
            notes.PAINTED(): self.memory_method == "painting",
            notes.OWN_FLAGS(flags=" ".join(tuning)): bool(tuning),
            notes.NO_KAT(): self.kat == "none",
            notes.FAILED(why=why): self.status.is_failure,
            notes.NOT_MEASURED(why=why): not (self.status.is_failure or self.status.has_value),
            notes.CATEGORY(caveat=info.category_note): bool(info.category_note),
            notes.UNKNOWN_KIND(): self.kind == "unknown",
        }
        return [*filter(applies.get, applies), *self.notes]


@dataclass
class EntryResults:
    """Everything that a run stores about one entry."""

    entry: Entry
    quantities: list[Quantity] = field(default_factory=list)
    # Rows for the folder's other tables, by file name, without the columns that name the entry.
    tables: dict[str, list[list[Any]]] = field(default_factory=dict)
    files: dict[str, str] = field(default_factory=dict)  # Texts, by their paths in the folder.


class RunInfo(BaseModel):
    """The contents of run.json."""

    format_version: int = FORMAT_VERSION
    kembench: str = ""
    commit: str = ""
    command: list[str] = []
    started: str = ""
    finished: str = ""
    interrupted: bool = False
    measured: list[str] = []
    message_bytes: int | None = None  # The length of the signed messages, if there were any.
    machine: Machine
    builds: dict[str, BuildInfo] = {}
    timing: TimingInfo | None = None
    packages: dict[str, str] = {}
    schemes: dict[str, SchemeInfo] = {}
    entries: list[Entry] = []
    failure_rates: list[dict[str, str | int | float]] = []
    notes: list[str] = []
