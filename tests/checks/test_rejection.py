"""A KEM that does not reject gets no time, and one that does raises no alarm."""

import shutil

import pytest

from checks.faulty import SOURCE, run, variant, warnings
from support import kembench
from toys import BRIEF, Results

SOUND = [
    "IMPLICIT",
    "EXPLICIT",
    "ERROR_AND_SECRET",
    "ERROR_AND_TRUE_SECRET",
    "RANDOM_SECRET",
    "CLOSE_CIPHERTEXTS",
]
UNDECIDED = ["SEED_KEY", "HYBRID"]
WRONG = {
    "NO_COMPARISON": "no part of the secret key serves to reject",
    "SKIPS_LAST_BYTE": "bit 0 of byte 89 flipped is not rejected",
    "SKIPS_ONE_BYTE": "of byte 61 flipped is not rejected",
    "SKIPS_TOP_BITS": "bit 7 of byte 89 flipped is not rejected",
    "COMPARES_BY_XOR": "is not rejected",
    "COMPARES_BY_SUM": "is not rejected",
    "EXPLICIT_SKIPS_ONE_BYTE": "of byte 61 flipped is not rejected",
    "SAME_SECRET": "bit 0 of byte 89 flipped gives the same secret",
    "KEEPS_A_BIT": "related to the true one",
    "KEEPS_MOST_BITS": "related to the true one",
    "NO_Z": "depends on no secret key",
    "PUBLIC_Z": "depends on no secret key",
    "ERROR_AND_NO_Z": "depends on no secret key, and a part of that key is never used",
    "NEEDS_NO_KEY": "another secret key gives the same secret",
    "SAME_MESSAGE": "two encapsulations give the same secret",
    "SAME_KEY": "two key pairs have the same public key",
}


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    sets = {name.lower(): variant(name) for name in [*SOUND, *UNDECIDED, *WRONG]}
    sets["claims-cpa"] = variant("NO_COMPARISON", security="CPA")
    sets["claims-cpa-in-vain"] = variant("NEEDS_NO_KEY", security="CPA")
    for name, byte in {"padding": 89, "other-padding": 88}.items():
        sets[name] = variant("SKIPS_LAST_BITS", ignored_padding={"byte": byte, "mask": 0xF0})
    return run(tmp_path_factory.mktemp("rejection"), sets, "--measure", "time", *BRIEF, seconds=3)


@pytest.mark.parametrize("name", SOUND)
def test_a_sound_scheme_raises_no_alarm(results, name):
    entry = results.entry(name.lower())
    assert (entry["status"], warnings(entry)) == ("ok", {})
    checks = entry["checks"]
    assert (checks["rejection"], checks["altered_bytes"]) == ("shown", 90)
    assert checks["altered_inputs"] > 8 * 90
    assert (checks["also_valid"] > 0) == (name == "CLOSE_CIPHERTEXTS")


@pytest.mark.parametrize("name", UNDECIDED)
def test_what_can_be_neither_shown_nor_refuted_is_said(results, name):
    entry = results.entry(name.lower())
    assert (entry["status"], list(warnings(entry))) == ("ok", ["rejection-unknown"])
    assert entry["checks"]["rejection"] == "unknown"


@pytest.mark.parametrize("name", WRONG)
def test_a_wrong_scheme_gets_no_time(results, name):
    entry = results.entry(name.lower())
    assert entry["status"] == "mismatch"
    assert WRONG[name] in entry["detail"]
    assert results.row(name.lower(), "decaps", "time").status == "mismatch"


def test_claiming_cpa_excuses_only_rejection(results):
    assert results.entry("claims-cpa")["checks"]["rejection"] is None
    assert results.value("claims-cpa", "decaps", "time") > 0
    assert results.entry("claims-cpa-in-vain")["status"] == "mismatch"


def test_meta_yml_excuses_only_the_padding_that_it_names(results):
    assert list(warnings(results.entry("padding"))) == ["ignored-padding"]
    assert "bit 4 of byte 89" in results.entry("other-padding")["detail"]


def test_the_report_counts_what_was_checked(results):
    report = (results.folder / "report.md").read_text()
    assert "4,000 round trips" in report and "altered inputs" in report
    table = results.table("tables/checks.csv").set_index("scheme")
    altered = results.entry("implicit")["checks"]["altered_inputs"]
    assert table.loc["implicit", ["rejection", "altered ct"]].tolist() == ["shown", altered]
    assert table.loc["seed_key", "rejection"] == "unknown"


def folder_of(path, name):
    shutil.copytree(SOURCE, path)
    source = path / "kem.c"
    source.write_text(f"#define VARIANT {name}\n{source.read_text()}")
    return path


def added(tmp_path, **implementations):
    for folder, name in implementations.items():
        folder_of(tmp_path / "mine" / folder, name)
    options = "--kem", "mine", "--add", tmp_path / "mine", "--measure", "size"
    done = kembench("run", *options, "--out", tmp_path / "out", env={"KEMBENCH_PLOTS": "0"})
    results = Results(tmp_path / "out", done)
    return results, {entry["implementation"]: entry for entry in results.run["entries"]}


def test_a_scheme_with_no_claim_is_marked_if_it_does_not_reject(tmp_path):
    results, entries = added(tmp_path, ref="NO_COMPARISON")
    assert results.done.returncode == 0
    assert list(warnings(entries["ref"])) == ["no-rejection"]
    assert "At most CPA-secure" in (results.folder / "report.md").read_text()


@pytest.mark.parametrize(
    ("implementations", "blamed", "detail"),
    [
        ({"opt": "IMPLICIT", "ref": "NO_COMPARISON"}, ["ref"], "decaps disagrees with opt"),
        ({"ref": "OTHER_DERIVATION", "opt": "IMPLICIT", "clean": "IMPLICIT"}, ["ref"], "clean"),
        ({"ref": "IMPLICIT", "opt": "OTHER_DERIVATION"}, ["opt", "ref"], "nothing shows which"),
    ],
)
def test_implementations_must_agree_on_invalid_inputs(tmp_path, implementations, blamed, detail):
    _, entries = added(tmp_path, **implementations)
    assert sorted(name for name in entries if entries[name]["status"] != "ok") == blamed
    assert detail in entries["ref"]["detail"]
