"""Timing options: the precision to reach and the time allowed."""

from dataclasses import dataclass

STATISTICS = {"iqm": "interquartile mean", "median": "median", "mean": "mean"}


@dataclass(frozen=True)
class Effort:
    counter: str | None = None
    statistic: str = "iqm"
    precision: float | None = None  # The half-width of the interval, in percent.
    budget: float | None = None  # Seconds. Without it, in proportion to the implementations.
    iterations: int | None = None  # A fixed number of samples, all kept and none scaled.
    quick: bool = False
    recalibrate: bool = False

    def goal(self, *, input_dependent: bool) -> float:
        """The precision to reach, in percent."""
        if self.precision is not None:
            return self.precision
        if input_dependent:
            return 6 if self.quick else 3
        return 2 if self.quick else 0.5

    @property
    def least_groups(self) -> int:
        """A time is not `ok` unless it rests on this many independent groups of inputs."""
        return 3 if self.quick else 6

    def default_budget(self, implementations: int) -> float:
        """In seconds."""
        return max(3, 0.25 * implementations) if self.quick else max(20, 0.65 * implementations)
