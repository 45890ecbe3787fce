"""The failure probability, against independent values and a direct convolution."""

import json
import math
import re

import numpy as np
import pytest

from kembench.kindi.failure import Distribution, drift, log_tail, noise_terms
from kembench.kindi.parameters import SETS
from kindi.model import Model, inner_product, unpack
from support import ROOT, kembench

# Claimed, as printed, drift removed: from the separate model that made the vectors.
EXPECTED = {
    "kindi-256-3-4-2": (-192, -96.4, -140.7),
    "kindi-512-2-2-2": (-284, -46.6, -173.2),
    "kindi-512-2-4-1": (-165, -120.5, -153.3),
    "kindi-256-5-2-2": (-216, -22.2, -141.0),
    "kindi-512-3-2-1": (-276, -99.6, -243.4),
}


def table_rows(text):
    rows = re.findall(r"(kindi-[\d-]+)\W+?(-\d+)\W+?(-[\d.]+)\W+?(-[\d.]+)", text.replace("−", "-"))
    return {name: tuple(map(float, values)) for name, *values in rows}


def test_the_command_prints_the_table():
    done = kembench("failure-rate")
    assert done.returncode == 0
    assert table_rows(done.stdout) == EXPECTED


def test_the_command_prints_json():
    rows = json.loads(kembench("failure-rate", "--json").stdout)
    keys = ("claimed", "as_printed", "drift_removed")
    assert {row["scheme"]: tuple(row[key] for key in keys) for row in rows} == EXPECTED


def test_the_manual_has_the_same_table():
    assert table_rows((ROOT / "docs" / "kindi.md").read_text(encoding="utf-8")) == EXPECTED


def test_a_tail_equals_the_direct_convolution():
    kindi, j = SETS[3], 200
    terms = [(term, copies[j : j + 1]) for term, copies in noise_terms(kindi)]
    weights, lowest = np.ones(1), 0
    for term, (copies,) in terms:
        dense = np.bincount(term.values - term.values.min(), term.weights)
        lowest += copies * term.values.min()
        for _ in range(copies):
            weights = np.convolve(weights, dense)
    threshold = drift(kindi)[j] + 2048
    direct = math.log(weights[threshold - lowest :].sum())
    assert log_tail(terms, np.array([threshold]))[0] == pytest.approx(direct, abs=1e-6)


def test_noise_that_the_transform_cannot_resolve_is_refused():
    with pytest.raises(ArithmeticError):
        log_tail([(Distribution.uniform(-1, 2), np.array([20]))], np.array([10]))


def test_real_noise_has_the_mean_and_spread_that_are_assumed(kindi):
    model, generator, samples = Model(kindi), np.random.default_rng(6), []
    for _ in range(30):
        coins, s1 = generator.bytes(model.coins_bytes), generator.bytes(model.seed_bytes)
        ct = model.encaps(model.keypair(coins)[0], s1)[0]
        c = unpack(ct, kindi.k).reshape(kindi.rank + 1, -1)
        v = c[-1] - inner_product(c[:-1], model.secrets(coins[: model.seed_bytes])[0])
        samples.append((v + model.g // 2) % model.g - model.g // 2)
    variance = sum(
        copies[0] * (term.weights @ term.values**2 - (term.weights @ term.values) ** 2)
        for term, copies in noise_terms(kindi)
    )
    assert np.mean((samples - drift(kindi)) ** 2) == pytest.approx(variance, rel=0.2)
    assert np.mean(np.square(samples)) > 1.5 * variance
