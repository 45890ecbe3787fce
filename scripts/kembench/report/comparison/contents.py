"""What a comparison says, and in which order."""

from difflib import get_close_matches
from statistics import geometric_mean

import numpy as np

from kembench.analysis.comparison.changes import (
    BETWEEN_RUNS,
    BETWEEN_RUNS_BY_CLOCK,
    Comparison,
    orders,
    tested,
)
from kembench.analysis.comparison.sources import ComparedRun
from kembench.analysis.inference import ALPHA
from kembench.analysis.ranking import amount, kind_name
from kembench.analysis.rows import TOTAL
from kembench.model.status import Status
from kembench.report.comparison import tables
from kembench.report.document import Chapter, Document
from kembench.report.setting import describe, origin
from kembench.report.table import category_notes
from kembench.util.text import listing, signed_percent

_MOST_SWAPS = 4
_MOST_UNMATCHED = 6


def document(comparisons: list[Comparison], unrelated: list[ComparedRun]) -> Document:
    notes = [f"Nothing in common with A: {listing(run.name for run in unrelated)}."] * bool(
        unrelated
    )
    sides = [comparisons[0].first, *(each.second for each in comparisons)]
    chapters = [Chapter("All sides", [tables.overview(comparisons)])]
    for each in comparisons:
        totals, operations = tables.totals(each), tables.operations(each)
        main, details = [totals], [operations]
        if not totals.sections:
            main, details = details, []
        # Beside a paper the order is the finding; between runs it is a detail.
        (details if each.first.data and each.second.data else main).append(tables.agreement(each))
        (details if totals.sections else main).append(tables.space(each))
        chapters.append(Chapter(f"{each.second.letter} against {each.first.letter}", main, details))
    return Document(
        title="KEM comparison",
        subtitle="; ".join(f"{side.letter}: {side.name}" for side in sides) + ".",
        warnings=[f"{side.name}: {problem}" for side in sides for problem in side.problems],
        answer={
            f"{each.second.letter} against {each.first.letter}": said
            for each in comparisons
            if (said := _findings(each))
        },
        chapters=chapters,
        method=_method(comparisons),
        provenance={side.letter: f"{side.name}. {describe(side)}" for side in sides},
        notes=list(dict.fromkeys([*(note for side in sides for note in side.notes), *notes])),
    )


def _findings(each: Comparison) -> list[str]:
    said = _changes_of_code(each) + ([each.metrics.note] if each.metrics.note else [])
    timings = [side.timing for side in each.runs]
    if len(statistics := {timing.statistic for timing in timings if timing}) > 1:
        said.append(f"The two use different statistics, {listing(sorted(statistics))}.")
    ratios = [
        amount(change.ratio) for change in each.of(TOTAL) if change.ratio and not change.noisy
    ]
    if ratios:
        said.append(
            f"{each.second.letter} takes {geometric_mean(ratios):.3f} times as long as "
            f"{each.first.letter}: the geometric mean of {len(ratios)} totals."
        )
    said += _verdicts(each)
    for kind in tables.KINDS:
        if found := each.agreement(TOTAL, kind):
            pairs = found.same + found.opposite + found.tied
            said.append(
                f"Pairs of {kind_name(kind)} rows in the same order by total: "
                f"{found.same} of {pairs}; in the opposite: {found.opposite} "
                f"(Kendall's tau {found.tau:.2f})."
            )
    return said + _overtakings(each) + _unmatched(each)


def _changes_of_code(each: Comparison) -> list[str]:
    """How the added folders and the linked libraries differ between two runs."""
    changed, same = [], []
    for pair in each.pairs if each.first.data and each.second.data else []:
        before, after = origin(pair.first.entry), origin(pair.second.entry)
        if before != after:
            old, new = (
                ", ".join(fact for fact in own if fact not in other) or "nothing recorded"
                for own, other in ((before, after), (after, before))
            )
            changed.append(
                f"{pair.row.scheme} ({old} in {each.first.letter}; {new} in {each.second.letter})"
            )
        elif before:
            same.append(pair.row.scheme)
    said = [f"Code that differs: {listing(changed, most=6)}."] if changed else []
    return said + ([f"Same added code and libraries: {listing(same, most=6)}."] if same else [])


