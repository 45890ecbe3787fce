"""Turn the samples of a series into rows of summary.csv."""

import math

import numpy as np

from kembench.measure.time.series import Series, Verdict
from kembench.model import metrics
from kembench.model.primitive import LOADED_FORMS, REJECTIONS
from kembench.model.run import Quantity
from kembench.model.status import Status
from kembench.util.statistics import Estimate, distribution, point


def _distribution(series: Series, verdict: Verdict, status: Status) -> list[Quantity]:
    """Where the cost depends on the input, users quote the mean, the median or the 99th percentile.
    Each then has its own interval, and is noisy if that is too wide or cannot be known."""
    chosen, values = verdict.chosen, series.values(verdict.chosen.kept)
    quantities = {
        name: Quantity(series.operation, f"time_{name}", value, series.unit, status)
        for name, value in distribution(values).items()
    }
    goal = series.options.goal(input_dependent=True)
    for name in ("mean", "median", "p99") if chosen.input_dependent or series.by_mean else ():
        found = series.interval(chosen, name).estimate
        is_narrow = math.isfinite(found.percent) if name == "p99" else found.percent <= goal
        own = status if is_narrow else Status.NOISY
        quantities[name] = metrics.estimated(
            series.operation, f"time_{name}", found, own, series.unit
        )
    return list(quantities.values())


def headline(series: Series, verdict: Verdict, operation: str, metric: str) -> Quantity:
    """The time of one call alone, with its interval and status."""
    found, status = verdict.interval.estimate, Status.NOISY if verdict.noise else Status.OK
    one_call = Estimate(found.value / series.batch, found.half_width / series.batch)
    return metrics.estimated(operation, metric, one_call, status, series.unit)


def of_series(series: Series, verdict: Verdict) -> list[Quantity]:
    operation, unit, chosen = series.operation, series.unit, verdict.chosen
    status = Status.NOISY if verdict.noise else Status.OK
    if operation in REJECTIONS:
        valid = REJECTIONS[operation].operation
        return [
            metrics.estimated(valid, f"{operation}_time", verdict.interval.estimate, status, unit),
            metrics.quantity(valid, f"{operation}_input_dependent", int(chosen.input_dependent)),
        ]

    kept, counter, statistic = (
        series.samples[chosen.kept],
        series.watch.counter,
        series.statistic(chosen),
    )

    def plain(metric: str, value: float | None) -> Quantity:
        return metrics.quantity(operation, metric, value, status)

    wall = metrics.estimated(
        operation, "wall", series.interval(chosen, statistic, "ns").estimate, status
    )
    if base := LOADED_FORMS.get(operation):
        return [
            headline(series, verdict, base, "loaded_time"),
            wall._replace(operation=base, metric="loaded_wall"),
            metrics.quantity(base, "loaded_input_dependent", int(chosen.input_dependent)),
        ]
    rate, low, high = (1e9 / ns if ns else None for ns in (wall.value, wall.high, wall.low))
    quantities = [
        metrics.estimated(operation, "time", verdict.interval.estimate, status, unit),
        wall,
        plain("ops_per_second", rate)._replace(low=low, high=high),
        metrics.quantity(operation, "input_dependent", int(chosen.input_dependent)),
        *_distribution(series, verdict, status),
        plain("samples", len(kept)),
        plain("slices", len(np.unique(kept["process"]))),
        plain("kept", 100 * len(kept) / len(series.samples)),
        plain("raw_mean", float(series.samples["raw"].mean()))._replace(unit=counter.unit),
    ]
    if counter.unit == "cycles":
        error = point(kept["estimate"], statistic) / point(kept["raw"], statistic) - 1
        quantities.append(plain("estimate_error", 100 * error))
        if kept["instructions"].all():
            retired = kept["instructions"] - counter.instruction_overhead
            quantities.append(plain("instructions", point(retired, statistic)))
    return quantities
