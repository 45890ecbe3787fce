"""A paper gives away neither its author nor a machine, and claims no scheme by itself."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kembench.model import notes
from kembench.model.machine import Machine
from kembench.model.run import RunInfo, SourceInfo
from kembench.report.paper import anonymous
from report.synthetic import BUILD, Folder

NAME, COMMIT = "zanzibar", "0123abcd4567"
OPTIONS = [
    (
        "--add",
        f"/home/{NAME}/my kem:category=3,meta=/home/{NAME}/m.yml",
        "DIR:category=3,meta=FILE",
    ),
    ("--add", NAME, "DIR"),
    ("--add", f"~{NAME}/kem:flags=-I/home/{NAME}", "DIR:flags=PATH"),
    ("--target", f"ssh://{NAME}@{NAME}.example:22/home/{NAME}", "ssh://HOST"),
    ("--target", f"adb://{NAME}", "adb://SERIAL"),
    ("--target", "cortex-m4", "cortex-m4"),
    ("--library", f"openssl=/opt/{NAME}", "openssl=PREFIX"),
    ("--cc", f"/home/{NAME} {NAME}/bin/gcc-14", "gcc-14"),
    ("--cc", f"clang --sysroot=/home/{NAME}", "clang --sysroot=PATH"),
    (
        "--cflags",
        f"-O2 -I{NAME} -include {NAME}.h '-L/a {NAME}'",
        "-O2 -IPATH -include PATH -LPATH",
    ),
    ("--baseline", "saber/avx2", "saber/avx2"),
]


def texts(folder):
    return {file.name: file.read_text() for file in (folder / "paper").glob("*.tex")}


@given(st.lists(st.tuples(st.sampled_from(OPTIONS), st.booleans()), max_size=6))
def test_the_command_keeps_its_options_and_loses_its_places(chosen):
    def words(index):
        pairs = ((each[0], each[index], is_joined) for each, is_joined in chosen)
        return [
            x for o, value, joined in pairs for x in ([f"{o}={value}"] if joined else [o, value])
        ]

    machine = Machine(cpu="", architecture="", system="")
    info = RunInfo(machine=machine, command=["kembench", *words(1), "--out", NAME])
    assert anonymous.of(info).command == ["kembench", *words(2)]


def test_no_file_of_a_paper_identifies_anyone(cli, tmp_path):
    made = Folder()
    made.run.command = ["kembench", "run", *(x for each in OPTIONS for x in each[:2])]
    made.run.commit, made.run.machine.os = COMMIT, f"Debian 12, Linux 6.1.0-{NAME}"
    made.run.builds[BUILD].flags = f"-O3 -I/home/{NAME}/include"
    made.run.schemes["saber"].version = f"from https://example.org/{NAME}/kem"
    entry = made.entry("saber")
    entry.source = SourceInfo(sha256="f" * 64, commit=COMMIT)
    entry.notes = [notes.STATED(text=f"Ask {NAME}@example.org, or see /home/{NAME}/notes.")]
    folder = made.write(tmp_path / "run")
    assert cli("report", folder, "--paper", "llncs")[0] == 0
    plain = {
        name: "".join(filter(str.isalnum, text.replace("allowbreak", "")))
        for name, text in texts(folder).items()
    }
    assert [name for name, text in plain.items() if NAME in text or COMMIT in text] == []
    assert "Linux610" in plain["method.tex"]


@pytest.mark.parametrize(("options", "claimed"), [((), []), (("--focus", "saber"), ["Saber"])])
@pytest.mark.parametrize("is_added", [False, True])
def test_only_focus_makes_a_scheme_this_work(cli, tmp_path, options, claimed, is_added):
    made = Folder()
    made.entry("saber").source = SourceInfo() if is_added else None
    folder = made.write(tmp_path / "run")
    assert cli("report", folder, "--paper", "llncs", *options)[0] == 0
    lines = [x for text in texts(folder).values() for x in text.splitlines() if "this~work" in x]
    assert bool(lines) == bool(claimed)
    assert all("saber" in line.lower() for line in lines)
