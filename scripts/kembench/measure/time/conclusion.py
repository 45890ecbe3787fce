"""Time some jobs in rounds, and record their values, samples and advice in the session."""

import math
import secrets
from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd

from kembench.measure.options import STATISTICS, TimingOptions
from kembench.measure.rounds import Rounds
from kembench.measure.session import Session
from kembench.measure.time import counters
from kembench.measure.time import samples as sampling
from kembench.measure.time.series import Series, Verdict
from kembench.measure.time.timed import TimedBenchmark
from kembench.measure.time.workers import Workers
from kembench.model.noise import Cause, Noise
from kembench.model.primitive import REJECTIONS
from kembench.model.run import TimingInfo
from kembench.results.columns import KEY_COLUMNS


def workers_of(session: Session) -> Workers:
    """Only the first measurement of a run tests the counters and obeys --recalibrate."""
    forget = session.options.recalibrate and session.stopwatch is None
    watch = session.stopwatch or counters.of(session.matrix.running, session.options.counter)
    session.stopwatch = watch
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


def _record(session: Session, timed: TimedBenchmark, ratio: float | None) -> None:
    benchmark = timed.benchmark
    for series in timed.values:
        series.verdict = series.judge(ratio)
    verdicts = {series: series.verdict for series in timed.values if series.verdict}
    benchmark.results.quantities += timed.quantities(verdicts)
    for series, verdict in verdicts.items():
        session.samples.append(_table(timed, series, verdict))
        if verdict.noise:
            benchmark.entry.noise[timed.label(series)] = verdict.noise


def advise(session: Session, noises: Iterable[Noise | None], what: str, workers: Workers) -> None:
    """Say how many values are noisy, and why. `noises` has None for each value that is ok."""
    listed = list(noises)
    for cause, count in Counter(each.cause for each in listed if each).most_common():
        cure = cause.cure
        if cause is Cause.DISTURBED and workers.calibration.is_doubted:
            cure = "Run again later or, if the machine really is idle, with --recalibrate."
        session.matrix.note(
            f"{count} of {len(listed)} {what} are noisy because {cause.description}. {cure}"
        )


def _timing_info(
    series: list[Series], workers: Workers, options: TimingOptions, rounds: Rounds[Series]
) -> TimingInfo:
    watch, ratio = workers.watch, workers.calibration.ratio
    masks = [sampling.undisturbed(each.samples, ratio) for each in series]
    budget = options.budget or rounds.budget
    return TimingInfo(
        counter=watch.counter.name,
        unit=watch.counter.unit if options.iterations else watch.unit,
        statistic=STATISTICS[options.statistic_for(input_dependent=False)],
        mean_if_input_dependent=options.statistic_for(input_dependent=True) == "mean",
        precision=options.goal(input_dependent=False),
        input_precision=options.goal(input_dependent=True),
        covers_other_runs=True,
        budget=round(budget, 1) if math.isfinite(budget) else None,
        iterations=options.iterations,
        seconds=round(rounds.spent, 1),
        seed=workers.seed,
        overhead=watch.counter.overhead,
        step=watch.counter.step,
        ticks_per_ns=watch.timer.per_ns,
        quiet_ratio=ratio,
        quiet_share=round(sum(map(np.count_nonzero, masks)) / max(1, sum(map(len, masks))), 3),
        refused=watch.refused,
    )


def time_all(
    session: Session,
    jobs: Sequence[TimedBenchmark],
    workers: Workers,
    options: TimingOptions,
    title: str,
    what: str,
) -> None:
    """`title` heads the progress bar, and `what` names the values in messages.
    An interruption keeps those taken so far."""
    calibration, judged_by = workers.calibration, 0.0

    def running() -> list[TimedBenchmark]:
        return [job for job in jobs if job.ok]

    def review() -> None:
        """If the calibration has moved, even the settled series are judged again."""
        nonlocal judged_by
        moved = not math.isclose(calibration.ratio or 0, judged_by, rel_tol=0.005)
        judged_by = (calibration.ratio or 0) if moved else judged_by
        for job in [] if options.iterations else running():
            with job.attempt():
                for series in (each for each in job.values if moved or not each.settled):
                    series.review(calibration.ratio)

    with session.spending() as limit:
        rounds = Rounds(jobs, options, limit)
        try:
            rounds.prepare()
            for job in running():
                with job.attempt():
                    job.share_inputs(running())
            rounds.run(title, workers.random, review)
        finally:
            for job in running():
                with job.attempt():
                    _record(session, job, calibration.ratio)
            series = [each for job in running() for each in job.values]
            session.info.timing = session.info.timing or _timing_info(
                series, workers, options, rounds
            )
            calibration.save()
            verdicts = (each.verdict for each in series if each.operation not in REJECTIONS)
            advise(session, (each.noise for each in verdicts if each), what, workers)
