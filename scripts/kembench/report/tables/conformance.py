"""How each implementation did on published test vectors."""

from collections.abc import Iterator

from kembench.analysis.report_data import ReportData
from kembench.analysis.rows import Row
from kembench.report.table import Cells, Table, numeric, plain, text
from kembench.report.tables.common import by_row, table

_VERDICTS = ("passed", "failed", "skipped")
_SKIPPED = (
    "A vector is skipped if NIST's C interface cannot express it, or if it needs random bytes or "
    "a context string that the code cannot be given."
)


@table("conformance", "Test vectors", main=True)
def totals(data: ReportData) -> Table:
    found = data.split(data.results.conformance, with_failed=True)

    def cells(row: Row) -> Iterator[Cells]:
        own = found[row]
        failing = own[own["failed"] > 0].groupby("kind", sort=False)["failed"].sum()
        kinds = "; ".join(f"{kind}: {count:.0f}" for kind, count in failing.items())
        counts = {name: plain(int(own[name].sum())) for name in _VERDICTS}
        yield numeric(counts) | text({"failed in": kinds})

    caption = f"Published test vectors. The table conformance-kinds has each kind. {_SKIPPED}"
    lines = by_row(data, found, cells)
    return Table(caption, lines, about=["conformance"], timed=False, terminal=50)


@table("conformance-kinds", "Test vectors by kind")
def kinds(data: ReportData) -> Table:
    found = data.split(data.results.conformance, with_failed=True)

    def cells(row: Row) -> Iterator[Cells]:
        for each in found[row].to_dict("records"):
            counts = {name: plain(int(each[name])) for name in _VERDICTS}
            yield text({"source": each["source"], "kind": each["kind"]}) | numeric(counts)

    return Table(_SKIPPED, by_row(data, found, cells), timed=False)
