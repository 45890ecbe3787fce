import os
import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kembench.analysis.limits import Limits
from kembench.cli.report_output import publish
from kembench.model import notes
from kembench.util.errors import UsageError
from kembench.util.text import compact
from report.synthetic import Folder, many_schemes, table
from support import BIN, kembench

KINDI = ("kindi-256-3-4-2", "avx2")


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    """Reported by the installed command, with one of each kind of trouble."""
    made = Folder()
    made.make_noisy("saber")
    made.entry("saber", "clean").keccak = "private"
    made.entry("ml-kem-768", "clean").kat = "none"
    made.entry("ml-kem-768", "clean").notes = [notes.STATED(text="Faster code exists.")]
    made.entry("saber").notes = [notes.LEAK(operation="keygen", size=64)]
    made.entry("ml-kem-1024").memory_method = "painting"
    made.run.schemes["ml-kem-1024"].security = "IND-CPA"
    made.summary.loc[made.where("saber", ["leak"]), "value"] = 64
    made.run.failure_rates = [
        {"scheme": KINDI[0], "claimed": -192.0, "as_printed": -96.4, "drift_removed": -140.7}
    ]
    folder = made.write(tmp_path_factory.mktemp("a run"))
    assert kembench("report", folder, env={"KEMBENCH_PLOTS": "0"}).returncode == 0
    return folder


@pytest.mark.parametrize(
    ("name", "column", "expected"),
    [
        ("extremes", "keygen +max (est-cycles)", 25_000 * 0.49),
        ("extremes", "keygen −min (est-cycles)", 25_000 * -0.03),
        ("milliseconds", "total ms", 0.05),
        ("milliseconds", "total factor (ratio)", 1.7),
        ("operation-shares", "time decaps (percent)", 40),
        ("operation-shares", "instructions keygen (percent)", 25),
        ("pke", "encaps/encrypt (ratio)", 35 / 28),
        ("per-byte", "expansion (ratio)", 4),
        ("per-byte", "per message byte encrypt (est-cycles)", 28_000 / 448),
        ("per-byte", "per ciphertext byte decrypt (est-cycles)", 32_000 / 1792),
        ("footprint", "RAM peak (bytes)", 20 * 2976 * 0.4),
        ("footprint", "RAM rank", 3),
        ("footprint", "RAM static (bytes)", 108),
        ("profile", "hashing (percent)", 50),
        ("rejection", "invalid/valid (ratio)", 1),
    ],
)
def test_derived_read_values(run, name, column, expected):
    assert table(run, name).loc[KINDI, column] == pytest.approx(expected)


def test_values_of_a_whole_scheme(run):
    assert table(run, "wire").loc[KINDI[0], ["rank", "pk+ct (bytes)"]].tolist() == [3, 2976]
    assert table(run, "vectorisation").loc[KINDI[0], "speed-up total (ratio)"] == 5
    assert table(run, "failure-rates").loc[KINDI[0]].tolist()[:3] == [-192, -96.4, -140.7]
    assert table(run, "ranking-sizes")["public key rank"].tolist() == [1, 2, 2, 1, 2]
    assert table(run, "symbols").loc[KINDI, "bytes"].max() == 700
    shares = table(run, "functions-instructions").groupby("group")["encaps self (percent)"].sum()
    assert shares.tolist() == [100] * 10


def test_the_ranks_of_the_subject(run):
    ranks = table(run, "kindi")
    assert ranks.loc[KINDI, ["speed", "speed notes"]].tolist() == ["2nd of 3", "noisy"]
    assert ranks.loc[("kindi-512-2-2-2", "clean"), "bytes"] == "2nd of 2"


@pytest.mark.parametrize("suffix", ["md", "csv", "tex"])
def test_captions_and_footnotes(run, suffix):
    text = (run / "tables" / f"ranking.{suffix}").read_text()
    facts = ["Test CPU 9000", "gcc 12.2.0", "-O3 -fwrapv", "rdtsc", "interquartile mean of 32"]
    for fact in [*facts, "noisy", "private Keccak", "No KAT", "CPA-secure", "not selected"]:
        assert fact in text
    assert "Faster code exists." in text
    assert "stack painting" in (run / "tables" / f"footprint.{suffix}").read_text()
    assert (
        "keygen leaks up to 64 bytes a call."
        in (run / "tables" / f"footprint.{suffix}").read_text()
    )


