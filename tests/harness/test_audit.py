import pytest

from support import kembench, need
from toys import SOURCE, Results, run_toys


@pytest.fixture(autouse=True)
def valgrind():
    need("valgrind")


def audit(tmp_path, *arguments):
    done = kembench("audit", *arguments, "--out", tmp_path / "out", env={"KEMBENCH_PLOTS": "0"})
    return Results(tmp_path / "out", done)


def test_a_leaky_scheme_is_caught_at_its_source_lines(tmp_path):
    sets = {"toy-leaky": ["LEAKY"], "toy-public": ["PUBLIC_BRANCH"]}
    results = run_toys(tmp_path, sets, command="audit")
    assert results.done.returncode == 1
    lines = (SOURCE / "toy.c").read_text().splitlines()
    expected = {
        ("toy-leaky", kind, f"toy.c:{number}")
        for number, line in enumerate(lines, 1)
        for kind in ("branch", "address", "division")
        if f"/* The {kind}. */" in line
    }
    found = results.table("audit.csv")[["scheme", "kind", "place"]]
    assert set(found.itertuples(index=False, name=None)) == expected
    assert all(place in results.done.stdout for _, _, place in expected)
    assert "Constant-time audit" in (results.folder / "report.md").read_text()
    listed = (results.folder / "tables" / "audit-findings.csv").read_text()
    assert all(place in listed for _, _, place in expected)
    assert results.value("toy-leaky", "", "secret_branches") == 1
    assert results.value("toy-public", "", "secret_branches") == 0


def test_other_operations_are_audited_only_on_request(tmp_path):
    built = {"decaps": {}, "everything": {"audit_everything": True}}
    results = run_toys(tmp_path, {"toy": ["LEAKY_KEYGEN"]}, command="audit", implementations=built)
    found = results.table("audit.csv")[["implementation", "operation", "kind"]]
    assert found.to_numpy().tolist() == [["everything", "keygen", "branch"]]
    assert [entry["audited"] for entry in results.run["entries"]] == [
        ["decaps", "reject"],
        ["keygen", "encaps", "decaps", "reject"],
    ]
    assert "0 of 1 implementations have findings (decapsulation audited)." in results.done.stdout
    everything = "key generation, encapsulation and decapsulation audited"
    assert f"1 of 1 implementations has findings ({everything})." in results.done.stdout


def test_what_could_not_be_audited_does_not_pass(tmp_path):
    results = run_toys(tmp_path, {"toy": ["BEYOND_VALGRIND"]}, command="audit")
    assert results.done.returncode == 1
    assert results.row("toy", "", "secret_branches").status == "unsupported"
    assert "not audited in full" in results.done.stdout
    assert results.entry("toy")["audited"] == []


def test_round_3_kybers_divisions_are_caught(tmp_path):
    build = ["--cc", need("gcc"), "--cflags", "-Os"]
    results = audit(tmp_path, "--kem", "kyber768", "--impl", "clean", *build)
    found = results.table("audit.csv")
    assert set(found.kind) == {"division"}
    assert {"poly_tomsg", "poly_compress", "polyvec_compress"} <= set(found.function)


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_kindi_is_clean(tmp_path, compiler):
    levels = [word for level in ("-O2", "-O3", "-Os") for word in ("--cflags", level)]
    results = audit(tmp_path, "--kem", "kindi-*", "--cc", need(compiler), *levels)
    assert results.done.returncode == 0, results.done.stdout
    counts = results.summary.query("unit == 'count'")
    assert len(counts) >= 5 * 3 * 3
    assert set(counts.value) == {0}
