"""A build file's defines are applied if they are sure, and a choice among them is the user's."""

import shlex

import pytest
from hypothesis import given
from hypothesis import strategies as st

from added import toys
from kembench.catalogue.external import defines
from support import kembench

API = """\
#ifndef MODE
#define MODE 2
#endif
#ifdef LARGE
#define TOY_BYTES 64
#else
#define TOY_BYTES (16 * MODE)
#endif
#define CRYPTO_PUBLICKEYBYTES TOY_BYTES
#define CRYPTO_SECRETKEYBYTES (2 * TOY_BYTES)
#define CRYPTO_CIPHERTEXTBYTES TOY_BYTES
#define CRYPTO_BYTES 16
"""
RULE = "kem: kem.c\n\t$(CC) $(CFLAGS) -o $@ kem.c\n"
SURE = [
    ("Makefile", "CFLAGS = -O2 -D MODE=3\n"),
    ("Makefile", "CFLAGS += -O2 \\\r\n  -DMODE=3 # -DMODE=5\r\n"),
    ("makefile", f"MODE ?= 3\nCFLAGS := -DMODE=$(MODE)\n{RULE}"),
    ("GNUmakefile", f"ifndef M\nM = 3\nendif\nD = -DMODE=${{M}}\nCFLAGS = $(D)\n{RULE}"),
    ("Makefile", "a: kem.c\n\tgcc -DMODE=3 kem.c\nb: kem.c\n\t$(CC) -c -DMODE=3 $<\n"),
    ("Makefile", "CFLAGS = -DMODE=3\nifdef DEBUG\nCFLAGS += -g\nendif\n"),
    ("CMakeLists.txt", "add_definitions(-DMODE=3)"),
    ("CMakeLists.txt", "ADD_COMPILE_DEFINITIONS(MODE=3) # add_definitions(-DMODE=5)"),
    ("CMakeLists.txt", 'set(CMAKE_C_FLAGS "${CMAKE_C_FLAGS} -O2 -DMODE=3")'),
    (
        "CMakeLists.txt",
        'set(M 3 CACHE STRING "The (only) mode")\nadd_library(k kem.c)\nadd_executable(t t.c)\n'
        "target_compile_definitions(k\n  PUBLIC MODE=${M})",
    ),
]
SEVERAL = [
    ("Makefile", "a:\n\t$(CC) -DMODE=3 kem.c\nb:\n\t$(CC) -D MODE=5 kem.c\n"),
    ("Makefile", "ifeq ($(L),1)\nCFLAGS += -DMODE=3\nelse\nCFLAGS += -DMODE=5\nendif\n"),
    ("Makefile", "M = 3\nifdef BIG\nM = 5\nendif\nCFLAGS = -DMODE=$(M)\n"),
    ("Makefile", f"three: CFLAGS += -DMODE=3\nfive: CFLAGS += -DMODE=5\n{RULE}"),
    (
        "CMakeLists.txt",
        "if(A)\nadd_definitions(-DMODE=3)\nelse()\nadd_definitions(-DMODE=5)\nendif()",
    ),
    (
        "CMakeLists.txt",
        "foreach(m 3 5)\nadd_library(k${m} kem.c)\n"
        "target_compile_definitions(k${m} PRIVATE MODE=${m})\nendforeach()",
    ),
]


def folder_with(folder, files):
    return toys.write(toys.bare(folder), {"api.h": API, **files})


def read(folder):
    files = sorted(each for each in folder.rglob("*") if each.is_file())
    return {each.name: each for each in defines.of(folder, files, [folder / "api.h"])}


@pytest.mark.parametrize(("name", "text"), SURE)
def test_a_define_that_every_build_gives_is_sure(tmp_path, name, text):
    found = read(folder_with(tmp_path, {name: text}))["MODE"]
    assert (found.flags, found.is_sure) == (("-DMODE=3",), True)


@pytest.mark.parametrize(("name", "text"), SEVERAL)
def test_a_define_with_several_values_is_not(tmp_path, name, text):
    found = read(folder_with(tmp_path, {name: text}))["MODE"]
    assert (sorted(found.flags), found.is_sure) == (["-DMODE=3", "-DMODE=5"], False)


def test_included_files_are_read_and_unused_defines_are_not_a_choice(tmp_path):
    files = {
        "Makefile": "include flags.mk Makefile\nt:\n\t$(CC) $(CFLAGS) -DRUNS=1 t.c\n"
        "u:\n\t$(CC) $(CFLAGS) -DRUNS=2 t.c\n",
        "flags.mk": "CFLAGS = -DMODE=3",
    }
    assert {x.name: x.is_sure for x in read(folder_with(tmp_path, files)).values()} == {
        "MODE": True
    }