def test_noise_is_marked_in_every_table_of_times(run):
    names = ["ranking", "ranking-operations", "milliseconds", "extremes", "distribution"]
    for name in [*names, "intervals", "rejection", "vectorisation", "operation-shares"]:
        lines = (run / "tables" / f"{name}.csv").read_text().splitlines()[2:]
        assert any("noisy" in line for line in lines if "saber" in line), name
        assert not any("noisy" in line for line in lines if "Category 5" in line), name


def test_sizes_alone(cli, tmp_path):
    made = Folder()
    made.run.timing = None
    made.summary = made.summary[made.summary["metric"].str.contains("_bytes|rom|text|data|bss")]
    status, said = cli("report", made.write(tmp_path), "--max-stack", "8KiB")
    assert status == 0
    assert "1,184  1,792  2,976  2,368" in said
    assert not (tmp_path / "tables" / "ranking.md").exists()
    assert set(table(tmp_path, "fit")["fits"]) == {"not measured"}


def test_profile_shares_are_weighted_by_operation(cli, tmp_path):
    made = Folder()
    decaps = made.summary["operation"] == "decaps"
    made.summary.loc[decaps & made.where("saber", ["instruction_share_hashing"]), "value"] = 0
    made.entry("saber").notes = [notes.CALLERS_HIDDEN()]
    made.profiles += [(*row[:4], "time", *row[5:]) for row in made.profiles]
    cli("report", made.write(tmp_path))
    assert table(tmp_path, "profile").loc[("saber", "avx2"), "hashing (percent)"] == 30
    assert "lower bounds" in (tmp_path / "tables" / "functions-time.tex").read_text()

    # Without Valgrind and without times there are no weights.
    sampled = made.summary[made.summary["metric"].str.contains("_share_")]
    made.summary = sampled.assign(metric=sampled["metric"].str.replace("instruction", "time"))
    assert "Shares of the time of decaps" in cli("report", made.write(tmp_path))[1]
    assert table(tmp_path, "profile").loc[("saber", "avx2"), "hashing (percent)"] == 0


def test_builds_are_set_against_the_first(cli, tmp_path):
    made = Folder(builds=("gcc", "clang"))
    slower = made.where("saber", ["total_time"]) & (made.summary["build"] == "clang")
    made.summary.loc[slower, ["value", "low", "high"]] *= 1.5
    cli("report", made.write(tmp_path))
    builds = table(tmp_path, "builds").set_index(["group", "build"])["time ratio"]
    assert (builds["saber avx2", "clang"], builds["saber clean", "clang"]) == (1.5, 1)


def test_what_fits(cli, tmp_path):
    Folder().write(tmp_path)
    cli("report", tmp_path, "--max-stack", "18176")
    assert table(tmp_path, "fit")["fits"].xs("avx2", level="impl").to_dict() == {
        "saber": "yes",
        "ml-kem-768": "yes",
        "kindi-256-3-4-2": "no: stack; keygen alone fits",
        "ml-kem-1024": "no: stack; keygen alone fits",
        "kindi-512-2-2-2": "no: stack",
    }
    cli("report", tmp_path, "--max-ram", "18176")  # Static data takes RAM too.
    assert table(tmp_path, "fit").loc[("ml-kem-768", "avx2"), "fits"].startswith("no: RAM")
    (tmp_path / "tables" / "mine.tex").write_text("kept")
    cli("report", tmp_path)
    assert not (tmp_path / "tables" / "fit.csv").exists()
    assert (tmp_path / "tables" / "mine.tex").exists()


def test_sizes_of_limits():
    assert Limits.parse("16KiB", " 20 kB", "1.5mib") == Limits(16384, 20_000, 3 << 19)


@pytest.mark.parametrize("size", ["", "0", "-1", "16,384", "1.5", "8 bits", "1e9", "9" * 5000])
def test_a_bad_limit_is_refused(size):
    with pytest.raises(UsageError, match=r"--max-ram .* 16KiB"):
        Limits.parse(None, size, None)


