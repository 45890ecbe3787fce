"""What an entry records of the libraries that it links, and of its sources' version."""

import hashlib
import shutil
import subprocess
import sys

import pytest

from added import toys
from support import need

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it builds ELF libraries")

LIBRARY = """\
static const volatile char table[30000] = {1};
int work(int x) { volatile char frame[FRAME]; frame[0] = 1; return table[0] / (x | frame[0]) > 9; }
"""
LEAKY = "static volatile int sink; if (sk[0] & 1) sink = 1;"
METAS = {
    "static": "flags: -L.. -lfixed",
    "by-path": "flags: -Wl,{root}/libfixed.a\nkind: Vectorized",
    "shared": "flags: -L.. -lloose -Wl,-rpath,{root}\nkind: portable",
    "packaged": "libraries: [fixed]",
}


def build_libraries(root, frame):
    compiler = [
        need("cc"),
        "-g",
        "-fPIC",
        f"-DFRAME={frame}",
        toys.write(root, {"w.c": LIBRARY}) / "w.c",
    ]
    subprocess.run([*compiler, "-c", "-o", root / "w.o"], check=True)
    subprocess.run([need("ar"), "rcs", root / "libfixed.a", root / "w.o"], check=True)
    subprocess.run([*compiler, "-shared", "-o", root / "libloose.so"], check=True)


def git(folder, *arguments):
    command = [need("git"), "-C", folder, "-c", "user.name=T", "-c", "user.email=t@example.org"]
    return subprocess.check_output([*command, *arguments], text=True).strip()


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    need("valgrind"), need("pkg-config")
    root = tmp_path_factory.mktemp("libraries")
    for name, meta in METAS.items():
        toys.bare(root / name, "int work(int);", enc="if (work(ct[0])) return 1;")
        toys.write(root / name, {"META.yml": meta.format(root=root)})
    toys.bare(root / "unused", '#include "outer.h"', keypair=LEAKY)
    files = {
        "unused/META.yml": "flags: -L.. -lfixed -lloose\nincludes: [../common]",
        "common/outer.h": '#include "deep/inner.h"\n',
        "common/deep/inner.h": "#define ONE 1\n",
        "fixed.pc": f"Name: f\nDescription: f\nVersion: 4.5\nLibs: -L{root} -lfixed\n",
    }
    toys.write(root, files)
    toys.write(toys.bare(root / "in-part", keypair=LEAKY), {"META.yml": "audit_everything: no"})
    git(root, "init"), git(root, "add", "unused", "common", "static"), git(root, "commit", "-mA")
    return root


@pytest.fixture(scope="module")
def first(root):
    build_libraries(root, 100_000)
    folders = [root / name for name in [*METAS, "unused", "in-part"]]
    options, env = ["--measure", "size,memory,audit"], {"PKG_CONFIG_PATH": str(root)}
    results = toys.run(root / "first", *folders, options=options, env=env)
    results.hashes = {
        file.stem: f"sha256:{hashlib.sha256(file.read_bytes()).hexdigest()}"
        for file in root.glob("lib*")
    }
    return results


@pytest.fixture(scope="module")
def second(root, first):
    build_libraries(root, 1000)
    toys.write(root, {"common/deep/inner.h": "#define ONE 2\n", "static/notes.txt": "Not built."})
    shutil.copytree(root / "in-part", root / "elsewhere/copy")
    folders = [root / name for name in ("static", "shared", "unused", "elsewhere/copy")]
    return toys.run(root / "second", *folders, options=["--measure", "memory"])


@pytest.mark.parametrize("scheme", ["static", "by-path", "packaged"])
def test_a_static_library_counts_for_the_operation_that_calls_it(first, scheme):
    assert 30_000 < first.value(scheme, "encaps", "rom") < 31_000
    assert first.value(scheme, "decaps", "rom") < 1000
    assert first.value(scheme, "", "divisions") == 1
    assert "ROM includes what it uses of libfixed." in first.notes(scheme)


def test_a_shared_library_withholds_rom_and_divisions(first):
    for metric in ("rom", "divisions"):
        assert first.row("shared", "", metric).status == "unsupported"
    assert any("shared library (libloose)" in note for note in first.notes("shared"))


def test_a_library_that_is_never_called_changes_nothing(first):
    assert first.value("unused", "", "rom") == first.value("in-part", "", "rom")
    assert first.entry("unused")["libraries"] == {}


def test_unexamined_code_is_portable_only_if_its_meta_file_says_so(first):
    assert {entry["scheme"]: entry["kind"] for entry in first.run["entries"]} == {
        **dict.fromkeys(["static", "packaged"], "unknown"),
        **dict.fromkeys(["shared", "unused", "in-part"], "portable"),
        "by-path": "vectorised",
    }


def test_each_library_has_a_version_or_a_hash(first):
    assert first.entry("packaged")["libraries"] == {"fixed": "4.5"}
    for scheme, name in {"static": "libfixed", "shared": "libloose"}.items():
        assert first.entry(scheme)["libraries"] == {name: first.hashes[name]}


def test_the_audit_names_its_operations_and_covers_less_only_on_request(first):
    assert first.entry("in-part")["audited"] == ["decaps"]
    assert first.value("in-part", "", "secret_branches") == 0
    assert first.entry("unused")["audited"] == ["keygen", "encaps", "decaps"]
    assert first.value("unused", "", "secret_branches") == 1


@pytest.mark.parametrize("scheme", ["static", "shared"])
def test_a_rebuilt_library_is_measured_again(first, second, scheme):
    assert first.value(scheme, "encaps", "stack") > 99_000
    assert second.value(scheme, "encaps", "stack") < 3000
    assert first.entry(scheme)["libraries"] != second.entry(scheme)["libraries"]


def test_the_source_is_identified_by_what_was_built(root, first, second):
    clean = {"commit": git(root, "rev-parse", "HEAD")[:12], "modified": False}
    before, after = first.entry("unused")["source"], second.entry("unused")["source"]
    assert before == {"sha256": before["sha256"], **clean}
    assert (after["commit"], after["modified"]) == (clean["commit"], True)
    assert after["sha256"] != before["sha256"]
    assert first.entry("static")["source"] == second.entry("static")["source"]
    untracked = first.entry("in-part")["source"]
    assert (len(untracked["sha256"]), untracked["commit"]) == (64, "")
    assert second.entry("copy")["source"] == untracked
