import pytest

from kembench.catalogue.load import load
from kembench.catalogue.selection import Selection
from kembench.util.errors import UsageError
from support import kembench

FAMILY = """\
name: More NTRU Prime
package: pqcrypto-saber
path: "{package}/pqclean/crypto_kem/{set}/{impl}"
upstream: "{package}/pqclean/crypto_kem/{set}/META.yml"
notes: [From another catalogue.]
implementations: {clean: {}}
sets: {sntrup653: {category: 1}}
"""


def schemes(**choice):
    return {each.scheme for each in Selection(**choice).resolve()}


@pytest.mark.parametrize(
    ("suite", "count", "families"),
    [
        ("default", 18, {"KINDI", "ML-KEM", "Kyber", "SABER", "NTRU"}),
        ("kpqclean", 23, {"NTRU+", "SMAUG-T", "Kyber", "HQC", "Classic McEliece"}),
        ("raspberry-pi", 15, {"Kyber", "SABER", "NTRU", "Classic McEliece"}),
        ("newhope", 4, {"NewHope"}),
        ("signatures", 17, {"ML-DSA", "Falcon", "HAETAE", "SPHINCS+", "AIMer"}),
        ("kpqclean-signatures", 28, {"HAETAE", "AIMer", "Dilithium", "Falcon", "SPHINCS+"}),
        ("raspberry-pi-signatures", 8, {"Dilithium (round 2)", "Falcon", "Rainbow"}),
    ],
)
def test_suites(suite, count, families):
    assert len(schemes(suites=[suite])) == count
    assert {each.info.family for each in Selection(suites=[suite]).resolve()} == families


@pytest.mark.parametrize(("suite", "primitive"), [("all", "kem"), ("all-signatures", "sign")])
def test_a_suite_of_everything_keeps_to_its_primitive(suite, primitive):
    usual = [each for each in load() if not each.on_request]
    assert schemes(suites=[suite]) == {e.scheme for e in usual if e.info.primitive == primitive}


def test_the_default_ranks_against_mlkem_native():
    assert schemes(implementations=["mlkem-native-avx2"]) == schemes(kems=["ml-kem-*"])


def test_suites_and_schemes_add_up_and_a_category_filters():
    chosen = schemes(suites=["newhope"], kems=["HQC-???", "x25519"], categories=["1"])
    assert chosen == {"newhope512cpa", "newhope512cca", "hqc-128"}


def test_only_the_packages_of_the_selection_are_needed():
    chosen = Selection(["ml-kem-768", "timer"], ["clean"]).resolve()
    assert {each.package for each in chosen} == {"pqcrypto-mlkem", "kpqc"}


@pytest.mark.parametrize(
    ("choice", "message"),
    [
        ({"suites": ["raspberry"]}, "Did you mean raspberry-pi"),
        ({"categories": ["6"]}, "There are: 1, 2, 3, 4, 5"),
        ({"suites": ["newhope"], "categories": ["3"]}, "Nothing is selected"),
    ],
)
def test_a_wrong_selection_says_what_there_is(choice, message):
    with pytest.raises(UsageError, match=message):
        schemes(**choice)


@pytest.mark.parametrize(
    ("text", "status", "message"),
    [
        (FAMILY, 0, "ok: 1 KAT record(s), without the common Keccak\n  From another catalogue."),
        (FAMILY + f"kats: {{2: '{'0' * 64}'}}", 1, "kat-failed: the SHA-256 of its first 2"),
        (FAMILY + "vectors: absent.rsp", 2, "Correct the set or 'kat'"),
        (FAMILY + "catagory: 1", 2, "key 'catagory'"),
        (FAMILY.replace("653", "761"), 2, "is already in the catalogue"),
    ],
    ids=["right", "wrong hash", "no vectors", "misspelt", "taken"],
)
def test_a_new_set_takes_only_a_meta_yml(tmp_path, text, status, message):
    (tmp_path / "more").mkdir()
    (tmp_path / "more/META.yml").write_text(text)
    done = kembench("verify", "--kem", "sntrup653", env={"KEMBENCH_CATALOGUE": str(tmp_path)})
    assert done.returncode == status
    assert message in done.stdout + done.stderr


