"""Live progress: a bar on a terminal, and a line now and then in a log."""

import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import as_completed
from contextlib import contextmanager
from typing import TypeVar

from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

from kembench.util import cancellation
from kembench.util.console import err, say

Item = TypeVar("Item")


class Bar:
    """A progress bar that is drawn only on update: a refreshing thread would disturb timing."""

    def __init__(self, title: str, display: Progress) -> None:
        self._title, self._display = title, display
        self._task = display.add_task(title, total=None, note="")
        self._started = self._drawn = time.monotonic()
        self._state = ""

    def update(self, done: int, total: int, note: str = "") -> None:
        self._display.update(self._task, completed=done, total=total, note=note)
        self._state = f"{done}/{total}"
        if time.monotonic() - self._drawn > (0.2 if err.is_terminal else 10):
            self._drawn = time.monotonic()
            if err.is_terminal:
                self._display.refresh()
            else:
                say(f"{self._title}: {self._state} {note}".rstrip())

    def finish(self) -> None:
        if self._state and self._title:
            say(f"{self._title}: {self._state} in {time.monotonic() - self._started:.0f} s")


@contextmanager
def bar(title: str) -> Iterator[Bar]:
    columns = [
        TextColumn("{task.description}", markup=False),
        BarColumn(bar_width=24),
        MofNCompleteColumn(),
        TimeElapsedColumn(),
        TextColumn("{task.fields[note]}", markup=False),
    ]
    with Progress(
        *columns,
        console=err,
        auto_refresh=False,
        transient=True,
        redirect_stdout=False,
        redirect_stderr=False,
        disable=not err.is_terminal,
    ) as display:
        shown = Bar(title, display)
        yield shown
    shown.finish()


def each(title: str, items: Sequence[Item], work: Callable[[Item], None], jobs: int) -> None:
    """Call `work` on every item, `jobs` at a time, under a progress bar."""
    with cancellation.thread_pool(jobs) as pool, bar(title) as shown:
        futures = {pool.submit(work, item): item for item in items}
        for done, future in enumerate(as_completed(futures), 1):
            future.result()
            shown.update(done, len(items), str(futures[future]))
