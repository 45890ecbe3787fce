"""A run from start to end: build, verify, measure, save."""

import tempfile
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from kembench import provenance
from kembench.console import say
from kembench.contender import Contender
from kembench.errors import KembenchError, as_failure
from kembench.field import Request, open_field
from kembench.files import locked
from kembench.measure import failure_rates, registry
from kembench.measure.session import Session
from kembench.results import claim
from kembench.results.write import Writer
from kembench.targets.base import ConnectionLost
from kembench.timing.effort import Effort

INTERRUPTED = 130
_MOST_PROBLEMS_SHOWN = 5


class Ending(NamedTuple):
    folder: Path
    status: int  # For the process to exit with.
    contenders: list[Contender]


def alone_on_this_machine() -> AbstractContextManager[None]:
    return locked(
        Path(tempfile.gettempdir()) / "kembench.lock",
        "Another kembench is running on this machine, and this one would disturb its timing. "
        "Waiting for it to finish.",
    )


def _record_conditions(session: Session, when: str) -> None:
    readings = session.field.target.conditions().items()
    session.run.machine.conditions |= {f"{name} {when}": value for name, value in readings}


@contextmanager
def _as_if_interrupted(session: Session) -> Iterator[None]:
    """Give every pending measurement its rows with a status, until the block ends."""
    figures = {each: list(each.figures) for each in session.field.contenders}
    interrupted = session.run.interrupted
    try:
        session.run.interrupted = interrupted or bool(session.pending)
        for name in session.pending:
            registry.module(name).finish(session)
        yield
    finally:
        session.run.interrupted = interrupted
        for contender, own in figures.items():
            contender.figures = own


def _save(session: Session, writer: Writer) -> list[str]:
    """Leave the folder as it should be if the run went no further."""
    field, run = session.field, session.run
    for contender in field.running:
        if not contender.verified:
            contender.entry.status = "interrupted"
    run.failure_rates = run.failure_rates or failure_rates.of(run.schemes)
    run.notes, run.finished = field.notes, provenance.now()
    with _as_if_interrupted(session):
        return writer.save(run, field.contenders, session.samples)


def _save_for_good(session: Session, writer: Writer) -> bool:
    """Returns whether every file was written. An interruption now only makes it start again."""
    problems = None
    while problems is None:
        with suppress(KeyboardInterrupt):
            problems = _save(session, writer)
    for problem in problems[:_MOST_PROBLEMS_SHOWN]:
        say(problem, "red")
    if more := problems[_MOST_PROBLEMS_SHOWN:]:
        say(f"{len(more)} more file(s) could not be written.", "red")
    return not problems


def _take(session: Session, name: str) -> None:
    """An unexpected error that no one implementation can be blamed for costs this measurement."""
    field, module = session.field, registry.module(name)
    try:
        if field.running:
            module.measure(session)
    except KembenchError:
        raise
    except Exception as error:
        failure, log = as_failure(error), f"logs/{name}.log"
        field.contenders[0].files[log] = failure.log
        session.troubles |= {(each, name): failure.status for each in field.contenders}
        field.note(f"Measuring {name} stopped early: {failure.detail} ({log}).")
    module.finish(session)


def _measure(session: Session, writer: Writer) -> int:
    """Returns the exit status. Whatever ends it early, the figures so far stay with the session."""
    field = session.field
    try:
        field.build()
        field.verify()
        _record_conditions(session, "before")
        while session.pending:
            _take(session, session.pending[0])
            del session.pending[0]
            if session.pending:
                _save(session, writer)  # A file that fails now is tried again, and named, later.
        _record_conditions(session, "after")
    except KeyboardInterrupt:
        session.run.interrupted = True
        say("Interrupted: keeping what was measured.", "yellow")
        return INTERRUPTED
    except ConnectionLost as lost:
        session.run.interrupted = True
        field.note(f"{lost} What was measured is kept.")
        return 1
    return 1 if field.failed or session.troubles else 0


def run(request: Request, measured: list[str], effort: Effort, out: Path | None) -> Ending:
    """It sets no signal handler, so any thread may call it. KeyboardInterrupt ends it early."""
    claim.check_free(out)
    request = replace(request, quick=request.quick or effort.quick, counter=effort.counter)
    with open_field(request, alone_on_this_machine()) as field, claim.claimed(out) as folder:
        session = Session(field, provenance.describe(field, measured), effort, pending=[*measured])
        writer = Writer(folder)
        try:
            status = _measure(session, writer)
        except Exception:  # Such as a missing tool, found only after the timing.
            if session.samples or session.pending != measured:
                session.run.interrupted = True
                _save_for_good(session, writer)
                say(f"What was measured is in {folder}.", "yellow")
            raise
        saved = _save_for_good(session, writer)
    return Ending(folder, status or int(not saved), field.contenders)
