"""Whether two compared runs were built on the same symmetric code."""

from kembench.analysis.comparison.changes import Comparison
from kembench.model.run import BuildInfo
from kembench.util.text import listing


def _difference(first: BuildInfo, second: BuildInfo, kind: str, a: str, b: str) -> str:
    if first.symmetric != second.symmetric:
        return f"{a} has --symmetric {first.symmetric}, and {b} has {second.symmetric}."
    old, new = first.symmetric_code, second.symmetric_code
    # Under `fastest` every part serves every row. Otherwise there is one part for each kind.
    parts = list(old) if first.setting.is_chosen_by_timing else [kind]
    changed = [
        f"{part} ({old[part]} in {a}; {new[part]} in {b})"
        for part in parts
        if part in old and part in new and old[part] != new[part]
    ]
    return f"The symmetric code differs: {listing(changed)}." if changed else ""


def differences(comparison: Comparison) -> list[str]:
    """A sentence for each way in which paired rows ran on unlike symmetric code."""
    first, second = comparison.first, comparison.second
    if not first.data or not second.data:
        return []
    found = []
    for pair in comparison.pairs:
        before = first.data.results.info.builds.get(pair.first.entry.build)
        after = second.data.results.info.builds.get(pair.second.entry.build)
        if before and after and pair.row.entry.keccak != "outside":
            kind = pair.second.entry.kind
            found.append(_difference(before, after, kind, first.letter, second.letter))
    return list(filter(None, dict.fromkeys(found)))