def extending(tmp_path, monkeypatch, **files):
    (tmp_path / "more").mkdir()
    (tmp_path / "more/META.yml").write_text(FAMILY.replace("clean: {}", "clean: {extends: [../a]}"))
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    monkeypatch.setenv("KEMBENCH_CATALOGUE", str(tmp_path))
    return Selection(["sntrup653"]).resolve()[0].spec()


def test_extended_files_are_merged_before_the_layer_that_names_them(tmp_path, monkeypatch):
    files = {"a": "{extends: [b], notes: [A.], api: a.h}", "b": "{notes: [B.], api: b.h}"}
    spec = extending(tmp_path, monkeypatch, **files)
    assert (list(map(str, spec.notes)), spec.api.name) == (
        ["From another catalogue.", "B.", "A."],
        "a.h",
    )


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({}, "a does not exist. Correct 'extends'"),
        ({"a": "extends: [b]", "b": "extends: [a]"}, "b: a extends itself"),
        ({"a": "category: 1"}, "a: key 'category'"),
    ],
)
def test_a_wrong_extended_file_is_named(tmp_path, monkeypatch, files, message):
    with pytest.raises(UsageError, match=message):
        extending(tmp_path, monkeypatch, **files)


def test_a_category_note_reaches_the_scheme_from_either_kind_of_meta_file(tmp_path):
    files = {"api.h": "", "kem.c": "", "META.yml": "category-note: Only against CPA.\n"}
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    chosen = Selection(["ntruh*", "saber"], ["clean"], added=[tmp_path]).resolve()
    notes = {each.scheme: each.info.category_note for each in chosen}
    assert (notes.pop("saber"), notes.pop(chosen[-1].scheme)) == ("", "Only against CPA.")
    assert list(notes.values()) == 4 * [
        "NTRU's categories (1, 3, 3, 5) are its claims in the local model of computation. "
        "In the non-local model, its submission claims none, 1, 1 and 3."
    ]


@pytest.mark.parametrize(
    ("choice", "expected"),
    [
        ({"kems": ["one"]}, {"one/usual"}),
        ({"kems": ["[ot][nw][eo]"]}, {"one/usual"}),
        ({"suites": ["plain"]}, {"one/usual"}),
        ({"kems": ["one"], "implementations": ["rare"]}, {"one/rare"}),
        ({"suites": ["plain"], "implementations": ["rare"]}, {"one/rare", "two/rare"}),
        ({"suites": ["named"]}, {"one/rare"}),
        ({"suites": ["named"], "kems": ["one"]}, {"one/usual", "one/rare"}),
        ({"kems": ["one,two"]}, {"one/usual", "two/rare"}),
    ],
)
def test_what_is_measured_on_request_must_be_named(tmp_path, monkeypatch, choice, expected):
    for scheme, usual in (("one", "usual: {}, "), ("two", "")):
        (tmp_path / scheme).mkdir()
        (tmp_path / scheme / "META.yml").write_text(
            f"name: {scheme}\nimplementations: {{{usual}rare: {{on_request: true}}}}\n"
            f"sets: {{{scheme}: {{}}}}\n"
        )
    monkeypatch.setenv("KEMBENCH_CATALOGUE", str(tmp_path))
    known = {"plain": ["one", "two"], "named": ["one/r*"]}
    monkeypatch.setattr("kembench.catalogue.suites._suites_of", lambda _: known)
    assert {f"{each.scheme}/{each.name}" for each in Selection(**choice).resolve()} == expected


@pytest.mark.parametrize(
    ("target", "expected"),
    [("local", {"usual"}), ("board", {"usual", "rare"}), ("ssh://pi", {"usual", "rare"})],
)
def test_an_implementation_can_be_a_default_on_some_targets(
    tmp_path, monkeypatch, target, expected
):
    (tmp_path / "one").mkdir()
    (tmp_path / "one" / "META.yml").write_text(
        "name: one\nimplementations: {usual: {}, rare: {default_on: [board, 'ssh://*']}}\n"
        "sets: {one: {}}\n"
    )
    monkeypatch.setenv("KEMBENCH_CATALOGUE", str(tmp_path))
    assert {each.name for each in Selection(["one"]).resolve(target)} == expected
    assert [each.name for each in Selection(["one"], ["rare"]).resolve(target)] == ["rare"]
