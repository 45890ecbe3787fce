"""The tables that show whether a ranking holds, and comparisons across unlike symmetric code."""

import pandas as pd
import pytest

import kembench
from report.synthetic import Folder, table

BUILDS = {"gcc -O3": "common", "gcc -O3 +fastest": "fastest", "gcc -O3 +own": "own"}
CODE = {"portable": "PQClean", "vectorised": "PQClean under a sponge of whole words"}


def swept():
    made = Folder(builds=list(BUILDS))
    for name, setting in BUILDS.items():
        made.run.builds[name].symmetric = setting
    return made


def scale(made, scheme, build, factor):
    times = made.where(scheme, ["time", "total_time"]) & (made.summary["build"] == build)
    made.summary.loc[times, ["value", "low", "high"]] *= factor


def test_a_pair_swaps_only_if_each_is_clearly_faster_somewhere(tmp_path, cli):
    made = swept()
    scale(made, "kindi-256-3-4-2", "gcc -O3 +fastest", 0.7)  # From behind ML-KEM to ahead of it.
    scale(made, "ml-kem-1024", "gcc -O3 +own", 0.799)  # Ahead of KINDI, but within the intervals.
    status, said = cli("report", made.write(tmp_path))
    assert status == 0
    found = table(tmp_path, "symmetric")
    kindi, rival = found.loc["kindi-256-3-4-2", "avx2"], found.loc["ml-kem-768", "avx2"]
    assert [kindi[f"{name} rank"] for name in BUILDS.values()] == [2, 1, 2]
    assert [rival[f"{name} rank"] for name in BUILDS.values()] == [1, 2, 1]
    assert kindi["fastest total (est-cycles)"] == pytest.approx(70_000)
    assert found["swaps with"].dropna().to_dict() == {
        ("kindi-256-3-4-2", "avx2"): "ml-kem-768 avx2",
        ("ml-kem-768", "avx2"): "kindi-256-3-4-2 avx2",
    }
    sentence = (
        "ml-kem-768 avx2 is faster than kindi-256-3-4-2 avx2 under common and own, "
        "and slower under fastest."
    )
    assert sentence in " ".join(said.split())
    assert sentence in (tmp_path / "report.md").read_text().replace("\\", "")


def test_a_failed_row_swaps_with_nothing_and_one_setting_gives_no_table(tmp_path, cli):
    made = swept()
    next(
        e for e in made.run.entries if e.key == ("ml-kem-768", "avx2", "gcc -O3 +own")
    ).status = "crashed"
    status, said = cli("report", made.write(tmp_path / "swept"))
    assert (status, "No pair swaps." in said) == (0, True)
    assert table(tmp_path / "swept", "symmetric").loc["kindi-256-3-4-2", "avx2"]["own rank"] == 1
    assert cli("report", Folder().write(tmp_path / "one"))[0] == 0
    assert not (tmp_path / "one" / "tables" / "symmetric.csv").exists()


def test_time_outside_hashing_weighs_each_operation_by_its_time(tmp_path, cli):
    made = Folder()
    for scheme, shares in {"ml-kem-768": (80, 60, 50), "kindi-256-3-4-2": (90, 90, 90)}.items():
        for operation, share in zip(("keygen", "encaps", "decaps"), shares, strict=True):
            made.add(scheme, operation, "time_share_hashing", share, "percent")
    assert cli("report", made.write(tmp_path))[0] == 0
    found = table(tmp_path, "hashing")
    row = found.loc["ml-kem-768", "avx2"]
    assert row["outside hashing time (est-cycles)"] == pytest.approx(80_000 * (0.05 + 0.14 + 0.2))
    assert (row["hashing (percent)"], row["outside hashing rank"]) == (pytest.approx(61), 2)
    assert row["Keccak permutations single (count)"] == 36
    assert pd.isna(found.loc["saber", "avx2"]["outside hashing time (est-cycles)"])


@pytest.mark.parametrize(
    ("first", "second", "words"),
    [
        (("common", CODE), ("own", CODE), "A has --symmetric common, and B has own."),
        (("fastest", {"AES": "x"}), ("fastest", {"AES": "y"}), "AES (x in A; y in B)"),
        (("common", CODE), ("common", CODE), ""),
    ],
)
def test_a_comparison_says_when_the_symmetric_code_differs(tmp_path, cli, first, second, words):
    folders = []
    for name, (setting, code) in {"a": first, "b": second}.items():
        made = Folder()
        for build in made.run.builds.values():
            build.symmetric, build.symmetric_code = setting, code
        folders.append(made.write(tmp_path / name))
    notes = kembench.compare(*folders).attrs["symmetric"]
    assert [words in note for note in notes] == [True] * bool(words)
    if words:
        assert words in " ".join(cli("compare", *folders, "--out", tmp_path / "out")[1].split())
