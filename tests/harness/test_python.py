"""The Python interface, and the examples of its manual page."""

import inspect
import re
import shutil
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pandas as pd
import pytest

import kembench
from kembench import api
from kembench.cli import run as run_command
from kembench.measure import memory
from support import BIN, ROOT
from toys import catalogue


@pytest.fixture
def toys(tmp_path, monkeypatch):
    for name, value in catalogue(tmp_path, {"toy": [], "toy-broken": ["CRASH"]}).items():
        monkeypatch.setenv(name, value)


def test_the_manuals_examples_run(tmp_path, monkeypatch, capsys):
    shutil.copytree(ROOT / "results" / "example", tmp_path / "results" / "example")
    monkeypatch.chdir(tmp_path)
    text = (ROOT / "docs" / "python.md").read_text()
    examples, names = (
        re.findall(r"```python\n(.*?)```(?:\n\nprints\n\n```\n(.*?)```)?", text, re.S),
        {},
    )
    assert len(examples) >= 4
    for source, printed in examples:
        exec(source, names)
        said = capsys.readouterr().out
        assert not printed or said.split() == printed.split()
    assert set(names["ranking"]["scheme"]) == {"saber", "ml-kem-768"}
    assert (names["changes"]["ratio"] > 0).all()


def test_a_run_works_in_a_thread_and_leaves_the_process_alone(toys, tmp_path, capsys):
    handlers = [signal.getsignal(each) for each in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)]
    options = {"kem": "toy*", "measure": ["time"], "quick": True, "budget": 0.3, "category": 1}
    with ThreadPoolExecutor(1) as pool:
        run = pool.submit(kembench.run, out=tmp_path / "out", **options).result()
    assert handlers == [signal.getsignal(n) for n in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)]
    assert capsys.readouterr().out == ""
    for frame, name in ((run.summary, "summary.csv"), (run.samples, "samples.csv.gz")):
        stored = pd.read_csv(tmp_path / "out" / name)
        assert (list(frame.columns), len(frame)) == (list(stored.columns), len(stored))
    assert list(kembench.rank(run)["status"])[1:] == ["crashed"]

    # The recorded command repeats the run.
    shutil.rmtree(tmp_path / "out")
    again = subprocess.run([BIN / run.info.command[0], *run.info.command[1:]], capture_output=True)
    assert again.returncode == 1
    rows = ["scheme", "operation", "metric", "unit"]
    assert kembench.load(tmp_path / "out").summary[rows].equals(run.summary[rows])


def test_an_interruption_is_raised_once_the_run_is_saved(toys, tmp_path, monkeypatch):
    def interrupt(_):
        raise KeyboardInterrupt

    monkeypatch.setattr(memory, "MEASUREMENT", replace(memory.MEASUREMENT, measure=interrupt))
    with pytest.raises(KeyboardInterrupt, match="out"):
        kembench.run(kem="toy", measure="size,memory", out=tmp_path / "out")
    statuses = kembench.load(tmp_path / "out").summary.set_index("metric")["status"]
    assert (set(statuses["rom"]), set(statuses["stack"])) == ({"ok"}, {"interrupted"})


@pytest.mark.parametrize(
    ("options", "cure"),
    [
        ({"kems": "saber"}, "There are: kem,"),
        ({"kem": "sabre"}, "saber"),
        ({"measure": "speed"}, "time"),
        ({"budget": -1}, "--budget"),
        ({"budget": "soon"}, "budget"),
        ({"iterations": 2.5}, "iterations"),
        ({"timeout": 0}, "--timeout"),
        ({"precision": 99}, "--precision"),
        ({"statistic": "mode"}, "median"),
        ({"baseline": "saber"}, "kembench.rank"),
    ],
)
def test_wrong_options_raise_an_error_that_names_the_cure(options, cure, tmp_path):
    with pytest.raises(kembench.UsageError, match=cure):
        kembench.run(out=tmp_path / "out", **options)
    assert not (tmp_path / "out").exists()


def test_keywords_are_the_options_of_the_command():
    of_the_report = {"baseline", "max_stack", "max_ram", "max_rom", "focus", "tables"}
    options = set(inspect.signature(run_command.command).parameters) - of_the_report - {"context"}
    assert options == {*api.RunOptions.__annotations__, "out"}


def test_what_is_not_a_run_raises(tmp_path):
    for function in (kembench.load, kembench.rank):
        with pytest.raises(kembench.UsageError, match="not a results folder"):
            function(tmp_path)


def test_importing_it_is_cheap_and_ranking_draws_nothing():
    code = (
        "import sys, kembench; assert 'pandas' not in sys.modules;"
        "import kembench.cli.report_output;"
        "kembench.rank(sys.argv[1]); assert 'matplotlib' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", code, ROOT / "results" / "example"], check=True)
