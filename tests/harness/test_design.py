"""The rules of DESIGN.md that no linter checks."""

import ast
import re
import sys
from collections import Counter

import kembench
from kembench import measure
from support import ROOT
from toys import catalogue

PACKAGE = ROOT / "scripts" / "kembench"
DESIGN = (ROOT / "DESIGN.md").read_text()


def test_no_two_classes_share_a_name():
    trees = [ast.parse(path.read_text()) for path in PACKAGE.rglob("*.py")]
    names = Counter(n.name for tree in trees for n in tree.body if isinstance(n, ast.ClassDef))
    assert [name for name, count in names.items() if count > 1] == []


def test_only_the_command_line_touches_the_process():
    pattern = re.compile(r"\bsys\.argv\b|\bsignal\.signal\(|\bsetrlimit\(")
    touching = {path for path in PACKAGE.rglob("*.py") if pattern.search(path.read_text())}
    assert {path.parent.name for path in touching} == {"cli"}


def test_the_manuals_new_measurement_works_as_one_new_folder(tmp_path, monkeypatch):
    (source,) = re.findall(r"```python\n(from kembench.measure.*?)```", DESIGN, re.DOTALL)
    (tmp_path / "more" / "file").mkdir(parents=True)
    (tmp_path / "more" / "file" / "__init__.py").write_text(source)
    monkeypatch.setattr(measure, "__path__", [*measure.__path__, str(tmp_path / "more")])
    for name, value in catalogue(tmp_path, {"toy": [], "toy-broken": ["WRONG_KAT"]}).items():
        monkeypatch.setenv(name, value)
    run = kembench.run(kem="toy*", measure="file", out=tmp_path / "out")
    del sys.modules["kembench.measure.file"]
    rows = run.summary.query("metric == 'file_bytes'").set_index("scheme")
    assert rows.loc["toy", "value"] > 10_000
    assert rows.loc["toy-broken", "status"] == "kat-failed"
