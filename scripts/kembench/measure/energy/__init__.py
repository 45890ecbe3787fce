"""--measure energy: the energy that one call uses beyond that of the idle machine."""

import random
from dataclasses import dataclass, field, replace

from kembench.measure.energy import meters, trials
from kembench.measure.rounds import Job, Repeated, Rounds
from kembench.measure.session import Measurement, Session
from kembench.model import metrics
from kembench.model.status import Status
from kembench.runner.benchmark import Benchmark


@dataclass(eq=False)
class EnergySeries(Repeated):
    operation: str
    wanted: int  # The number of trials.
    seconds: float  # Of each window.
    taken: list[trials.WindowPair] = field(default_factory=list)


class EnergyJob(Job[EnergySeries]):
    least_turns = trials.LEAST_TRIALS

    def __init__(
        self, session: Session, benchmark: Benchmark, series: EnergySeries, meter: meters.Meter
    ) -> None:
        super().__init__(benchmark, [series], session, "energy")
        self.series, self._meter = series, meter

    def prepare(self) -> None:
        """This makes the inputs, which no window should see."""
        trials.loop(self.benchmark, self.series.operation, 0, idle=True)

    def take(self, due: list[EnergySeries]) -> None:
        own = self.series
        own.taken.append(trials.take(self._meter, self.benchmark, own.operation, own.seconds))
        own.settled = len(own.taken) >= own.wanted


def _conclude(session: Session, meter: meters.Meter, jobs: list[EnergyJob]) -> None:
    enough = [job for job in jobs if job.ok and len(job.series.taken) >= trials.LEAST_TRIALS]
    if not enough:
        return
    trials.check_credible(meter, [trial for job in enough for trial in job.series.taken])
    doubtful = 0
    for job in enough:
        with job.attempt():
            operation, quantities = job.series.operation, job.benchmark.results.quantities
            missing = metrics.quantity(operation, "energy", None, Status.UNSUPPORTED)
            quantities.append(trials.quantity(operation, job.series.taken) or missing)
            doubtful += quantities[-1].status != Status.OK
    if doubtful:
        session.matrix.note(
            f"{doubtful} of {len(enough)} energies are noisy, or too small to tell from idling. "
            "Stop other work, or lengthen the windows with --budget."
        )


def _meter_all(session: Session, meter: meters.Meter, limit: float | None) -> None:
    wanted = trials.LEAST_TRIALS * (1 if session.options.quick else 2)
    operations = [(each, name) for each in session.matrix.running for name in each.operations]
    seconds = meter.window
    if limit is not None:
        seconds = max(meter.least_window, limit / (2 * wanted * len(operations)))
    session.matrix.note(
        f"Energy is from {meter.name}: up to {wanted} busy and idle windows of {seconds:.3g} s for "
        "each operation."
    )
    jobs = [
        EnergyJob(session, benchmark, EnergySeries(name, wanted, seconds), meter)
        for benchmark, name in operations
    ]
    rounds = Rounds(jobs, replace(session.options, iterations=None), limit)
    try:
        rounds.prepare()
        rounds.run("Metering energy", random.Random())
    finally:
        _conclude(session, meter, jobs)


def _measure(session: Session) -> None:
    if session.matrix.target.machine.emulated:
        return
    try:
        with session.spending() as limit:
            _meter_all(session, meters.find(session.matrix.target), limit)
    except meters.NoMeter as reason:
        session.matrix.note(f"Energy was not measured: {reason}")


MEASUREMENT = Measurement(
    "energy",
    _measure,
    order=20,
    by_default=False,
    runs_emulated=False,
    budget_share=5,
    operation_metrics=metrics.named("energy"),
)
