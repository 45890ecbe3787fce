"""A build is repeated when the content of anything behind it changes, and only then."""

import os
import resource
import subprocess
import sys
from contextlib import closing

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kembench.build import commands, ninja
from kembench.build.ninja import Graph, first_error
from kembench.build.plan import Plan
from kembench.build.toolchain import toolchains
from kembench.targets.local import Local
from support import need

MAIN = """\
#include <outer.h>
#include <elsewhere.h>
int library(void);
extern const char byte;
#ifndef WRAPPED
#define WRAPPED 0
#endif
int main(void) { return INNER + ELSEWHERE + WRAPPED + LISTED + library() + byte + 0; }
"""
pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="its assembly is for ELF")


class Project:
    """Its program exits with 0 until one of its parts is replaced by an older file."""

    def __init__(self, root, compiler):
        self.root, self.compiler = root, compiler
        files = {
            "src/main.c": MAIN,
            "src/data.s": '.data\n.globl byte\nbyte: .incbin "byte.bin"\n',
            "first/byte.bin": "\0",
            "second/outer.h": '#include "deep $/inner.inc"\n',
            "second/deep $/inner.inc": "#define INNER 0\n",
            "system/elsewhere.h": "#define ELSEWHERE 0\n",
            "other/elsewhere.h": "#define ELSEWHERE 1\n",
            "options": "-DLISTED=0\n",
            "cc": f'#!/bin/sh\nexec "{root}/behind" "$@"\n',
            "behind": f'#!/bin/sh\nexec {compiler} "$@"\n',
        }
        for name, text in files.items():
            self.put(name, text)
        self.archive("second", 0)

    def put(self, name, text):
        file = self.root / name
        file.parent.mkdir(exist_ok=True)
        file.write_text(text)
        file.chmod(0o755)
        os.utime(file, (1e9, 1e9))

    def edit(self, name, old, new):
        self.put(name, (self.root / name).read_text().replace(old, new))

    def archive(self, folder, value):
        self.put("l.c", f"int library(void) {{ return {value}; }}")
        subprocess.run([self.compiler, "-c", "l.c"], cwd=self.root, check=True)
        subprocess.run([need("ar"), "rcs", f"{folder}/libl.a", "l.o"], cwd=self.root, check=True)
        os.utime(self.root / folder / "libl.a", (1e9, 1e9))

    def thin_member(self, value):
        """Change the member of a thin archive, whose own bytes then stay as they are."""
        self.put("m.c", f"int library(void) {{ return {value}; }}")
        subprocess.run([self.compiler, "-c", "m.c"], cwd=self.root, check=True)
        os.utime(self.root / "m.o", (1e9, 1e9))
        if not (archive := self.root / "first/libl.a").read_bytes().startswith(b"!<thin>"):
            archive.unlink()
            subprocess.run([need("ar"), "rcsT", "first/libl.a", "m.o"], cwd=self.root, check=True)

    def build(self):
        root, graph = self.root, Graph(self.root / "build")
        compiler = [root / "cc", f"-I{root}/first", "-I", root / "second", f"@{root}/options"]
        objects = [
            graph.compile(graph.folder / f"{name}.o", root / "src" / name, compiler)
            for name in ("main.c", "data.s")
        ]
        program = graph.folder / "program"
        flags = [f"-L{root}/first", f"-L{root}/second", "-ll", "-o", program]
        graph.build_or_fail([graph.add(program, objects, [root / "cc", *objects, *flags])], "Build")
        return subprocess.run([program]).returncode, program.stat().st_mtime_ns


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_each_change_reaches_the_program(tmp_path, monkeypatch, compiler):
    project = Project(tmp_path, need(compiler))
    monkeypatch.setenv("C_INCLUDE_PATH", str(tmp_path / "system"))
    built = project.build()
    assert built[0] == 0
    assert project.build() == built

    changes = {
        "a source": lambda: project.edit("src/main.c", "+ 0", "+ 1"),
        "a nested header": lambda: project.edit("second/deep $/inner.inc", "0", "1"),
        "a new header": lambda: project.put("first/outer.h", "#define INNER 2\n"),
        "the environment": lambda: monkeypatch.setenv("CPATH", str(tmp_path / "other")),
        "a header there": lambda: project.edit("other/elsewhere.h", "1", "2"),
        "a file of options": lambda: project.edit("options", "0", "1"),
        "a file of the assembler": lambda: project.put("first/byte.bin", "\1"),
        "the compiler behind": lambda: project.edit("behind", '"$@"', '"$@" -DWRAPPED=1'),
        "the wrapper": lambda: project.edit(
            "cc", f'"{tmp_path}/behind"', f"{compiler} -DWRAPPED=2"
        ),
        "a static library": lambda: project.archive("second", 1),
        "a new library": lambda: project.archive("first", 2),
        "a thin archive": lambda: project.thin_member(3),
        "its member": lambda: project.thin_member(4),
    }
    for count, (name, change) in enumerate(changes.items(), 1):
        change()
        built = project.build()
        assert built[0] == count, name
    assert project.build() == built