PIECES = [
    "$(A)",
    "${B}",
    "A",
    "B",
    "=",
    "+=",
    ":=",
    " ",
    "\n",
    "\t",
    "-D",
    "MODE",
    "(",
    ")",
    '"',
    "$",
]
PIECES += ["ifdef A\n", "endif\n", "$(CC) -c ", "set(", "foreach(", "if(", "\\", "CFLAGS", "#", ";"]


@given(st.lists(st.sampled_from(PIECES), max_size=60).map("".join))
def test_any_build_file_gives_only_well_formed_flags(tmp_path_factory, text):
    files = {"api.h": API, "Makefile": text, "CMakeLists.txt": text}
    for define in read(toys.write(tmp_path_factory.mktemp("any"), files)).values():
        assert all(flag.startswith(f"-D{define.name}") for flag in define.flags)
        assert not define.is_sure or len(define.flags) == 1


def test_variables_that_double_each_other_are_read_quickly(tmp_path):
    lines = [f"V{n + 1} = x$(V{n})y $(V{n})$(V{n})" for n in range(60)]
    text = "\n".join(["V0 = a b", *lines, "CFLAGS = -DMODE=3 $(V60) $(V15)"])
    assert read(folder_with(tmp_path, {"Makefile": text}))["MODE"].is_sure


def key_bytes(out, folder, *options):
    done = kembench(
        "run",
        "--add",
        folder,
        "--kem",
        "mine",
        "--measure",
        "size",
        "--out",
        out,
        *options,
        env={"KEMBENCH_PLOTS": "0"},
    )
    return toys.Results(out, done).value("mine", "", "pk_bytes")


def test_a_sure_define_is_built_unless_the_user_gives_another(tmp_path):
    folder = folder_with(tmp_path / "mine", dict(SURE[:1]))
    assert key_bytes(tmp_path / "a", folder) == 48
    assert key_bytes(tmp_path / "b", f"{folder}:flags=-fwrapv") == 48
    assert key_bytes(tmp_path / "c", f"{folder}:defines=MODE=4") == 64


@pytest.mark.parametrize(
    ("text", "sizes"),
    [
        (SEVERAL[0][1], [48, 80]),
        ("a:\n\t$(CC) -DLARGE kem.c\nb:\n\t$(CC) kem.c\n", [64, 32]),
        ("kem%:\n\t$(CC) -DMODE=$* kem.c\n", [None] * 5),
    ],
)
def test_a_choice_is_refused_with_options_that_make_each(tmp_path, text, sizes):
    folder = folder_with(tmp_path / "mine", {"Makefile": text})
    done = kembench(
        "run", "--add", f"{folder}:category=3", "--kem", "mine", "--out", tmp_path / "out"
    )
    assert done.returncode == 2
    assert not (tmp_path / "out" / "run.json").exists()
    options = [
        shlex.split(line)[1] for line in done.stderr.splitlines() if line.startswith("  --add")
    ]
    assert len(options) == len(sizes)
    for index, (option, size) in enumerate(zip(options, sizes, strict=True)):
        assert "category=3" in option
        assert size is None or key_bytes(tmp_path / str(index), option) == size


def test_the_sets_of_a_package_get_their_own_defines_or_a_caution(tmp_path):
    for name, text in {"a": "-D MODE=3", "b": "-DMODE=4", "c": "", "d": ""}.items():
        folder = tmp_path / "package" / "Reference_Implementation" / f"set-{name}"
        folder_with(folder, {"Makefile": f"CFLAGS = {text}\n"})
    folder_with(folder.with_name("set-e"), dict(SEVERAL[:1]))
    rows = toys.verify(tmp_path / "package").rows
    assert "Built with its Makefile's -DMODE=3." in rows["set-a ref"]
    assert {name for name in rows if "one parameter set" in rows[name]} == {
        "set-c ref",
        "set-d ref",
    }
    assert rows["set-e ref"].startswith("build-failed: its Makefile can build it in several ways")


def test_sizes_of_another_category_get_a_caution(tmp_path):
    sizes = {"PUBLICKEY": 800, "SECRETKEY": 1632, "CIPHERTEXT": 768, "": 32}  # ML-KEM-512's.
    api = "#define TOY_BYTES 32\n" + "".join(
        f"#define CRYPTO_{x}BYTES {n}\n" for x, n in sizes.items()
    )
    fill = {
        "keypair": "memset(pk + 32, 0, 768); memset(sk + 64, 0, 1568);",
        "enc": "memset(ct + 32, 0, 736);",
    }
    for name, category in ("honest", 1), ("inflated", 3):
        toys.write(
            toys.bare(tmp_path / name, **fill), {"api.h": api, "META.yml": f"category: {category}"}
        )
    rows = toys.verify(tmp_path / "honest", tmp_path / "inflated").rows
    assert "Claims category 3, but has the sizes of" in rows["inflated ref"]
    assert "Claims category" not in rows["honest ref"]
    assert "Gives the same bytes as honest" in rows["inflated ref"]
