"""What a call costs inside the Android app."""

from collections.abc import Iterator

from kembench.analysis.report_data import ReportData
from kembench.analysis.rows import TOTAL, Row
from kembench.report.table import Cells, Table, number, numeric
from kembench.report.tables.common import by_operation, by_row, or_status, table, values


@table("jni", "Native code against calls from Java", main=True)
def jni(data: ReportData) -> Table:
    def cells(row: Row) -> Iterator[Cells]:
        found: Cells = {}
        for name in [*data.operations, TOTAL]:
            times = {"native": number(row.time(name)), "Java": number(row.time(name, "java_time"))}
            found |= numeric(times, name, optional=0 if name == TOTAL else 1)
        yield or_status(row, found | values(row, {"empty call": "empty_call_time"}))

    caption = (
        "In ns, inside the native code and as seen from Java, which adds the JNI call and the "
        "copying of its arrays. The empty call, seen from Java, only reads the clock twice, as the "
        "others do too."
    )
    rows = data.rows if data.having("java_time") else []
    return Table(caption, by_row(data, rows, cells), terminal=80)


@table("app", "The app's CPU time and memory")
def resources(data: ReportData) -> Table:
    def cells(row: Row, name: str) -> Cells:
        return values(row, {"CPU time": "app_cpu_time", "memory": "app_memory"}, name)

    caption = (
        "The mean CPU time of all the app's threads during one call, in ns, and the most bytes "
        "that the whole app had in RAM after such calls. That memory includes Android's runtime "
        "and every KEM that was checked, so it is not the RAM of one KEM."
    )
    return Table(caption, by_operation(data, ["app_cpu_time"], cells))
