"""--measure profile: each function's share of the instructions and of the time."""

from dataclasses import replace

from kembench.measure import valgrind
from kembench.measure.findings import Findings, add_cached
from kembench.measure.profile import callgrind, emulator, permutations, sampler, shares
from kembench.measure.rounds import Rounds
from kembench.measure.session import Measurement, Session
from kembench.measure.time.conclusion import workers_of
from kembench.model import metrics, notes
from kembench.model.status import Status
from kembench.runner.benchmark import Benchmark

_HIDDEN_BY_VALGRIND = {"avx512f", "sha3", "sve"}  # Of the CPU features that libraries look for.


def _for_library(benchmark: Benchmark, findings: Findings) -> Findings:
    """A library has its own generator, and its own names for Keccak, so neither can be counted."""
    if benchmark.program.spec.own_generator:
        uncounted = {"random_bytes", *shares.rules()["permutations"]}
        findings.quantities = [
            each._replace(value=None, status=Status.UNSUPPORTED)
            if each.metric in uncounted
            else each
            for each in findings.quantities
        ]
    return findings


def _count_instructions(benchmark: Benchmark) -> Findings:
    hidden = sorted(_HIDDEN_BY_VALGRIND.intersection(benchmark.runner.target.machine.features))
    try:
        if benchmark.program.spec.chooses_code and hidden:
            raise valgrind.CannotRun(f"Valgrind hides {hidden[0]}, so it may choose other code")
        return _for_library(benchmark, callgrind.measure(valgrind.subject(benchmark)))
    except valgrind.CannotRun as reason:
        return Findings(notes=[notes.NO_INSTRUCTIONS(reason=str(reason))])


def count_instructions(session: Session, measurement: str) -> None:
    if session.matrix.target.counts_instructions:
        session.matrix.note("Instructions are the emulator's count. They are not cycles.")
        session.each(
            measurement,
            "Counting instructions",
            lambda each: add_cached(each, "instructions by the emulator", emulator.measure),
        )
    elif reason := session.matrix.target.why_no_valgrind:
        session.matrix.note(f"Instruction counts were left out. {reason}")
    else:
        method = f"profile by {session.matrix.target.valgrind_version}"
        valgrind.link_programs(session, measurement)
        session.each(
            measurement,
            "Counting instructions",
            lambda each: add_cached(each, method, _count_instructions),
        )
    permutations.fill_in(session)


def _sample(session: Session) -> None:
    """The shares depend on the machine's state, so they are never cached."""
    workers = workers_of(session)
    samplers = {each: sampler.Sampler(session, workers, each) for each in session.matrix.running}
    with session.spending() as limit:
        rounds = Rounds(list(samplers.values()), replace(session.options, iterations=None), limit)
        rounds.prepare()
        rounds.run("Sampling call stacks", workers.random)
    session.each(
        "profile",
        "Naming functions",
        lambda each: _for_library(each, samplers[each].interpret()).add_to(each),
    )


def _measure(session: Session) -> None:
    matrix = session.matrix
    if matrix.target.machine.emulated:
        matrix.note("The target is emulated, so its time was not profiled.")
    else:
        _sample(session)
    if "instructions" not in session.info.measured:
        count_instructions(session, "profile")


MEASUREMENT = Measurement(
    "profile",
    _measure,
    order=50,
    budget_share=1,
    operation_metrics=metrics.named("executed_instructions", "random_bytes"),
)
