"""--measure time: the cycles that each operation takes. docs/timing.md explains the method."""

import secrets
import time
from collections import Counter

import numpy as np
import pandas as pd

from kembench.measure.options import STATISTICS
from kembench.measure.session import COUNTER_UNIT, Measurement, Session
from kembench.measure.time import counters, summary
from kembench.measure.time import samples as sampling
from kembench.measure.time.noise import Cause
from kembench.measure.time.rounds import Rounds, TimedBenchmark
from kembench.measure.time.series import Series, Verdict
from kembench.measure.time.workers import Workers
from kembench.model.primitive import REJECTIONS
from kembench.model.run import TimingInfo
from kembench.results.columns import KEY_COLUMNS
from kembench.runner.benchmark import Benchmark


def _table(benchmark: Benchmark, series: Series, verdict: Verdict) -> pd.DataFrame:
    """The series' rows of samples.csv.gz."""
    samples = series.samples
    kept, group = np.zeros(len(samples), int), np.full(len(samples), None)
    kept[verdict.chosen.kept], group[verdict.chosen.kept] = 1, verdict.chosen.groups
    return pd.DataFrame(
        {
            **dict(zip(KEY_COLUMNS, benchmark.entry.key, strict=True)),
            "operation": series.operation,
            "slice": samples["process"],
            "batch": 1,
            **{column: samples[column] for column in ("count", "ticks", "instructions")},
            "latency": samples["latency"].round(1),
            "drift": samples["drift"].round(5),
            "ratio": np.maximum(samples["ratio_before"], samples["ratio_after"]).round(5),
            "value": series.values(np.arange(len(samples))).round(1),
            "ns": samples["ns"].round(1),
            "kept": kept,
            "input": samples["input"],
            "key": samples["key"] if series.has_keys else None,
            "group": group,
        }
    )


def _conclude_one(session: Session, timed: TimedBenchmark, ratio: float | None) -> None:
    benchmark, found = timed.benchmark, []
    for series in timed.series:
        series.verdict = verdict = series.judge(ratio)
        if verdict is None:
            continue
        found += summary.of_series(series, verdict)
        session.samples.append(_table(benchmark, series, verdict))
        if verdict.noise:
            benchmark.entry.noise[series.operation] = str(verdict.noise)
    benchmark.results.quantities += found + summary.totals(
        found, benchmark.implementation.primitives[0]
    )


def _advise(session: Session, series: list[Series], is_doubted: bool) -> None:
    verdicts = [
        each.verdict for each in series if each.verdict and each.operation not in REJECTIONS
    ]
    for cause, count in Counter(each.noise.cause for each in verdicts if each.noise).most_common():
        cure = cause.cure
        if cause is Cause.DISTURBED and is_doubted:
            cure = "Run again later or, if the machine really is idle, with --recalibrate."
        session.matrix.note(
            f"{count} of {len(verdicts)} times are noisy because {cause.description}. {cure}"
        )


def _conclude(session: Session, rounds: Rounds, seed: int, seconds: float) -> None:
    watch, calibration, options = rounds.workers.watch, rounds.workers.calibration, rounds.options
    for timed in rounds.running():
        with timed.benchmark.attempt():
            _conclude_one(session, timed, calibration.ratio)
    series = [each for timed in rounds.running() for each in timed.series]
    masks = [sampling.undisturbed(each.samples, calibration.ratio) for each in series]
    undisturbed_share = sum(map(np.count_nonzero, masks)) / max(1, sum(map(len, masks)))
    session.info.timing = TimingInfo(
        counter=watch.counter.name,
        unit=rounds.timed[0].series[0].unit,
        statistic=STATISTICS[options.statistic],
        precision=options.goal(input_dependent=False),
        input_precision=options.goal(input_dependent=True),
        covers_other_runs=True,
        budget=round(rounds.budget, 1) if np.isfinite(rounds.budget) else None,
        iterations=options.iterations,
        seconds=round(seconds, 1),
        seed=seed,
        overhead=watch.counter.overhead,
        step=watch.counter.step,
        ticks_per_ns=watch.timer.per_ns,
        quiet_ratio=calibration.ratio,
        quiet_share=round(undisturbed_share, 3),
        refused=watch.refused,
    )
    calibration.save()
    _advise(session, series, calibration.is_doubted)


def _measure(session: Session) -> None:
    matrix = session.matrix
    if matrix.target.machine.emulated:
        matrix.note("The target is emulated, so it was verified and not timed.")
        for benchmark in matrix.running:
            benchmark.entry.detail = "verified under emulation"
        return
    watch = counters.of(matrix.running, session.options.counter)
    seed, started = secrets.randbits(32), time.monotonic()
    workers = Workers(matrix.target, watch, seed, recalibrate=session.options.recalibrate)
    rounds = Rounds(matrix.running, workers, session.options)
    try:
        rounds.run()
    finally:
        _conclude(session, rounds, seed, time.monotonic() - started)


MEASUREMENT = Measurement(
    "time",
    _measure,
    order=10,
    runs_emulated=False,
    operation_metrics={"time": COUNTER_UNIT, "wall": "ns"},
    scheme_metrics={"total_time": COUNTER_UNIT, "total_wall": "ns"},
)
