"""What the round trips show of the time that an operation takes."""

from pydantic import BaseModel

# An operation is input-dependent if the standard deviation between its inputs is over this share of
# their mean.
LEAST_SPREAD = 0.03


class Cost(BaseModel):
    """bench/checks/costs.h explains how these are found. They are rough, and are never reported."""

    nanoseconds: int = 0  # The mean of one call.
    spread: int = 0  # The standard deviation, in thousandths of the mean.
    repeats: bool = True  # Whether a slow call is slow again on the same input.

    @property
    def known_spread(self) -> float:
        """As a share of the mean, or 0 if it is too small to count."""
        return self.spread / 1000 if self.spread / 1000 > LEAST_SPREAD else 0
