"""Why a time is noisy, and what would help."""

from enum import Enum

from pydantic import BaseModel, ConfigDict, computed_field

from kembench.util.text import capitalised

# A run cannot see what stays the same from its start to its end, such as the load that other
# machines put on a shared cache. `check_timing.py repeat` tests this allowance for it.
BETWEEN_RUNS = 0.003


class Cause(str, Enum):
    """Each has its name in run.json, its description and its cure."""

    description: str
    cure: str

    DISTURBED = (
        "disturbed",
        "the core was often disturbed",
        "Stop other work or raise --budget; `kembench doctor` says what else helps.",
    )
    FEW_PROCESSES = (
        "few-processes",
        "the budget allowed too few processes",
        "Raise --budget, or select fewer schemes.",
    )
    UNREPEATABLE = (
        "unrepeatable",
        "calls on the same input took different times",
        "Stop other work. On an idle machine, look for a cost that depends on earlier calls.",
    )
    TOO_LONG = (
        "too-long",
        "the core seldom stayed undisturbed, at one frequency, for a whole call",
        "Stop other work, and fix the frequency (see `kembench doctor`).",
    )
    KEEPS_DISTURBED = (
        "keeps-disturbed",
        "--iterations keeps disturbed samples",
        "Leave it out for times that repeat.",
    )
    RESOLUTION = (
        "resolution",
        "the counter's steps are too coarse for so short a call",
        "Use a cycle counter (see `kembench doctor`), or loosen --precision.",
    )
    FREQUENCY = (
        "frequency",
        "the core's frequency varied, and this unit follows it",
        "Fix the frequency (see `kembench doctor`), time in cycles, or loosen --precision.",
    )
    BEYOND_ONE_RUN = (
        "beyond-one-run",
        f"no single run can promise better than ±{100 * BETWEEN_RUNS:g}%",
        "Loosen --precision.",
    )
    FEW_INPUTS = (
        "few-inputs",
        "the cost depends on the input, and too few inputs were timed",
        "Raise --budget, or loosen --precision.",
    )
    PROCESSES_DIFFER = (
        "processes-differ",
        "the time differs from one process to the next",
        "Raise --budget, or select fewer schemes.",
    )
    FEW_ROUNDS = (
        "few-rounds",
        "the app was cancelled after too few rounds",
        "Measure again, and keep the app in front until it has finished.",
    )
    ROUNDS_DIFFER = (
        "rounds-differ",
        "the time in the app differs from one round to the next",
        "Let the phone cool, close other apps, and measure again.",
    )
    UNKNOWN = (
        "unknown",
        "the cause is not known",
        "Measure again for longer, or on an idle machine; `kembench doctor` gives advice.",
    )

    def __new__(cls, name: str, description: str = "", cure: str = "") -> "Cause":
        member = str.__new__(cls, name)
        member._value_, member.description, member.cure = name, description, cure
        return member

    @property
    def more_samples_help(self) -> bool:
        return self not in (Cause.RESOLUTION, Cause.FREQUENCY, Cause.BEYOND_ONE_RUN)

    @property
    def longer_run_helps(self) -> bool:
        return self.more_samples_help and self not in (Cause.UNREPEATABLE, Cause.TOO_LONG)

    @property
    def advice(self) -> str:
        return f"{self.description}. {self.cure}"


class Noise(BaseModel):
    model_config = ConfigDict(frozen=True)

    cause: Cause
    evidence: str  # The figure that shows it.

    @computed_field  # type: ignore[prop-decorator]
    @property
    def text(self) -> str:
        return f"{capitalised(self.cause.description)} ({self.evidence}). {self.cause.cure}"
