"""The contents of a results folder. docs/results.md describes each field."""

from typing import Literal, NamedTuple

from pydantic import BaseModel

FORMAT_VERSION = 2

KEM_OPERATIONS = ("keygen", "encaps", "decaps")
PKE_OPERATIONS = ("encrypt", "decrypt")
REJECT = "reject"  # Decapsulation of an invalid ciphertext, as samples.csv.gz names it.

KEY_COLUMNS = ["scheme", "implementation", "build"]
SUMMARY_COLUMNS = [*KEY_COLUMNS, "operation", "metric", "value", "low", "high", "unit", "status"]
PROFILE_COLUMNS = [*KEY_COLUMNS, "operation", "basis", "function", "group", "self", "inclusive"]
SYMBOL_COLUMNS = [*KEY_COLUMNS, "symbol", "section", "origin", "bytes"]
AUDIT_COLUMNS = [*KEY_COLUMNS, "operation", "kind", "function", "place"]
TIMELINE_COLUMNS = [*KEY_COLUMNS, "operation", "instructions", "stack", "heap", "heap_extra"]

# From each kind of finding in audit.csv to the metric that counts it.
AUDIT_METRICS = {
    "branch": "secret_branches",
    "address": "secret_addresses",
    "division": "divisions",
}

# `unknown` is code that kembench could not examine, such as a library's.
Kind = Literal["portable", "vectorised", "unknown"]
Keccak = Literal["common", "private", "outside"]


class Figure(NamedTuple):
    """One row of summary.csv, less the three columns that say whose it is."""

    operation: str
    metric: str
    value: float | None
    unit: str
    status: str = "ok"
    low: float | None = None
    high: float | None = None


class Machine(BaseModel):
    """The machine that ran the binaries. An empty string is a fact that it would not tell."""

    cpu: str
    architecture: str
    system: str
    os: str = ""
    cores: int = 0
    features: list[str] = []
    governor: str = ""
    turbo: str = ""
    smt: str = ""
    virtual: bool = False
    emulated: bool = False
    target: str = "local"
    core: int | None = None
    # Readings before and after the run, such as temperature and throttling.
    conditions: dict[str, str] = {}

    @property
    def known_smt(self) -> str:
        """A guest that sees no SMT may still share its cores."""
        return "" if self.virtual and self.smt == "off" else self.smt


class BuildInfo(BaseModel):
    compiler: str
    version: str
    flags: str


class TimingInfo(BaseModel):
    counter: str
    unit: str
    statistic: str
    precision: float | None = None  # The half-width aimed at, in percent.
    input_precision: float | None = None  # The same, where the cost depends on the input.
    # Whether the intervals allow for the variation between runs. Those of version 1.0.0 do not.
    covers_other_runs: bool = False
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


class SchemeInfo(BaseModel):
    family: str
    category: int | None = None
    category_note: str = ""  # What a reader must know wherever it is ranked by its category.
    security: str = ""
    standing: str = ""
    version: str = ""


class SourceInfo(BaseModel):
    """The state of an added scheme's folder when it was built."""

    sha256: str = ""  # Of the names and contents of its files.
    commit: str = ""  # Empty if git does not track the folder.
    modified: bool = False  # Whether its files differ from that commit.


class Entry(BaseModel):
    """One implementation of one scheme, in one build."""

    scheme: str
    implementation: str
    build: str
    kind: Kind = "portable"
    status: str = "ok"
    detail: str = ""
    log: str = ""
    keccak: Keccak | None = None
    kat: Literal["matched", "none"] | None = None
    kat_records: int = 0
    round_trips: int = 0
    audited: list[str] = []  # The operations whose branches and addresses were audited.
    source: SourceInfo | None = None
    libraries: dict[str, str] = {}  # The version of each linked library.
    noise: dict[str, str] = {}  # For each operation whose time is noisy, the cause and the cure.
    flags: str = ""
    sha256: str = ""
    memory_method: Literal["massif", "painting"] | None = None
    notes: list[str] = []


class Run(BaseModel):
    """run.json."""

    format_version: int = FORMAT_VERSION
    kembench: str = ""
    commit: str = ""
    command: list[str] = []
    started: str = ""
    finished: str = ""
    interrupted: bool = False
    measured: list[str] = []
    machine: Machine
    builds: dict[str, BuildInfo] = {}
    timing: TimingInfo | None = None
    packages: dict[str, str] = {}
    schemes: dict[str, SchemeInfo] = {}
    entries: list[Entry] = []
    failure_rates: list[dict[str, str | int | float]] = []
    notes: list[str] = []
