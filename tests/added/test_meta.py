import pytest
from hypothesis import given
from hypothesis import strategies as st

from kembench.catalogue.external import meta
from kembench.catalogue.schema import FolderMeta
from kembench.util.errors import UsageError

CLEAN = "name: toy\ncategory: 3\nsecurity: CCA\ndefines: [K=3, FAST]\nflags: [-O2, -fwrapv]\n"


def read(folder, text):
    (folder / "META.yml").write_bytes(text if isinstance(text, bytes) else text.encode())
    return meta.read(folder / "META.yml")


@pytest.mark.parametrize(
    "text",
    [
        CLEAN.replace("\n", "\r\n\r\n").encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.replace("name", "Name").replace("category", "Claimed NIST level"),
        CLEAN.replace("CCA", "ind-cca2").replace("y: 3", "y: '3'") + "version:\n",
        CLEAN.replace("[K=3, FAST]", "-DK=3 -DFAST").replace("[-O2, -fwrapv]", "-O2 -fwrapv"),
        CLEAN.replace("[K=3, FAST]", "K=3, FAST").replace("[-O2, -fwrapv]", "-O2, -fwrapv"),
        CLEAN.replace(" [K=3, FAST]", "\n  K: 3\n  FAST:"),
    ],
)
def test_other_spellings_read_the_same(tmp_path, text):
    assert read(tmp_path, text) == read(tmp_path, CLEAN)


def test_values_stay_as_typed(tmp_path):
    found = read(tmp_path, "name: 1.10\ndefines: {N: 010, ON: no}\n")
    assert (found.name, found.defines) == ("1.10", ["N=010", "ON=no"])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("category: 6", "key 'category' cannot be '6'. Give a whole number from 1 to 5"),
        ("Level: high", "key 'Level' cannot be 'high'"),
        ("catagory: 3", "key 'catagory' is unknown. Did you mean 'category'?"),
        ("colour: red", "key 'colour' is unknown. docs/meta.md"),
        ("implementations: []\nflag: -O2", "Did you mean 'flags'?"),
        ("category: 1\ncategory: 3", "key 'category' is given twice"),
        ("category: 1\nlevel: 3", "mean the same"),
        ("defines: [3=K]", "key 'defines'"),
        ("flags: -DX='", "quotes balanced"),
        ("kind: unknown", "key 'kind' cannot be 'unknown'. Give portable or vectorised"),
        ("audit_everything: keygen", "Give true or false"),
        ("type: hash", "Give kem, signature or encryption"),
        ("calls: {keypair: f()}", "key 'calls'"),
        ("exclude: *.c", "Correct this"),
        ("exclude: *old", "needs quotes"),
        ("name:toy", "'key: value'"),
        ("defines:\n\t- K", "indented with spaces"),
        ("name: caf\xe9".encode("latin-1"), "UTF-8"),
        pytest.param("#" * (meta.MOST_BYTES + 1), "over 100,000 bytes", id="huge"),
        pytest.param("a: " + "[" * 5000, "not valid YAML", id="deep"),
    ],
)
def test_an_error_names_file_key_and_cure(tmp_path, text, message):
    with pytest.raises(UsageError) as error:
        read(tmp_path, text)
    assert str(tmp_path / "META.yml") in str(error.value)
    assert message in str(error.value)


@given(
    st.sampled_from(sorted(FolderMeta.model_fields)), st.text("ab1-=[]{}:,'\"*&!? \n", max_size=12)
)
def test_any_value_is_read_or_refused_with_a_message(tmp_path_factory, key, value):
    try:
        assert isinstance(read(tmp_path_factory.getbasetemp(), f"{key}: {value}"), FolderMeta)
    except UsageError as error:
        assert "META.yml" in str(error)
