"""The times in detail: their spread, what they rest on, and the rejection of ciphertexts."""

from kembench.analysis.ranking import bounds, ratio
from kembench.analysis.report_data import ReportData
from kembench.analysis.rows import InputDependent, Row
from kembench.model.primitive import KEM
from kembench.report.setting import setting
from kembench.report.table import Cell, Column, Table, number, plain, words
from kembench.report.tables import parts
from kembench.util.text import factor, percent, signed_percent, significant, whole

_FEW_INPUTS = "A 99th percentile that is noisy by itself rests on too few inputs."


def extremes(data: ReportData) -> Table:
    def cells(row: Row, name: str) -> list[Cell]:
        mean = number(row.get("time_mean", name))
        most, least = row.value("time_max", name), row.value("time_min", name)
        if mean.value is None or most is None or least is None:
            return [mean, plain(None), plain(None)]
        return [
            mean,
            plain(most - mean.value, "+{:,.0f}".format, mean.unit, mean.noisy),
            plain(least - mean.value, "{:,.0f}".format, mean.unit, mean.noisy),
        ]

    def lines(row: Row) -> list[list[Cell]]:
        figures = [cell for name in KEM.operation_names for cell in cells(row, name)]
        return [parts.who(data, row) + parts.or_status(row, figures)]

    return Table(
        "extremes",
        "Mean time with its extremes",
        f"The mean of the kept samples in {data.unit}, and how far the largest and the smallest "
        "lie from it. The rankings use the statistic named below.",
        parts.WHO
        + [
            Column(header, name)
            for name in KEM.operation_names
            for header in ("mean", "+max", "−min")
        ],
        parts.by_group(data.rows if data.having("time_mean") else [], "total_time", lines),
        setting=setting(data),
    )


def distribution(data: ReportData) -> Table:
    names = ("mean", "sd", "min", "q1", "median", "q3", "p99", "max")
    caption = f"The kept samples, in {data.unit}. {_FEW_INPUTS}"
    metrics = {f"time_{name}": Column(name) for name in names}
    return parts.per_operation(data, "distribution", "Distributions", caption, metrics)


def input_dependent(data: ReportData) -> Table:
    statistics = {"mean": "time_mean", "median": "time_median", "p99": "time_p99"}

    def lines(row: Row) -> list[list[Cell]]:
        times = {
            name: [row.get(metric, name) for metric in ("time", *statistics.values())]
            for name in row.operations_with("time")
        }
        times[KEM.rejections[0].name] = [
            row.get("reject_time", "decaps"),
            *[None] * len(statistics),
        ]
        return [
            [*parts.who(data, row), Cell(name), *map(number, values)]
            for name, values in times.items()
            if isinstance(values[0], InputDependent)
        ]

    timing = data.results.info.timing
    goal = timing.input_precision if timing else None
    return Table(
        "input-dependent",
        "Operations whose cost depends on the input",
        f"In {data.unit}, over single calls: the {data.statistic} that is ranked"
        + (f" (precision goal ±{goal:g}%)" if goal else "")
        + ", the mean, which predicts the cost of many calls, the median and the 99th "
        f"percentile. {_FEW_INPUTS}",
        [*parts.WHO, words("operation"), Column("time"), *map(Column, statistics)],
        parts.by_group(data.rows, "total_time", lines),
        setting=setting(data),
    )


def noise(data: ReportData) -> Table:
    def lines(row: Row) -> list[list[Cell]]:
        return [[*parts.who(data, row), *map(Cell, each)] for each in row.entry.noise.items()]

    return Table(
        "noise",
        "Causes of noise",
        "Why each noisy time is noisy, and what to do about it.",
        [*parts.WHO, words("operation"), words("cause and cure")],
        parts.by_group((row for row in data.rows if not row.failed), "total_time", lines),
        setting=setting(data),
    )


def intervals(data: ReportData) -> Table:
    extras = {
        "ops_per_second": (Column("ops/s"), significant),
        "samples": (Column("samples"), whole),
        "slices": (Column("slices"), whole),
        "kept": (Column("kept"), percent),
        "instructions": (Column("instructions"), whole),
        "estimate_error": (Column("estimate off by"), signed_percent),
    }
    raw = [figure.unit for row in data.rows if (figure := row.get("raw_mean", "keygen"))]
    extras["raw_mean"] = (Column(f"raw mean, {raw[0]}" if raw else "raw mean"), whole)

    def cells(row: Row, name: str) -> list[Cell]:
        time = row.get("time", name)
        ends = bounds(time) if time and time.low is not None else (None, None)
        return [
            number(time),
            *(plain(end, unit=data.unit, noisy=number(time).noisy) for end in ends),
            *(number(row.get(metric, name), form) for metric, (_, form) in extras.items()),
        ]

    def lines(row: Row) -> list[list[Cell]]:
        return [
            [*parts.who(data, row), Cell(name), *cells(row, name)]
            for name in row.operations_with("time")
        ]

    return Table(
        "intervals",
        "Intervals, rates and samples",
        f"Each time in {data.unit} with its 95% interval, and what it rests on. A slice is one "
        "process. The raw mean is over all samples, kept or not.",
        [
            *parts.WHO,
            words("operation"),
            Column("time"),
            Column("from", "95%"),
            Column("to", "95%"),
            *(column for column, _ in extras.values()),
        ],
        parts.by_group(data.rows, "total_time", lines),
        setting=setting(data),
    )


def rejection(data: ReportData) -> Table:
    def lines(row: Row) -> list[list[Cell]]:
        valid, invalid = row.get("time", "decaps"), row.get("reject_time", "decaps")
        quotient = number(ratio(invalid, valid), factor)
        return [[*parts.who(data, row), number(valid), number(invalid), quotient]]

    return Table(
        "rejection",
        "Rejecting an invalid ciphertext",
        f"Decapsulation in {data.unit}. Equal times are no proof of constant time.",
        [*parts.WHO, *map(Column, ("valid", "invalid", "invalid/valid"))],
        parts.by_group(data.having("reject_time"), "total_time", lines),
        setting=setting(data),
    )


def energy(data: ReportData) -> Table:
    caption = "Microjoules for one call, above the idle draw."
    metrics = {"energy": Column("µJ")}
    return parts.per_operation(data, "energy", "Energy", caption, metrics, significant)
