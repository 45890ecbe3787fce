"""Turn the samples of a series into rows of summary.csv."""

import math

import numpy as np

from kembench.results.model import KEM_OPERATIONS, REJECT, Figure
from kembench.timing.series import Series, Verdict
from kembench.timing.statistics import QUANTILES, Estimate, point


def _figure(operation: str, metric: str, found: Estimate, unit: str, status: str) -> Figure:
    if math.isinf(found.half_width):
        return Figure(operation, metric, found.value, unit, status)
    low = max(0.0, found.value - found.half_width)
    return Figure(operation, metric, found.value, unit, status, low, found.value + found.half_width)


def _distribution(series: Series, verdict: Verdict, status: str) -> list[Figure]:
    """Where the cost depends on the input, users quote the mean, the median or the 99th percentile.
    Each then has its own interval, and is noisy if that is too wide or cannot be known."""
    chosen, values = verdict.selection, series.values(verdict.selection.kept)
    numbers = {
        "mean": float(values.mean()),
        "sd": float(values.std(ddof=1)) if len(values) > 1 else None,
        **{name: float(np.quantile(values, share)) for name, share in QUANTILES.items()},
    }
    figures = {
        name: Figure(series.operation, f"time_{name}", value, series.unit, status)
        for name, value in numbers.items()
    }
    goal = series.effort.goal(input_dependent=True)
    for name in ("mean", "median", "p99") if chosen.input_dependent else ():
        found = series.interval(chosen, name).estimate
        is_narrow = math.isfinite(found.percent) if name == "p99" else found.percent <= goal
        own = status if is_narrow else "noisy"
        figures[name] = _figure(series.operation, f"time_{name}", found, series.unit, own)
    return list(figures.values())


def of_series(series: Series, verdict: Verdict) -> list[Figure]:
    operation, unit, chosen = series.operation, series.unit, verdict.selection
    status = "noisy" if verdict.noise else "ok"
    if operation == REJECT:
        return [
            _figure("decaps", "reject_time", verdict.interval.estimate, unit, status),
            Figure("decaps", "reject_input_dependent", int(chosen.input_dependent), "flag"),
        ]

    kept, counter, statistic = (
        series.samples[chosen.kept],
        series.watch.counter,
        series.effort.statistic,
    )

    def plain(metric: str, value: float | None, own_unit: str) -> Figure:
        return Figure(operation, metric, value, own_unit, status)

    wall = _figure(
        operation, "wall", series.interval(chosen, statistic, "ns").estimate, "ns", status
    )
    rate, low, high = (1e9 / ns if ns else None for ns in (wall.value, wall.high, wall.low))
    figures = [
        _figure(operation, "time", verdict.interval.estimate, unit, status),
        wall,
        Figure(operation, "ops_per_second", rate, "ops/s", status, low, high),
        Figure(operation, "input_dependent", int(chosen.input_dependent), "flag"),
        *_distribution(series, verdict, status),
        plain("samples", len(kept), "count"),
        plain("slices", len(np.unique(kept["process"])), "count"),
        plain("kept", 100 * len(kept) / len(series.samples), "percent"),
        plain("raw_mean", float(series.samples["raw"].mean()), counter.unit),
    ]
    if counter.unit == "cycles":
        error = point(kept["estimate"], statistic) / point(kept["raw"], statistic) - 1
        figures.append(plain("estimate_error", 100 * error, "percent"))
        if kept["instructions"].all():
            retired = kept["instructions"] - counter.instruction_overhead
            figures.append(plain("instructions", point(retired, statistic), "instructions"))
    return figures


def totals(figures: list[Figure]) -> list[Figure]:
    """The three share their processes, so their errors are added as if wholly correlated."""

    def add(values: list[float | None]) -> float | None:
        return None if None in values else sum(value or 0 for value in values)

    found = []
    for metric in ("time", "wall"):
        parts = [f for f in figures if f.metric == metric and f.operation in KEM_OPERATIONS]
        status = next((f.status for f in parts if f.value is None), None) or (
            "ok" if all(f.status == "ok" for f in parts) else "noisy"
        )
        value = add([f.value for f in parts])
        low, high = add([f.low for f in parts]), add([f.high for f in parts])
        found.append(Figure("", f"total_{metric}", value, parts[0].unit, status, low, high))
    return found


def missing(operation: str, unit: str, status: str) -> list[Figure]:
    if operation == REJECT:
        return [Figure("decaps", "reject_time", None, unit, status)]
    return [
        Figure(operation, "time", None, unit, status),
        Figure(operation, "wall", None, "ns", status),
    ]
