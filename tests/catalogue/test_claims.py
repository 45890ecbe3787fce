"""The claims and KAT hashes in the catalogue, against sources that it does not read them from."""

import json
import re

import pytest
import yaml

from kembench.catalogue import packages
from kembench.catalogue.load import load

PQCLEAN = [each for each in load() if each.name == "clean" and "pqcrypto" in (each.package or "")]


def first(scheme):
    return next(each for each in load() if each.scheme == scheme)


@pytest.mark.parametrize("each", PQCLEAN, ids=lambda each: each.scheme)
def test_claims_and_implementations_agree_with_pqclean(each):
    spec = each.spec()
    upstream = yaml.safe_load((spec.api.parents[1] / "META.yml").read_bytes())
    assert each.info.category == upstream["claimed-nist-level"]
    assert each.info.security in upstream["claimed-security"]
    assert (spec.generator == "shake") == (upstream.get("nistkat-rng") == "hqc")
    ours = {other.name for other in load() if other.scheme == each.scheme}
    assert {listed["name"] for listed in upstream["implementations"]} <= ours


def test_kat_hashes_agree_with_liboqs():
    """liboqs publishes its own hashes of the first record and of 100, for the schemes it has."""

    def plain(name):
        return name.lower().removeprefix("classic").replace("-", "")

    file = packages.locate("oqs-sys") / "liboqs/tests/KATs/kem/kats.json"
    liboqs = {plain(name): hashes for name, hashes in json.loads(file.read_text()).items()}
    schemes = {plain(each.scheme): each.scheme for each in load()}
    assert liboqs.keys() <= schemes.keys()
    for name, hashes in liboqs.items():
        kats = first(schemes[name]).spec().kats
        assert kats[1] == hashes["single"], name
        assert kats.get(100, hashes["all"]) == hashes["all"], name


def test_bikes_claims_agree_with_liboqs():
    text = (packages.locate("oqs-sys") / "liboqs/src/kem/bike/kem_bike.c").read_text()
    claims = re.findall(r"alg_bike_(l\d);.*?nist_level = (\d);\s*kem->ind_cca = (\w+)", text, re.S)
    assert len(claims) == 3
    for level, category, is_cca in claims:
        info = first(f"bike-{level}").info
        assert (info.category, info.security == "CCA") == (int(category), is_cca == "true")


def test_only_x25519_is_without_a_kat():
    specs = {each.scheme: each.spec() for each in load()}
    assert [name for name, its in specs.items() if not its.kats and not its.vectors] == ["x25519"]
