"""The APK that `kembench app` writes, and its arm64 libraries under QEMU."""

import hashlib
import json
import re
import subprocess
from pathlib import Path
from types import SimpleNamespace
from zipfile import ZIP_STORED, ZipFile

import pytest
from elftools.elf.elffile import ELFFile

from kembench.android import jars, libraries
from kembench.catalogue.selection import Selection
from kembench.util import paths
from kembench.util.errors import KembenchError
from support import ROOT, kembench, need

KEMS = "kindi-256-3-4-2,ml-kem-768,newhope512cca"
USES_LIBC = """\
volatile double two = 2; void *block = aligned_alloc(64, 64); errno = 0;
assert(block != NULL && (size_t)block % 64 == 0 && errno == 0 && log(two) < 1); free(block);"""
# Android's libc is not here, so GNU's stands in for it, with the two names that it lacks.
AS_ANDROID = """\
int *__errno_location(void);
void abort(void);
int *__errno(void) { return __errno_location(); }
void __assert2(void) { abort(); }
"""


@pytest.fixture(scope="module")
def built(tmp_path_factory, toy):
    out = tmp_path_factory.mktemp("a folder's $name")
    toys = [
        toy("libc", "#include <assert.h>\n#include <errno.h>\n#include <math.h>", dec=USES_LIBC),
        toy("gnu", "#include <gnu/libc-version.h>", dec="if (!gnu_get_libc_version()) return 1;"),
        toy("broken", dec="ss[0] ^= 1;"),
    ]
    added = [word for each in toys for word in ("--add", each)]
    done = kembench("app", "--kem", KEMS, "--impl", "clean,fft,aarch64", *added, "--out", out)
    assert (out / "kembench.apk").exists(), done.stderr
    with ZipFile(out / "kembench.apk") as archive:
        archive.extractall(out / "files")
    described = json.loads((out / "files/assets/kems.json").read_text())
    for each in described["kems"]:
        each["file"] = out / "files/lib/arm64-v8a" / f"lib{each['library']}.so"
    kems = {each["title"]: each for each in described["kems"]}
    return SimpleNamespace(apk=out / "kembench.apk", done=done, kems=kems, run=described["built"])


def test_it_holds_portable_and_neon_code_and_nothing_that_is_wrong_or_cannot_load(built):
    *catalogue, added = built.kems
    assert sorted(catalogue) == [
        *(f"kindi-256-3-4-2 {each}" for each in ("aarch64", "clean", "fft")),
        *(f"ml-kem-768 {each}" for each in ("aarch64", "clean")),
        "newhope512cca clean",
    ]
    assert added.startswith("libc ")
    assert built.done.returncode == 1
    assert re.search(r"broken .*: mismatch", built.done.stderr)
    assert re.search(r"gnu .*: unsupported: .*Android.*gnu_get_libc_version", built.done.stderr)
    assert built.done.stdout.strip() == str(built.apk)
    hashes = [hashlib.sha256(each["file"].read_bytes()).hexdigest() for each in built.kems.values()]
    assert [entry["sha256"] for entry in built.run["entries"]] == hashes


