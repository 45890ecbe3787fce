"""A signature gets no time unless it passes every check. Each toy here fails just one."""

import hashlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kembench.catalogue import vectors
from kembench.catalogue.selection import Selection
from kembench.runner.matrix import BuildOptions, open_matrix
from kembench.util.errors import UsageError
from signatures.toy_signature import LAYOUTS, catalogue, hashes, kat, toy
from support import kembench
from toys import BRIEF, Results

FAULTS = {
    "ACCEPTS_ALL": ("mismatch", "accepts a changed message"),
    "ATTACHED ACCEPTS_ALL": ("mismatch", "accepts a changed message"),
    "REFUSES_ALL": ("mismatch", "its own signature does not verify"),
    "IGNORES_MESSAGE": ("mismatch", "accepts a changed message"),
    "IGNORES_END_OF_MESSAGE": ("mismatch", "accepts a changed message"),
    "IGNORES_END_OF_SIGNATURE": ("mismatch", "accepts a changed signature"),
    "ATTACHED IGNORES_END_OF_SIGNATURE": ("mismatch", "accepts a changed signature"),
    "IGNORES_LENGTH": ("mismatch", "without its last byte"),
    "TRUSTS_LENGTH": ("mismatch", "without its last byte"),
    "IGNORES_KEY": ("mismatch", "under another public key"),
    "ATTACHED OPENS_NOTHING": ("mismatch", "opens to another message"),
    "FAILS_TO_SIGN": ("mismatch", "returned 1"),
    "OVERRUNS": ("overrun", "sign wrote 1 byte(s) past the 64 declared for the signature"),
    "ATTACHED OVERRUNS": ("overrun", "sign wrote 1 byte(s) past"),
    "OVERSTATES_LENGTH": ("overrun", "a length of 65 bytes"),
    "IGNORES_A_BYTE_OF_MESSAGE": ("mismatch", "of byte 544 flipped, of 1021"),
    "ATTACHED IGNORES_A_BYTE_OF_MESSAGE": ("mismatch", "of byte 544 flipped, of 1021"),
    "IGNORES_MESSAGE_PAST_64K": ("mismatch", "of byte 66558 flipped, of 66559"),
    "IGNORES_PADDING": ("mismatch", "claims SUF-CMA, but verify accepts a signature with bit"),
    "WRONG_KAT": ("kat-failed", "first 1 KAT record"),
}
NOTED = {
    "CRASHES_ON_FORGERY": ("crashes", "unsafe", "verify on an altered message (Abort"),
    "CRASHES_WHEN_EMPTY": ("crashes", "unsafe", "verify on an empty signature (Abort"),
    "READS_BEFORE_CHECKING_LENGTH": ("crashes", "unsafe", "on a signature that is too short"),
    "ACCEPTS_LONGER": ("accepts-too-long", "unsafe", "a signature with 1 byte(s) appended"),
    "ATTACHED COPIES_MESSAGE_LAST": ("not-in-place", "unsafe", "in place"),
    "REFUSES_LONG_MESSAGES": ("long-message-refused", "caution", "a message of 66559 bytes"),
    "VARIES ACCEPTS_LONGER": (
        "malleable-within-claim",
        "detail",
        "a signature with 1 byte(s) appended",
    ),
    "CONTEXT IGNORES_PADDING": ("malleable-within-claim", "detail", "bit 0 of byte 63 flipped"),
}
SOUND = {
    **{f"hash-{layout}": toy(kats=hashes(layout)) for layout in LAYOUTS},
    "attached": toy("ATTACHED", kats=hashes("msg+sig")),
    "context": toy("CONTEXT", kats=hashes("sig")),
    "attached-context": toy("ATTACHED", "CONTEXT", vectors="{family}/sig.rsp"),
    "file": toy(vectors="{family}/msg+sig.rsp"),
}


def name_of(fault):
    return fault.lower().replace(" ", "-")


@pytest.fixture(scope="module")
def toys(tmp_path_factory):
    folder, sets = tmp_path_factory.mktemp("toys"), dict(SOUND)
    for fault in FAULTS | NOTED:
        *form, last = fault.split()
        sets[name_of(fault)] = toy(*form, f"FAULT={last}")
    sets["wrong_kat"]["kats"] = hashes("sig+msg")
    sets["ignores_padding"]["security"] = sets["context"]["security"] = "SUF-CMA"
    environment = catalogue(folder, sets) | {"KEMBENCH_ROUND_TRIP_SECONDS": "0.5"}
    for layout in LAYOUTS:
        (folder / "toy-signature" / f"{layout}.rsp").write_text(kat(2, layout))
    return folder, list(sets), environment


