"""The tables and charts of a paper: time, sizes and memory, or the columns asked for."""

import math
from collections.abc import Callable, Iterator
from string import ascii_uppercase

from kembench.analysis.report_data import sum_of_operations
from kembench.analysis.rows import TOTAL, Row, all_known
from kembench.model import metrics
from kembench.report import literature, method
from kembench.report.chart import BarChart, Panel
from kembench.report.footnotes import NOISY, Marks, marked, prefix_of
from kembench.report.paper.selection import UNITS, PaperColumn, PaperRows
from kembench.report.paper.style import THIS_WORK
from kembench.report.setting import sum_of_sent
from kembench.report.table import Cell, Cells, Line, Table, numeric, text
from kembench.util.text import capitalised, listing

_MOST_BARS = 26


def tables(shown: PaperRows, chosen: list[str]) -> list[Table]:
    """With `chosen` columns there is one table of them, in place of the usual three."""
    sizes = [name for name, column in shown.columns.items() if column.metric.of_scheme]
    wanted = {
        "time": ("Running time", [*shown.data.operations, TOTAL, "ratio"]),
        "sizes": ("Sizes", sizes),
        "memory": ("Memory", ["stack", "heap", "ram", "rom"]),
    }
    if chosen:
        wanted = {"results": ("Performance", chosen)}
    found = [table for name, each in wanted.items() for table in _of_columns(shown, name, *each)]
    return [*found, *_of_builds(shown)]


def _table(
    shown: PaperRows,
    name: str,
    title: str,
    caption: str,
    values: Callable[[Row], Cells],
    columns: list[PaperColumn],
) -> Table:
    with_code = not all(column.metric.of_scheme for column in columns)
    lines = []
    for heading, rows in (shown.by_kind() if with_code else shown.by_category()).items():
        for row in rows:
            scheme = Cell(literature.name(row), row=row, citation=literature.reference(row)[0])
            names = text({"Scheme": scheme, "Code": row.entry.implementation * with_code})
            lines.append(Line(heading, names | values(row), [row]))
    return Table(
        caption,
        lines,
        name=name + shown.data.part.ending,
        title=title.format(f"the {shown.data.primitive.title}s"),
        subject=shown.data.subject.authors_own,
        about=[column.metric.measurement for column in columns if column.metric.measurement],
        advice=False,
    )


def _of_columns(shown: PaperRows, name: str, title: str, names: list[str]) -> Iterator[Table]:
    columns = [shown.columns[each] for each in names if each in shown.columns]
    columns = [x for x in columns if any(shown.quantity(row, x) for row in shown.rows)]

    def values(row: Row) -> Cells:
        return numeric({column.header: shown.cell(row, column) for column in columns})

    if columns:
        caption = " ".join(_explained(shown, columns))
        yield _table(shown, name, f"{title} of {{}}", caption, values, columns)


def _explained(shown: PaperRows, columns: list[PaperColumn]) -> Iterator[str]:
    data, names = shown.data, {column.metric.name for column in columns}
    timed = {column.metric.name for column in columns if column.metric.measurement == "time"}
    if timed:
        unit = f", in {shown.unit}" * any(column.is_counted for column in columns)
        machine = method.processor(data.results.info.machine)
        yield f"Times are the {data.statistic} on {machine}{unit}."
    if timed - {"time"}:
        yield f"The total is {sum_of_operations(data.rows)}."
    if "interval" in names:
        yield "CI is half the width of the total's 95% confidence interval."
    if "ratio" in names:
        base = listing(map(literature.with_code, data.baseline_rows)) or "the fastest in the group"
        yield f"The ratio is the total over that of {base}."
    if names - timed:
        yield "Sizes are in bytes."
    if "wire_bytes" in names:
        yield f"Transmitted is {sum_of_sent(data)}."
    if names & {"sig_bytes", "wire_bytes"} and data.having("sig_bytes_mean"):
        yield "A signature of varying length is given at its longest."
    if any(column.metric.has_peak for column in columns):
        yield "Stack, heap and RAM are peaks over the operations, without the caller's buffers."
    if metrics.ROM in names:
        yield "ROM is code and initialised data, with the symmetric code that is used."
    if not all(column.metric.of_scheme for column in columns):
        best = "fastest code" if data.unit else "code with the least memory"
        yield f"Of each kind, a scheme's {best} is shown."


def _of_builds(shown: PaperRows) -> Iterator[Table]:
    """The totals of the same implementations in every build, if there are several."""
    total, info = shown.columns[TOTAL], shown.data.results.info
    builds = dict(zip(ascii_uppercase, shown.whole.builds, strict=False))
    found = {row.entry.key: row for row in shown.whole.rows}

    def values(row: Row) -> Cells:
        """A note that only another build has is marked on that build's value."""
        cells = {}
        for letter, build in builds.items():
            own = found.get((*row.entry.key[:2], build))
            is_noted = own and not own.failed and set(own.warnings) - set(row.warnings)
            cells[letter] = shown.cell(own, total)._replace(row=own if is_noted else None)
        return numeric(cells)

    if len(builds) > 1 and shown.data.unit:
        caption = [f"Totals of {sum_of_operations(shown.rows)}, in {shown.unit}."]
        caption += [f"{letter}: {method.build_title(info, x)}." for letter, x in builds.items()]
        title = "Running time of {} in each build"
        yield _table(shown, "builds", title, " ".join(caption), values, [total])


def charts(shown: PaperRows) -> Iterator[tuple[str, BarChart]]:
    """Each scheme's time beside the bytes that it transmits, with the stem of the file's name."""
    data = shown.data
    titles = {row: title for title, own in shown.by_category().items() for row in own}
    rows, panels = list(titles), []
    wanted = {capitalised(UNITS.get(data.unit, data.unit)): data.operations, "Bytes": data.sent}
    for label, parts in wanted.items():
        columns = [shown.columns[name] for name in parts]
        values = {row: all_known(shown.cell(row, x).value for x in columns) for row in rows}
        if values := {row: own for row, own in values.items() if own}:
            panels.append(Panel(label, [column.header for column in columns], values))
    if len(rows) < 2 or not panels:
        return
    what = "Running time and transmitted bytes" if data.unit else "Transmitted bytes"
    title = f"{what} of the {data.primitive.title}s, each with its best code."
    size = math.ceil(len(rows) / math.ceil(len(rows) / _MOST_BARS))
    for index, start in enumerate(range(0, len(rows), size)):
        own = rows[start : start + size]
        marks, names = Marks(own), {}
        prefixes = {row: prefix_of(map(row.time, row.operations)) for row in own}
        sections: dict[str, list[Row]] = {}
        for row in own:
            sections.setdefault(titles[row], []).append(row)
            after = [
                row.entry.implementation,
                *[THIS_WORK] * (row.scheme in data.subject.authors_own),
            ]
            before = prefixes[row].replace(NOISY, "\N{TILDE OPERATOR}")  # ~ looks like a dash.
            names[row] = marked(before + literature.name(row), [*after, *marks.of(row)], ", ")
        key = " ".join(map(str, marks.footnotes("".join(prefixes.values()), advice=False)))
        chart = BarChart(
            sections, names, panels, data.subject.authors_own, title=title, caption=key
        )
        yield f"costs{data.part.ending}" + f"-{index + 1}" * bool(index), chart
