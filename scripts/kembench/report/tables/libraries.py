"""The libraries of a run, and what they cost once a key is loaded."""

from collections.abc import Iterator

from kembench.analysis.report_data import ReportData, sum_of_operations
from kembench.analysis.rows import TOTAL, Row
from kembench.model.primitive import IMPORT
from kembench.report.table import Cells, Table, number, numeric, text
from kembench.report.tables.common import by_row, table


def _libraries(data: ReportData) -> list[Row]:
    return [row for row in data.rows if row.entry.kind == "library"]


def _loads_keys(row: Row) -> bool:
    return bool(row.time(IMPORT.operation_names[0]))


@table("loaded-keys", "From bytes, and on a loaded key", main=True)
def loaded_keys(data: ReportData) -> Table:
    names = data.primitive.with_loaded_form

    def cells(row: Row) -> Iterator[Cells]:
        from_bytes = {name: number(row.time(name)) for name in (*names, TOTAL)}
        keygen = {name: number(row.time(name)) for name in row.summed if name not in names}
        imports = {n.removeprefix("import_"): number(row.time(n)) for n in IMPORT.operation_names}
        loaded = {name: number(row.time(name, "loaded_time")) for name in (*names, TOTAL)}
        yield (
            numeric(keygen, "from bytes", optional=1)
            | numeric(from_bytes, "from bytes")
            | numeric(imports, "import")
            | numeric(loaded, "on a loaded key")
        )

    rows = [row for row in _libraries(data) if row.time(TOTAL)]
    caption = (
        f"In {data.unit}. From bytes, each call imports its key, as in every other table: that "
        f"total is {sum_of_operations(data.rows)}, and is the one to compare with other rows. On "
        f"a loaded key, the total is one more {' + '.join(names)}. An import includes releasing "
        "the key. A row without imports takes bytes in every call."
    )
    return Table(
        caption, by_row(data, rows, cells) if any(map(_loads_keys, rows)) else [], terminal=84
    )


@table("libraries", "Libraries", main=True)
def versions(data: ReportData) -> Table:
    def cells(row: Row) -> Iterator[Cells]:
        entry = row.entry
        linked = (f"{name} {v}" for name, v in entry.libraries.items() if "sha256:" not in v)
        generator = entry.generator or "kembench's randombytes" * row.completed
        yield text(
            {
                "version": ", ".join(linked),
                "checked against": entry.checked_against,
                "random bytes from": generator,
            }
        )

    caption = "What each library row was linked with. Drawing random bytes is inside its times."
    return Table(caption, by_row(data, _libraries(data), cells), timed=False)
