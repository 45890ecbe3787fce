"""--measure time."""

import secrets
import time
from collections import Counter

import numpy as np
import pandas as pd

from kembench.contender import Contender
from kembench.measure.session import Session
from kembench.results.model import KEY_COLUMNS, REJECT, TimingInfo
from kembench.timing import counters, figures
from kembench.timing import samples as sampling
from kembench.timing.effort import STATISTICS
from kembench.timing.noise import Cause
from kembench.timing.rounds import Rounds, Timed
from kembench.timing.series import Series, Verdict
from kembench.timing.workers import Workers


def _table(contender: Contender, series: Series, verdict: Verdict) -> pd.DataFrame:
    """The series' rows of samples.csv.gz."""
    samples = series.samples
    kept, group = np.zeros(len(samples), int), np.full(len(samples), None)
    kept[verdict.selection.kept], group[verdict.selection.kept] = 1, verdict.selection.groups
    return pd.DataFrame(
        {
            **{column: getattr(contender.entry, column) for column in KEY_COLUMNS},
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


def _conclude_one(session: Session, timed: Timed, ratio: float | None) -> None:
    contender, found = timed.contender, []
    for series in timed.series:
        series.verdict = verdict = series.judge(ratio)
        if verdict is None:
            found += figures.missing(series.operation, series.unit, "interrupted")
            continue
        found += figures.of_series(series, verdict)
        session.samples.append(_table(contender, series, verdict))
        if verdict.noise:
            contender.entry.noise[series.operation] = str(verdict.noise)
    contender.figures += found + figures.totals(found)


def _advise(session: Session, series: list[Series], is_doubted: bool) -> None:
    verdicts = [each.verdict for each in series if each.verdict and each.operation != REJECT]
    for cause, count in Counter(each.noise.cause for each in verdicts if each.noise).most_common():
        cure = cause.cure
        if cause is Cause.DISTURBED and is_doubted:
            cure = "Run again later or, if the machine really is idle, with --recalibrate."
        session.field.note(
            f"{count} of {len(verdicts)} times are noisy because {cause.description}. {cure}"
        )


def _conclude(session: Session, rounds: Rounds, seed: int, seconds: float) -> None:
    watch, calibration, effort = rounds.workers.watch, rounds.workers.calibration, rounds.effort
    for timed in rounds.running():
        with timed.contender.attempt():
            _conclude_one(session, timed, calibration.ratio)
    series = [each for timed in rounds.running() for each in timed.series]
    masks = [sampling.undisturbed(each.samples, calibration.ratio) for each in series]
    undisturbed_share = sum(map(np.count_nonzero, masks)) / max(1, sum(map(len, masks)))
    session.run.timing = TimingInfo(
        counter=watch.counter.name,
        unit=rounds.timed[0].series[0].unit,
        statistic=STATISTICS[effort.statistic],
        precision=effort.goal(input_dependent=False),
        input_precision=effort.goal(input_dependent=True),
        covers_other_runs=True,
        budget=round(rounds.budget, 1) if np.isfinite(rounds.budget) else None,
        iterations=effort.iterations,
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


def _fill_gaps(session: Session, status: str) -> None:
    """Whatever happened, every operation has a row that says so."""
    unit = session.run.timing.unit if session.run.timing else ""
    for contender in session.field.contenders:
        if not any(figure.metric == "time" for figure in contender.figures):
            why = status if contender.ok else contender.entry.status
            gaps = [f for name in contender.operations for f in figures.missing(name, unit, why)]
            contender.figures += gaps + figures.totals(gaps)


def measure(session: Session) -> None:
    field = session.field
    if field.target.machine.emulated:
        field.note("The target is emulated, so it was verified and not timed.")
        for contender in field.running:
            contender.entry.detail = "verified under emulation"
        return
    watch = counters.of(field.running, session.effort.counter)
    seed, started = secrets.randbits(32), time.monotonic()
    workers = Workers(field.target, watch, seed, recalibrate=session.effort.recalibrate)
    rounds = Rounds(field.running, workers, session.effort)
    try:
        rounds.run()
    finally:
        _conclude(session, rounds, seed, time.monotonic() - started)


def finish(session: Session) -> None:
    _fill_gaps(session, "emulated" if session.field.target.machine.emulated else "interrupted")
