"""The times in detail: their spread, what they rest on, and the rejection of ciphertexts."""

from kembench.report.ranking import bounds, ratio
from kembench.report.setting import setting
from kembench.report.study import InputDependent, Row, Study
from kembench.report.table import Cell, Column, Table, number, plain, words
from kembench.report.tables import parts
from kembench.report.text import factor, percent, signed_percent, significant, whole
from kembench.results.model import KEM_OPERATIONS, REJECT

_FEW_INPUTS = "A 99th percentile that is noisy by itself rests on too few inputs."


def extremes(study: Study) -> Table:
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
        figures = [cell for name in KEM_OPERATIONS for cell in cells(row, name)]
        return [parts.who(study, row) + parts.or_status(row, figures)]

    return Table(
        "extremes",
        "Mean time with its extremes",
        f"The mean of the kept samples in {study.unit}, and how far the largest and the smallest "
        "lie from it. The rankings use the statistic named below.",
        parts.WHO
        + [Column(header, name) for name in KEM_OPERATIONS for header in ("mean", "+max", "−min")],
        parts.by_group(study.rows if study.having("time_mean") else [], "total_time", lines),
        setting=setting(study),
    )


def distribution(study: Study) -> Table:
    names = ("mean", "sd", "min", "q1", "median", "q3", "p99", "max")
    caption = f"The kept samples, in {study.unit}. {_FEW_INPUTS}"
    metrics = {f"time_{name}": Column(name) for name in names}
    return parts.per_operation(study, "distribution", "Distributions", caption, metrics)


def input_dependent(study: Study) -> Table:
    statistics = {"mean": "time_mean", "median": "time_median", "p99": "time_p99"}

    def lines(row: Row) -> list[list[Cell]]:
        times = {
            name: [row.get(metric, name) for metric in ("time", *statistics.values())]
            for name in row.operations("time")
        }
        times[REJECT] = [row.get("reject_time", "decaps"), *[None] * len(statistics)]
        return [
            [*parts.who(study, row), Cell(name), *map(number, values)]
            for name, values in times.items()
            if isinstance(values[0], InputDependent)
        ]

    timing = study.results.run.timing
    goal = timing.input_precision if timing else None
    return Table(
        "input-dependent",
        "Operations whose cost depends on the input",
        f"In {study.unit}, over single calls: the {study.statistic} that is ranked"
        + (f" (precision goal ±{goal:g}%)" if goal else "")
        + ", the mean, which predicts the cost of many calls, the median and the 99th "
        f"percentile. {_FEW_INPUTS}",
        [*parts.WHO, words("operation"), Column("time"), *map(Column, statistics)],
        parts.by_group(study.rows, "total_time", lines),
        setting=setting(study),
    )


def noise(study: Study) -> Table:
    def lines(row: Row) -> list[list[Cell]]:
        return [[*parts.who(study, row), *map(Cell, each)] for each in row.entry.noise.items()]

    return Table(
        "noise",
        "Causes of noise",
        "Why each noisy time is noisy, and what to do about it.",
        [*parts.WHO, words("operation"), words("cause and cure")],
        parts.by_group((row for row in study.rows if not row.failed), "total_time", lines),
        setting=setting(study),
    )


def intervals(study: Study) -> Table:
    extras = {
        "ops_per_second": (Column("ops/s"), significant),
        "samples": (Column("samples"), whole),
        "slices": (Column("slices"), whole),
        "kept": (Column("kept"), percent),
        "instructions": (Column("instructions"), whole),
        "estimate_error": (Column("estimate off by"), signed_percent),
    }
    raw = [figure.unit for row in study.rows if (figure := row.get("raw_mean", "keygen"))]
    extras["raw_mean"] = (Column(f"raw mean, {raw[0]}" if raw else "raw mean"), whole)

    def cells(row: Row, name: str) -> list[Cell]:
        time = row.get("time", name)
        ends = bounds(time) if time and time.low is not None else (None, None)
        return [
            number(time),
            *(plain(end, unit=study.unit, noisy=number(time).noisy) for end in ends),
            *(number(row.get(metric, name), form) for metric, (_, form) in extras.items()),
        ]

    def lines(row: Row) -> list[list[Cell]]:
        return [
            [*parts.who(study, row), Cell(name), *cells(row, name)]
            for name in row.operations("time")
        ]

    return Table(
        "intervals",
        "Intervals, rates and samples",
        f"Each time in {study.unit} with its 95% interval, and what it rests on. A slice is one "
        "process. The raw mean is over all samples, kept or not.",
        [
            *parts.WHO,
            words("operation"),
            Column("time"),
            Column("from", "95%"),
            Column("to", "95%"),
            *(column for column, _ in extras.values()),
        ],
        parts.by_group(study.rows, "total_time", lines),
        setting=setting(study),
    )


def rejection(study: Study) -> Table:
    def lines(row: Row) -> list[list[Cell]]:
        valid, invalid = row.get("time", "decaps"), row.get("reject_time", "decaps")
        quotient = number(ratio(invalid, valid), factor)
        return [[*parts.who(study, row), number(valid), number(invalid), quotient]]

    return Table(
        "rejection",
        "Rejecting an invalid ciphertext",
        f"Decapsulation in {study.unit}. Equal times are no proof of constant time.",
        [*parts.WHO, *map(Column, ("valid", "invalid", "invalid/valid"))],
        parts.by_group(study.having("reject_time"), "total_time", lines),
        setting=setting(study),
    )


def energy(study: Study) -> Table:
    caption = "Microjoules for one call, above the idle draw."
    metrics = {"energy": Column("µJ")}
    return parts.per_operation(study, "energy", "Energy", caption, metrics, significant)
