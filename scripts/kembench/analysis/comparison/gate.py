"""--fail-above and --on: fail on a significant slowdown, or a growth of an exact value, that is
larger than a threshold, and on a change of the outputs."""

import re
from collections.abc import Sequence
from functools import partial
from statistics import median
from typing import NamedTuple

from kembench.analysis.comparison import exact
from kembench.analysis.comparison.changes import (
    Change,
    Comparison,
    compared_runs,
    detectable,
    problems,
    tested,
)
from kembench.analysis.ranking import NOISE_LIMIT, amount, bounds
from kembench.util.errors import UsageError
from kembench.util.names import match_names
from kembench.util.text import listing, printable

CRITERIA = ["time", *exact.CRITERIA, "outputs"]


class GateResult(NamedTuple):
    failures: list[str]
    summary: str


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
    failures = [
        f"{each.second.letter}: {each.label(pair)} is now {pair.second.entry.status}"
        for each in comparisons
        for pair in each.pairs
        if pair.second.failed and not pair.first.failed
    ]
    passes = []
    for name in on:
        judge = {"time": _times, "outputs": _outputs}.get(name, partial(_exact, name))
        try:
            result = judge(comparisons, limit)
        except UsageError:
            if not failures:
                raise
        else:
            failures += result.failures
            passes.append(result.summary)
    allowed = f"{100 * limit:g}%"
    if failures:
        return GateResult(failures, f"The gate at {allowed} fails. {listing(failures, most=12)}.")
    if absent := [r.scheme for x in comparisons for r in x.unpaired(x.first) if r.completed]:
        passes.append(f"Rows of {listing(absent, most=5)} have no counterpart.")
    opening = [] if "time" in on else ["The gate passes."]
    return GateResult([], " ".join(opening + passes))


def _exact(name: str, comparisons: list[Comparison], limit: float) -> GateResult:
    """A value that the later run lacks fails too, or a gate could pass by measuring less."""
    criterion = exact.CRITERIA[name]
    found = [(each, value) for each in comparisons for value in exact.values(each, criterion)]
    if not any(value.second is not None for _, value in found):
        raise UsageError(
            f"--on {name} has nothing to compare. "
            f"Make both runs with {criterion.metric.measurement} in --measure."
        )
    failures = [
        f"{each.second.letter}: {value.describe(each)}"
        for each, value in found
        if value.second is None or value.second > value.first * (1 + limit)
    ]
    summary = (
        f"None of {len(found)} values of {criterion.title} grew by more than {100 * limit:g}%."
    )
    return GateResult(failures, summary)


def _outputs(comparisons: list[Comparison], _: float) -> GateResult:
    found = [(x, pair, ops) for x in comparisons for pair, ops in exact.changed_outputs(x).items()]
    if not found:
        raise UsageError(
            "--on outputs has nothing to compare. Make both runs with this version of kembench and "
            "the same --message-bytes, from code that takes all its random bytes from randombytes."
        )
    failures = [
        f"{each.second.letter}: {each.label(pair)} has other outputs ({', '.join(operations)})"
        for each, pair, operations in found
        if operations
    ]
    rows = sum(len(each.pairs) for each in comparisons)
    return GateResult(
        failures, f"The outputs are the same in all {len(found)} of {rows} rows that record them."
    )


def _times(comparisons: list[Comparison], limit: float) -> GateResult:
    changes = [(each, change) for each in comparisons for change in each.changes]
    if not any(change.ratio for _, change in changes):
        raise UsageError(f"--fail-above has no times to compare. {_why_no_times(comparisons)}")
    failures = [
        f"{each.second.letter}: {each.label(change.pair)} {change.operation} {change.percent}"
        for each, change in changes
        if _regressed(change, limit)
    ]
    unjudged = sum(bool(change.first) and change.p is None for _, change in changes)
    return GateResult(failures, _summary(tested(comparisons), unjudged, limit))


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
    if change.ratio is None:
        return False
    if change.noisy:
        return bounds(change.ratio)[0] > NOISE_LIMIT * (1 + limit)
    return change.verdict == "slower" and amount(change.ratio) > 1 + limit


def _summary(judged: list[Change], unjudged: int, limit: float) -> str:
    allowed = f"{100 * limit:g}%"
    sentences = [
        f"The gate passes: none of {len(judged)} times is clearly more than {allowed} slower."
    ]
    if not judged:
        sentences = [f"The gate at {allowed} is inconclusive, and does not fail."]
    elif (least := median(detectable(change, len(judged)) for change in judged)) > limit + 0.005:
        sentences.append(f"At this precision it sees slowdowns from about {100 * least:.1f}%.")
    if unjudged:
        sentences.append(f"Times not judged, being noisy or missing: {unjudged}. Run those again.")
    return " ".join(sentences)
