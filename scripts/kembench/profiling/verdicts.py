"""Telling the user what the constant-time audit found."""

from kembench.console import out
from kembench.contender import Contender
from kembench.profiling.leaks import Leak
from kembench.results.model import AUDIT_METRICS, REJECT

_WHAT = {
    "branch": "secret-dependent branch",
    "address": "secret-dependent address",
    "division": "division",
}
_OPERATIONS = {
    "keygen": "key generation",
    "encaps": "encapsulation",
    "decaps": "decapsulation",
    "encrypt": "encryption",
    "decrypt": "decryption",
}


def _coverage(contender: Contender) -> str:
    """An invalid ciphertext is one more input of decapsulation, and no operation of its own."""
    names = [_OPERATIONS[name] for name in contender.entry.audited if name != REJECT]
    if not names:
        return "no operation audited for branches and addresses"
    return f"{' and '.join(filter(None, [', '.join(names[:-1]), names[-1]]))} audited"


def _leaks(contender: Contender) -> list[Leak]:
    return [Leak(*row) for row in contender.tables.get("audit.csv", [])]


def _is_whole(contender: Contender) -> bool:
    return all(f.status == "ok" for f in contender.figures if f.metric in AUDIT_METRICS.values())


def _show_one(contender: Contender) -> None:
    leaks = _leaks(contender)
    verdict = f"{len(leaks)} finding{'' if len(leaks) == 1 else 's'} ({_coverage(contender)})"
    verdict += "" if _is_whole(contender) else ", and not audited in full"
    out.print(f"\n{contender} ({contender.entry.build}): {verdict}", style="red", soft_wrap=True)
    for leak in leaks:
        during = f", during {leak.operation}" if leak.operation else ""
        out.print(f"  {leak.place}: {_WHAT[leak.kind]} in {leak.function}{during}", soft_wrap=True)


def show(contenders: list[Contender]) -> bool:
    """Returns whether all were audited in full, and found clean."""
    audited = [contender for contender in contenders if contender.ok]
    doubtful = [each for each in audited if _leaks(each) or not _is_whole(each)]
    for contender in doubtful:
        _show_one(contender)
    out.print()
    for coverage in dict.fromkeys(map(_coverage, audited)):
        group = [contender for contender in audited if _coverage(contender) == coverage]
        count = sum(bool(_leaks(contender)) for contender in group)
        verb = "has" if count == 1 else "have"
        out.print(f"{count} of {len(group)} implementations {verb} findings ({coverage}).")
    if any(not contender.recipe.audit_everything for contender in audited):
        out.print(
            "With 'audit_everything: true' in its META.yml, every operation of a scheme is audited."
        )
    out.print(
        "The audit sees only the paths that its inputs take, and cannot tell whether a division's "
        "operands are secret: docs/constant-time.md lists its limits."
    )
    return not doubtful
