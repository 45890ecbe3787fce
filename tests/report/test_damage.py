import csv
import json
import tracemalloc

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kembench.analysis.rows import rows_of
from kembench.results.columns import SUMMARY_COLUMNS
from kembench.results.read import read
from report.synthetic import Folder, table


def cut(path, share=0.5):
    path.write_bytes(path.read_bytes()[: int(share * path.stat().st_size)])


def edit_run(path, change):
    fields = json.loads(path.read_text())
    change(fields)
    path.write_text(json.dumps(fields))


def replace(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new, 1))


def append(path, line):
    path.write_text(f"{path.read_text()}{line}\n")


DAMAGE = {
    "samples.csv.gz cannot be read": lambda run: cut(run / "samples.csv.gz"),
    "memory.csv.gz cannot be read": lambda run: (run / "memory.csv.gz").write_text("no gzip"),
    "profiles.csv is missing": lambda run: (run / "profiles.csv").unlink(),
    "its header lacks the columns": lambda run: (run / "symbols.csv").write_text("a;b\n1;2\n"),
    "summary.csv ends inside a line": lambda run: cut(run / "summary.csv", 0.7),
    "run.json cannot be read": lambda run: cut(run / "run.json"),
    "where a number belongs": lambda run: replace(run / "summary.csv", ",170000.0,", ",lots,"),
    "runs backwards": lambda run: replace(run / "summary.csv", ",169490.0,", ",1e9,"),
    "a value outside its own interval in 1 of its rows": lambda run: replace(
        run / "summary.csv", ",170000.0,", ",17000.0,"
    ),
    "two values for one metric": lambda run: append(
        run / "summary.csv", "saber,avx2,gcc-O3,,total_time,5,4,6,est-cycles,ok"
    ),
    "format version 99, newer than": lambda run: edit_run(
        run / "run.json", lambda fields: fields.update(format_version=99, timing=[], novel=1)
    ),
    "entries.5.kind is left out": lambda run: edit_run(
        run / "run.json", lambda fields: fields["entries"][5].update(kind="quantum")
    ),
}


@pytest.mark.parametrize("message", DAMAGE)
def test_damage_is_named_and_the_rest_is_shown(cli, tmp_path, message):
    Folder().write(tmp_path)
    (tmp_path / "report.md").write_text("made while the folder was whole")
    DAMAGE[message](tmp_path)
    status, said = cli("report", tmp_path)
    assert status == 1
    assert message in said
    assert message in (tmp_path / "salvaged" / "report.html").read_text()
    assert (tmp_path / "report.md").read_text() == "made while the folder was whole"
    totals = table(tmp_path / "salvaged", "ranking")["total (est-cycles)"]
    assert totals["kindi-256-3-4-2", "avx2"] == 100_000


def test_nothing_is_ranked_without_its_category_and_kind(cli, tmp_path):
    (Folder().write(tmp_path) / "run.json").unlink()
    assert cli("report", tmp_path)[0] == 1
    assert "rank" not in table(tmp_path, "ranking")


def test_run_json_alone_still_lists_the_implementations(cli, tmp_path):
    (Folder().write(tmp_path) / "summary.csv").unlink()
    assert "summary.csv is missing" in cli("report", tmp_path)[1]
    assert len(table(tmp_path, "implementations")) == 10


def test_what_is_no_run(cli, tmp_path):
    assert cli("report", tmp_path / "absent") == (
        2,
        f"{tmp_path / 'absent'} does not exist. Name a folder that `kembench run` wrote.",
    )
    run = Folder().write(tmp_path / "monday")
    assert f"The newest run in it is {run}" in cli("report", tmp_path)[1]
    for name in ("run.json", "summary.csv"):
        (run / name).write_bytes(b"\xff\x00")
    status, said = cli("report", run)
    assert status == 1
    assert "no results that can be shown" in said


