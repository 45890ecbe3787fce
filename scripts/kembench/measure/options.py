"""Timing options: the precision to reach and the time allowed."""

import math
import re
from dataclasses import dataclass

from kembench.util import paths
from kembench.util.errors import UsageError
from kembench.util.names import match_names

STATISTICS = {"iqm": "interquartile mean", "median": "median", "mean": "mean"}


def check_counter(name: str | None) -> None:
    """Refuse a name that no system's counter has. Only a runner can tell which of them work."""
    sources = sorted((paths.ROOT / "platforms").glob("counter_*.c"))
    text = "".join(source.read_text(encoding="utf-8") for source in sources)
    match_names([name or "*"], re.findall(r'struct counter \w+ = \{\s*"([^"]+)"', text), "counter")


def parse_statistic(text: str | None) -> str | None:
    return match_names([text], list(STATISTICS), "statistic")[0] if text else None


def parse_precision(given: str | float | None) -> float | None:
    if given is None or given == "":
        return None
    try:
        percent = float(str(given).strip("±% "))
    except ValueError:
        percent = math.nan
    if not 0.01 <= percent <= 50:
        raise UsageError(f"--precision '{given}': give a percentage from 0.01 to 50, such as 0.5.")
    return percent


@dataclass(frozen=True)
class TimingOptions:
    counter: str | None = None
    statistic: str | None = None
    precision: float | None = None  # The half-width of the interval, in percent.
    budget: float | None = None  # Seconds, for all the measurements that repeat.
    iterations: int | None = None  # A fixed number of samples, all kept and none scaled.
    quick: bool = False
    recalibrate: bool = False

    def __post_init__(self) -> None:
        check_counter(self.counter)
        if self.budget is not None and not 0.1 <= self.budget <= 604_800:
            raise UsageError(
                f"--budget {self.budget}: give from 0.1 to 604,800 seconds, such as 60."
            )
        if self.iterations is not None and not 1 <= self.iterations <= 1_000_000:
            raise UsageError(f"--iterations {self.iterations}: give from 1 to 1,000,000.")

    def goal(self, *, input_dependent: bool) -> float:
        """The precision to reach, in percent."""
        if self.precision is not None:
            return self.precision
        if input_dependent:
            return 6 if self.quick else 3
        return 2 if self.quick else 0.5

    def statistic_for(self, *, input_dependent: bool) -> str:
        """Only the mean counts the slow inputs, so it is the default where there are any."""
        return self.statistic or ("mean" if input_dependent else "iqm")

    @property
    def least_groups(self) -> int:
        """A time is not `ok` unless it rests on this many independent groups of inputs."""
        return 3 if self.quick else 6

    def default_budget(self, round_seconds: float) -> float:
        """The seconds for one measurement, given those that a round of all its rows takes."""
        if self.iterations:
            return math.inf
        return max(3, 18 * round_seconds) if self.quick else max(20, 45 * round_seconds)
