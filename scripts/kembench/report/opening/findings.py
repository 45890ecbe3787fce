"""Sentences to quote: the subject against the standard, or else the leaders of each category."""

from collections.abc import Iterator, Sequence

from kembench.analysis import headline
from kembench.analysis.margins import Margin, margin
from kembench.analysis.ranking import amount, groups
from kembench.analysis.report_data import ReportData, sum_of_operations
from kembench.analysis.rows import TOTAL, Row
from kembench.model import metrics
from kembench.model.metrics import ROM
from kembench.model.primitive import OPERATIONS
from kembench.model.run import Quantity
from kembench.report.footnotes import NOISY, prefix_of
from kembench.util.text import compact, listing, whole

_MOST_SCHEMES = 6
_WIRE = metrics.find("wire_bytes").title
_SPACE = {each.title: each.name for each in metrics.named("wire_bytes", "ram", ROM)}


def findings(data: ReportData) -> dict[str, list[str]]:
    """One primitive's sentences, under their heading."""
    by_category = groups(headline.best_rows(data), by_kind=False)
    titles = {row: group.title for group, rows in by_category.items() for row in rows}
    own = [
        f"{titles[row]}: {_on_subject(data, row, is_first=index == 0)}"
        for index, row in enumerate(row for row in titles if row.scheme in data.subject.schemes)
    ]
    if len(own) > _MOST_SCHEMES:
        more = len(own) - _MOST_SCHEMES + 1
        own[-more:] = [f"The table named kindi has the ranks of {more} more schemes."]
    if own:
        return {data.part.title(f"{data.subject.name} at a glance"): own}
    leaders = [
        f"{group.title}: {sentence}"
        for group, rows in by_category.items()
        if (sentence := _on_leaders(data, rows, ranked=group.category is not None))
    ]
    return {data.part.title("At a glance"): leaders} if leaders else {}


def _scheme(row: Row, *facts: str) -> str:
    """With whatever would make a comparison unfair if it were left out."""
    caveats = [label for note in row.warnings if (label := note.definition.label)]
    return f"{row.scheme} ({', '.join([*facts, *caveats])})" if facts or caveats else row.scheme


def _name(row: Row, *facts: str) -> str:
    return _scheme(row, row.entry.implementation, *facts)


def _words(found: Margin, noun: str = "", interval: bool = False) -> str:
    """As in `35% less RAM`, `8.8% (±0.4%) less`, `at least 12% more` or `3.1 times the time`."""
    value, spread = found.ratio, found.error * interval
    start = "at least " * found.is_least + NOISY * found.is_noisy
    if value >= 2:
        digits = (value < 100) + (value < 10 and interval)
        within = f" (±{max(spread, 10**-digits):,.{digits}f})" * bool(spread)
        what = f"the {noun}" if noun else "as long"
        return f"{start}{value:,.{digits}f}{within} times {what}"
    change = 100 * abs(value - 1)
    if change > 99 and value < 1:
        share = f"{start.replace('least', 'most')}1/{whole(1 / value)} "
        return share + (f"of the {noun}" if noun else "as long")
    digits = int(change < 9.95 or bool(spread))
    within = f" (±{max(100 * spread, 0.1):.1f}%)" * bool(spread)
    word = "more" if value > 1 else "fewer" if noun == _WIRE else "less"
    return f"{start}{change:.{digits}f}%{within} {word} {noun}".strip()


def _time(total: Quantity) -> str:
    return f"{prefix_of([total])}{compact(amount(total))} {total.unit}"


def _alone(row: Row) -> str:
    """The costs of a row that has nothing to be set against."""
    costs = [
        f"{whole(size)} {noun if noun == _WIRE else f'bytes of {noun}'}"
        for noun, metric in _SPACE.items()
        if (size := row.value(metric))
    ]
    if total := row.time(TOTAL):
        costs.insert(0, f"{_time(total)} for {sum_of_operations([row])}")
    return f"{_name(row)} needs {listing(costs)}." if costs else f"{row.name} has no values."


def _on_subject(data: ReportData, row: Row, is_first: bool) -> str:
    if row.failed or not row.quantities:
        return f"{row.scheme} was not measured ({row.entry.status})."
    rival = headline.rival(data, row)
    if not rival:
        return _alone(row)
    other, facts = rival.row, []
    if other.info.category != row.info.category:
        facts.append(f"category {other.info.category or 'not claimed'}")
    if other.entry.kind != row.entry.kind:
        facts.append("another kind of code")
    against = _name(other, *facts)
    if not rival.is_standard:
        against = ("the baseline " if other in data.baseline_rows else "its best rival ") + against
    own, theirs = row.time(TOTAL), other.time(TOTAL)
    if not (own and theirs):
        balance = _balance(row, other, 0)
        return f"Beside {against}, {_name(row)} needs {balance}." if balance else _alone(row)
    found = margin(own, theirs)
    words = _words(found, interval=True)
    words += " as" if words.endswith("as long") else " than"
    if not found.sign:
        words = "no clear difference from" if found.is_tie else "too noisy to tell from"
    use = f" for {sum_of_operations([row])}" * is_first
    sentences = [f"{_name(row)} takes {_time(own)}{use}, {words} {against}."]
    if balance := _balance(row, other, found.sign):
        sentences.append(f"It needs {balance}.")
    if elsewhere := listing(_elsewhere(data, row, other)):
        sentences.append(f"It takes {elsewhere}.")
    return " ".join(sentences)


