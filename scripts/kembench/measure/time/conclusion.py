"""Run the rounds of one measurement, and record their values, samples and advice in the session."""

import secrets
import time
from collections import Counter

import numpy as np
import pandas as pd

from kembench.measure.options import STATISTICS, TimingOptions
from kembench.measure.session import Session
from kembench.measure.time import counters
from kembench.measure.time import samples as sampling
from kembench.measure.time.rounds import Rounds
from kembench.measure.time.series import Series, Verdict
from kembench.measure.time.timed import TimedBenchmark
from kembench.measure.time.workers import Workers
from kembench.model.noise import Cause
from kembench.model.primitive import REJECTIONS
from kembench.model.run import TimingInfo
from kembench.results.columns import KEY_COLUMNS


def workers_of(session: Session) -> Workers:
    """Only the first measurement of a run obeys --recalibrate."""
    watch = counters.of(session.matrix.running, session.options.counter)
    forget = session.options.recalibrate and session.info.timing is None
    return Workers(session.matrix.target, watch, secrets.randbits(32), recalibrate=forget)


def _table(timed: TimedBenchmark, series: Series, verdict: Verdict) -> pd.DataFrame:
    """The series' rows of samples.csv.gz."""
    samples = series.samples
    kept, group = np.zeros(len(samples), int), np.full(len(samples), None)
    kept[verdict.chosen.kept], group[verdict.chosen.kept] = 1, verdict.chosen.groups
    return pd.DataFrame(
        {
            **dict(zip(KEY_COLUMNS, timed.benchmark.entry.key, strict=True)),
            "operation": timed.label(series),
            "slice": samples["process"],
            "batch": series.batch,
            **{column: samples[column] for column in ("count", "ticks", "instructions")},
            "latency": samples["latency"].round(1),
            "drift": samples["drift"].round(5),
            "ratio": np.maximum(samples["ratio_before"], samples["ratio_after"]).round(5),
            "value": (series.values(np.arange(len(samples))) / series.batch).round(1),
            "ns": (samples["ns"] / series.batch).round(1),
            "kept": kept,
            "input": samples["input"],
            "key": samples["key"] if series.has_keys else None,
            "group": group,
        }
    )


def _conclude_one(session: Session, timed: TimedBenchmark, ratio: float | None) -> None:
    benchmark = timed.benchmark
    for series in timed.series:
        series.verdict = series.judge(ratio)
    verdicts = {series: series.verdict for series in timed.series if series.verdict}
    benchmark.results.quantities += timed.quantities(verdicts)
    for series, verdict in verdicts.items():
        session.samples.append(_table(timed, series, verdict))
        if verdict.noise:
            benchmark.entry.noise[timed.label(series)] = verdict.noise


def _advise(session: Session, series: list[Series], what: str, is_doubted: bool) -> None:
    verdicts = [
        each.verdict for each in series if each.verdict and each.operation not in REJECTIONS
    ]
    for cause, count in Counter(each.noise.cause for each in verdicts if each.noise).most_common():
        cure = cause.cure
        if cause is Cause.DISTURBED and is_doubted:
            cure = "Run again later or, if the machine really is idle, with --recalibrate."
        session.matrix.note(
            f"{count} of {len(verdicts)} {what} are noisy because {cause.description}. {cure}"
        )


def _conclude(session: Session, rounds: Rounds, what: str, seconds: float) -> None:
    watch, calibration, options = rounds.workers.watch, rounds.workers.calibration, rounds.options
    for timed in rounds.running():
        with timed.attempt():
            _conclude_one(session, timed, calibration.ratio)
    series = [each for timed in rounds.running() for each in timed.series]
    masks = [sampling.undisturbed(each.samples, calibration.ratio) for each in series]
    undisturbed_share = sum(map(np.count_nonzero, masks)) / max(1, sum(map(len, masks)))
    session.info.timing = session.info.timing or TimingInfo(
        counter=watch.counter.name,
        unit=rounds.timed[0].series[0].unit,
        statistic=STATISTICS[options.statistic],
        precision=options.goal(input_dependent=False),
        input_precision=options.goal(input_dependent=True),
        covers_other_runs=True,
        budget=round(rounds.budget, 1) if np.isfinite(rounds.budget) else None,
        iterations=options.iterations,
        seconds=round(seconds, 1),
        seed=rounds.workers.seed,
        overhead=watch.counter.overhead,
        step=watch.counter.step,
        ticks_per_ns=watch.timer.per_ns,
        quiet_ratio=calibration.ratio,
        quiet_share=round(undisturbed_share, 3),
        refused=watch.refused,
    )
    calibration.save()
    _advise(session, series, what, calibration.is_doubted)


def time_all(
    session: Session,
    timed: list[TimedBenchmark],
    workers: Workers,
    options: TimingOptions,
    what: str,
) -> None:
    """`what` names the values in messages. An interruption keeps those taken so far."""
    rounds, started = Rounds(timed, workers, options), time.monotonic()
    try:
        rounds.run(what)
    finally:
        _conclude(session, rounds, what, time.monotonic() - started)
