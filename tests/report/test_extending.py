"""A new primitive, subject or table needs no edit in the tables and plots that exist."""

import re
from dataclasses import replace

import kembench
from kembench.analysis.report_data import ReportData, Subject
from kembench.analysis.rows import Row
from kembench.cli.report_output import report
from kembench.model.primitive import KEM, Operation, Primitive
from kembench.report import plots
from kembench.report.tables import common, sizes
from report.synthetic import Folder, table

SIGNATURE = Primitive(
    "sign",
    operations=(
        Operation("keygen", "key generation", ("pk", "sk")),
        Operation("sign", "signing", ("sk", "sig"), inputs=("sk",)),
        Operation("verify", "verification", ("pk", "sig"), inputs=("pk", "sig")),
    ),
    sent=("pk", "sig"),
)


def test_a_signature_gets_its_own_operations_and_buffers(cli, tmp_path, monkeypatch):
    monkeypatch.setattr(Row, "primitive", SIGNATURE)
    made = Folder({"a": ("F", 1, 1e5, 800, 700), "b": ("G", 1, 2e5, 900, 600)})
    names = {"encaps": "sign", "decaps": "verify", "ct_bytes": "sig_bytes"}
    made.summary = made.summary[made.summary["metric"] != "reject_time"].replace(names)
    for rows in (made.samples, made.profiles, made.timeline):
        rows[:] = [tuple(names.get(cell, cell) for cell in row) for row in rows]
    assert cli("report", made.write(tmp_path), "--max-ram", "1MiB")[0] == 0

    row = "a", "avx2"
    ranking = table(tmp_path, "ranking").loc[row]
    assert ranking[["sign (est-cycles)", "sig (bytes)"]].tolist() == [35_000, 700]
    assert table(tmp_path, "wire").loc["a", "pk+sig (bytes)"] == 1500
    assert table(tmp_path, "fit").loc[row, "with buffers (bytes)"] == 12_000 + 108 + 800 + 700
    assert table(tmp_path, "significance")["verify p"].notna().all()
    assert kembench.rank(tmp_path)["verify"].min() == 40_000
    drawings = plots.drawings(ReportData.of(kembench.load(tmp_path)))
    texts = [path.read_text() for path in (tmp_path / "tables").glob("*.md")]
    texts += [each.plot.caption + str(each.draw().texts) for each in drawings]
    assert len(drawings) == 7
    assert not re.findall("encaps|decaps|ciphertext", " ".join(texts))


def test_primitives_are_not_ranked_against_each_other(tmp_path, monkeypatch):
    primitive = property(lambda row: SIGNATURE if row.scheme == "saber" else KEM)
    monkeypatch.setattr(Row, "primitive", primitive)
    frame = kembench.rank(Folder().write(tmp_path), impl="avx2", category=3, baseline="ml-kem-768")
    assert frame["rank"].tolist() == [1, 2, 1]
    assert frame.scheme[frame.ratio.isna()].tolist() == ["saber"]


def test_the_subject_is_data(tmp_path):
    data = ReportData.of(kembench.load(Folder().write(tmp_path)))
    report(replace(data, subject=Subject("SABER", frozenset({"saber"}))))
    assert set(table(tmp_path, "kindi").index) == {("saber", "avx2"), ("saber", "clean")}
    assert "Where SABER ranks" in (tmp_path / "report.md").read_text()
    highlighted = re.findall('<tr class="subject">.*', (tmp_path / "report.html").read_text())
    assert highlighted
    assert not any("kindi" in line for line in highlighted)


def test_one_function_adds_a_table_to_every_format(cli, tmp_path, monkeypatch):
    @common.table("secret-keys", "Secret keys", main=True)
    def secret_keys(data):
        lines = common.by_row(data, data.rows, lambda row: [common.values(row, {"sk": "sk_bytes"})])
        return common.Body("In bytes.", lines, terminal=15)

    monkeypatch.setattr(sizes, "secret_keys", secret_keys, raising=False)
    assert "Secret keys. In bytes." in cli("report", Folder().write(tmp_path))[1]
    assert table(tmp_path, "secret-keys").loc[("saber", "avx2"), "sk (bytes)"] == 1984
    for name in ("report.md", "report.html", "tables/secret-keys.tex"):
        assert "Secret keys" in (tmp_path / name).read_text()