def _balance(row: Row, other: Row, sign_of_total: int) -> str:
    """The wins, ties and losses in space, and in each operation that the total could hide."""
    found: dict[int, list[str]] = {-1: [], 0: [], 1: []}
    for noun, metric in _SPACE.items():
        own, theirs = row.get(metric), other.get(metric)
        if own and theirs and own.value and theirs.value:
            each = margin(own, theirs)
            found[each.sign].append(_words(each, noun) if each.sign else f"the same {noun}")
    for name in row.operations:
        own, theirs = row.time(name), other.time(name)
        is_shown = own and theirs and (each := margin(own, theirs)).sign
        if is_shown and (each.sign != sign_of_total or row.primitive.outside_total):
            found[each.sign].append(f"{_words(each, 'time')} for {name}")
    return ", but ".join(filter(None, [listing(found[-1] + found[0]), listing(found[1])]))


def _elsewhere(data: ReportData, row: Row, other: Row) -> Iterator[str]:
    """How the two schemes' totals compare in portable code, and in the run's other builds."""
    schemes = headline.rows_by_scheme(data)

    def totals(build: str, kinds: Sequence[str]) -> list[Quantity]:
        rows = (
            headline.best(data, headline.built_as(schemes[each.scheme], build, kind))
            for each, kind in zip((row, other), kinds, strict=True)
        )
        return [time for each in rows if each and (time := each.time(TOTAL))]

    def words(pair: list[Quantity]) -> str:
        found = margin(*pair)
        if found.sign:
            return _words(found, "time")
        return "the same time" if found.is_tie else "a time that is too noisy to compare"

    kinds = [row.entry.kind, other.entry.kind]
    if "portable" not in kinds and len(pair := totals(row.entry.build, ["portable"] * 2)) == 2:
        yield f"{words(pair)} in portable code"
    builds = {build: totals(build, kinds) for build in data.builds if build != row.entry.build}
    builds = {build: pair for build, pair in builds.items() if len(pair) == 2}
    pairs = sorted(builds.values(), key=lambda pair: amount(pair[0]) / amount(pair[1]))
    if ends := list(dict.fromkeys(map(words, pairs[:1] + pairs[-1:]))):
        where = "the other builds" if len(builds) > 1 else next(iter(builds))
        yield f"{'from ' * (len(ends) > 1)}{' to '.join(ends)} with {where}"


def _on_leaders(data: ReportData, rows: list[Row], ranked: bool) -> str:
    """`rows` are the best of each scheme of one category. A broken scheme leads nothing."""
    rows = [row for row in rows if row.quantities and not row.failed]
    sound = [row for row in rows if not row.info.broken]
    if len(sound) < 2 or not ranked:
        return " ".join(map(_alone, (sound or rows)[:2]))
    apart = data.operations if data.primitive.outside_total else []
    criteria = {f"the fastest {OPERATIONS[name].title}": ("time", name) for name in apart}
    criteria = criteria or {"the shortest total time": ("total_time", "")}
    criteria |= {"the fewest bytes": ("wire_bytes", ""), "the least RAM": ("ram", "")}
    leads: dict[tuple[str, ...], list[str]] = {}
    for praise, metric in criteria.items():
        values = {row: value for row in sound if (value := row.get(*metric)) and value.value}
        if len(values) > 1:
            who, lead = _lead(values)
            leads.setdefault(who, []).append(praise + lead)
    clauses = [
        f"{listing(who, most=2)} {'has' if len(who) == 1 else 'share'} {listing(praises)}"
        for who, praises in leads.items()
    ]
    unlike = len({row.entry.kind for row in sound}) > 1
    ending = ". Their best code is not all of one kind." if unlike else "."
    return "; ".join(clauses) + ending * bool(clauses)


def _lead(values: dict[Row, Quantity]) -> tuple[tuple[str, ...], str]:
    """The schemes that share the least value, and in brackets their margin over the next."""
    first, *others = sorted(values, key=lambda row: amount(values[row]))
    margins = {row: margin(values[first], values[row]) for row in others}
    behind = [row for row in others if margins[row].sign]
    who = tuple(_scheme(row) for row in (first, *others) if row not in behind)
    if not all(each.sign or each.is_tie for each in margins.values()):
        return who, " (too noisy to tell them apart)"
    if not behind:
        return who, ""
    nearest = max((margins[row] for row in behind), key=lambda each: each.ratio)
    lead = 100 * (1 - nearest.ratio)
    digits = 0 if 9.95 <= lead < 99 else 1 if lead < 99.9 else 3
    start = "at least " * nearest.is_least + NOISY * nearest.is_noisy
    return who, f" (by {start}{lead:.{digits}f}%)"