def test_a_file_past_the_limit_is_not_read(tmp_path, monkeypatch):
    results = read(Folder().write(tmp_path))
    monkeypatch.setattr("kembench.results.read.MAX_BYTES", 1000)
    assert results.samples.empty
    assert "holds more than" in results.problems[0]


def test_a_summary_saved_on_windows_reads_the_same(tmp_path):
    before = read(Folder().write(tmp_path)).summary
    path = tmp_path / "summary.csv"
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n") + b",,,,,,,,,\r\n")
    results = read(tmp_path)
    assert results.summary.equals(before)
    assert not results.problems


def save_again(path, delimiter, spell=str, above="", **dialect):
    rows = list(csv.reader(path.read_text().splitlines()))
    for row in rows[1:]:
        row[5:8] = [cell and spell(float(cell)) for cell in row[5:8]]
    with path.open("w", encoding="utf-8-sig", newline="") as stream:
        stream.write(above)
        csv.writer(stream, delimiter=delimiter, **dialect).writerows(rows)
    path.write_bytes(path.read_bytes().rstrip())


def german(value):
    return f"{value:,}".translate(str.maketrans(",.", ".,")).removesuffix(",0")


@pytest.mark.parametrize(
    "saved",
    [
        {"delimiter": ";"},
        {"delimiter": "\t", "above": "Results\r\n\r\n"},
        {"delimiter": ";", "spell": lambda value: str(value).replace(".", ","), "above": "sep=;\n"},
        {"delimiter": ";", "spell": german},
        {"delimiter": ",", "spell": german, "quoting": csv.QUOTE_ALL},
        {"delimiter": ",", "spell": "{:,}".format},
        {"delimiter": ";", "spell": lambda value: f"{value:.14E}".replace(".", ",")},
    ],
)
def test_a_summary_saved_by_a_spreadsheet_reads_the_same(tmp_path, saved):
    made = Folder({"a": ("F", 1, 123_456, 1184, 768)})
    made.summary.loc[made.where("a", ["time_sd"]), "value"] = -1.125
    before = read(made.write(tmp_path)).summary.reset_index(drop=True)
    save_again(tmp_path / "summary.csv", **saved)
    results = read(tmp_path)
    pd.testing.assert_frame_equal(results.summary.reset_index(drop=True), before, rtol=1e-12)
    assert not results.problems


def test_spaces_after_commas_and_stray_lines_change_nothing(tmp_path):
    before = read(Folder().write(tmp_path)).summary
    path = tmp_path / "summary.csv"
    path.write_text(path.read_text().replace(",", ", ") + "   \n\nChecked on Monday\n")
    results = read(tmp_path)
    assert results.summary.equals(before)
    assert not results.problems


def test_an_ambiguous_number_is_not_guessed(tmp_path):
    (Folder().write(tmp_path) / "summary.csv").write_text(
        f"{';'.join(SUMMARY_COLUMNS)}\nsaber;avx2;gcc-O3;keygen;time;1.184;;;cycles;ok\n"
    )
    results = read(tmp_path)
    assert results.summary.empty
    assert "in row 2, '1.184' could be 1.184 or 1184" in results.problems[0]


def test_reading_reserves_only_what_the_files_need(tmp_path):
    Folder().write(tmp_path)
    tracemalloc.start()
    read(tmp_path).load()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 50e6


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    folder = Folder({"a": ("F", 1, 1e5, 800, 768)}).write(tmp_path_factory.mktemp("whole"))
    return folder, {path: path.read_bytes() for path in folder.iterdir()}, rows_of(read(folder))


@settings(max_examples=30)
@given(st.sampled_from(["summary.csv", "run.json"]), st.floats(0, 1))
def test_a_cut_anywhere_never_changes_a_value(whole, name, share):
    folder, files, rows = whole
    for path, data in files.items():
        path.write_bytes(data)
    cut(folder / name, share)
    for row, original in zip(rows_of(read(folder)), rows, strict=True):
        assert row.quantities.items() <= original.quantities.items()
