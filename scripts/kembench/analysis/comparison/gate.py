"""--fail-above and --on: pass only if nothing has grown past a limit, and no output has changed.

What cannot be judged does not pass, or a gate could be passed by measuring less or worse."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

from kembench.analysis.comparison import exact
from kembench.analysis.comparison.changes import Change, Comparison, compared_runs, problems
from kembench.analysis.ranking import NOISE_LIMIT, amount, bounds
from kembench.analysis.rows import TOTAL, Row
from kembench.model.noise import Cause
from kembench.model.status import Status
from kembench.util.errors import UsageError
from kembench.util.names import match_names
from kembench.util.text import listing, printable, signed_percent

CRITERIA = ["time", *exact.CRITERIA, "outputs"]


# A time that is noisy for one of these causes may be too high by more than its interval shows.
_INFLATING = (Cause.DISTURBED, Cause.TOO_LONG, Cause.KEEPS_DISTURBED)

_CURE = (
    "Measure both runs more precisely, raise --fail-above, or leave out the rows or criteria that "
    "cannot be judged."
)


class GateResult(NamedTuple):
    failures: list[str]
    unjudged: list[str]
    summary: str

    @property
    def passes(self) -> bool:
        return not (self.failures or self.unjudged)


def threshold(text: str) -> float:
    """The percentage that the user typed, as a fraction."""
    match = re.fullmatch(r"\+?([0-9]{1,6}(?:[.,][0-9]{1,2})?|\.[0-9]{1,2}) *(%?)", text.strip())
    if not match:
        raise UsageError(f"--fail-above {text!r} is not a percentage. Write it as in 3% or 2.5%.")
    value = float(match[1].replace(",", "."))
    if 0 < value < 1 and not match[2]:
        raise UsageError(f"--fail-above {text} could be {value:g}% or {100 * value:g}%: add a %.")
    return value / 100


def criteria(patterns: list[str]) -> list[str]:
    """What --on names."""
    return match_names(patterns, CRITERIA, "criterion") or ["time"]


def apply(comparisons: list[Comparison], limit: float, on: Sequence[str] = ("time",)) -> GateResult:
    if not all(each.between_runs for each in comparisons):
        raise UsageError(
            "--fail-above needs results folders: published values have no intervals to tell "
            "a change from noise."
        )
    failures = [text for each in comparisons for text in _lost_rows(each)]
    unjudged, passes = [], []
    for name in on:
        judge = {"time": _times, "outputs": _outputs}.get(name, partial(_exact, name))
        try:
            result = judge(comparisons, limit)
        except UsageError:
            if not failures:
                raise
        else:
            failures += result.failures
            unjudged += result.unjudged
            passes.append(result.summary)
    gate, unknown = f"The gate at {100 * limit:g}%", listing(unjudged, most=6)
    if failures:
        summary = f"{gate} fails. {listing(failures, most=12)}."
        summary += f" It cannot judge {unknown}." * bool(unjudged)
    elif unjudged:
        summary = f"{gate} is inconclusive, so it does not pass. It cannot judge {unknown}. {_CURE}"
    else:
        summary = " ".join(["The gate passes.", *passes])
    return GateResult(failures, unjudged, summary)


def _was_measured(row: Row) -> bool:
    return row.completed or row.entry.status == Status.EMULATED


def _lost_rows(each: Comparison) -> Iterator[str]:
    """The rows that the first run measured, and the later one did not."""
    a, b = each.first.letter, each.second.letter
    for pair in each.pairs:
        is_lost = _was_measured(pair.first) and not _was_measured(pair.second)
        if is_lost or (pair.second.failed and not pair.first.failed):
            yield f"{b}: {each.label(pair)} is now {pair.second.entry.status}"
    has_several_builds = len({row.entry.build for row in each.first.rows}) > 1
    later = {row.entry.key[:2]: row.entry.status for row in each.unpaired(each.second)}
    for row in filter(_was_measured, each.unpaired(each.first)):
        name = row.name + f" ({row.entry.build})" * has_several_builds
        is_unsupported = later.get(row.entry.key[:2]) == Status.UNSUPPORTED
        fate = "unsupported in" if is_unsupported else "missing from"
        yield f"{name} is in run {a}, and {fate} run {b}"


def _exact(name: str, comparisons: list[Comparison], limit: float) -> GateResult:
    criterion = exact.CRITERIA[name]
    found = [(each, value) for each in comparisons for value in exact.values(each, criterion)]
    if not any(value.second is not None for _, value in found):
        raise UsageError(
            f"--on {name} has nothing to compare. "
            f"Make both runs with {criterion.measurements} in --measure."
        )
    failures = [
        f"{each.second.letter}: {value.describe(each)}"
        for each, value in found
        if value.second is None or value.second > value.first * (1 + limit)
    ]
    unjudged = [
        f"{each.label(pair)} ({criterion.title} is withheld, or lacks --measure "
        f"{criterion.measurements})"
        for each in comparisons
        for pair in exact.incomplete(each, criterion)
    ]
    summary = (
        f"None of {len(found)} values of {criterion.title} grew by more than {100 * limit:g}%."
    )
    return GateResult(failures, unjudged, summary)


def _outputs(comparisons: list[Comparison], _: float) -> GateResult:
    changed = {each: exact.changed_outputs(each) for each in comparisons}
    if not (count := sum(map(len, changed.values()))):
        raise UsageError(
            "--on outputs has nothing to compare. Make both runs with this version of kembench and "
            "the same --message-bytes, from code that takes all its random bytes from randombytes."
        )
    failures = [
        f"{each.second.letter}: {each.label(pair)} has other outputs ({', '.join(operations)})"
        for each in comparisons
        for pair, operations in changed[each].items()
        if operations
    ]
    unjudged = [
        f"{each.label(pair)} (its outputs do not repeat, or were not recorded alike)"
        for each in comparisons
        for pair in each.pairs
        if pair.row.completed and pair not in changed[each]
    ]
    return GateResult(failures, unjudged, f"The outputs are the same in all {count} rows.")


def _times(comparisons: list[Comparison], limit: float) -> GateResult:
    changes = [(x, c) for x in comparisons for c in x.changes if c.first and c.pair.row.completed]
    if not any(change.ratio for _, change in changes):
        raise UsageError(f"--fail-above has no times to compare. {_why_no_times(comparisons)}")
    failures, unjudged = [], []
    for each, change in changes:
        name = f"{each.label(change.pair)} {change.operation}"
        if change.second is None:
            failures.append(f"{each.second.letter}: {name} is no longer timed")
        elif not (change.ratio and change.error):
            unjudged.append(f"{name} (too noisy for an interval)")
        elif _regressed(change, limit):
            failures.append(f"{each.second.letter}: {name} {change.percent}")
        elif (highest := _highest(change)) > 1 + limit:
            unjudged.append(f"{name} (anything up to {signed_percent(100 * (highest - 1))})")
    summary = f"None of {len(changes)} times can be more than {100 * limit:g}% slower."
    return GateResult(failures, unjudged, summary)


def _why_no_times(comparisons: list[Comparison]) -> str:
    causes = problems(comparisons) + [
        each.metrics.note for each in comparisons if each.metrics.note
    ]
    causes += [
        f"{run.name} was not timed: make it again with --measure time."
        for run in compared_runs(comparisons)
        if run.data and not run.problems and "time" not in run.data.results.info.measured
    ]
    return printable(" ".join(causes)) or "No implementation has a time in both runs."


def _regressed(change: Change, limit: float) -> bool:
    assert change.ratio
    is_significant = change.verdict == "slower" and amount(change.ratio) > 1 + limit
    return is_significant or bounds(change.ratio)[0] > 1 + limit


def _highest(change: Change) -> float:
    """The largest ratio that the two times allow."""
    assert change.ratio
    first = change.pair.first
    parts = first.summed if change.operation == TOTAL else [change.operation]
    causes = [first.entry.noise[name].cause for name in parts if name in first.entry.noise]
    return bounds(change.ratio)[1] * (NOISE_LIMIT if set(causes) & set(_INFLATING) else 1)