def test_filters_leave_the_full_report_alone(cli, tmp_path):
    publish(Folder().write(tmp_path))
    full = (tmp_path / "report.md").read_bytes()
    options = ["--kem", "KINDI*,saber", "--impl", "AVX2", "--category", "3"]
    assert cli("report", tmp_path, *options, "--baseline", "ML-KEM-768")[0] == 0
    assert (tmp_path / "report.md").read_bytes() == full
    ratios = table(tmp_path / "filtered", "ranking")["vs base (ratio)"].to_dict()
    assert ratios == {KINDI: 1.25, ("ml-kem-768", "avx2"): 1, ("saber", "avx2"): 2.125}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--kem", "sabre"], "Did you mean saber"),
        (["--category", "7"], "1 to 5"),
        (["--category", "1"], "Nothing in this run matches --category 1"),
        (["--baseline", "ml-kem*"], "takes one scheme"),
        (["--baseline", "saber/neon"], "No implementation of saber matches 'neon'"),
        (["--baseline", "saber/"], "takes one implementation of saber"),
    ],
)
def test_bad_options(cli, run, options, message):
    status, said = cli("report", run, *options)
    assert status == 2
    assert message in said


def test_out_must_be_writable_and_not_another_run(cli, run, tmp_path):
    (tmp_path / "run.json").touch()
    assert cli("report", run, "--out", tmp_path)[0] == 2
    status, said = cli("report", run, "--out", tmp_path / "run.json")
    assert status == 1
    assert "cannot be written" in said


def test_a_closed_pipe_does_not_cost_the_files(run, tmp_path):
    reading, writing = os.pipe()
    os.close(reading)
    subprocess.run([BIN / "kembench", "report", run, "--out", tmp_path], stdout=writing)
    os.close(writing)
    assert (tmp_path / "report.html").exists()


def test_the_whole_catalogue_fits_80_columns(cli, tmp_path, monkeypatch):
    monkeypatch.setattr("kembench.util.console.out.width", 80)
    schemes = dict(list(many_schemes().items())[::3])
    *lines, last = cli("report", Folder(schemes, processes=2).write(tmp_path))[1].splitlines()
    assert max(map(len, lines)) <= 80
    assert all(any(name in line for line in lines) for name in schemes)
    assert last.endswith(str(tmp_path))


@pytest.mark.parametrize("width", [60, 120])
def test_sizes_reach_a_terminal_of_any_width(cli, run, tmp_path, monkeypatch, width):
    monkeypatch.setattr("kembench.util.console.out.width", width)
    said = cli("report", run, "--out", tmp_path)[1]
    assert any(line.startswith(KINDI[0]) and "2,976" in line for line in said.splitlines())
    assert ("1,792" in said) == (width == 120)


@given(st.floats(1, 1e14))
def test_compact_numbers_keep_three_digits(value):
    text = compact(value)
    factor = {"k": 1e3, "M": 1e6, "G": 1e9, "T": 1e12}.get(text[-1], 1)
    assert float(text.rstrip("kMGT")) * factor == pytest.approx(value, rel=0.0051)


def test_a_suite_selects_from_the_run(cli, tmp_path):
    Folder({"saber": ("SABER", 3, 1e5, 1, 1), "mine": ("mine", 3, 1e5, 1, 1)}).write(tmp_path)
    assert cli("report", tmp_path, "--suite", "Default", "--out", tmp_path / "part")[0] == 0
    assert list(table(tmp_path / "part", "wire").index) == ["saber"]


@pytest.mark.parametrize("measured", ["time", "size"])
def test_a_run_in_which_everything_failed(cli, tmp_path, measured):
    made = Folder()
    made.run.measured, made.run.timing = [measured], None
    for entry in made.run.entries:
        entry.status = "build-failed"
    status, said = cli("report", made.write(tmp_path))
    assert status == 0
    assert "0 of 10 implementations passed" in said
    assert sum(line.endswith(" build-failed") for line in said.splitlines()) == 5
