"""--target cortex-m4, on the emulated board."""

import shutil
from pathlib import Path

import pytest
import yaml

import toys
from added.toys import write
from kembench.build.external import interface, nist
from kembench.catalogue.selection import Selection
from support import ROOT, kembench, need

TOY = Path(__file__).resolve().with_name("thumb_toy")
KEM_OPERATIONS = ["keygen", "encaps", "decaps"]
KINDI = "kindi-256-3-4-2"
# For each toy that cannot be measured: its define, its status and a part of the reason.
FAULTS = {
    "deep": ("FRAME=5000000", "crashed", "stack overflow: it took at least 5000"),
    "wild": ("WILD_WRITE=0x100", "crashed", "hard fault: an access to a forbidden address"),
    "trap": ("TRAP", "crashed", "hard fault: an undefined instruction"),
    "overrun": ("OVERRUN=32", "overrun", "1 byte(s) past the 32 declared"),
    "much-rom": ("TABLE=5000000", "unsupported", "bytes of ROM for code and constants"),
    "much-bss": ("ZEROS=20000000", "unsupported", "bytes of RAM for static data, with the runner"),
    "much-heap": ("BLOCK=30000000", "unsupported", "needs at least 3"),
}
DEMANDS = {
    "frame": "FRAME=50000",
    "block": "BLOCK=70000",
    "zeros": "ZEROS=9000",
    "odd": "TABLE=1001",
}


def run(folder, *arguments, env=None):
    need("arm-none-eabi-gcc")
    need("qemu-system-arm")
    words = ["run", "--target", "cortex-m4", "--out", folder / "out", *arguments]
    return toys.Results(
        folder / "out", kembench(*words, env={"KEMBENCH_PLOTS": "0", **(env or {})})
    )


def values(results, scheme, implementation, metric):
    rows = results.summary.query("scheme == @scheme and implementation == @implementation")
    rows = rows[rows.metric == metric]
    return dict(zip(rows.operation, rows.value, strict=True))


def pqm4_checkout(root):
    """One toy in pqm4's layout, whose config.mk gives a define that it cannot do without."""
    folder = shutil.copytree(TOY, root / "crypto_kem" / "added" / "m4fstack")
    (folder / "config.mk").write_text(
        "elf/crypto_kem_added_m4fstack_%.elf: CPPFLAGS += -DTURNS=1001"
    )
    return root


@pytest.fixture(scope="module")
def toy_run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("toys")
    defines = DEMANDS | {name: fault[0] for name, fault in FAULTS.items()}
    sets = {"toy-plain": [], **{f"toy-{name}": [define] for name, define in defines.items()}}
    environment = toys.catalogue(folder, {name: ["TURNS=1", *more] for name, more in sets.items()})
    meta = folder / "toy" / "META.yml"
    meta.write_text(yaml.safe_dump(yaml.safe_load(meta.read_text()) | {"path": str(TOY)}))

    signature = {"primitive": "sign", "path": str(ROOT / "tests" / "signatures" / "toy")}
    signature |= {"name": "Signs", "kats": {}, "sets": {"signs": {}}}
    (folder / "signs").mkdir()
    (folder / "signs" / "META.yml").write_text(
        yaml.safe_dump(yaml.safe_load(meta.read_text()) | signature)
    )
    added = pqm4_checkout(tmp_path_factory.mktemp("pqm4"))
    chosen = ["--kem", "toy-*,added", "--sig", "signs", "--add", added, "--cflags=-Os"]
    measured = ["--measure", "time,size,memory,instructions", "--max-stack", "16KiB"]
    return run(folder, *chosen, *measured, env=environment)


@pytest.fixture(scope="module")
def real_run(tmp_path_factory):
    chosen = ["--kem", f"ml-kem-768,{KINDI}", "--impl", "clean,small"]
    chosen += ["--measure", "memory,instructions"]
    results = run(tmp_path_factory.mktemp("real"), *chosen)
    assert results.done.returncode == 0, results.done.stderr
    return results


@pytest.mark.parametrize("name", FAULTS)
def test_a_fault_or_a_lack_of_memory_costs_only_its_row(toy_run, name):
    entry, (_, status, reason) = toy_run.entry(f"toy-{name}"), FAULTS[name]
    assert entry["status"] == status and reason in entry["detail"]
    assert toy_run.entry("toy-plain")["kat"] == "matched" and toy_run.done.returncode == 1


@pytest.mark.parametrize(("name", "least"), [("much-rom", 5_000_000), ("much-bss", 20_000_000)])
def test_a_program_that_does_not_fit_says_how_much_it_needs(toy_run, name, least):
    needed = int(toy_run.entry(f"toy-{name}")["detail"].split()[1])
    assert least < needed < least + 250_000  # The rest is the runner's.


def test_known_amounts_of_memory_are_found(toy_run):
    assert 50_000 <= toy_run.value("toy-frame", "decaps", "stack") <= 51_000
    assert toy_run.value("toy-frame", "encaps", "stack") < 1000
    assert values(toy_run, "toy-block", "clean", "heap") == {
        "keygen": 0,
        "encaps": 0,
        "decaps": 70_000,
    }
    assert toy_run.value("toy-zeros", "", "bss") == 9000
    assert set(values(toy_run, "toy-odd", "clean", "bss").values()) == {0}
    more = toy_run.value("toy-odd", "", "rom") - toy_run.value("toy-plain", "", "rom")
    assert 1001 <= more <= 1020


