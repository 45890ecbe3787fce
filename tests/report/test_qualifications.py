"""What a report must say beside a number: its base, its limits, and what backs it."""

import pytest

from kembench.cli.report_output import publish
from kembench.model.noise import Cause, Noise
from kembench.model.run import SourceInfo
from report.synthetic import SCHEMES, Folder, table
from support import ROOT

KYBER = ("ml-kem-768", "avx2")
SABER = ("saber", "avx2")
THREE = {name: facts for name, facts in SCHEMES.items() if facts[1] == 3}


def text(folder, name):
    return (folder / "tables" / name).read_text()


@pytest.fixture
def two_portable(tmp_path):
    """ML-KEM has two portable implementations, and the faster is the larger."""
    made = Folder(THREE)
    made.entry(*KYBER).kind = "portable"
    made.summary.loc[made.where(KYBER[0], ["ram", "rom_with_common"]), "value"] *= 10
    return made.write(tmp_path)


@pytest.mark.parametrize(
    ("options", "base", "saber"),
    [
        (["--impl", "clean", "--baseline", "ml-kem-768"], "clean", 170 / 80),
        (["--baseline", "ml-kem-768"], "avx2", 5 * 170 / 80),
        (["--baseline", "ML-KEM-768/clean"], "clean", 170 / 80),
        (["--impl", "clean", "--baseline", "ml-kem-768/avx2"], "avx2", 5 * 170 / 80),
        (["--kem", "saber", "--impl", "clean", "--baseline", "ml-kem-768"], "clean", 170 / 80),
    ],
)
def test_the_base_is_one_named_row_of_every_table(cli, two_portable, options, base, saber):
    out = two_portable / "out"
    assert cli("report", two_portable, *options, "--out", out)[0] == 0
    ratios = table(out, "ranking")["vs base (ratio)"]
    assert (ratios["ml-kem-768", base], ratios["saber", "clean"]) == (1, saber)
    memory = table(out, "footprint").loc["ml-kem-768", base]
    assert memory[["RAM vs base (ratio)", "ROM vs base (ratio)"]].tolist() == [1, 1]
    assert table(out, "wire").loc["ml-kem-768", "vs base (ratio)"] == 1
    for name in ("ranking.md", "footprint.tex"):
        assert f"Ratios are to ml-kem-768 {base}." in text(out, name)


def test_each_kind_and_build_has_its_base(tmp_path):
    made = Folder(THREE, builds=("gcc", "clang"))
    made.summary.loc[made.summary["build"] == "clang", ["value", "low", "high"]] *= 2
    publish(made.write(tmp_path), baseline="saber")
    assert table(tmp_path, "ranking").loc["saber", "vs base (ratio)"].tolist() == [1] * 4
    named = "to saber clean (portable rows) and to saber avx2 (vectorised rows), in the same build"
    assert named in text(tmp_path, "ranking.md")


def test_a_baseline_that_failed_or_was_skipped_does_not_cost_the_report(tmp_path):
    made = Folder(THREE)
    made.entry(*SABER).status = "crashed"
    publish(made.write(tmp_path), baseline="saber/avx2")
    assert "the baseline saber avx2 did not finish" in text(tmp_path, "ranking.md")
    publish(tmp_path, baseline="saber/aarch64")
    assert "vs best (ratio)" in table(tmp_path, "ranking")


@pytest.mark.parametrize(
    ("spare", "verdict"), [(0, "yes"), (-1, "no: RAM; keygen/encaps alone fits")]
)
def test_the_ram_limit_counts_the_buffers(cli, tmp_path, spare, verdict):
    alone = 18_176 + 108
    with_buffers = alone + 2368 + 1088 + 32
    cli("report", Folder(THREE).write(tmp_path), "--max-ram", with_buffers + spare)
    row = table(tmp_path, "fit").loc[KYBER, ["RAM (bytes)", "with buffers (bytes)", "fits"]]
    assert row.tolist() == [alone, with_buffers, verdict]


def test_a_withheld_value_never_fits(cli, tmp_path):
    made = Folder()
    withheld = made.where("saber", ["ram"]) & (made.summary["operation"] == "encaps")
    withheld |= made.where("ml-kem-768", ["rom_with_common"])
    withheld |= made.where("ml-kem-1024", ["bss_with_common"])
    withheld |= made.where("kindi-256-3-4-2", ["sk_bytes"])
    made.summary.loc[withheld, "status"] = "unsupported"
    cli("report", made.write(tmp_path), "--max-ram", "1MiB", "--max-rom", "1MiB")
    verdicts = table(tmp_path, "fit")["fits"].xs("avx2", level="impl")
    assert verdicts.pop("kindi-512-2-2-2") == "yes"
    assert set(verdicts) == {"not measured"}
    cli("report", tmp_path, "--max-ram", "16KiB")  # What is known is already too much.
    assert table(tmp_path, "fit").loc[SABER, "fits"] == "no: RAM; keygen alone fits"


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    made = Folder()
    made.entry(*KYBER).kind = "unknown"
    made.entry(*KYBER).libraries = {"libcrypto": "3.5.0"}
    made.entry(*SABER).source = SourceInfo(sha256="ab" * 32, commit="c" * 40, modified=True)
    made.run.schemes["saber"].category_note = "In one model only."
    made.run.timing.input_precision = 3
    for operation, flag in (("keygen", 1), ("encaps", 0)):
        made.add("saber", operation, "input_dependent", flag, "flag")
    made.add("ml-kem-768", "decaps", "reject_input_dependent", 1, "flag")
    made.summary.loc[made.where("saber", ["time_p99"]), "status"] = "noisy"
    made.make_noisy("ml-kem-1024")
    made.entry("ml-kem-1024").noise = {
        "keygen": Noise(cause=Cause.FEW_PROCESSES, evidence="3 of 6"),
        "encaps": Noise(cause=Cause.FEW_PROCESSES, evidence="4 of 6"),
    }
    for entry in made.run.entries:
        entry.kat_records, entry.round_trips = 100, 128 if entry.scheme == "saber" else 4200
    made.entry("ml-kem-1024").round_trips = 0
    made.entry(*SABER).audited = ["decaps", "reject"]
    for scheme in ("saber", "ml-kem-768"):
        made.add(scheme, "", "secret_branches", 0, "count")
    made.add("ml-kem-1024", "", "divisions", 0, "count")
    folder = made.write(tmp_path_factory.mktemp("run"))
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("KEMBENCH_PLOTS", "0")
        publish(folder)
    return folder