@pytest.fixture(scope="module")
def run(toys):
    folder, names, environment = toys
    options = "--sig", ",".join(names), "--measure", "time", *BRIEF, "--out", folder / "out"
    return Results(folder / "out", kembench("run", *options, env=environment))


@pytest.mark.parametrize("fault", FAULTS)
def test_a_faulty_signature_gets_no_time(run, fault):
    entry = run.entry(name_of(fault))
    assert entry["status"] == FAULTS[fault][0]
    assert FAULTS[fault][1] in entry["detail"]
    times = run.summary[(run.summary.scheme == name_of(fault)) & (run.summary.metric == "time")]
    assert len(times) == 3 and times.value.isna().all()
    assert run.done.returncode == 1


@pytest.mark.parametrize("fault", NOTED)
def test_an_unsafe_or_weak_signature_is_timed_and_marked(run, fault):
    kind, level, text = NOTED[fault]
    note = next(each for each in run.entry(name_of(fault))["notes"] if each["kind"] == kind)
    assert note["level"] == level and text in note["text"]
    assert run.value(name_of(fault), "verify", "time") > 0


@pytest.mark.parametrize("name", SOUND)
def test_either_form_matches_its_kat_and_is_timed(run, name):
    entry = run.entry(name)
    assert (entry["status"], entry["kat"], entry["form"]) == ("ok", "matched", SOUND[name]["form"])
    assert run.value(name, "", "sig_bytes") == 64
    assert (entry["notes"], entry["checks"]["message_bytes"]) == ([], 1021)
    assert all(run.value(name, each, "time") > 0 for each in ("keygen", "sign", "verify"))


@pytest.mark.parametrize(("name", "layout"), [("hash-sig+msg", "sig+msg"), ("file", "msg+sig")])
def test_kat_prints_the_layout_that_the_scheme_publishes(toys, name, layout):
    assert kembench("kat", name, "--count", 4, env=toys[2]).stdout == kat(4, layout)


@pytest.mark.parametrize("length", [0, 1, 100_000])
def test_the_checks_hold_for_any_length_of_message(toys, monkeypatch, length):
    monkeypatch.setenv("KEMBENCH_CATALOGUE", str(toys[0]))
    selection = Selection(sigs=["attached", "context", "ignores_message"])
    with open_matrix(BuildOptions(selection, message_bytes=length)) as matrix:
        matrix.build()
        matrix.verify()
        assert [each.entry.scheme for each in matrix.failed] == ["ignores_message"]


@pytest.mark.parametrize("length", [-1, (16 << 20) + 1])
def test_an_impossible_length_of_message_is_refused(length):
    with pytest.raises(UsageError, match="give from 0 to 16,777,216"):
        BuildOptions(Selection(), message_bytes=length)


@given(st.binary(min_size=1, max_size=60), st.binary(max_size=9), st.integers(0, 3), st.data())
def test_a_signature_matches_in_each_layout_but_not_once_changed(sig, msg, layout, data):
    found = [{"seed": b"s", "msg": msg, "pk": b"p", "sk": b"k", "sig": sig}]
    text = vectors.format_records(list(vectors.layouts(found))[layout])
    expected = list(vectors.parse(text.splitlines(), "test"))
    assert vectors.difference(expected, found) is None
    at = data.draw(st.integers(0, len(sig) - 1))
    found[0]["sig"] = sig[:at] + bytes([sig[at] ^ 1]) + sig[at + 1 :]
    assert "of record 0" in vectors.difference(expected, found)[0]


def test_kat_gives_pqcleans_record_of_falcon():
    done = kembench("kat", "falcon-512", "--impl", "clean", "--cflags", "-O0")
    published = Selection(sigs=["falcon-512"]).resolve()[0].spec().kats[1]
    assert hashlib.sha256(done.stdout.encode()).hexdigest() == published


def test_each_option_and_suite_selects_its_own_primitive():
    def primitives(**choice):
        return {each.info.primitive for each in Selection(**choice).resolve()}

    assert primitives() == primitives(suites=["all"]) == primitives(kems=["*"]) == {"kem"}
    assert primitives(suites=["all-signatures"]) == primitives(sigs=["*"]) == {"sign"}
    assert primitives(suites=["signatures"], kems=["saber"]) == {"kem", "sign"}
    with pytest.raises(UsageError, match=r"ml-dsa-44 is a signature\. Select it with --sig"):
        primitives(kems=["ml-dsa-44"])
    with pytest.raises(UsageError, match=r"saber is a KEM\. Select it with --kem"):
        primitives(sigs=["saber"])
