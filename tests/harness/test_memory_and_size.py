import subprocess

import pytest

from support import need
from toys import run_toys

SIZES = [300, 2_000, 50_000, 5_000_000]


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    need("valgrind")
    sets = {
        f"toy-{kind}-{n}".lower(): [f"{kind}={n}"] for kind in ("FRAME", "BLOCK") for n in SIZES
    }
    sets |= {"toy": [], "toy-leak": ["LEAK=777"], "toy-tables": ["TABLES"]}
    sets |= {"toy-beyond": ["BEYOND_VALGRIND", "FRAME=2000"]}
    return run_toys(tmp_path_factory.mktemp("memory"), sets, "--measure", "memory,size", kat=False)


def about(size):
    return pytest.approx(size, rel=0.02, abs=256)


@pytest.mark.parametrize("size", SIZES)
def test_both_methods_read_a_known_frame(results, size):
    scheme = f"toy-frame-{size}"
    assert results.entry(scheme)["memory_method"] == "massif"
    for metric in ("stack", "stack_painted", "ram"):
        assert results.value(scheme, "keygen", metric) == about(size)
    assert results.value(scheme, "keygen", "heap") == 0
    assert results.value(scheme, "encaps", "stack") == results.value("toy", "encaps", "stack")


@pytest.mark.parametrize("size", SIZES)
def test_both_methods_read_a_known_allocation(results, size):
    scheme = f"toy-block-{size}"
    for metric in ("heap", "heap_counted"):
        assert results.value(scheme, "keygen", metric) == size
        assert results.value(scheme, "decaps", metric) == 0
    assert results.value(scheme, "keygen", "heap_extra") > 0
    assert results.value(scheme, "keygen", "ram") > size
    assert results.value(scheme, "keygen", "leak") == 0


def test_a_leak_is_reported(results):
    assert results.value("toy-leak", "encaps", "leak") == 777
    assert "encaps leaks up to 777 bytes a call." in results.notes("toy-leak")


def test_what_valgrind_cannot_run_falls_back_with_a_note(results):
    entry = results.entry("toy-beyond")
    assert (entry["status"], entry["memory_method"]) == ("ok", "painting")
    assert "AVX-512" in results.notes("toy-beyond")[-1]
    assert results.value("toy-beyond", "keygen", "stack") == about(2000)


def test_massif_files_and_the_timeline_of_memory_are_kept(results):
    (kept,) = (results.folder / "massif").glob("*.toy-frame-50000.*.keygen")
    assert "stacks(B)" in subprocess.check_output([need("ms_print"), kept], text=True)
    timeline = results.table("memory.csv.gz").query("scheme == 'toy-frame-50000'")
    below_pointer = results.value("toy-frame-50000", "keygen", "stack") - timeline["stack"].max()
    assert 0 <= below_pointer <= 128  # The red zone of x86-64.


@pytest.mark.parametrize(
    ("operation", "text", "data", "bss"),
    [
        ("keygen", 10_000, 0, 0),
        ("encaps", 0, 3000, 0),
        ("decaps", 0, 0, 7000),
        ("", 10_000, 3000, 7000),
    ],
)
def test_rom_counts_only_what_the_operation_uses(results, operation, text, data, bss):
    for metric, size in {"text": text, "data": data, "bss": bss, "rom": text + data}.items():
        added = results.value("toy-tables", operation, metric) - results.value(
            "toy", operation, metric
        )
        assert added == pytest.approx(size, abs=200)


def test_common_code_counts_only_where_it_is_used(results):
    def common(operation):
        alone = results.value("toy", operation, "rom")
        assert 0 < alone < 1000  # The runner is many times that.
        return results.value("toy", operation, "rom_with_common") - alone

    assert common("keygen") == 0
    assert 1000 < common("encaps") < 20_000


def test_the_largest_symbols_are_listed(results):
    listed = results.table("symbols.csv").query("scheme == 'toy-tables'").set_index("symbol")
    assert list(listed.loc["keygen_table", ["section", "origin"]]) == ["text", "scheme"]
    assert listed.loc["keygen_table", "bytes"] == 10_000
    assert listed.loc["decaps_zeros", "section"] == "bss"
    assert listed.loc["KeccakF1600_StatePermute", "origin"] == "common"
    assert "unused_table" not in listed.index


def test_a_family_of_the_users_has_the_hash_of_its_source(results):
    assert len(results.entry("toy")["source"]["sha256"]) == 64
