"""--measure throughput: exchanges a second, on one core and on more, up to all."""

from dataclasses import replace

from kembench.measure.options import TimingOptions
from kembench.measure.rounds import Job, Rounds
from kembench.measure.session import Measurement, Session
from kembench.measure.throughput import cores, windows
from kembench.measure.throughput.windows import LoadSeries, Rate
from kembench.measure.time.conclusion import advise, workers_of
from kembench.measure.time.inputs import InputSource
from kembench.measure.time.workers import Workers
from kembench.model import metrics
from kembench.model.run import Quantity
from kembench.model.status import Status
from kembench.runner.benchmark import Benchmark
from kembench.util.statistics import Estimate

_NAME = "throughput"
_WINDOW_SECONDS = 0.04


class LoadJob(Job[LoadSeries]):
    """In a turn, a benchmark gets one window on each number of cores, so that its rates span the
    same time."""

    def __init__(
        self, session: Session, workers: Workers, benchmark: Benchmark, seconds: float
    ) -> None:
        physical, siblings = cores.available(session.matrix.target)
        self._cores, self._workers, self._seconds = physical + siblings, workers, seconds
        counts = cores.counts(len(physical), len(self._cores))
        super().__init__(benchmark, [LoadSeries(count) for count in counts], session, _NAME)
        self._source = InputSource(benchmark, workers.random)

    def take(self, due: list[LoadSeries]) -> None:
        workers, source = self._workers, self._source
        for series in workers.random.sample(due, len(due)):
            workers.calibrate(source)
            chosen = list(dict.fromkeys([workers.cores[0], *self._cores]))[: series.count]
            series.windows.append(windows.take(workers, source, chosen, self._seconds))


def _rates(jobs: list[LoadJob], workers: Workers, options: TimingOptions) -> dict[LoadSeries, Rate]:
    taken = [series for job in jobs if job.ok for series in job.values if series.windows]
    if not taken:
        return {}
    # Without a calibrated ratio, no window on the timing core is undisturbed.
    calibrated = dict.fromkeys(workers.cores, workers.calibration.ratio or 0.0)
    ratios = windows.ratios_of_cores([w for each in taken for w in each.windows], calibrated)
    return {each: each.judge(ratios, options) for each in taken}


def _quantities(rates: dict[int, Rate], most: int) -> list[Quantity]:
    """`rates` has a rate for each number of cores, and `most` is the number of all cores."""
    found = []
    for count, rate in rates.items():
        status = Status.NOISY if rate.noise else Status.OK
        whole = replace(rate.interval, frequency=rate.frequency).estimate
        found.append(metrics.estimated("", f"throughput_on_{count}", whole, status))
        if count == most:
            found.append(found[-1]._replace(metric="throughput"))
        if count > 1 and 1 in rates:
            share = Estimate(*windows.efficiency(rate, count, rates[1]))
            status = Status.NOISY if rates[1].noise else status
            found.append(metrics.estimated("", f"efficiency_on_{count}", share, status))
    return found


def _record(job: LoadJob, rates: dict[LoadSeries, Rate]) -> None:
    own = {each.count: rates[each] for each in job.values if each in rates}
    job.benchmark.results.quantities += _quantities(own, job.values[-1].count)
    job.benchmark.entry.noise |= {
        f"throughput_on_{count}": rate.noise for count, rate in own.items() if rate.noise
    }


def _measure(session: Session) -> None:
    matrix = session.matrix
    if matrix.target.machine.emulated:
        matrix.note("The target is emulated, so its throughput was not measured.")
        return
    workers, precision = workers_of(session), session.options.goal(input_dependent=True)
    workers.watch = windows.timer_only(workers.watch)
    options = replace(session.options, precision=precision, iterations=None)
    physical, siblings = map(len, cores.available(matrix.target))

    def review() -> None:
        rates = _rates(jobs, workers, options)
        for job in jobs:
            are_ok = all(each in rates and not rates[each].noise for each in job.values)
            for series in job.values:
                series.settled = are_ok

    with session.spending() as limit:
        # A given budget is spread over twice the least number of rounds.
        in_a_round = len(matrix.running) * len(cores.counts(physical, physical + siblings))
        seconds = max(_WINDOW_SECONDS, (limit or 0) / (2 * options.least_groups * in_a_round))
        jobs = [LoadJob(session, workers, each, seconds) for each in matrix.running]
        try:
            Rounds(jobs, options, limit).run("Measuring throughput", workers.random, review)
        finally:
            rates = _rates(jobs, workers, options)
            for job in jobs:
                _record(job, rates)
            workers.calibration.save()
            advise(session, (rate.noise for rate in rates.values()), "rates", workers)
    if siblings:
        matrix.note(
            f"Throughput on more than {physical} cores uses SMT, since this run has {physical} "
            "physical cores."
        )


MEASUREMENT = Measurement(
    _NAME,
    _measure,
    order=25,  # It warms the machine, so it follows the other timings.
    by_default=False,
    runs_emulated=False,
    budget_share=2,
    scheme_metrics=metrics.named(_NAME),
)
