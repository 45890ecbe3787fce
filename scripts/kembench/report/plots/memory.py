"""Memory over the course of each operation."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure

from kembench.analysis.ranking import places
from kembench.analysis.report_data import ReportData
from kembench.analysis.rows import Row
from kembench.model.primitive import KEM
from kembench.report.plots.ladder import Ladder, ladder_pages
from kembench.report.plots.saving import Drawing
from kembench.report.plots.sheet import described
from kembench.report.plots.style import INK, look
from kembench.report.plots.times import rung
from kembench.util.text import compact

_PITCH = 0.22


def over_time(data: ReportData) -> Iterator[Drawing]:
    caption = (
        "Stack, over any heap in black, against the instructions executed in each operation, by "
        "massif. Each line is scaled to its own peak, given in bytes on the right."
    )
    timeline = data.results.timeline
    timeline = timeline[timeline["operation"].isin(KEM.operation_names)]
    heap = timeline["heap"] + timeline["heap_extra"]
    timeline = timeline.assign(heap=heap, total=timeline["stack"] + heap)
    courses = data.split(timeline.sort_values("instructions", kind="stable"))
    rows = [place.row for place in places(list(courses), "ram")]
    for ending, page in ladder_pages(rows, _PITCH):
        plot = described(data, page, f"memory{ending}", "Memory over time", caption, timed=False)
        yield Drawing(plot, partial(_draw, data, page, courses))


def _draw(data: ReportData, page: dict[str, list[Row]], courses: dict[Row, pd.DataFrame]) -> Figure:
    rows = [row for peers in page.values() for row in peers]
    peaks = {row: max(row.value("ram") or courses[row]["total"].max(), 1) for row in rows}
    ladder = Ladder(
        {
            title: [rung(data, row, compact(peaks[row])) for row in peers]
            for title, peers in page.items()
        },
        "% of the operation's instructions",
        above=0.17,
        pitch=_PITCH,
    )
    for name, axes in zip(KEM.operation_names, ladder.axes(KEM.operation_names), strict=True):
        axes.set(xlim=(0, 100), xticks=[0, 50])
        areas, colours = [], []
        for row, y in zip(rows, ladder.positions, strict=True):
            course = courses[row][courses[row]["operation"] == name]
            if course.empty:
                continue
            executed = course["instructions"].to_numpy()
            x = 100 * (executed - executed[0]) / max(executed[-1] - executed[0], 1)
            for column, colour in (("total", look(row.info.family).colour), ("heap", INK)):
                if course[column].any():
                    heights = np.r_[0, course[column] / peaks[row], 0]
                    areas.append(np.column_stack([np.r_[0, x, 100], y + 0.42 - 0.84 * heights]))
                    colours.append(colour)
        axes.add_collection(PolyCollection(areas, fc=colours, ec=colours, linewidths=0.2))
    return ladder.sheet.figure