@given(st.lists(st.text("ab $#.é", min_size=1, max_size=8), max_size=5))
def test_names_come_back_from_a_depfile(names):
    escaped = [name.replace("$", "$$").replace(" ", "\\ ").replace("#", "\\#") for name in names]
    assert commands.parse_depfile("a\\ b.o: " + " \\\n ".join(escaped) + "\n") == names


def test_another_ninja_on_the_path_is_not_used(tmp_path, monkeypatch):
    before = ninja.program()
    (tmp_path / "ninja").touch(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    assert ninja.program() == before


def test_the_death_of_ninja_is_explained(tmp_path, monkeypatch):
    fake = tmp_path / "ninja"
    fake.write_text("#!/bin/sh\nulimit -c 0\nkill -SEGV $$\n")
    fake.chmod(0o755)
    monkeypatch.setattr(ninja, "program", lambda: str(fake))
    monkeypatch.setattr(resource, "getrlimit", lambda _: (512 << 10, 512 << 10))
    graph = Graph(tmp_path / "build")
    (log,) = graph.build([graph.add(graph.folder / "out", [], ["true"])], "Build").values()
    assert first_error(log).startswith("Ninja was killed (Segmentation fault), with the stack")
    assert "limited to 512 KiB" in log
    assert "ulimit -s" in log


def test_one_run_of_ninja_gives_each_target_its_own_failure(tmp_path, monkeypatch):
    counting = tmp_path / "ninja"
    counting.write_text(f'#!/bin/sh\necho >>"{tmp_path}/runs"\nexec "{ninja.program()}" "$@"\n')
    counting.chmod(0o755)
    monkeypatch.setattr(ninja, "program", lambda: str(counting))
    graph, compiler, programs = Graph(tmp_path / "a b$"), [need("cc")], {}
    texts = {"good": "int main(void) {}", "wrong": "#error Mended?", "unlinked": "", "lost": None}
    for name, text in texts.items():
        source = tmp_path / f"{name}.c"
        if text is not None:
            source.write_text(f"{text}\n")
        own = graph.compile(graph.folder / f"{name}.o", source, compiler)
        output = graph.folder / name
        programs[name] = graph.add(output, [own], [*compiler, own, "-o", output])
    logs = graph.build(list(programs.values()), "Build")
    errors = {path.name: first_error(log) for path, log in logs.items()}
    assert (tmp_path / "runs").read_text() == "\n"
    assert list(errors) == ["wrong", "unlinked", "lost"] and programs["good"].exists()
    assert "Mended?" in errors["wrong"] and "main" in errors["unlinked"]
    assert "lost.c" in logs[programs["lost"]] and "Mended?" not in logs[programs["lost"]]


def test_a_source_that_is_edited_during_a_run_does_not_reach_its_later_programs(tmp_path):
    graph, source, compiler = Graph(tmp_path / "build"), tmp_path / "main.c", [need("cc")]
    own = graph.compile(graph.folder / "main.o", source, compiler)
    for status in (1, 2):
        source.write_text(f"int main(void) {{ return {status}; }}")
        output = graph.folder / f"program-{status}"
        graph.build_or_fail([graph.add(output, [own], [*compiler, own, "-o", output])], "Build")
        assert subprocess.run([output]).returncode == 1


def test_builds_that_differ_only_in_optimisation_share_the_runner():
    with closing(Local()) as target:
        flags = ["-O3", "-Os -flto", "-O3 -fsanitize=address"]
        usual, small, sanitised = (Plan(each) for each in toolchains([], flags, target))
    ours = [[path for path in plan.harness if "runner" in path.parts] for plan in (usual, small)]
    assert len(ours[0]) > 30 and ours[0] == ours[1]
    assert not set(usual.harness) & set(sanitised.harness)
    assert not set(usual.common) & set(small.common)
