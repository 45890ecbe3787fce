"""Stacked shares of hashing, arithmetic, sampling, packing and other work."""

from collections.abc import Iterator
from functools import partial

from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from kembench.analysis.report_data import ReportData
from kembench.analysis.rows import Row
from kembench.report.plots.ladder import Ladder, boxes, ladder_pages
from kembench.report.plots.saving import Drawing
from kembench.report.plots.sheet import described
from kembench.report.plots.style import INK
from kembench.report.plots.times import by_time, rung
from kembench.report.table import NOISY
from kembench.report.tables.profile import WORK, Breakdown, breakdown

# Greys, since colours stand for families.
_SHADES = dict(zip(WORK, ("#2b2b2b", "#b4b4b4", "#6e6e6e", "#dedede", "#ffffff"), strict=True))


def stacked(data: ReportData) -> Iterator[Drawing]:
    chosen = breakdown(data)
    rows = [row for row in data.rows if chosen.shares(row)]
    prefix = partial(_prefix, chosen)
    for ending, page in ladder_pages(by_time(rows)):
        name = f"profile{ending}"
        plot = described(
            data, page, name, "Where the work goes", chosen.caption, prefix, timed=False
        )
        yield Drawing(plot, partial(_draw, data, page, chosen))


def _prefix(chosen: Breakdown, row: Row) -> str:
    return NOISY * chosen.noisy(row)


def _draw(data: ReportData, page: dict[str, list[Row]], chosen: Breakdown) -> Figure:
    ladder = Ladder(
        {
            title: [rung(data, row, prefix=_prefix(chosen, row)) for row in peers]
            for title, peers in page.items()
        },
        f"% of the {chosen.basis} of {' + '.join(chosen.operations)}",
        above=0.2,
    )
    (axes,) = ladder.axes()
    axes.set(xlim=(0, 100.5), xticks=[0, 25, 50, 75, 100])
    shares = [chosen.shares(row) for peers in page.values() for row in peers]
    for index, shade in enumerate(_SHADES.values()):
        starts, ends = ([sum(each[:end]) for each in shares] for end in (index, index + 1))
        corners = boxes(starts, ends, ladder.positions)
        axes.add_collection(PolyCollection(corners, fc=shade, edgecolors=INK, linewidths=0.3))
    ladder.sheet.figure.legend(
        handles=[Patch(fc=shade, ec=INK, lw=0.3, label=work) for work, shade in _SHADES.items()],
        loc="upper center",
        ncols=len(WORK),
        frameon=False,
        handlelength=0.9,
        handletextpad=0.4,
        columnspacing=0.9,
        borderaxespad=0.1,
    )
    return ladder.sheet.figure
