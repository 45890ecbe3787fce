"""--measure profile."""

import secrets

from kembench import progress
from kembench.contender import Contender
from kembench.measure import inspection
from kembench.measure.session import Session
from kembench.profiling import callgrind, sampler, valgrind
from kembench.profiling.findings import Findings, cached
from kembench.timing import counters
from kembench.timing.workers import InputSource, Workers


def _count_instructions(contender: Contender) -> Findings:
    try:
        return callgrind.measure(contender)
    except valgrind.CannotRun as reason:
        return Findings(
            notes=[f"No instruction counts, since callgrind could not run it: {reason}."]
        )


def _sample(session: Session) -> None:
    """In rounds, as for timing. The shares depend on the machine's state, so are never cached."""
    field, samplers = session.field, {}
    watch = counters.of(field.running, session.effort.counter)
    workers = Workers(field.target, watch, secrets.randbits(32), recalibrate=False)
    with progress.bar("Sampling call stacks") as bar:
        for _ in range(sampler.MOST_PROCESSES):
            sound = [each for each in field.running if (each, "profile") not in session.troubles]
            for contender in sound:
                with inspection.attempt(session, contender, "profile"):
                    if contender not in samplers:
                        source = InputSource(contender, workers.random)
                        samplers[contender] = sampler.Sampler(workers, source)
                    if samplers[contender].due:
                        workers.calibrate(samplers[contender].source)
                        samplers[contender].take()
            bar.update(sum(not each.due for each in samplers.values()), len(field.running))
    inspection.each(session, "profile", "Naming functions", lambda c: samplers[c].interpret())


def measure(session: Session) -> None:
    field = session.field
    if field.target.machine.emulated:
        field.note("The target is emulated, so its time was not profiled.")
    else:
        _sample(session)
    if reason := valgrind.why_not(field.target):
        field.note(f"Instruction counts and Keccak permutations were left out. {reason}")
        return
    method = f"profile by {valgrind.version()}"
    inspection.each(
        session,
        "profile",
        "Counting instructions",
        lambda c: cached(c, method, _count_instructions),
    )


def finish(session: Session) -> None:
    units = {"executed_instructions": "instructions", "random_bytes": "bytes"}
    inspection.fill_gaps(session, "profile", units)
