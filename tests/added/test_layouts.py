"""External folders in the layouts of NIST submissions, PQClean and SUPERCOP."""

import csv
import json
import os
import platform
import shutil
import sys

import pytest

from added import toys
from kembench.catalogue.selection import Selection
from kembench.util.errors import UsageError
from support import kembench

MATCHED = "ok: 10 KAT record(s), common Keccak"
NO_KAT = """ok: no KAT, common Keccak
  At most CPA-secure, since it does not reject: the secret of an invalid ciphertext depends on no \
secret key."""


def test_a_nist_submission_goes_through_a_run_untouched(tmp_path):
    folder = toys.nist(tmp_path / "my $HOME's kem, v2")
    toys.write(folder, {"test/speed.c": "#include <absent.h>\nint main(void) { return 0; }\n"})
    before, out = toys.contents(folder), tmp_path / "out"
    options = ["--kem", "my-*", "--measure", "size", "--out", out]
    done = kembench("run", "--add", folder, *options, env={"KEMBENCH_PLOTS": "0"})
    assert done.returncode == 0, done.stderr
    assert toys.contents(folder) == before
    (entry,) = json.loads((out / "run.json").read_text())["entries"]
    assert (entry["scheme"], entry["implementation"]) == ("my-HOME-s-kem-v2", "ref")
    assert (entry["kat"], entry["keccak"], entry["kind"]) == ("matched", "common", "portable")
    assert entry["notes"][0]["text"] == "The common SHAKE stands in for its fips202.c."
    with (out / "summary.csv").open() as summary:
        values = {row["metric"]: row["value"] for row in csv.DictReader(summary)}
    assert [values[f"{size}_bytes"] for size in ("pk", "sk", "ct", "ss")] == [
        "32",
        "64",
        "32",
        "16",
    ]
    assert int(values["rom"]) > 0


def test_kat_prints_what_the_submission_prints(tmp_path):
    done = kembench("kat", "toy", "--add", toys.nist(tmp_path / "toy"), "--count", 12)
    assert "# toy\n\n" + done.stdout == toys.kat()


def test_pqclean_and_supercop(tmp_path):
    found = toys.verify(toys.pqclean(tmp_path / "toy32"), toys.supercop(tmp_path / "toysc"))
    assert found.status == 0, found.log
    native = {"toy32 aarch64"} if platform.machine() in ("aarch64", "arm64") else set()
    assert set(found.rows) == {"toy32 clean", "toy32 opt", "toysc ref"} | native
    assert found.rows["toy32 clean"] == "ok: 1 KAT record(s), common Keccak"
    assert found.rows["toysc ref"] == NO_KAT


def test_one_implementation_takes_its_schemes_name_and_kat(tmp_path):
    found = toys.verify(toys.pqclean(tmp_path / "toy32") / "opt", kem="toy32")
    assert found.rows == {"toy32 opt": "ok: 1 KAT record(s), common Keccak"}


def test_the_kat_of_a_whole_package_is_found_among_others(tmp_path):
    folder = toys.nist(tmp_path / "Reference_Implementation/crypto_kem/toy", with_kat=False)
    other = toys.own_kat(folder, "-DTOY_BYTES=40")
    saved_on_windows = toys.kat().lower().replace("\n", "\r\n").encode("utf-8-sig")
    toys.write(tmp_path / "KAT/toy", {"a.rsp": other, "b.rsp": saved_on_windows})
    assert toys.verify(folder).rows["toy ref"].startswith(MATCHED)


def test_nested_folders_assembly_libm_and_meta(tmp_path):
    top = '#include <math.h>\n#include "deep/seven.h"\n#include "time.h"\n#include <shared.h>'
    check = "if (seven() != SEVEN * SHARED || cbrt(pk[0] + 8.0) < 2 || TICK != 1) return 1;"
    folder = toys.bare(tmp_path / "toy/src", top, keypair=check).parent
    toys.write(tmp_path, {"elsewhere/shared.h": "#define SHARED 1\n"})
    assembly = """\
#ifdef __APPLE__
#define seven _seven
#endif
.text
.globl seven
seven:
#ifdef __x86_64__
movl $SEVEN, %eax
#else
mov w0, SEVEN
#endif
ret
"""
    meta = "name: sized\ndefines: {TOY_BYTES: 40, SEVEN: 7}\nflags: -I ../elsewhere\n"
    files = {"include/deep/seven.h": "int seven(void);\n", "asm/seven.S": assembly}
    toys.write(folder, files | {"META.yml": meta, "util/time.h": "#define TICK 1\n"})
    done = kembench("kat", "sized", "--add", folder)
    assert done.returncode == 0, done.stderr
    assert len(done.stdout.split("pk = ")[1].split()[0]) == 2 * 40


def test_other_names_for_sizes_and_entry_points(tmp_path):
    folder = toys.bare(tmp_path / "toy")
    for file in list(folder.iterdir()):
        file.write_text(file.read_text().replace("crypto_kem_", "toy_").replace("CRYPTO_", "TOY1_"))
    inner = "".join(
        f"int toy_indcpa_{each}(void) {{ return 1; }}" for each in ("keypair", "enc", "dec")
    )
    assert toys.verify(toys.write(folder, {"indcpa.c": inner})).rows == {"toy ref": NO_KAT}


