"""A note reaches every output by its level alone, and every stored metric is described."""

import html
import json
import re

import pytest

import kembench
from kembench.model import metrics, notes
from kembench.model.note import Level, NoteKind
from report.synthetic import Folder, table
from support import ROOT

KINDI = "kindi-256-3-4-2"


def words(path):
    return " ".join(html.unescape(path.read_text()).replace("\\", "").split())


@pytest.fixture
def noted(monkeypatch, tmp_path):
    """A run whose subject has a note of a kind that no code has heard of."""
    monkeypatch.setattr(NoteKind, "known", dict(NoteKind.known))

    def make(level, **more):
        made = Folder()
        kind = NoteKind("new", level, "Reads {count} bytes too many.", "Mend it.", **more)
        made.entry(KINDI).notes = [kind(count=7)]
        return made.write(tmp_path / "run")

    return make


@pytest.mark.parametrize("level", [Level.CAUTION, Level.UNSAFE])
def test_a_new_kind_of_caution_reaches_every_output(cli, noted, tmp_path, monkeypatch, level):
    run, text = noted(level), "Reads 7 bytes too many."
    said = " ".join(cli("report", run)[1].split())
    assert f"{KINDI} (1) 182 avx2" in said and f"(1) {text} Mend it." in said
    assert ("not safe to use" in said) == (level == Level.UNSAFE)
    tables = [path for path in (run / "tables").glob("*.md") if path.stem != "wire"]
    with_row = [path for path in tables if re.search(f"{KINDI}[^\n]* avx2", path.read_text())]
    assert len(with_row) > 20
    for path in with_row:
        assert all(text in words(path.with_suffix(x)) for x in (".md", ".csv", ".tex")), path.name
    assert text in words(run / "report.html")
    assert text in table(run, "ranking").loc[(KINDI, "avx2"), "scheme notes"]

    other = Folder().write(tmp_path / "other")
    for runs in (run, other), (other, run):
        assert text in " ".join(cli("compare", *runs, "--out", tmp_path / "out")[1].split())
        assert text in words(tmp_path / "out" / "summary.md")
        frame = kembench.compare(*runs)
        assert set(frame[frame.notes.str.contains(text)].scheme) == {KINDI}
    ranking = kembench.rank(run).set_index(["scheme", "implementation"]).notes
    assert list(ranking[ranking.str.contains(f"{text} Mend it.")].index) == [(KINDI, "avx2")]

    monkeypatch.setenv("KEMBENCH_PLOTS", "1")
    assert cli("report", run, "--paper", "llncs")[0] == 0
    for name in ("time", "sizes", "memory", "costs", "method"):
        in_paper = words(run / "paper" / f"{name}.tex")
        assert text in in_paper and "Mend it" not in in_paper, name


@pytest.mark.parametrize(
    ("about", "expected"),
    [("", {"implementations"}), ("size", {"implementations", "best", "footprint", "rom"})],
)
def test_a_detail_stays_in_the_tables_that_it_is_about(cli, noted, about, expected):
    run = noted(Level.DETAIL, about=about)
    cli("report", run)
    found = {path.stem for path in (run / "tables").glob("*.md") if "Reads 7" in path.read_text()}
    assert expected <= found <= expected | {"rom-operations"}
    assert not kembench.rank(run).notes.str.contains("Reads 7").any()


def test_a_note_of_a_later_release_is_shown_by_what_it_stores(cli, tmp_path):
    path = Folder().write(tmp_path) / "run.json"
    run = json.loads(path.read_text())
    run["entries"][1]["notes"] = [{"kind": "later", "level": "caution", "text": "It hums."}]
    path.write_text(json.dumps(run))
    assert "(1) It hums." in cli("report", tmp_path)[1]


def test_a_note_keeps_its_data_and_braces_stay_text():
    note = notes.SOURCES_LEFT_OUT(files=["a{0}.c", "b.c"])
    assert note.text == "Left out a{0}.c, b.c, which did not compile."
    assert (note.kind, note.data) == ("sources-left-out", {"files": ["a{0}.c", "b.c"]})


@pytest.mark.parametrize("folder", sorted((ROOT / "tests" / "formats").iterdir()), ids=str)
def test_the_registry_describes_every_stored_metric(folder):
    stored = kembench.load(folder).summary[["metric", "unit"]].drop_duplicates()
    of_counter = ("ns",) if folder.is_file() else ("est-cycles", "ticks")  # The app has a clock.
    for name, unit in stored.itertuples(index=False):
        metric = metrics.find(name)
        assert name in metrics.KNOWN or metric.cores
        assert metric.unit == unit or (not metric.unit and unit in of_counter)


def test_a_rate_ranks_highest_first(cli, tmp_path):
    made = Folder()
    for scheme, rate in {"saber": 300, "ml-kem-768": 100, KINDI: 200}.items():
        for name in ("throughput", "throughput_on_1"):
            made.add(scheme, "", name, rate, "exchanges/s")
    cli("report", made.write(tmp_path))
    rates = re.findall(r"\| 1 \| (\d+) \|", (tmp_path / "tables" / "throughput.md").read_text())
    assert rates == ["300", "200", "100"]
