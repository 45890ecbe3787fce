"""The probability that an honest KINDI ciphertext fails to decrypt.

The symbols are those of docs/kindi.md, with L for the rank and e for the ciphertext's errors.
Decryption rounds g*s[0] + noise, where noise = <r' + w - dropped, s> - <e, r> + e[L] and `dropped`
is the low t bits that the public key omits. In coefficient j, L(j + 1) of the Ln products are added
and the rest are subtracted, because x^n = -1. The terms are assumed independent and the key random,
and the n coefficients are combined by a union bound.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kembench.kindi.parameters import SETS, ParameterSet

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]

_PERIOD = 1 << 14  # The DFT's length: far wider than any set's noise, so aliasing is negligible.
_FREQUENCIES = 384  # The DFT's terms that are computed. log_tail checks that the rest are tiny.


@dataclass(frozen=True)
class Distribution:
    """A distribution on a few integers. Its operators combine independent random variables."""

    values: Integers
    weights: Floats

    @staticmethod
    def uniform(start: int, stop: int) -> "Distribution":
        return Distribution(np.arange(start, stop), np.full(stop - start, 1 / (stop - start)))

    def _combine(self, other: "Distribution", operation: np.ufunc) -> "Distribution":
        outcomes = operation.outer(self.values, other.values).ravel()
        values, which = np.unique(outcomes, return_inverse=True)
        weights = np.bincount(which, np.outer(self.weights, other.weights).ravel())
        return Distribution(values, weights.astype(np.float64))

    def __add__(self, other: "Distribution") -> "Distribution":
        return self._combine(other, np.add)

    def __sub__(self, other: "Distribution") -> "Distribution":
        return self._combine(other, np.subtract)

    def __mul__(self, other: "Distribution") -> "Distribution":
        return self._combine(other, np.multiply)

    def __neg__(self) -> "Distribution":
        return Distribution(-self.values, self.weights)

    def tilted(self, tilts: Floats) -> Floats:
        """The weights times exp(tilt * value), one row for each tilt."""
        rows: Floats = self.weights * np.exp(np.outer(tilts, self.values))
        return rows


Terms = Sequence[tuple[Distribution, Integers]]
"""Several sums of independent variables: each distribution, and how often it occurs in each."""


def _saddle_points(terms: Terms, thresholds: Integers) -> Floats:
    """For each sum, the exponential tilt that moves its mean to its threshold."""
    low, high = np.zeros(len(thresholds)), np.ones(len(thresholds))
    for _ in range(16):
        middle = (low + high) / 2
        mean = np.zeros(len(thresholds))
        for term, copies in terms:
            rows = term.tilted(middle)
            mean += copies * (rows * term.values).sum(axis=1) / rows.sum(axis=1)
        low, high = np.where(mean < thresholds, (middle, high), (low, middle))
    return high


def log_tail(terms: Terms, thresholds: Integers) -> Floats:
    """ln P(sum >= threshold) for each sum, where the threshold is far above the mean.

    The convolution is computed as a product of discrete Fourier transforms. Rounding errors would
    swamp a tail of 2^-200, so each distribution is first tilted exponentially to centre the sum on
    its threshold. The tilt is undone exactly: this is not a Gaussian or saddle-point approximation.
    """
    tilts = _saddle_points(terms, thresholds)
    angles = 2 * np.pi * np.arange(_FREQUENCIES) / _PERIOD
    log_z = tilts[:, None] + 1j * angles
    exponent = -thresholds[:, None] * log_z
    for term, copies in terms:
        waves = np.exp(1j * np.outer(term.values, angles))
        exponent += copies[:, None] * np.log(term.tilted(tilts) @ waves)
    scale = exponent[:, 0].real
    spectrum = np.exp(exponent - scale[:, None]) / (1 - np.exp(-log_z))
    total = 2 * spectrum.real.sum(axis=1) - spectrum[:, 0].real  # Negative angles are conjugates.
    truncated = np.abs(spectrum[:, -1]) > 1e-9 * total
    aliased = -tilts * _PERIOD > scale - 30  # The bulk, one period away, must not reach the tail.
    if np.any(truncated | aliased):
        raise ArithmeticError("this noise is too narrow or too wide for the transform's size")
    result: Floats = scale + np.log(total / _PERIOD)
    return result


def noise_terms(kindi: ParameterSet) -> Terms:
    """The terms of the decryption noise in each of the n coefficients."""
    small = Distribution.uniform(-kindi.p, kindi.p)
    step = 1 << kindi.t
    key_error = small + Distribution.uniform(-step // 2, step // 2) - Distribution.uniform(0, step)
    product = key_error * small - small * small
    positive = kindi.rank * np.arange(1, kindi.n + 1)
    return [
        (product, positive),
        (-product, kindi.rank * kindi.n - positive),
        (small, np.ones_like(positive)),
    ]


def drift(kindi: ParameterSet) -> Integers:
    """The drift of docs/kindi.md: the noise's mean, which decryption subtracts."""
    return (kindi.rank << kindi.t) * (2 * np.arange(kindi.n) + 2 - kindi.n) // 4


def log2_failure(kindi: ParameterSet, *, remove_drift: bool) -> float:
    """log2 of the union bound on some coefficient's noise leaving [-g/2, g/2)."""
    limit = 1 << (kindi.k - kindi.m - 1)
    centre = drift(kindi) * remove_drift
    terms = noise_terms(kindi)
    above = log_tail(terms, centre + limit)
    below = log_tail([(-term, copies) for term, copies in terms], limit + 1 - centre)
    return float(np.logaddexp.reduce(np.concatenate([above, below]))) / math.log(2)


def failure_table() -> list[dict[str, Any]]:
    """For each set, log2 of the failure probability: as the specification claims, for its
    algorithms as printed, and with the drift removed as in this project's decryption."""
    return [
        {
            "scheme": kindi.name,
            "claimed": float(kindi.claimed_failure),
            "as_printed": round(log2_failure(kindi, remove_drift=False), 1),
            "drift_removed": round(log2_failure(kindi, remove_drift=True), 1),
        }
        for kindi in SETS
    ]
