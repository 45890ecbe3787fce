"""--measure throughput: exchanges a second, on one core and on more, up to all."""

import math
import time
from collections import Counter
from dataclasses import replace

from kembench.measure.session import Measurement, Session
from kembench.measure.throughput import cores, windows
from kembench.measure.throughput.windows import LoadSeries, Rate
from kembench.measure.time import summary
from kembench.measure.time.conclusion import workers_of
from kembench.measure.time.inputs import InputSource
from kembench.measure.time.statistics import Estimate
from kembench.model import metrics
from kembench.model.run import Quantity
from kembench.model.status import Status
from kembench.runner.benchmark import Benchmark
from kembench.util import progress

_NAME = "throughput"
_WINDOW_SECONDS = 0.04
_MOST_ROUNDS = 5  # Times the least that an `ok` rate needs.


class LoadRounds:
    """In a round, each benchmark gets one window on each number of cores that still needs one."""

    def __init__(self, session: Session) -> None:
        self.session, self.workers = session, workers_of(session)
        self.workers.watch = windows.timer_only(self.workers.watch)
        precision = session.options.goal(input_dependent=True)
        self.options = replace(session.options, precision=precision, iterations=None)
        physical, siblings = cores.available(session.matrix.target)
        self.cores, self.counts = (
            physical + siblings,
            cores.counts(len(physical), len(physical + siblings)),
        )
        self.physical = len(physical)
        running = session.matrix.running
        self.sources = {each: InputSource(each, self.workers.random) for each in running}
        self.series = {each: [LoadSeries(count) for count in self.counts] for each in running}
        # A budget is spread over twice the least number of rounds.
        shares = 2 * self.options.least_groups * len(running) * len(self.counts)
        self.seconds = max(_WINDOW_SECONDS, (self.options.budget or 0) / shares)

    def rates(self) -> dict[LoadSeries, Rate]:
        taken = [s for each in self.session.running(_NAME) for s in self.series[each] if s.windows]
        if not taken:
            return {}
        # Without a calibrated ratio, no window on the timing core is undisturbed.
        calibrated = dict.fromkeys(self.workers.cores, self.workers.calibration.ratio or 0.0)
        ratios = windows.ratios_of_cores([w for each in taken for w in each.windows], calibrated)
        return {each: each.judge(ratios, self.options) for each in taken}

    def _take(self, benchmark: Benchmark, series: LoadSeries) -> None:
        workers, source = self.workers, self.sources[benchmark]
        workers.calibrate(source)
        chosen = list(dict.fromkeys([workers.cores[0], *self.cores]))[: series.count]
        series.windows.append(windows.take(workers, source, chosen, self.seconds))

    def _due(self) -> list[tuple[Benchmark, LoadSeries]]:
        """All the counts of a benchmark go on together, so that its rates span the same time."""
        settled = {series for series, rate in self.rates().items() if rate.noise is None}
        unsettled = [b for b in self.session.running(_NAME) if not settled >= {*self.series[b]}]
        return [(each, series) for each in unsettled for series in self.series[each]]

    def run(self) -> None:
        deadline = time.monotonic() + (self.options.budget or math.inf)
        total = len(self.series) * len(self.counts)
        with progress.bar("Loading the cores (rates that are ok)") as bar:
            for done in range(_MOST_ROUNDS * self.options.least_groups):
                due = self._due()
                self.workers.random.shuffle(due)
                for benchmark, series in due:
                    in_time = done < 2 or time.monotonic() < deadline  # Two give an interval.
                    if in_time and benchmark in self.session.running(_NAME):
                        bar.update(total - len(due), total, f"after {done} rounds")
                        with self.session.attempt(benchmark, _NAME):
                            self._take(benchmark, series)
            bar.update(sum(each.noise is None for each in self.rates().values()), total)


def _quantities(rates: dict[int, Rate], most: int) -> list[Quantity]:
    """`rates` has a rate for each number of cores, and `most` is the number of all cores."""
    found = []
    for count, rate in rates.items():
        status = Status.NOISY if rate.noise else Status.OK
        whole = replace(rate.interval, frequency=rate.frequency).estimate
        found.append(summary.quantity("", f"throughput_on_{count}", whole, status))
        if count == most:
            found.append(found[-1]._replace(metric="throughput"))
        if count > 1 and 1 in rates:
            share = Estimate(*windows.efficiency(rate, count, rates[1]))
            status = Status.NOISY if rates[1].noise else status
            found.append(summary.quantity("", f"efficiency_on_{count}", share, status))
    return found


def _conclude(session: Session, rounds: LoadRounds) -> None:
    rates = rounds.rates()
    for benchmark in session.running(_NAME):
        own = {each.count: rates[each] for each in rounds.series[benchmark] if each in rates}
        benchmark.results.quantities += _quantities(own, len(rounds.cores))
        benchmark.entry.noise |= {
            f"throughput_on_{count}": rate.noise for count, rate in own.items() if rate.noise
        }
    rounds.workers.calibration.save()
    if rounds.physical < len(rounds.cores):
        session.matrix.note(
            f"Throughput on more than {rounds.physical} cores uses SMT, since this run has "
            f"{rounds.physical} physical cores."
        )
    for cause, count in Counter(r.noise.cause for r in rates.values() if r.noise).most_common():
        session.matrix.note(
            f"{count} of {len(rates)} rates are noisy because {cause.description}. {cause.cure}"
        )


def _measure(session: Session) -> None:
    if session.matrix.target.machine.emulated:
        session.matrix.note("The target is emulated, so its throughput was not measured.")
        return
    rounds = LoadRounds(session)
    try:
        rounds.run()
    finally:
        _conclude(session, rounds)


MEASUREMENT = Measurement(
    _NAME,
    _measure,
    order=25,  # It warms the machine, so it follows the other timings.
    by_default=False,
    runs_emulated=False,
    scheme_metrics=metrics.named(_NAME),
)
