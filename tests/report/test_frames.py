"""The DataFrames of the Python interface have the numbers of the commands' files."""

import subprocess
import sys

import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

import kembench
from report.synthetic import SCHEMES, Folder
from support import ROOT

EXAMPLE, FORMAT_2 = (ROOT / "tests" / "formats" / version for version in "12")


@pytest.fixture(scope="module")
def troubled(tmp_path_factory):
    made = Folder(SCHEMES | {"x25519": ("X", None, 9e4, 32, 32)})
    made.make_noisy("saber")
    made.slow_down("ml-kem-1024", 1.2)
    made.add("ml-kem-768", "keygen", "input_dependent", 1, "flag")
    made.entry("ml-kem-768", "clean").status = "crashed"
    return made.write(tmp_path_factory.mktemp("troubled"))


def assert_same(frame, written, columns):
    """`columns` leads from the frame's to the CSV file's."""
    expected = written[list(columns.values())].set_axis(list(columns), axis=1)
    types = dict.fromkeys(expected.select_dtypes("number"), float)
    both = (each.astype(types).reset_index(drop=True) for each in (frame[list(columns)], expected))
    assert_frame_equal(*both, rtol=1e-10, check_dtype=False)


@pytest.mark.parametrize("baseline", [None, "saber"])
def test_the_ranking_is_the_reports(cli, troubled, tmp_path, baseline):
    for folder in (EXAMPLE, troubled):
        cli("report", folder, "--out", tmp_path, *(["--baseline", baseline] if baseline else []))
        frame = kembench.rank(folder, baseline=baseline)
        ratio = "vs base" if baseline else "vs best"
        columns = {"scheme": "scheme", "implementation": "impl", "rank": "rank"}
        columns |= {n: f"{n} (est-cycles)" for n in ("keygen", "encaps", "decaps", "total")}
        columns |= {"ratio": f"{ratio} (ratio)", "pk_bytes": "pk (bytes)", "ct_bytes": "ct (bytes)"}
        for end in ("low", "high"):
            columns |= {f"total_{end}": f"total {end}", f"ratio_{end}": f"{ratio} {end}"}
        assert_same(frame, pd.read_csv(tmp_path / "tables" / "ranking.csv"), columns)


def test_failed_and_unranked_rows_are_in_the_ranking(troubled):
    frame = kembench.rank(troubled).set_index(["scheme", "implementation"])
    assert frame.status[frame.status != "ok"].to_dict() == {
        ("ml-kem-768", "clean"): "crashed",
        ("saber", "avx2"): "noisy",
    }
    assert list(frame.index[frame["rank"].isna()].get_level_values(0)) == [
        "ml-kem-768",
        *["x25519"] * 2,
    ]
    assert list(frame.index[frame.input_dependent]) == [("ml-kem-768", "avx2")]
    assert list(kembench.rank(troubled, impl="avx2", category=5)["rank"]) == [1, 2]


def test_the_comparison_is_the_commands(cli, troubled, tmp_path):
    first = Folder().write(tmp_path / "first")
    cli("compare", first, troubled, "--out", tmp_path / "out")
    frame = kembench.compare(first, kembench.load(troubled)).replace({"verdict": {"": None}})
    assert set(frame.verdict.dropna()) == {"same", "slower", "noisy"}
    columns = {"first_value": "A (est-cycles)", "second_value": "B (est-cycles)", "p": "p"}
    columns |= {"ratio": "B/A (ratio)", "low": "B/A low", "high": "B/A high", "verdict": "verdict"}
    for name, totals in (("totals-b", True), ("operations-b", False)):
        written = pd.read_csv(tmp_path / "out" / "tables" / f"{name}.csv")
        written["operation"] = "total" if totals else written.group.str.split().str[-1]
        keys = written[["scheme", "impl", "operation"]].to_numpy().tolist()
        found = frame.set_index(["scheme", "implementation", "operation"]).loc[map(tuple, keys)]
        assert_same(found.dropna(subset="verdict"), written.dropna(subset="verdict"), columns)


def test_times_in_unlike_units_have_no_ratio():
    frame = kembench.compare(EXAMPLE, "published:kindi").dropna(subset="second_value")
    assert set(frame.unit) == {"est-cycles and cycles"}
    assert frame.ratio.isna().all()


@pytest.mark.parametrize("folder", [EXAMPLE, FORMAT_2])
def test_results_have_every_column_of_their_files(folder):
    results = kembench.load(folder)
    for frame, name in ((results.summary, "summary.csv"), (results.samples, "samples.csv.gz")):
        written = pd.read_csv(folder / name)
        if "slice" in written and "group" not in written:
            written["group"] = written["slice"].where(written["kept"] == 1)
        assert list(frame) == list(written)
        assert_frame_equal(
            frame.select_dtypes("number").astype(float),
            written.select_dtypes("number").astype(float),
        )
    whole = {"slice", "batch", "count", "ticks", "instructions", "kept", "input", "key", "group"}
    assert set(results.samples.select_dtypes("integer")) == whole & set(results.samples)
    assert len(repr(results)) < len(str(folder)) + 80


def test_a_thread_gets_frames_without_output_or_matplotlib():
    script = (
        "import concurrent.futures, sys, kembench\n"
        "pool, run = concurrent.futures.ThreadPoolExecutor(), kembench.load(sys.argv[1])\n"
        "jobs = pool.submit(kembench.rank, run), pool.submit(kembench.compare, run, run)\n"
        "print(all(len(job.result()) for job in jobs), 'matplotlib' in sys.modules)"
    )
    done = subprocess.run([sys.executable, "-c", script, FORMAT_2], capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("True False\n", "")