def test_it_verifies_unless_it_is_changed(built, run, tmp_path):
    assert re.search(r"v2 scheme.*: true", run("apksigner", "verify", "--verbose", built.apk))
    run("zipalign", "-c", "4", built.apk)
    changed = bytearray(built.apk.read_bytes())
    changed[len(changed) // 2] ^= 1
    (tmp_path / "changed.apk").write_bytes(changed)
    with pytest.raises(AssertionError, match="DOES NOT VERIFY"):
        run("apksigner", "verify", tmp_path / "changed.apk")


def test_the_key_is_private_and_ignored_by_git(built, run):
    assert (paths.build_dir() / "app-key.p12").stat().st_mode & 0o077 == 0
    run("git", "check-ignore", "build/app-key.p12", cwd=ROOT)


def test_the_manifest_has_what_current_android_requires(built, run):
    badging = run("aapt", "dump", "badging", built.apk)
    for line in ("sdkVersion:'24'", "targetSdkVersion:'36'", "native-code: 'arm64-v8a'"):
        assert line in badging.splitlines()
    assert "launchable-activity: name='org.kembench.app.MainActivity'" in badging
    assert "permission" not in badging
    assert "debuggable" not in badging
    tree = run("aapt", "dump", "xmltree", built.apk, "AndroidManifest.xml")
    for name in ("exported", "extractNativeLibs"):  # The second, since the libraries are packed.
        assert re.search(rf"android:{name}\(\w+\)=\(type 0x12\)0xffffffff", tree)
    with ZipFile(built.apk) as archive:
        assert archive.getinfo("resources.arsc").compress_type == ZIP_STORED
        dex = archive.read("classes.dex")
    assert dex[:8] <= b"dex\n037\0"
    assert b"Lorg/kembench/app/MainActivity;" in dex


def faults_of(file, allowed=("libc.so",)):
    """What Android's loader would refuse in a library that may use only the `allowed` ones."""
    system = paths.read_yaml("platforms/android/system.yml")
    with file.open("rb") as stream:
        elf = ELFFile(stream)
        tags = list(elf.get_section_by_name(".dynamic").iter_tags())
        needed = {tag.needed for tag in tags if tag.entry.d_tag == "DT_NEEDED"}
        offered = " ".join(x for name in needed & {*allowed} for x in system[name].values())
        symbols = [x for x in elf.get_section_by_name(".dynsym").iter_symbols() if x.name]
        undefined = {each.name for each in symbols if each["st_shndx"] == "SHN_UNDEF"}
        loads = list(elf.iter_segments("PT_LOAD"))
        faults = {
            "machine": elf["e_machine"] != "EM_AARCH64",
            "libraries": needed - system.keys(),
            "name": [x.soname for x in tags if x.entry.d_tag == "DT_SONAME"] != [file.name],
            "symbols": undefined - set(offered.split()),
            "exports": {each.name for each in symbols} - undefined != {"JNI_OnLoad"},
            "tags": {tag.entry.d_tag for tag in tags} & {"DT_VERNEED", "DT_TEXTREL"},
            "pages": any(
                x["p_align"] % 16384 or (x["p_vaddr"] - x["p_offset"]) % 16384 for x in loads
            ),
            "writable code": any(x["p_flags"] & 3 == 3 for x in elf.iter_segments()),
        }
    return [name for name, fault in faults.items() if fault]


def test_the_libraries_need_only_androids_names_and_suit_pages_of_16_kib(built, run, tmp_path):
    for title, each in built.kems.items():
        assert faults_of(each["file"]) == ["symbols"] * title.startswith("libc")  # It calls log.
        assert faults_of(each["file"], ["libc.so", "libm.so"]) == []
        assert not re.search(r"\b[xw]18\b", run("aarch64-linux-gnu-objdump", "-d", each["file"]))
    source = "#include <errno.h>\nint f(void) { return errno; }"
    flags = ["-shared", "-fPIC", "-Wl,-zmax-page-size=4096", "-xc", "-", "-o", tmp_path / "gnu.so"]
    run("aarch64-linux-gnu-gcc", *flags, input=source)
    assert faults_of(tmp_path / "gnu.so") == [
        "libraries",
        "name",
        "symbols",
        "exports",
        "tags",
        "pages",
    ]


@pytest.fixture(scope="module")
def records_hash(tmp_path_factory, run):
    folder, gcc = tmp_path_factory.mktemp("driver"), "aarch64-linux-gnu-gcc"
    source = Path(__file__).with_name("driver.c")
    run(gcc, "-O2", *libraries.jni_includes(), source, "-ldl", "-o", folder / "driver")
    for name in ("libc.so", "libm.so"):
        flags = ["-shared", "-fPIC", "-xc", "-", "-Wl,--no-as-needed", "-lm", "-o", folder / name]
        run(gcc, *flags, input=AS_ANDROID)
    root = Path(run(gcc, "-print-file-name=libc.so.6").strip()).resolve().parents[1]
    emulator = [need("qemu-aarch64"), "-cpu", "cortex-a53", "-L", root]
    emulator += ["-E", f"LD_LIBRARY_PATH={folder}", folder / "driver"]

    def find(kem, generator):
        command = [*emulator, kem["file"], generator, *kem["seeds"]]
        done = subprocess.run(command, capture_output=True)
        assert done.returncode == 0, done.stderr
        return hashlib.sha256(done.stdout).hexdigest()

    return find


def test_each_library_gives_its_published_kat_through_its_jni_methods(built, records_hash):
    chosen = Selection([KEMS], ["clean", "fft", "aarch64"]).resolve()
    for each in chosen:
        kem, kats = built.kems[f"{each.scheme} {each.name}"], each.spec().kats
        assert len(kem["seeds"]) == max(kats)
        assert records_hash(kem, kem["generator"]) == kem["sha256"] == kats[max(kats)]
    assert len(chosen) == 6
    *_, added = built.kems.values()
    assert (records_hash(added, "drbg"), added["has_kat"]) == (added["sha256"], False)
    assert records_hash(added, "shake") != added["sha256"]


def test_what_cannot_make_an_app_is_refused_with_its_cure(tmp_path):
    (tmp_path / "file").write_text("kept")
    done = kembench("app", "--out", tmp_path / "file")
    assert (done.returncode, "Name the folder" in done.stderr) == (2, True)
    done = kembench("app", "--symmetric", "fastest", "--out", tmp_path)
    assert (done.returncode, "Use common or own" in done.stderr) == (2, True)
    done = kembench("app", "--suite", "signatures", "--category", "2", "--out", tmp_path)
    assert (done.returncode, "measures only KEMs" in done.stderr) == (1, True)
    done = kembench("app", "--out", tmp_path, env={"PATH": tmp_path})
    assert "apt-get install default-jdk-headless" in done.stderr
    assert [each.name for each in tmp_path.iterdir()] == ["file"]


def test_a_jar_with_another_hash_is_refused(tmp_path, monkeypatch):
    monkeypatch.setenv("KEMBENCH_BUILD_DIR", str(tmp_path))
    monkeypatch.setitem(paths.read_yaml("platforms/android/packages.yml")["dx"], "sha256", "0" * 64)
    with pytest.raises(KembenchError, match="another SHA-256"):
        jars.locate("dx")
    assert list((tmp_path / "packages").iterdir()) == []
