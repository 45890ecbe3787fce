"""Faults of rejection, planted in KINDI itself. Each mutant still matches KINDI's KAT."""

import shutil

import pytest

from checks.faulty import warnings
from kembench.kindi import SOURCE
from support import kembench
from toys import Results

SET = "kindi-256-3-4-2"
CONFIRM = "    valid &= is_confirmed(secret.block, secret.s1);\n"
SELECT = "verify_select(secret.s1, secret.s1, sk + KINDI_SK_Z, KINDI_SEED_BYTES, valid);"
MUTANTS = {
    "unchanged": (CONFIRM, CONFIRM),
    "never-rejects": (CONFIRM, "    valid = UINT32_MAX;\n"),
    "no-confirmation": (CONFIRM, ""),
    "short-comparison": ("expected, KINDI_BLOCK_BYTES);", "expected, KINDI_BLOCK_BYTES - 1);"),
    "no-range-check": (CONFIRM, CONFIRM.replace("&=", "=")),
    "no-z": (SELECT, SELECT.replace("sk + KINDI_SK_Z", "(uint8_t[KINDI_SEED_BYTES]){0}")),
    "public-z": (SELECT, SELECT.replace("KINDI_SK_Z", "KINDI_SK_PK")),
}


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    """Only kem.c differs, so the mutants share KINDI's other sources."""
    folder = tmp_path_factory.mktemp("mutants")
    family = shutil.copytree(SOURCE, folder / "mutants")
    lines = [
        "name: Mutants\npath: '{family}'\nmacro_prefix: ''\nfunction_prefix: mutant_",
        "sources: ['*.c', 'clean/*.c', 'mutated/{set}.c']\nexclude: [kem.c]\nincludes: [clean]",
        "defines: [KINDI_NAMESPACE=mutant_, KINDI_SET=256342]\nimplementations: {clean: {}}",
        f"kat: vectors/{SET}.rsp\nconformance: [{{source: KINDI, files: vectors/{SET}.json}}]",
        f"sets: {{{', '.join(f'{name}: {{}}' for name in MUTANTS)}}}\n",
    ]
    (family / "META.yml").write_text("\n".join(lines))
    (family / "mutated").mkdir()
    for name, (old, new) in MUTANTS.items():
        code = (SOURCE / "kem.c").read_text()
        assert code.count(old) == 1
        (family / "mutated" / f"{name}.c").write_text(code.replace(old, new))
    environment = {"KEMBENCH_CATALOGUE": folder, "KEMBENCH_PLOTS": "0"}
    options = "--kem", ",".join(MUTANTS), "--cflags=-O1", "--measure", "conformance"
    environment["KEMBENCH_ROUND_TRIP_SECONDS"] = "1"
    done = kembench("run", *options, "--out", folder / "out", env=environment)
    return Results(folder / "out", done)


def test_kindi_itself_raises_no_alarm(results):
    entry = results.entry("unchanged")
    assert (entry["status"], entry["checks"]["rejection"], warnings(entry)) == ("ok", "shown", {})
    assert results.value("unchanged", "", "vectors_passed") == 9


@pytest.mark.parametrize("name", [name for name in MUTANTS if name != "unchanged"])
def test_verification_refuses_each_mutant(results, name):
    entry = results.entry(name)
    assert (entry["kat"], entry["status"]) == ("matched", "mismatch")
    assert entry["detail"].startswith("it claims CCA, but")
