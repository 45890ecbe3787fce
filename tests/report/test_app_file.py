"""A file that the Android app saved opens like any run, and says where its times come from."""

import json

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import kembench
from kembench.results import app_file
from kembench.util.errors import KembenchError
from support import ROOT

STORED = ROOT / "tests" / "formats" / "app-1.json"  # Robolectric's, cancelled after three rounds.
KINDI, NEWHOPE = "kindi-256-3-4-2", "newhope512cca"
NATIVE = {"keygen": 100_040, "encaps": 200_040, "decaps": 300_040, "empty": 40}


def saved(factor=lambda _: 1):
    """30 rounds of known times. NewHope's are twice KINDI's, and each has one slow call."""
    fields = json.loads(STORED.read_text()) | {"cancelled": False}
    for times, entry in enumerate(fields["entries"], 1):
        entry["blocks"] = [
            {
                "round": number,
                "operation": name,
                "native_ns": (native := [time] * 6 + [time + 1, time + 2, 50 * time]),
                "java_ns": [each + 500 for each in native],
                "cpu_ns": 9 * (time + 960),
                "resident_bytes": 1000 * number,
                "core": 4 + number % 2,
            }
            for number in range(1, 31)
            for name, usual in NATIVE.items()
            for time in [round((usual - 40) * times * factor(number)) + 40]
        ]
    return fields


@pytest.fixture
def write(tmp_path):
    def to_file(fields, name="phone.json"):
        (tmp_path / name).write_text(json.dumps(fields))
        return tmp_path / name

    return to_file


def found(results, metric, operation="", scheme=KINDI):
    rows = results.summary.query("metric == @metric and operation == @operation")
    (row,) = rows[rows.scheme == scheme].itertuples()
    return row


def test_the_stored_file_keeps_every_sample():
    results, stored = kembench.load(STORED), json.loads(STORED.read_text())
    assert (results.problems, results.info.interrupted) == ([], True)
    blocks = [block for each in stored["entries"] for block in each["blocks"]]
    raw = [time for block in blocks for time in block["native_ns"] + block["java_ns"]]
    assert results.samples["count"].tolist() == raw
    assert {each.noise["keygen"].cause for each in results.info.entries} == {"few-rounds"}


def test_each_value_follows_from_the_samples(write):
    results = kembench.load(write(saved()))
    expected = {
        ("time", "encaps"): 200_000,
        ("wall", "decaps"): 300_000,
        ("total_time", ""): 600_000,
        ("java_time", "keygen"): 100_540,
        ("total_java_time", ""): 601_620,
        ("empty_call_time", ""): 540,
        ("app_cpu_time", "keygen"): 101_000,
        ("app_memory", "decaps"): 30_000,
        ("samples", "keygen"): 270,
        ("time_max", "keygen"): 50 * 100_040 - 40,
        ("ct_bytes", ""): 1792,
    }
    for (metric, operation), value in expected.items():
        row = found(results, metric, operation)
        assert (row.value, row.status) == (pytest.approx(value, abs=1), "ok"), metric
    assert found(results, "total_time", scheme=NEWHOPE).value == pytest.approx(1_200_000, abs=1)
    assert results.info.machine.conditions["cores used"] == "4 and 5"


def test_rounds_on_another_core_make_the_times_noisy(write, cli):
    file = write(saved(lambda number: 1 + number % 2))
    results = kembench.load(file)
    time = found(results, "time", "keygen")
    assert (time.status, time.low < 140_000, time.high > 160_000) == ("noisy", True, True)
    said = " ".join(cli("report", file, "--tables", "app")[1].split())
    assert "Let the phone cool" in said
    assert "kembench doctor" not in said