def test_a_header_for_several_sets_defers_to_kem_h(tmp_path):
    folder = toys.bare(tmp_path / "toy")
    toys.edit(folder / "kem.c", "api.h", "kem.h")
    sizes = ["PUBLICKEYBYTES", "SECRETKEYBYTES", "CIPHERTEXTBYTES", "BYTES"]
    several = "".join(f"#define toy{n}_{size} {n}\n" for n in (1, 2) for size in sizes)
    toys.write(folder, {"kem.h": (folder / "api.h").read_text(), "api.h": several})
    assert toys.verify(folder).rows == {"toy ref": NO_KAT}


def test_an_older_version_in_the_same_place_is_built_again(tmp_path):
    folder = toys.bare(tmp_path / "toy")
    assert toys.verify(folder).rows == {"toy ref": NO_KAT}
    for file in toys.bare(folder, dec="ss[0]++;").iterdir():
        os.utime(file, (1e9, 1e9))
    assert toys.verify(folder).rows["toy ref"].startswith("mismatch")


@pytest.mark.skipif(platform.machine() != "x86_64", reason="AVX2 is of x86-64")
def test_intrinsics_get_their_flags_and_rank_as_vectorised(tmp_path):
    use = "_mm256_storeu_si256((void *)pk, _mm256_abs_epi8(_mm256_loadu_si256((void *)pk)));"
    body = use + "memcpy(sk + TOY_BYTES, pk, TOY_BYTES);"
    folder = toys.bare(tmp_path / "toy", "#include <immintrin.h>", keypair=body)
    options = ["--kem", "toy", "--measure", "size", "--out", tmp_path / "out"]
    kembench("run", "--add", folder, *options, env={"KEMBENCH_PLOTS": "0"})
    (entry,) = json.loads((tmp_path / "out/run.json").read_text())["entries"]
    assert (entry["status"], entry["kind"], entry["kat"]) == ("ok", "vectorised", "none")
    assert "-mavx2" in entry["flags"]


@pytest.mark.skipif((sys.platform, platform.machine()) != ("linux", "x86_64"), reason="x86-64 ELF")
def test_assembly_with_absolute_addresses(tmp_path):
    folder = toys.bare(tmp_path / "toy", "int seven(void);", enc="if (seven() != 7) return 1;")
    code = ".globl seven\nseven: movl value, %eax\nret\n.data\nvalue: .long 7\n"
    assert toys.verify(toys.write(folder, {"seven.s": code})).rows == {"toy ref": NO_KAT}


def test_added_schemes_join_the_selection_under_names_of_their_own(tmp_path):
    first = toys.pqclean(tmp_path / "a/saber")
    second = shutil.copytree(first, tmp_path / "b/Saber")
    added = ["--add", first, "--add", second, "--add", first]
    listed = kembench(
        "list", "--suite", "default", "--category", 5, "--impl", "avx2", *added
    ).stdout
    names = [line.split()[0] for line in listed.splitlines() if line.strip()]
    assert {"firesaber", "saber-added", "Saber-added-2"} <= set(names)
    assert not {"saber", "saber-added-3"} & set(names)


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({}, "no such folder"),
        ({"kem.c": ""}, "has no api.h"),
        ({"api.h": "", "kem.rs": ""}, "has no .c, .s or .S file"),
        ({"Ref/kem1/api.h": "", "Ref/kem2/api.h": ""}, "Give each its own --add"),
        ({"api.h": "", "kem.c": "", "a.rsp": "\npk = 0G\n"}, "a.rsp, line 2: pk is not bytes"),
        ({"api.h": ""} | {f"{i}.c": "" for i in range(501)}, "over 500 sources"),
    ],
)
def test_a_wrong_folder_is_a_usage_error(tmp_path, files, message):
    done = kembench("verify", "--add", toys.write(tmp_path / "toy", files))
    assert done.returncode == 2
    assert message in done.stderr


def test_a_dangling_link_is_named_and_fails_only_the_scheme_that_needs_it(tmp_path):
    spare, needy = toys.bare(tmp_path / "spare"), toys.bare(tmp_path / "needy", '#include "lost.h"')
    for folder in (spare, needy):
        (folder / "lost.h").symlink_to("../gone.h")
    rows = toys.verify(spare, needy).rows
    assert rows["spare ref"].startswith("ok: no KAT, common Keccak")
    assert rows["needy ref"].startswith("build-failed")
    assert all("lost.h is a link to ../gone.h, which does not exist" in r for r in rows.values())


@pytest.mark.parametrize("name", ["api.h", "kem.c", "META.yml"])
def test_a_dangling_link_in_place_of_a_vital_file_is_a_usage_error(tmp_path, name):
    (toys.bare(tmp_path / "toy") / name).unlink(missing_ok=True)
    (tmp_path / "toy" / name).symlink_to("gone")
    with pytest.raises(UsageError, match=f"{name} is a link to gone, which does not exist"):
        Selection(added=[tmp_path / "toy"]).resolve()
