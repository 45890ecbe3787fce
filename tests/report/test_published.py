import pytest
from hypothesis import given
from hypothesis import strategies as st

from kembench.analysis.comparison.sources import load
from kembench.analysis.published import library
from kembench.analysis.published.spreadsheet import Spreadsheet
from kembench.results import numbers
from kembench.util.errors import UsageError

HEADER = "scheme,implementation,keygen,encaps,decaps,unit\n"


def read_values(tmp_path, text):
    path = tmp_path / "paper.csv"
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return [
        {name: (quantity.value, quantity.unit) for name, quantity in record.quantities.items()}
        for record in Spreadsheet(path).records
    ]


@pytest.mark.parametrize(
    "text",
    [
        HEADER + "saber,avx2,73189,1092812,,cycles\nTotal,,73189,1092812,,",
        "\ufeff"
        + (HEADER + 'saber,avx2,"73,189","1,092,812",n/a,Cycles\n\n,,,,,\n').replace("\n", "\r\n"),
        "Table 3\r\rAlgorithm;Key gen. [cc];Encapsulation [cc]\rsaber;73.189;1.092.812\rp. 4",
        "sep=\t\nscheme\tkeygen_kcycles\tencaps_kcycles\nsaber\t73,189\t1\u00a0092,812\n",
        "scheme,operation,value,unit\nsaber,Keypair,73.189,kcycles\n,enc,1.092812E+06,cycles\n",
        ",Scheme , keygen , encaps,\n,saber, 73 189 cycles, 1.092812 Mcycles,\n",
    ],
)
def test_files_as_people_save_them(tmp_path, text):
    assert read_values(tmp_path, text) == [
        {"keygen": (73189, "cycles"), "encaps": (1092812, "cycles")}
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no line that names its columns"),
        (HEADER, "no values under it"),
        (HEADER.encode("utf-16"), "save it as CSV UTF-8"),
        (HEADER + "a,c,1,2,3,ms\n" * 6000, "past the limit"),
        ("scheme;keygen (ms)\na;1,234", "line 2: keygen (ms) '1,234' could be 1.234 or 1234"),
        ("scheme,keygen\na,5", "has no unit"),
        ("scheme,keygen,keypair\na,5,6", "two columns mean keygen"),
        ("scheme,keygen (ms),unit\na,5,cycles", "by its heading and cycles by its row"),
        ("scheme,operation,ms\na,hash,5", "'hash' is none of"),
        ("scheme,signature,unit\na,5,ms", "signature '5' could be a time or a size"),
        ("scheme,encaps,verify,unit\na,5,6,ms", "a has values of a KEM and of a signature"),
        (HEADER + "a,c,73,189,92,812,87,776,cycles", "quote numbers that hold commas"),
        (HEADER + "a,c,fast,2,3,ms", "line 2: keygen 'fast' is not a positive number"),
        (HEADER + "a,c,-1,2,3,ms", "is not a positive number"),
        (HEADER + "a,c,0,2,3,ms", "is zero"),
        (HEADER + "a,c,1.2.3,2,3,ms", "do not group thousands"),
        (HEADER + "a,c,1,2,3,bytes", "has the unit 'bytes'"),
        (HEADER + "a,c,1,2,3,ms\nA,c,1,2,4,ms", "line 3: A has a second, different decaps"),
        (HEADER + "a,c,1,2,3,ms\nb\n,avx2,1,2,3,ms", "line 4: these values have no scheme"),
    ],
    ids=lambda value: str(value)[-30:],
)
def test_what_is_unclear_is_refused(tmp_path, text, message):
    with pytest.raises(UsageError) as refusal:
        read_values(tmp_path, text)
    assert message in str(refusal.value)


@given(
    st.integers(1, 10**12),
    st.integers(0, 4),
    st.sampled_from([",.", ".,", " ,", "'.", "\u202f,"]),
)
def test_a_number_is_read_rightly_or_refused(digits, decimals, marks):
    value = digits / 10**decimals
    text = f"{value:,.{decimals}f}".translate(str.maketrans(",.", marks))
    assert numbers.value(numbers.split(text)[0], {marks[1]}, whole=False) == value
    if len(set(numbers.readings(numbers.split(text)[0]).values())) > 1:
        with pytest.raises(ValueError, match="could be"):
            numbers.value(text, set(), whole=False)


@pytest.mark.parametrize("name", library.names())
def test_each_published_value_has_its_source(name):
    paper, path = library.paper(name)
    sheet = Spreadsheet(path)
    assert not sheet.ignored
    assert {record.cells["machine"] for record in sheet.records} == set(paper.machines)
    assert all(record.cells["table"] and record.cells["version"] for record in sheet.records)


def test_kpqcleans_table_25_repeats_its_apple_read_values():
    apple, labelled_intel = (
        {row.scheme: row.value("total_time") for row in run.rows if "ntruplus" in row.scheme}
        for machine in ("m2", "table-25")
        for run in load(f"published:kpqclean/{machine}")
    )
    assert len(apple) == 8
    assert apple == labelled_intel
