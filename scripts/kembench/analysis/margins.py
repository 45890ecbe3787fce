"""How two values differ, as far as their intervals can support it."""

from typing import NamedTuple

from kembench.analysis.ranking import NOISE_LIMIT, amount, half_width, ranking_bounds, ratio
from kembench.analysis.rows import is_noisy
from kembench.model import metrics
from kembench.model.run import Quantity

_SAME = 0.005  # Exact values that are closer than this count as equal.
_WIDEST = 0.1  # The half-width of a ratio's interval, beyond which only its nearer end is stated.


class Margin(NamedTuple):
    sign: int  # -1 if the first is clearly the smaller, 1 if it is clearly the larger, else 0.
    is_noisy: bool
    ratio: float = 1
    error: float = 0  # Half the width of the ratio's interval.
    is_least: bool = False  # `ratio` is the least difference that the intervals allow.

    @property
    def is_tie(self) -> bool:
        """A noisy time overlaps with much that it does not equal, so it ties with nothing."""
        return not (self.sign or self.is_noisy)


def _bounds(quantity: Quantity) -> tuple[float, float]:
    if is_noisy(quantity) and quantity.low is None:
        return amount(quantity) / NOISE_LIMIT, amount(quantity) * NOISE_LIMIT
    return ranking_bounds(quantity)


def margin(own: Quantity, other: Quantity) -> Margin:
    (own_low, own_high), (low, high) = _bounds(own), _bounds(other)
    noisy, quotient = is_noisy(own) or is_noisy(other), ratio(own, other)
    sign = (high < own_low) - (own_high < low)
    if not (quotient and sign) or (
        metrics.find(own.metric).exact and abs(amount(quotient) - 1) < _SAME
    ):
        return Margin(0, noisy)
    spread = half_width(quotient)
    error = spread * amount(quotient)
    is_wide = spread > _WIDEST or error >= abs(amount(quotient) - 1)
    if is_wide or (is_noisy(quotient) and quotient.low is None):
        return Margin(sign, noisy, own_low / high if sign > 0 else own_high / low, is_least=True)
    return Margin(sign, noisy, amount(quotient), error)
