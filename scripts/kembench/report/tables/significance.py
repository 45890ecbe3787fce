"""Whether neighbours in the ranking really differ."""

from itertools import combinations, pairwise

from kembench.analysis.inference import ALPHA, Observation, clusters, holm, welch
from kembench.analysis.ranking import amount, groups, half_width, places, ratio
from kembench.analysis.report_data import ReportData
from kembench.analysis.rows import Row
from kembench.model.primitive import KEM
from kembench.report.setting import setting
from kembench.report.table import Cell, Column, Line, Section, Table, marks, number, plain, words
from kembench.util.text import probability


def significance(data: ReportData) -> Table:
    timed = [row for row in data.having("total_time") if row.rankable]
    orders = {
        group: [place.row for place in places(peers, "total_time")]
        for group, peers in groups(timed).items()
        if len(peers) > 1
    }
    tests = _tests(data, list(orders.values())) if orders else {}
    sections = []
    for group, order in orders.items() if tests else []:
        lines = []
        for first, second in pairwise(order):
            cells = [Cell(data.label(row), marks=marks(row)) for row in (first, second)]
            for name in KEM.operation_names:
                quotient = ratio(second.get("time", name), first.get("time", name))
                cells.append(number(quotient, "{:,.3f}×".format))
                p = tests.get((first, second, name))
                cells.append(plain(p, probability, noisy=cells[-1].noisy))
            lines.append(Line(cells, [first, second]))
        sections.append(Section(group.title, lines))
    return Table(
        "significance",
        "Tests of significance",
        "Neighbours in the ranking: the second's time over the first's, and the p-value of "
        "Welch's t-test with the process as the independent unit, corrected by Holm's method "
        f"for all {len(tests)} comparisons within groups. Below {ALPHA}, the two differ.",
        [words("first"), words("second")]
        + [Column(header, name) for name in KEM.operation_names for header in ("ratio", "p")],
        sections,
        setting=setting(data),
    )


def _tests(data: ReportData, orders: list[list[Row]]) -> dict[tuple[Row, Row, str], float]:
    """Every pair counts towards the correction, since the data chose which are neighbours."""
    counts = clusters(data.results.samples)
    observed = {
        (row, name): Observation(amount(time), amount(time) * half_width(time), count)
        for order in orders
        for row in order
        for name in KEM.operation_names
        if (time := row.get("time", name))
        and time.low is not None
        and (count := counts.get((*row.entry.key, name)))
    }
    tests = {
        (first, second, name): (observed[first, name], observed[second, name])
        for order in orders
        for first, second in combinations(order, 2)
        for name in KEM.operation_names
        if (first, name) in observed and (second, name) in observed
    }
    return dict(zip(tests, holm(welch(list(tests.values()))), strict=True))
