"""Folders of earlier format versions open whole, and only results/upgrade.py knows of them."""

import json
import shutil

import pandas as pd
import pytest

import kembench
from kembench.analysis.report_data import ReportData
from kembench.model import notes
from kembench.model.noise import Cause
from kembench.model.run import FORMAT_VERSION
from support import ROOT

FORMATS = ROOT / "tests" / "formats"


@pytest.fixture
def edited(tmp_path):
    def load(version, edit):
        folder = shutil.copytree(FORMATS / str(version), tmp_path / "run")
        run = json.loads((folder / "run.json").read_text())
        edit(run)
        (folder / "run.json").write_text(json.dumps(run))
        return kembench.load(folder)

    return load


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
def test_each_version_keeps_its_values_notes_and_causes_of_noise(version):
    folder = FORMATS / str(version)
    results, stored = kembench.load(folder), json.loads((folder / "run.json").read_text())
    assert (results.info.format_version, results.problems) == (version, [])
    assert results.summary.value.equals(pd.read_csv(folder / "summary.csv").value)
    assert results.info.notes == stored["notes"]

    def texts(values):
        return [each if isinstance(each, str) else each["text"] for each in values]

    for entry, fields in zip(results.info.entries, stored["entries"], strict=True):
        assert [note.text for note in entry.notes] == texts(fields["notes"])
        assert [x.text for x in entry.noise.values()] == texts(fields.get("noise", {}).values())


def test_only_the_upgrade_and_the_reader_know_a_format_version():
    files = (ROOT / "scripts" / "kembench").rglob("*.py")
    knowing = {path.name for path in files if "format_version" in path.read_text()}
    assert knowing == {"run.py", "read.py", "upgrade.py", "app_file.py"}


@pytest.mark.parametrize(
    "note",
    [
        notes.DEFINES_IGNORED(file="Makefile", flags="-DK=3"),
        notes.SHAKE_REPLACED(files=["fips202.c"]),
        notes.LEAK(operation="encaps", size=1234),
        notes.RAM_WITHHELD(what="RAM of keygen", reason="it attaches shared memory"),
        notes.CALLS_LIBRARY(library="gmp", functions=["mpz_mul"]),
        notes.STATED(text="Emulates floating-point arithmetic with integers."),
    ],
    ids=lambda note: note.kind,
)
def test_a_stored_sentence_gets_its_kind_and_level(edited, note):
    results = edited(3, lambda run: run["entries"][0].update(notes=[str(note)]))
    (found,) = results.info.entries[0].notes
    assert found.model_dump(exclude={"data"}) == note.model_dump(exclude={"data"})


def test_a_stored_cause_of_noise_is_recognised_or_kept(edited):
    noise = {"keygen": "The core was seldom undisturbed (for 4% of the calls). Stop.", "x": "Odd."}
    found = edited(2, lambda run: run["entries"][0].update(noise=noise)).info.entries[0].noise
    assert [(each.cause, each.evidence) for each in found.values()] == [
        (Cause.DISTURBED, "for 4% of the calls"),
        (Cause.UNKNOWN, "Odd."),
    ]


def test_version_1_gains_what_it_did_not_record(edited):
    def edit(run):
        run["command"] += ["--add", "mine"]
        run["schemes"]["mine"] = run["schemes"]["saber"]
        run["entries"].append(run["entries"][0] | {"scheme": "mine", "keccak": "outside"})

    results = edited(1, edit)
    assert ReportData.of(results).subject.schemes == {"mine"}
    assert results.info.entries[-1].kind == "unknown"
    assert "local model" in results.info.schemes["ntruhrss701"].category_note
    assert not (results.info.timing.repeats_inputs or results.info.timing.covers_other_runs)
    kept = results.samples.query("kept == 1")
    assert kept["group"].equals(kept["slice"].astype("Int64"))


def test_a_comparison_says_that_earlier_releases_had_other_symmetric_code():
    (said,) = kembench.compare(FORMATS / "1", FORMATS / "3").attrs["symmetric"]
    assert "without BMI" in said


@pytest.mark.parametrize("damage", [7, "x", [7], {"a": 7}, None])
@pytest.mark.parametrize("key", ["entries", "schemes", "builds", "timing", "command"])
def test_damage_in_an_old_folder_is_named_as_in_a_new_one(edited, key, damage):
    results = edited(1, lambda run: run.update({key: damage}))
    assert len(results.info.entries) == 14
    assert results.problems or (key, damage) == ("timing", None)