def test_unexamined_code_has_a_group_of_its_own(run):
    ranking = table(run, "ranking")
    assert ranking.loc[KYBER, "group"] == "Category 3, unknown kind"
    assert ranking.loc[("kindi-256-3-4-2", "avx2"), "rank"] == 1
    assert "ml-kem-768" not in table(run, "vectorisation").index


def test_every_format_has_the_notes(cli, run, tmp_path):
    names = ("ranking.md", "ranking.tex", "ranking.csv", "../report.html")
    terminal = " ".join(cli("report", run, "--out", tmp_path, "--tables", "all")[1].split())
    for said in [terminal, *(text(run, name) for name in names)]:
        for fact in [
            "In one model only.",
            "in the folder",
            "Input-dependent: the cost",
            "ml-kem-1024 avx2 keygen and ml-kem-1024 avx2 encaps: The budget allowed too few",
            "128 to 4,200 round trips",
            "1 in 43 for saber clean and saber avx2",
            "saber (content abababababab, git commit cccccccccccc modified)",
            "ml-kem-768 (libcrypto 3.5.0)",
        ]:
            assert fact in said
        assert "precision asked for" not in said
    assert "Operations whose cost depends on the input" in terminal
    assert "In one model only." in text(run, "kindi.tex")
    assert "In one model only." in (run / "report.md").read_text().partition("\n## Ranks")[0]


def test_input_dependent_times_are_marked_and_described(run):
    saber = table(run, "ranking").loc[SABER]
    assert saber[["keygen notes", "total notes"]].tolist() == ["input-dependent"] * 2
    assert saber[["encaps notes", "decaps notes"]].isna().all()
    for name, shown in (("md", r"\*42,500"), ("tex", "{*}42,500")):
        assert shown in text(run, f"ranking.{name}")
    assert ">*42,500<" in (run / "report.html").read_text()
    for name in ("milliseconds", "extremes", "distribution", "intervals", "vectorisation"):
        marked = [line for line in text(run, f"{name}.md").splitlines() if "| \\*" in line]
        assert [line.split()[1] for line in marked] == ["saber"], name
    assert table(run, "rejection").loc[KYBER, "invalid notes"] == "input-dependent"
    described = table(run, "input-dependent")
    assert described["operation"].to_dict() == {KYBER: "reject", SABER: "keygen"}
    columns = [f"{name} (est-cycles)" for name in ("mean", "median", "p99")]
    assert described.loc[SABER, columns].tolist() == [42_925, 42_500, 44_625]
    assert described.loc[SABER, "p99 notes"] == "noisy; input-dependent"


def test_checks_and_audits_say_what_they_covered(run):
    checks = table(run, "implementations")
    assert checks.loc[KYBER, ["round trips", "failure rate below"]].tolist() == pytest.approx(
        [4200, 3 / 4200]
    )
    assert checks.loc[("ml-kem-1024", "avx2"), "round trips notes"] == "unrecorded"
    covered = table(run, "audit")["operations"].dropna().to_dict()
    assert covered == {SABER: "decaps, reject", KYBER: "unrecorded"}


def test_noisy_shares_of_time_are_marked(cli, tmp_path):
    made = Folder(THREE)
    made.summary["metric"] = made.summary["metric"].str.replace("instruction_share", "time_share")
    made.summary.loc[made.where("saber", ["time_share_hashing"]), "status"] = "noisy"
    made.profiles = [(*row[:4], "time", *row[5:]) for row in made.profiles]
    said = cli("report", made.write(tmp_path), "--tables", "profile")[1]
    assert table(tmp_path, "profile")["hashing notes"].dropna().to_dict() == {SABER: "noisy"}
    functions = table(tmp_path, "functions-time").dropna(subset="keygen self notes")
    assert set(functions["group"]) == {"saber avx2"}
    assert "Measure again" in said
    assert "depends on the input" not in said


def test_the_method_is_that_of_the_folders_version(cli, tmp_path):
    for folder, by_input in (("tests/formats/1", False), ("tests/formats/2", True)):
        cli("report", ROOT / folder, "--out", tmp_path)
        method = (tmp_path / "report.md").read_text()
        assert ("Each input was timed in at least two processes" in method) == by_input
        assert ("treats the process, not the sample" in method) != by_input


def test_an_input_dependent_rejection_alone_is_written_but_not_printed(cli, tmp_path):
    said = cli("report", ROOT / "tests" / "formats" / "2", "--out", tmp_path)[1]
    assert "depends on the input" not in said
    assert list(table(tmp_path, "input-dependent")["operation"]) == ["reject"]