@pytest.mark.parametrize("step", [1, 10, 41.7, 52.08])
def test_the_clocks_step_is_found(write, step):
    fields, random = saved(), np.random.default_rng(0)
    for block in (block for entry in fields["entries"] for block in entry["blocks"]):
        starts = random.integers(0, 10**6, 9)
        ends = starts + random.integers(0, 4, 9) + block["native_ns"][0] // step
        block["native_ns"] = (np.floor(ends * step) - np.floor(starts * step)).astype(int).tolist()
    assert kembench.load(write(fields)).info.timing.step == pytest.approx(step, abs=2)


def test_every_output_says_that_an_app_took_the_times(write, cli, tmp_path):
    fields = saved()
    fields["conditions"][1]["thermal_status"] = 3  # In the middle, and at neither end.
    file = write(fields)
    before = file.read_bytes()
    assert cli("report", file)[0] == cli("report", file, "--paper", "llncs")[0] == 0
    assert cli("compare", file, "published:newhope", "--out", tmp_path / "compared")[0] == 0
    for name in ("report.md", "report.html", "tables/ranking.tex", "paper/method.tex"):
        text = (tmp_path / "phone-report" / name).read_text()
        assert "taken in an Android app" in text
        assert "severe thermal throttling" in text
    assert "Probes" not in (tmp_path / "phone-report/paper/method.tex").read_text()
    assert "taken in an Android app" in (tmp_path / "compared/compare.md").read_text()
    assert file.read_bytes() == before


def test_it_covers_the_theses_native_time(write):
    table = kembench.compare("published:newhope/pixel", write(saved()))
    assert table.query("operation == 'total'").ratio.item() == pytest.approx(1.2 / 6.5146, 1e-5)


def test_it_is_ranked_apart_from_a_runners_run(write, cli, tmp_path):
    example = ROOT / "results" / "example"
    status, said = cli("report", example, write(saved()), "--out", tmp_path / "both")
    assert (status, "(app)" in said) == (0, True)
    ranks = (tmp_path / "both/tables/totals.csv").read_text()
    (line,) = [each for each in ranks.splitlines() if KINDI in each and "fft" in each]
    assert line.split(",").count("1") == 2  # First on each, though the app's time is the longest.


def test_a_phone_that_translates_the_code_has_no_times(write):
    fields = saved()
    fields["built"]["machine"]["architecture"] = "aarch64"
    results = kembench.load(write(fields))
    assert {each.status for each in results.info.entries} == {"emulated"}
    assert set(results.summary.unit) == {"bytes"}


def test_a_file_as_an_editor_saves_it_reads_the_same(write, tmp_path):
    text = "\ufeff\r\n" + json.dumps(saved(), indent=2).replace("\n", "\r\n")
    (tmp_path / "phone (1).txt").write_bytes(text.encode())
    other = tmp_path / "phone (1).txt"
    assert kembench.load(other).summary.equals(kembench.load(write(saved())).summary)
    assert set(kembench.compare(other, write(saved())).ratio.dropna()) == {1}


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda x: x.pop("app_format_version"), "was not saved by the app"),
        (lambda x: x.update(app_format_version=2), "format version 2"),
        (lambda x: x["entries"][0].update(entry=99), "not those that the app was built with"),
        (lambda x: x["entries"][0]["blocks"][0]["java_ns"].pop(), "differ in length"),
        (lambda x: x["entries"][1]["blocks"][2].update(cpu_ns=-1), "entries.1.blocks.2.cpu_ns"),
    ],
)
def test_a_wrong_file_is_refused_with_the_place(write, change, message):
    change(fields := saved())
    with pytest.raises(KembenchError, match=message):
        kembench.load(write(fields))


def test_a_file_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(app_file, "MAX_BYTES", 1000)
    with pytest.raises(KembenchError, match="more than 1,000 bytes"):
        kembench.load(STORED)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=25)
@given(share=st.floats(0.001, 0.999))
def test_a_file_that_was_cut_is_refused(tmp_path, share):
    whole = STORED.read_bytes()
    (tmp_path / "cut.json").write_bytes(whole[: int(share * len(whole))])
    with pytest.raises(KembenchError, match="copy it whole"):
        kembench.load(tmp_path / "cut.json")
