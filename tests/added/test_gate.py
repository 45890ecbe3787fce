"""`compare --on`, on real runs before and after changes that a timing gate misses."""

import re
import shutil
import subprocess

import pytest

from support import BIN, ROOT, kembench, need

from .toys import bare

EVERYTHING = ["--on", "instructions,stack,heap,rom,outputs", "--fail-above", "3%"]
CHANGES = {
    "before": {},
    "again": {"enc": "/* Another file, which compiles to the same code. */"},
    "deeper": {
        "enc": 'char frame[9000]; memset(frame, 1, 9000); __asm__ volatile("" :: "r"(frame));'
    },
    "allocates": {"dec": "void *volatile block = malloc(64); free(block);"},
    "other": {"enc": "ss[0] ^= 1;", "dec": "ss[0] ^= 1;"},
}


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    need("valgrind")
    root, said = tmp_path_factory.mktemp("gate"), {}
    for name, bodies in CHANGES.items():
        folder = bare(root / "my scheme", "#include <stdlib.h>\n#include <string.h>", **bodies)
        options = ["--add", folder, "--kem", "my-scheme", "--out", root / name]
        options += ["--measure", "instructions,memory,size"]
        said[name] = kembench("run", *options, env={"KEMBENCH_PLOTS": "0"})
        assert said[name].returncode == 0, said[name].stderr
    return root, said


def compare(runs, first, second, *options):
    root, _ = runs
    shutil.rmtree(root / "out", ignore_errors=True)
    arguments = [root / first, root / second, *options, "--out", root / "out"]
    done = kembench("compare", *arguments, env={"KEMBENCH_PLOTS": "0"})
    return done.returncode, " ".join((done.stdout + done.stderr).split())


def test_the_same_code_passes_with_no_timing_run(runs):
    status, text = compare(runs, "before", "again", *EVERYTHING)
    assert "Code that differs: my-scheme (content" in text
    assert status == 0 and "The gate passes." in text
    assert "Changes of" not in text and "outputs changed" not in text


@pytest.mark.parametrize(
    ("run", "criterion", "innocent", "failure"),
    [
        ("deeper", "stack", "heap,outputs", r"stack \(encaps\) from [\d,]+ to [\d,]+ \(\+"),
        ("allocates", "instructions", "outputs", r"instructions \(decaps\) from"),
        ("allocates", "heap", "outputs", r"heap \(decaps\) from 0 to 64 \(new\)"),
        ("allocates", "rom", "outputs", r"ROM \(alone\) from"),
        ("other", "outputs", "heap", r"has other outputs \(encaps, decaps"),
    ],
)
def test_each_criterion_fails_on_its_own_change(runs, run, criterion, innocent, failure):
    status, text = compare(runs, "before", run, "--on", criterion)
    assert status == 1 and re.search(f"The gate at 0% fails.*{failure}", text)
    summary = (runs[0] / "out" / "summary.md").read_text()
    assert summary.index("The gate at 0% fails") < summary.index("B against A")
    assert compare(runs, "before", run, "--on", innocent)[0] == 0


def test_a_smaller_value_passes_and_changes_are_told_without_a_gate(runs):
    status, text = compare(runs, "deeper", "before", "--on", "stack")
    assert status == 0 and "Changes of stack" in text
    status, text = compare(runs, "before", "other")
    assert status == 0 and "The outputs changed" in text


def test_what_was_not_measured_never_passes(runs):
    old = ROOT / "tests/formats/2"
    status, text = compare(runs, old, old, "--on", "outputs")
    assert status == 2 and "nothing to compare" in text
    status, text = compare(runs, "before", "before", "--on", "time,stack")
    assert status == 2 and "--measure time" in text
    assert "Did you mean stack" in compare(runs, "before", "before", "--on", "stak")[1]

    lacking = shutil.copytree(runs[0] / "before", runs[0] / "lacking") / "summary.csv"
    lacking.write_text(re.sub(r".*,encaps,stack,.*\n", "", lacking.read_text()))
    status, text = compare(runs, "before", "lacking", "--on", "stack")
    assert status == 1 and "stack (encaps) is no longer measured" in text


def test_the_advice_saves_a_kat_that_is_then_checked(runs):
    root, said = runs
    (command,) = re.findall(r"^ +(kembench kat .*)", said["other"].stderr, re.MULTILINE)
    script = f'PATH="$1:$PATH"; {command}'
    subprocess.run(["sh", "-c", script, "sh", BIN], cwd=root, check=True)
    done = kembench("verify", "--add", root / "my scheme", "--kem", "my-scheme")
    assert "10 KAT record(s)" in done.stdout
