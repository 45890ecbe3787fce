"""With -flto, objects hold no machine code and functions merge. No value may go wrong for that."""

import sys

import pytest

from support import need
from toys import run_toys

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it needs Valgrind")


@pytest.fixture(scope="module", params=["cc", "clang"])
def results(tmp_path_factory, request):
    need("valgrind")
    sets = {
        "toy": ["TABLES"],
        "toy-leaky": ["LEAKY", "HALF_INLINED", "OWN_KECCAK=mix", "OWN_CONSTANT=0x8000000080008081"],
    }
    options = ["--cc", need(request.param), "--cflags=-O2 -flto", "--measure", "size,audit,profile"]
    return run_toys(tmp_path_factory.mktemp("lto"), sets, *options)


def test_each_operation_has_its_own_rom(results):
    assert results.value("toy", "keygen", "rom") == pytest.approx(10_300, abs=300)
    assert results.value("toy", "encaps", "rom") == pytest.approx(3150, abs=150)
    assert 0 < results.value("toy", "decaps", "rom") < 400
    assert 13_000 < results.value("toy", "", "rom") < 14_000
    assert results.value("toy", "keygen", "rom_with_common") == results.value(
        "toy", "keygen", "rom"
    )
    assert results.value("toy", "decaps", "rom_with_common") > 1000


def test_a_private_keccak_is_found(results):
    assert [results.entry(name)["keccak"] for name in ("toy", "toy-leaky")] == ["common", "private"]


def test_only_the_schemes_division_is_found(results):
    assert [results.value(name, "", "divisions") for name in ("toy", "toy-leaky")] == [0, 1]
    assert results.value("toy-leaky", "", "secret_branches") == 1


def test_permutations_are_counted_or_withheld(results):
    """Where Callgrind loses an inlined permutation, the copy that counts has it."""
    assert [results.value("toy", x, "keccak_permutations") for x in ("keygen", "decaps")] == [0, 1]
    assert results.row("toy-leaky", "keygen", "keccak_permutations").status == "unsupported"
