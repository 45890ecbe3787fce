"""A real run of each format version. They must open, whole, in every release."""

import json

import pytest
from scipy.stats import trim_mean

from kembench.model.run import FORMAT_VERSION
from kembench.results.read import read
from support import ROOT, kembench

EXAMPLE = ROOT / "results" / "example"
FOLDERS = {version: ROOT / "tests" / "formats" / str(version) for version in (1, 2, 3, 4)}
WRONG_IN_FORMAT_4 = ("ml-dsa-44", "avx2")


def test_every_format_version_has_a_folder():
    assert list(FOLDERS) == list(range(1, FORMAT_VERSION + 1))


@pytest.mark.parametrize(("version", "folder"), FOLDERS.items())
def test_each_format_version_opens_whole(version, folder):
    assert json.loads((folder / "run.json").read_text())["format_version"] == version
    results = read(folder)
    results.load()
    assert results.problems == []
    assert len(results.summary) == len((folder / "summary.csv").read_text().splitlines()) - 1
    for table in (results.profiles, results.symbols, results.timeline):
        assert set(table.scheme) == set(results.info.schemes)

    kept = results.samples.query("kept == 1").groupby(["scheme", "implementation", "operation"])
    for row in results.summary.query("metric == 'time'").itertuples():
        if version == 4 and (row.scheme, row.implementation) == WRONG_IN_FORMAT_4:
            continue
        values = kept.get_group((row.scheme, row.implementation, row.operation)).value
        cut = 0 if row.operation == "sign" else 0.25
        assert row.value == pytest.approx(trim_mean(values, cut), rel=1e-5)


def test_format_4_keeps_the_counts_of_checks_and_a_failed_entry():
    results = read(FOLDERS[4])
    kindi = results.info.entries[0].checks
    assert (kindi.altered_inputs, kindi.invalid_inputs, kindi.rejection) == (3351, 516, "shown")
    failed = results.conformance.groupby(["scheme", "implementation"]).failed.sum()
    assert failed[WRONG_IN_FORMAT_4] > 0
    assert failed["kindi-256-3-4-2", "avx2"] == 0
    wrong = results.summary.query("metric == 'time' and status == 'kat-failed'")
    assert set(zip(wrong.scheme, wrong.implementation, strict=True)) == {WRONG_IN_FORMAT_4}
    assert wrong.value.isna().all()


def test_the_readme_shows_the_examples_own_table(tmp_path):
    done = kembench("report", EXAMPLE, "--out", tmp_path, env={"KEMBENCH_PLOTS": "0"})
    assert done.returncode == 0, done.stderr
    ranking = (tmp_path / "tables" / "ranking.md").read_text().splitlines()
    shown = [line for line in (ROOT / "README.md").read_text().splitlines() if "×" in line]
    assert len(shown) >= 10
    assert set(shown) <= set(ranking)


def test_a_guests_view_of_smt_is_not_reported_as_fact():
    guest = read(FOLDERS[1]).info.machine
    assert (guest.virtual, guest.smt, guest.known_smt) == (True, "off", "")
    assert guest.model_copy(update={"virtual": False}).known_smt == "off"
