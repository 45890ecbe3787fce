"""A new subject or table needs no edit in the tables and plots that exist."""

import re
from dataclasses import replace

import kembench
from kembench.analysis.report_data import ReportData, Subject
from kembench.cli.report_output import report
from kembench.report.table import Table
from kembench.report.tables import common, sizes
from report.synthetic import SCHEMES, SIGNATURES, Folder, table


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
        return Table("In bytes.", lines, terminal=15)

    monkeypatch.setattr(sizes, "secret_keys", secret_keys, raising=False)
    assert (
        "Secret keys (KEMs). In bytes."
        in cli("report", Folder(SCHEMES | SIGNATURES).write(tmp_path))[1]
    )
    assert table(tmp_path, "secret-keys").loc[("saber", "avx2"), "sk (bytes)"] == 1984
    assert set(table(tmp_path, "secret-keys-signatures").reset_index().scheme) == set(SIGNATURES)
    for name in ("report.md", "report.html", "tables/secret-keys.tex"):
        assert "Secret keys" in (tmp_path / name).read_text()