def _verdicts(each: Comparison) -> list[str]:
    said = []
    changes = sorted(each.changes, key=lambda change: -abs(amount(change.ratio) - 1))
    for verdict in ("slower", "faster"):
        if found := [
            f"{each.label(c.pair)} {c.operation} ({signed_percent(100 * amount(c.ratio) - 100)})"
            for c in changes
            if c.verdict == verdict
        ]:
            said.append(f"Significantly {verdict}: {listing(found, most=5)}.")
    if (judged := len(tested([each]))) and not said:
        said.append(f"None of {judged} times differs significantly.")
    if noisy := sum(change.noisy for change in changes if change.ratio):
        said.append(f"Times that are noisy on either side, and so not tested: {noisy}.")
    return said


def _overtakings(each: Comparison) -> list[str]:
    """The first few pairs of rows that change places within a category, and how many more do."""
    swaps: list[str] = []
    named, count = [], 0
    for kind in tables.KINDS:
        changes = [c for c in each.shared(TOTAL, kind) if c.pair.row.rankable and not c.noisy]
        category = np.array([change.pair.row.info.category for change in changes])
        for index, signs in enumerate(orders(changes)):
            rivals = np.flatnonzero((signs < 0) & (category[index + 1 :] == category[index]))
            count += len(rivals)
            for later in rivals[: _MOST_SWAPS - len(swaps)]:
                both = changes[index], changes[index + 1 + later]
                ahead, behind = sorted(both, key=lambda change: amount(change.second))
                swaps.append(f"{each.label(ahead.pair)} passes {each.label(behind.pair)}")
                named += [ahead.pair.row, behind.pair.row]
    if count > len(swaps):
        swaps.append(f"{count - len(swaps)} more")
    said = [f"Changes of rank in {each.second.letter}: {listing(swaps)}."] if swaps else []
    return said + category_notes(named)


def _unmatched(each: Comparison) -> list[str]:
    paired = {row for pair in each.pairs for row in (pair.first, pair.second)}
    paired_schemes = {row.scheme for row in paired}
    said = []
    for side, other in ((each.first, each.second), (each.second, each.first)):
        if side.data and not other.data:
            continue  # A paper is expected to lack most of a run's schemes.
        known = {row.scheme for row in other.rows}
        typed = not side.data and not side.argument.lower().startswith("published:")
        missing = {}  # From each name to whether the other source lacks the whole scheme.
        for row in side.rows:
            if row not in paired and row.entry.status != Status.UNSUPPORTED:
                whole = row.scheme not in known and row.scheme not in paired_schemes
                missing[row.scheme if whole else " ".join(row.entry.key[:2])] = whole
        names = list(missing)
        # The search is slow, so only the names that will be listed get a suggestion.
        for index, name in enumerate(names[: _MOST_UNMATCHED + 1]):
            near = get_close_matches(name.lower(), known, 1, 0.8) if typed and missing[name] else []
            names[index] += "".join(f" (is it {meant}?)" for meant in near)
        if names:
            said.append(f"Only in {side.letter}: {listing(names, most=_MOST_UNMATCHED)}.")
    return said


def _method(comparisons: list[Comparison]) -> list[str]:
    paragraphs = [
        "Times are divided only in the same unit, and otherwise as wall time. Ranks compare rows "
        "of one claimed category and kind. Figures from a paper have no interval and get no test."
    ]
    if count := len(tested(comparisons)):
        paragraphs.append(
            "A ratio's interval joins those of both runs. The p-value is that of a z-test on the "
            f"ratio's logarithm, corrected by Holm's method for all {count} comparisons. From "
            f"{ALPHA} upwards the verdict is same."
        )
        if old := [side.letter for each in comparisons for side in each.widened if side.data]:
            paragraphs.append(
                f"The intervals of {listing(old)} do not allow for the variation between runs, so "
                f"they are widened in quadrature: by {BETWEEN_RUNS['cycles']:.0%} for cycles, and "
                f"by {BETWEEN_RUNS_BY_CLOCK:.0%} for ticks and wall time."
            )
    return paragraphs
