"""--measure energy: the energy that one call uses beyond that of the idle machine."""

import random

from kembench.measure.energy import meters, trials
from kembench.measure.session import Measurement, Session
from kembench.model import metrics
from kembench.model.status import Status
from kembench.runner.benchmark import Benchmark
from kembench.util import progress

Trials = dict[tuple[Benchmark, str], list[trials.WindowPair]]


def _take_all(session: Session, meter: meters.Meter, taken: Trials) -> None:
    rounds = trials.LEAST_TRIALS if session.options.quick else 2 * trials.LEAST_TRIALS
    total, budget = rounds * len(taken), session.options.budget
    seconds = max(meter.least_window, budget / (2 * total)) if budget else meter.window
    session.matrix.note(
        f"Energy is from {meter.name}: {rounds} busy and idle windows of {seconds:.3g} s for each "
        "operation."
    )
    for benchmark in session.matrix.running:
        with benchmark.attempt():
            for operation in benchmark.operations:  # These make inputs, which no window should see.
                trials.loop(benchmark, operation, 0, idle=True)
    order = [key for _ in range(rounds) for key in random.sample(list(taken), len(taken))]
    with progress.bar("Metering energy") as bar:
        for done, (benchmark, operation) in enumerate(order, 1):
            if benchmark.ok:
                with benchmark.attempt(meters.NoMeter):
                    trial = trials.take(meter, benchmark, operation, seconds)
                    taken[benchmark, operation].append(trial)
            bar.update(done, total, str(benchmark))


def _conclude(session: Session, meter: meters.Meter, taken: Trials) -> None:
    enough = {
        key: each for key, each in taken.items() if key[0].ok and len(each) >= trials.LEAST_TRIALS
    }
    if not enough:
        return
    trials.check_credible(meter, [trial for each in enough.values() for trial in each])
    doubtful = 0
    for (benchmark, operation), each in enough.items():
        with benchmark.attempt():
            missing = metrics.quantity(operation, "energy", None, Status.UNSUPPORTED)
            benchmark.results.quantities.append(trials.quantity(operation, each) or missing)
            doubtful += benchmark.results.quantities[-1].status != Status.OK
    if doubtful:
        session.matrix.note(
            f"{doubtful} of {len(enough)} energies are noisy, or too small to tell from idling. "
            "Stop other work, or lengthen the windows with --budget."
        )


def _measure(session: Session) -> None:
    matrix = session.matrix
    if matrix.target.machine.emulated:
        return
    taken: Trials = {(each, name): [] for each in matrix.running for name in each.operations}
    try:
        meter = meters.find(matrix.target)
        try:
            _take_all(session, meter, taken)
        finally:
            _conclude(session, meter, taken)
    except meters.NoMeter as reason:
        matrix.note(f"Energy was not measured: {reason}")


MEASUREMENT = Measurement(
    "energy",
    _measure,
    order=20,
    by_default=False,
    runs_emulated=False,
    operation_metrics=metrics.named("energy"),
)
