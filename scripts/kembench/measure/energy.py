"""--measure energy."""

import random

from kembench import progress
from kembench.contender import Contender
from kembench.energy import meters, trials
from kembench.measure.session import Session
from kembench.results.model import Figure

Taken = dict[tuple[Contender, str], list[trials.Trial]]


def _fill_gaps(contenders: list[Contender], status: str) -> None:
    for contender in contenders:
        have = {figure.operation for figure in contender.figures if figure.metric == "energy"}
        why = status if contender.ok else contender.entry.status
        contender.figures += [
            Figure(operation, "energy", None, "uJ", why)
            for operation in contender.operations
            if operation not in have
        ]


def _take_all(session: Session, meter: meters.Meter, taken: Taken) -> None:
    rounds = trials.LEAST_TRIALS if session.effort.quick else 2 * trials.LEAST_TRIALS
    total, budget = rounds * len(taken), session.effort.budget
    seconds = max(meter.least_window, budget / (2 * total)) if budget else meter.window
    session.field.note(
        f"Energy is from {meter.name}: {rounds} busy and idle windows of {seconds:.3g} s for each "
        "operation."
    )
    for contender in session.field.running:
        with contender.attempt():  # The first process makes the keys, which no window should see.
            trials.loop(contender, "keygen", 0, idle=True)
    order = [key for _ in range(rounds) for key in random.sample(list(taken), len(taken))]
    with progress.bar("Metering energy") as bar:
        for done, (contender, operation) in enumerate(order, 1):
            if contender.ok:
                with contender.attempt(meters.NoMeter):
                    trial = trials.take(meter, contender, operation, seconds)
                    taken[contender, operation].append(trial)
            bar.update(done, total, str(contender))


def _conclude(session: Session, meter: meters.Meter, taken: Taken) -> None:
    enough = {
        key: each for key, each in taken.items() if key[0].ok and len(each) >= trials.LEAST_TRIALS
    }
    if not enough:
        return
    trials.check_credible(meter, [trial for each in enough.values() for trial in each])
    doubtful = 0
    for (contender, operation), each in enough.items():
        with contender.attempt():
            missing = Figure(operation, "energy", None, "uJ", "unsupported")
            contender.figures.append(trials.figure(operation, each) or missing)
            doubtful += contender.figures[-1].status != "ok"
    if doubtful:
        session.field.note(
            f"{doubtful} of {len(enough)} energies are noisy, or lost in the idle draw. Stop other "
            "work, or lengthen the windows with --budget."
        )


def measure(session: Session) -> None:
    field = session.field
    if field.target.machine.emulated:
        return
    taken: Taken = {(each, name): [] for each in field.running for name in each.operations}
    try:
        meter = meters.find(field.target)
        try:
            _take_all(session, meter, taken)
        finally:
            _conclude(session, meter, taken)
    except meters.NoMeter as reason:
        field.note(f"Energy was not measured: {reason}")
        _fill_gaps(field.running, "unsupported")


def finish(session: Session) -> None:
    field = session.field
    _fill_gaps(field.contenders, "emulated" if field.target.machine.emulated else "interrupted")
