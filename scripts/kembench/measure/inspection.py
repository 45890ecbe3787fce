"""What the measurements that inspect a binary have in common."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from kembench import progress
from kembench.console import say
from kembench.contender import Contender
from kembench.errors import KembenchError, as_failure
from kembench.measure.session import Session
from kembench.profiling.findings import Findings
from kembench.results.model import Figure
from kembench.results.write import stem


@contextmanager
def attempt(session: Session, contender: Contender, name: str) -> Iterator[None]:
    """A failure here costs this measurement alone: the binary is verified, and its times stand."""
    try:
        yield
    except KembenchError:
        raise
    except Exception as error:
        failure = as_failure(error)
        log = f"logs/{stem(contender.entry)}.{name}.log"
        contender.files[log] = f"{failure.status}: {failure.detail}\n\n{failure.log}"
        contender.entry.notes.append(f"No {name}: {failure.status}: {failure.detail} ({log}).")
        session.troubles[contender, name] = failure.status
        say(f"{contender}: {contender.entry.notes[-1]}", "red")


def each(session: Session, name: str, title: str, find: Callable[[Contender], Findings]) -> None:
    def work(contender: Contender) -> None:
        with attempt(session, contender, name):
            find(contender).give_to(contender)

    running = [each for each in session.field.running if (each, name) not in session.troubles]
    progress.each(title, running, work, session.field.target.jobs)


def fill_gaps(session: Session, name: str, units: dict[str, str], *, whole: bool = False) -> None:
    """Give these metrics a row with a status wherever they have none."""
    for contender in session.field.contenders:
        status = "interrupted" if session.run.interrupted else "unsupported"
        status = session.troubles.get((contender, name), status)
        present = {(figure.operation, figure.metric) for figure in contender.figures}
        contender.figures += [
            Figure(
                operation, metric, None, unit, status if contender.ok else contender.entry.status
            )
            for operation in ([""] if whole else contender.operations)
            for metric, unit in units.items()
            if (operation, metric) not in present
        ]
