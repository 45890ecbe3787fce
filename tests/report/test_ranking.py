import re

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import kembench
from kembench.analysis.inference import Observation, clusters, holm, welch
from kembench.analysis.ranking import rank, ratio
from kembench.analysis.rows import Row
from kembench.model.run import Entry, Quantity
from kembench.model.scheme import SchemeInfo
from report.synthetic import SCHEMES, Folder, table


def quantity(value, spread=0.0, unit="cycles", status="ok"):
    return Quantity("", "total_time", value, unit, status, value - spread, value + spread)


def ranks(*values):
    rows = [
        Row(Entry(scheme=str(i), implementation="c", build="b"), SchemeInfo(family="F", category=1))
        for i in range(len(values))
    ]
    found = {each.row: each.rank for each in rank(dict(zip(rows, values, strict=True)))}
    return [found[row] for row in rows]


def test_overlapping_intervals_share_a_rank():
    assert ranks(quantity(100, 1), quantity(101.5, 1), quantity(103, 1), quantity(200, 1)) == [
        1,
        1,
        2,
        4,
    ]


def test_unlike_units_are_not_ranked_against_each_other():
    assert ranks(quantity(100), quantity(5, unit="ns"), quantity(200)) == [1, 1, 2]
    assert ratio(quantity(100), quantity(5, unit="ns")) is None


def test_a_noisy_interval_that_reaches_zero_does_not_win():
    assert ranks(quantity(100, 1), quantity(1e6, 2e6, status="noisy")) == [1, 2]


@given(st.lists(st.tuples(st.integers(100, 130), st.integers(0, 9)), min_size=1, max_size=9))
def test_ranks_follow_the_intervals_in_any_order(pairs):
    values = [quantity(*pair) for pair in pairs]
    found = ranks(*values)
    assert min(found) == 1
    assert ranks(*reversed(values)) == found[::-1]
    for one, own in zip(values, found, strict=True):
        for other, theirs in zip(values, found, strict=True):
            assert own < theirs or one.high >= other.low
        assert own == 1 + sum(other.high < one.low for other in values)


def test_rows_are_ranked_within_category_and_kind(cli, tmp_path):
    assert cli("report", Folder().write(tmp_path))[0] == 0
    ranking = table(tmp_path, "ranking")
    assert ranking["rank"].xs("avx2", level="impl").to_dict() == {
        "ml-kem-768": 1,
        "kindi-256-3-4-2": 2,
        "saber": 3,
        "kindi-512-2-2-2": 1,
        "ml-kem-1024": 2,
    }
    assert ranking.loc[("ml-kem-768", "clean"), "rank"] == 1
    assert ranking.loc[("saber", "clean"), "vs best (ratio)"] == 170 / 80


@pytest.mark.parametrize("status", ["kat-failed", "unsupported", "emulated", "interrupted"])
def test_a_row_that_did_not_finish_is_shown_and_never_ranked(cli, tmp_path, status):
    made = Folder()
    made.entry("ml-kem-768").status = status
    _, said = cli("report", made.write(tmp_path), "--tables", "ranking")
    ranking = table(tmp_path, "ranking")
    assert ranking.loc[("ml-kem-768", "avx2"), ["rank", "vs best (ratio)"]].isna().all()
    assert ranking.loc[("kindi-256-3-4-2", "avx2"), ["rank", "vs best (ratio)"]].eq(1).all()
    assert f"(x) Not ranked: {status}." in said
    assert re.search(r"ml-kem-768 \(x\) +avx2", said)
    timed = ranking["total (est-cycles)"].notna()["ml-kem-768", "avx2"]
    assert timed == (status in ("unsupported", "interrupted"))


def test_a_scheme_without_a_category_is_placed_but_not_ranked(cli, tmp_path):
    folder = Folder(SCHEMES | {"x25519": ("X", None, 9e4, 32, 32)}).write(tmp_path)
    _, said = cli("report", folder, "--tables", "ranking")
    assert table(tmp_path, "ranking").loc["x25519", "rank"].isna().all()
    assert "2nd of 4 in category 3 and 1st of 3 in category 5" in said


def test_welch_agrees_with_scipy():
    samples = [10.1, 9.8, 10.4, 10.0, 9.9], [10.9, 10.2, 11.5, 10.4, 10.6, 11.0, 10.1]
    observations = [
        Observation(stats.tmean(x), stats.sem(x) * stats.t.ppf(0.975, len(x) - 1), len(x))
        for x in samples
    ]
    exact = [(Observation(5, 0, 4), Observation(value, 0, 4)) for value in (5, 6)]
    expected = stats.ttest_ind(*samples, equal_var=False).pvalue
    assert welch([observations, *exact]) == pytest.approx([expected, 1, 0])


def test_holm_steps_down():
    assert holm([0.04, 0.01, 0.03, 0.6]) == pytest.approx([0.09, 0.04, 0.09, 0.6])


def test_equal_schemes_tie_and_do_not_differ_significantly(cli, tmp_path):
    schemes = {
        name: ("F", 1, total, 1, 1) for name, total in (("a", 1e5), ("b", 100_100), ("c", 2e5))
    }
    cli("report", Folder(schemes).write(tmp_path))
    assert list(table(tmp_path, "ranking")["rank"]) == [1, 1, 1, 1, 3, 3]
    tests = table(tmp_path, "significance").groupby("first")["keygen p"]
    assert tests.min()["a"] > 0.5
    assert tests.max()["b"] < 1e-6


def test_clusters_are_groups_where_the_samples_have_them_and_processes_otherwise(cli, tmp_path):
    made = Folder({"a": ("F", 1, 1e5, 1, 1), "b": ("F", 1, 100_800, 1, 1)})
    path, p_values = made.write(tmp_path) / "samples.csv.gz", []
    by_process = pd.read_csv(path)
    by_group = by_process.assign(group=by_process["slice"] // 4)
    for samples, count, unit in ((by_process, 8, "worker process"), (by_group, 2, "cluster of")):
        made.run.timing.repeats_inputs = samples is by_group
        made.write(tmp_path)
        samples.to_csv(path, index=False)
        assert set(clusters(kembench.load(tmp_path).samples).values()) == {count}
        cli("report", tmp_path)
        tests = table(tmp_path, "significance")
        assert f"t-test with the {unit}" in tests["caption"][0]
        p_values.append(tests["keygen p"][0])
        pair = [Observation(total / 4, 0.003 * total / 4, count) for total in (1e5, 100_800)]
        assert p_values[-1] == pytest.approx(6 * welch([pair])[0])
    assert p_values[0] != pytest.approx(p_values[1])
