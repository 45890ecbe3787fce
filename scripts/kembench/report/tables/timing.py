"""The times in detail: their significance, their spread, and the samples behind them."""

from collections.abc import Iterator
from itertools import pairwise

from kembench.analysis import inference
from kembench.analysis.ranking import bounds, groups, ordered, ratio
from kembench.analysis.report_data import ReportData
from kembench.analysis.rows import Row, all_known, is_noisy
from kembench.model import metrics
from kembench.report.table import Cells, Line, Table, named, number, numeric, plain, text
from kembench.report.tables.common import by_operation, by_row, or_status, table, values
from kembench.util.text import percent, probability, signed_percent, significant, whole

FEW_INPUTS = "A 99th percentile that is noisy by itself rests on too few inputs."


@table("significance", "Tests of significance")
def significance(data: ReportData) -> Table:
    grouped = groups(row for row in ordered(data.having("total_time")) if row.rankable)
    tests = inference.p_values(list(grouped.values()), data.results.samples)
    lines = []
    for group, rows in grouped.items() if tests else []:
        for first, second in pairwise(rows):
            names = (named(row, data.label(row)) for row in (first, second))
            cells = text(dict(zip(("first", "second"), names, strict=True)))
            for name in data.operations:
                quotient = number(ratio(second.time(name), first.time(name)), "{:,.3f}×".format)
                p = plain(tests.get((first, second, name)), probability, noisy=quotient.noisy)
                cells |= numeric({"ratio": quotient, "p": p}, name)
            lines.append(Line(group.title, cells, [first, second]))
    timing, cluster = data.results.info.timing, "worker process"
    if data.results.info.machine.in_app:
        cluster = "round"
    elif timing and timing.repeats_inputs:
        cluster = "cluster of inputs (group in samples.csv.gz)"
    caption = (
        "Neighbours in the ranking: the second's time over the first's, and the p-value of "
        f"Welch's t-test with the {cluster} as the independent unit, corrected by Holm's method "
        f"for all {len(tests)} comparisons within groups. Below {inference.ALPHA}, the two differ."
    )
    return Table(caption, lines)


@table("extremes", "Mean time with its extremes")
def extremes(data: ReportData) -> Table:
    def cells(row: Row) -> Iterator[Cells]:
        found: Cells = {}
        for name in data.operations:
            mean = number(row.get("time_mean", name))
            times = all_known(row.value(f"time_{x}", name) for x in ("mean", "max", "min"))
            most, least = (times[1] - times[0], times[2] - times[0]) if times else (None, None)
            above = plain(most, "+{:,.0f}".format, mean.unit, mean.noisy)
            below = plain(least, whole, mean.unit, mean.noisy)
            found |= numeric({"mean": mean, "+max": above, "−min": below}, name)
        yield or_status(row, found)

    caption = (
        f"The mean of the kept samples in {data.unit}, and how far the largest and the smallest "
        f"lie from it. The rankings use the {data.statistic}."
    )
    return Table(caption, by_row(data, data.rows if data.having("time_mean") else [], cells))


@table("intervals", "Intervals, rates and samples")
def intervals(data: ReportData) -> Table:
    raw = (row.get("raw_mean", name) for row in data.rows for name in row.operations)
    further = {
        "ops/s": ("ops_per_second", significant),
        "samples": ("samples", whole),
        "slices": ("slices", whole),
        "kept": ("kept", percent),
        "instructions": ("instructions", whole),
        "estimate off by": ("estimate_error", signed_percent),
        next((f"raw mean, {mean.unit}" for mean in raw if mean), "raw mean"): ("raw_mean", whole),
    }

    def cells(row: Row, name: str) -> Cells:
        time = row.time(name)
        ends = bounds(time) if time and time.low is not None else (None, None)
        low, high = (plain(end, unit=data.unit, noisy=is_noisy(time)) for end in ends)
        return (
            numeric({"time": number(time)})
            | numeric({"from": low, "to": high}, "95%")
            | numeric({h: number(row.get(m, name), form) for h, (m, form) in further.items()})
        )

    slices = "rounds" if data.results.info.machine.in_app else "processes"
    caption = (
        f"Each time in {data.unit} with its 95% interval, and what it rests on. The column slices "
        f"counts the {slices} that took the samples, and kept is the share of calls that were "
        "used. The raw mean is over all calls, kept or not."
    )
    return Table(caption, by_operation(data, ["time"], cells))


@table("noise", "Causes of noise")
def noise(data: ReportData) -> Table:
    def cells(row: Row) -> Iterator[Cells]:
        for name, own in row.entry.noise.items():
            yield text({"operation": name, "cause and cure": own.text})

    lines = by_row(data, (row for row in data.rows if not row.failed), cells)
    return Table("Why each noisy time is noisy, and what to do about it.", lines)


@table("distribution", "Distributions")
def distribution(data: ReportData) -> Table:
    shown = {each.title: each.name for each in metrics.STATISTICS.values()}
    lines = by_operation(data, shown.values(), lambda row, name: values(row, shown, name))
    return Table(f"The kept samples, in {data.unit}. {FEW_INPUTS}", lines)


@table("energy", "Energy")
def energy(data: ReportData) -> Table:
    def cells(row: Row, name: str) -> Cells:
        return values(row, {"µJ": "energy"}, name, form=significant)

    caption = "Microjoules for one call, above the idle draw."
    return Table(caption, by_operation(data, ["energy"], cells), terminal=60)
