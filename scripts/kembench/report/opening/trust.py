"""Whether to trust a run: its noise, its intervals, what failed, and how to do better."""

import math
import shlex
from collections import Counter
from collections.abc import Iterator
from statistics import median

from kembench.analysis.ranking import half_width
from kembench.analysis.report_data import ReportData
from kembench.analysis.rows import Row, is_noisy
from kembench.model import notes
from kembench.model.noise import Cause
from kembench.model.note import Level
from kembench.model.run import Quantity
from kembench.model.status import Status
from kembench.report.footnotes import NOISY
from kembench.report.tables import checks
from kembench.results.columns import KEY_COLUMNS
from kembench.results.read import UNRECORDED
from kembench.util.text import capitalised, listing

_MOST_NAMES = 3
_LONGER = 3  # The budget that is suggested, over the last one.


def _times(data: ReportData) -> list[Quantity]:
    rows = (row for row in data.rows if row.completed)
    return [time for row in rows for name in row.operations if (time := row.time(name))]


def _causes(data: ReportData) -> Counter[Cause]:
    return Counter(
        noise.cause
        for row in data.rows
        for name, noise in row.entry.noise.items()
        if name in row.operations and row.completed
    )


def sentences(data: ReportData) -> list[str]:
    times = _times(data)
    noisy = sum(map(is_noisy, times))
    found = list(_on_checks(data))
    if times:
        count = f"{len(times) - noisy} of {len(times)}" if noisy else f"All {len(times)}"
        sentence = f"{count} times are ok"
        if widths := [half_width(time) for time in times if time.low is not None]:
            sentence += f", and the typical 95% interval is ±{100 * median(widths):.1f}%"
        found[0] = f"{sentence}. {found[0]}"
    of_app = (x for row in data.rows for x in row.notes if x.definition in notes.ON_APP)
    found += dict.fromkeys(map(str, of_app))
    if noisy:
        causes = _causes(data)
        advice = Cause.UNKNOWN.cure
        for cause, _ in causes.most_common(1):
            advice = capitalised("the commonest cause: " * (len(causes) > 1) + cause.advice)
        found.append(f"Do not quote the noisy times, marked {NOISY}. {advice}")
    return found


def _on_checks(data: ReportData) -> Iterator[str]:
    """The first sentence is on the rows that passed."""

    def names(rows: list[Row]) -> str:
        return listing((f"{row.scheme} {data.variant(row)}" for row in rows), _MOST_NAMES)

    ran = [row for row in data.rows if row.completed or row.entry.status == Status.EMULATED]
    passed = [row for row in ran if row.entry.kind != UNRECORDED]
    unchecked = [row for row in passed if row.entry.kat == "none"]
    counted = [row for row in passed if row not in unchecked] or passed
    count = f"All {len(passed)}" if passed == data.rows else f"{len(passed)} of {len(data.rows)}"
    what = "builds of implementations" if len(data.builds) > 1 else "implementations"
    sentence = f"{count} {what}" if passed != data.rows or len(passed) > 1 else "The implementation"
    if counts := checks.counted(counted):
        some = f" their checks, {len(counted)} of them" * (counted != passed)
        sentence += f" passed{some} {counts}{' each' * (len(counted) > 1)}"
    else:
        sentence += " passed verification"
    if schemes := listing((row.scheme for row in unchecked), _MOST_NAMES):
        sentence += f", but {schemes} had no known-answer test"
    yield f"{sentence}." if passed or not ran else "No checks of correctness are recorded."
    if failed := [row for row in data.rows if row.failed]:
        each = (
            f"{names([row])} ({', '.join(filter(None, [row.entry.status, row.entry.log]))})"
            for row in failed
        )
        yield f"Failed: {listing(each, _MOST_NAMES)}."
    if unsafe := [row for row in ran if any(note.level == Level.UNSAFE for note in row.notes)]:
        yield f"Measured, but not safe to use: {names(unsafe)}."
    summary = data.results.summary
    lost = summary[summary["status"].isin([each.value for each in Status if each.is_failure])]
    keys = set(map(tuple, lost[KEY_COLUMNS].to_numpy()))
    if partly := [row for row in ran if row.entry.key in keys]:
        yield f"A measurement failed for {names(partly)}: the table named implementations says why."
    left_out: dict[str, list[Row]] = {}
    for row in (row for row in data.rows if not row.completed and not row.failed):
        left_out.setdefault(row.entry.status, []).append(row)
    for status, rows in left_out.items():
        yield f"Not ranked, being {status}: {names(rows)}."


def command(data: ReportData) -> list[str]:
    """The words of a command that would give narrower intervals, if there is need of one."""
    words, timing = data.results.info.command, data.results.info.timing
    if data.results.info.machine.in_app:
        return []
    if not any(map(is_noisy, _times(data))):
        return _without(words, "--quick", "--budget") if timing and "--quick" in words else []
    causes = _causes(data)
    time_helps = not causes or any(cause.longer_run_helps for cause in causes)
    if not (words and timing and time_helps):
        return ["kembench", "doctor"]
    budget = math.ceil(_LONGER * max(timing.budget or 0, timing.seconds, 10))
    return [*_without(words, "--budget", "--iterations"), "--budget", str(budget)]


def _without(words: list[str], *options: str) -> list[str]:
    """The command, quoted for a shell, without these options and without --out."""
    kept, remaining = [], iter(words)
    for word in remaining:
        if word.partition("=")[0] not in (*options, "--out"):
            kept.append(shlex.quote(word))
        elif "=" not in word and word != "--quick":
            next(remaining, None)
    return kept
