"""The inner functions that the schemes' META.yml files list."""

from kembench.analysis.ranking import groups, rank_by
from kembench.analysis.report_data import ReportData
from kembench.analysis.rows import Row
from kembench.report.table import Cell, Line, Table, number, numeric, text
from kembench.report.tables.common import names, table
from kembench.util.text import significant

_METRIC = "function_time"


def _statuses(data: ReportData) -> dict[Row, dict[str, str]]:
    """Each row's functions with their statuses, including those that have no value."""
    summary = data.results.summary
    return {
        row: dict(zip(own["operation"], own["status"], strict=True))
        for row, own in data.split(summary[summary["metric"] == _METRIC]).items()
    }


@table("inner-functions", "Inner functions", main=True)
def inner_functions(data: ReportData) -> Table:
    statuses, lines, unit = _statuses(data), [], ""
    for group, rows in groups(statuses).items():
        for name in dict.fromkeys(name for row in rows for name in statuses[row]):
            for each in rank_by((row for row in rows if name in statuses[row]), _METRIC, name):
                row, time = each.row, number(each.quantity, significant)
                unit = unit or time.unit
                cells = text({"function": name}) | names(row, len(data.builds) > 1)
                cells |= numeric({"time": time if each.quantity else Cell(statuses[row][name])})
                cells |= text({"one call covers": row.entry.functions.get(name, "")})
                lines.append(Line(group.title, cells, [row]))
    caption = (
        f"The time of one call{f' in {unit}' * bool(unit)}, from a batch of calls in a row. Calls "
        "of one name may cover different amounts of work, so they are not ranked."
    )
    return Table(caption, lines, about=["functions"], terminal=83)