def test_the_fit_table_judges_the_rows(toy_run):
    fits = toy_run.table("tables/fit.csv").set_index("scheme").fits
    assert fits["toy-plain"] == "yes" and fits["toy-frame"].startswith("no: stack")


def test_instructions_are_exact_in_a_folder_of_pqm4(toy_run):
    assert toy_run.entry("added")["implementation"] == "m4fstack"
    plain, added = (
        toy_run.row(s, "keygen", "executed_instructions") for s in ("toy-plain", "added")
    )
    assert (added.value - plain.value, added.unit) == (3000, "instructions")
    assert toy_run.row("added", "keygen", "time").status == "emulated"


def test_a_signature_is_measured(toy_run):
    for metric in ("stack", "executed_instructions"):
        found = values(toy_run, "signs", "clean", metric)
        assert found.keys() == {"keygen", "sign", "verify"} and all(n > 0 for n in found.values())
    assert toy_run.value("signs", "sign", "counted_calls") >= 256


@pytest.mark.parametrize("api", [nist.DETACHED, nist.ATTACHED])
def test_pqm4s_functions_with_a_context_are_found(api):
    usual = [function.name for function in api.functions]
    with_context = [usual[0], *(f"{name}_ctx" for name in usual[1:])]
    for defined, expected in [(with_context, with_context), (usual + with_context, usual)]:
        assert interface.entry_points(set(defined), api, list(api.functions), {}, "") == expected


def test_under_own_a_checkout_of_pqm4_has_its_own_common_code(tmp_path):
    """As there, the header and a portable permutation are in mupq, and the assembly is not."""
    files = {
        "mupq/common/fips202.h": "void shake256(void *, unsigned, const void *, unsigned);\n",
        "mupq/common/fips202.c": '#include <string.h>\n#include "fips202.h"\n#include "permute.h"\n'
        "void shake256(void *out, unsigned n, const void *in, unsigned length) {\n"
        "    unsigned char sum[32] = {0};\n"
        "    for (unsigned i = 0; i < length; i++) sum[i % 32] += ((unsigned char *)in)[i];\n"
        "    permute(); memcpy(out, sum, n);\n}\n",
        "mupq/common/permute.h": "void permute(void);\n",
        "mupq/common/permute.c": "void permute(void) { volatile char big[9000] = {1}; }\n",
        "common/permute.S": ".syntax unified\n.thumb\n.global permute\n.type permute, %function\n"
        "permute: sub sp, #400\nadd sp, #400\nbx lr\n",
    }
    root = pqm4_checkout(write(tmp_path / "pqm4", files))
    options = ["--kem", "added", "--add", root, "--symmetric", "common,own", "--cflags=-Os"]
    frames = run(tmp_path, *options, "--measure", "memory").table("stack.csv")
    common = frames.query("operation == 'decaps' and origin == 'common'")
    own = common[common.build.str.endswith("+own")]
    assert list(own.function) == ["shake256", "permute"] and own.bytes.iloc[-1] == 400
    assert "KeccakF1600_StatePermute" in set(common.function)


def test_thumb_assembly_is_not_built_for_another_target(tmp_path):
    done = kembench("verify", "--kem", "added", "--add", pqm4_checkout(tmp_path))
    assert "unsupported: needs armv7e-m" in done.stdout


def test_ml_kem_has_the_stacks_that_pqm4_publishes(real_run):
    published = dict(zip(KEM_OPERATIONS, [10_248, 13_384, 14_480], strict=True))
    assert values(real_run, "ml-kem-768", "clean", "stack") == pytest.approx(published, rel=0.05)
    assert {entry["kat"] for entry in real_run.run["entries"]} == {"matched"}


def test_small_kindi_takes_the_place_of_fft_on_this_target():
    names = [{each.name for each in Selection([KINDI]).resolve(t)} for t in ("cortex-m4", "local")]
    assert (names[0] - names[1], names[1] - names[0]) == ({"small"}, {"fft"})


def test_small_kindi_meets_its_targets(real_run, tmp_path):
    stack = values(real_run, KINDI, "small", "stack")
    clean, small = (
        values(real_run, KINDI, each, "executed_instructions") for each in ("clean", "small")
    )
    assert max(stack.values()) <= 4096
    for operation in KEM_OPERATIONS:
        assert small[operation] <= 3 * clean[operation]
    sized = run(tmp_path, "--kem", KINDI, "--impl", "small", "--cflags=-Os", "--measure", "size")
    assert sized.value(KINDI, "", "rom") <= 12 * 1024


@pytest.mark.parametrize(
    ("option", "said"),
    [("--cc=gcc", "does not compile for armv7e-m"), ("--symmetric=fastest", "Use common or own")],
)
def test_what_the_board_cannot_do_is_refused(option, said):
    need("qemu-system-arm")
    done = kembench("verify", "--target", "cortex-m4", "--kem", "ml-kem-768", option)
    assert done.returncode == 2 and said in done.stderr
