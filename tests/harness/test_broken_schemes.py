"""Each kind of fault gives its entry a status and a log, and the other entries are measured."""

import math

import pytest

from toys import BRIEF, run_toys

FAULTS = {
    "toy-wrong-kat": ("WRONG_KAT", "kat-failed", "expected"),
    "toy-broken-source": ("BROKEN_SOURCE", "build-failed", "this scheme does not compile"),
    "toy-crash": ("CRASH", "crashed", "Abort"),
    "toy-hang": ("HANG", "timeout", "--timeout"),
    "toy-quit": ("QUIT", "crashed", "exited in the middle"),
    "toy-overrun": ("OVERRUN", "overrun", "9 byte(s) past the 32 declared for the ciphertext"),
    "toy-wrong-later": ("GOES_WRONG_LATER", "mismatch", "shared secrets differ"),
}
WELL = {
    "toy": [],
    "toy-chatter": ["CHATTER"],
    "toy-named-keccak": ["OWN_KECCAK=KeccakF1600_StatePermute", "OWN_CONSTANT=1"],
    "toy-renamed-keccak": ["OWN_KECCAK=stir", "OWN_CONSTANT=0x8000000080008081"],
}


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    sets = WELL | {name: [define] for name, (define, _, _) in FAULTS.items()}
    folder = tmp_path_factory.mktemp("broken")
    return run_toys(folder, sets, "--measure", "time", "--timeout", "3", *BRIEF)


@pytest.mark.parametrize("scheme", FAULTS)
def test_a_fault_becomes_a_row_with_its_status_and_log(results, scheme):
    _, status, logged = FAULTS[scheme]
    entry = results.entry(scheme)
    assert entry["status"] == status
    assert logged in (results.folder / entry["log"]).read_text()
    row = results.row(scheme, "decaps", "time")
    assert row.status == status
    assert math.isnan(row.value)
    assert status in (results.folder / "report.md").read_text()


def test_nothing_faulty_leaves_a_sample(results):
    assert set(results.table("samples.csv.gz").scheme) == set(WELL)


def test_round_trips_catch_what_the_kat_does_not(results):
    assert results.entry("toy-wrong-later")["kat"] == "matched"
    assert results.entry("toy-wrong-later")["detail"].startswith("round trip ")


def test_the_rest_finishes_and_the_exit_status_is_1(results):
    assert results.done.returncode == 1
    for scheme in WELL:
        assert results.entry(scheme)["status"] == "ok"
        assert results.value(scheme, "", "total_time") > 0


@pytest.mark.parametrize(
    ("scheme", "keccak"),
    [("toy", "common"), ("toy-named-keccak", "private"), ("toy-renamed-keccak", "private")],
)
def test_a_private_keccak_is_marked(results, scheme, keccak):
    assert results.entry(scheme)["keccak"] == keccak


def test_what_cannot_run_is_skipped_with_the_reason(tmp_path):
    built = {"clean": {}, "future": {"kind": "vectorised", "features": ["avx9000"]}}
    results = run_toys(tmp_path, {"toy": []}, "--measure", "size", implementations=built)
    assert results.done.returncode == 0
    states = [(entry["status"], entry["detail"]) for entry in results.run["entries"]]
    assert states == [("ok", ""), ("unsupported", "this CPU lacks avx9000")]
