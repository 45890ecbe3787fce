"""Numbers and units as people type them, without guessing what 1,234 means."""

import re
import unicodedata
from collections.abc import Iterable

BLANKS = {"", "-", "--", "–", "—", "n/a", "na", "n.a.", "#n/a", "none", "null", "nan", "?"}

# For each spelling: the unit that it is stored in, and the factor that leads there.
UNITS: dict[str, tuple[str, float]] = {
    spelling: meaning
    for spellings, meaning in {
        "cycles cycle cc clockcycles cpucycles": ("cycles", 1),
        "kcycles kcc kilocycles": ("cycles", 1e3),
        "mcycles mcc megacycles": ("cycles", 1e6),
        "estcycles": ("est-cycles", 1),
        "ticks": ("ticks", 1),
        "ns nanoseconds": ("ns", 1),
        "us μs usec microseconds": ("ns", 1e3),
        "ms msec milliseconds": ("ns", 1e6),
        "s sec seconds": ("ns", 1e9),
        "b byte bytes": ("bytes", 1),
        "kb": ("bytes", 1e3),
        "kib": ("bytes", 1024),
    }.items()
    for spelling in spellings.split()
}

_QUANTITY = re.compile(r"'?\+?([0-9.,][0-9.,' ’]{0,40}?)(e[-+]?[0-9]{1,2})? *([^\W\d][\w -]*)?")


def key(text: str) -> str:
    """A name without its case, spaces and punctuation."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", text).casefold())


def split(text: str) -> tuple[str, int, str]:
    """Digits with their separators, a power of ten, and any unit that follows."""
    match = _QUANTITY.fullmatch(unicodedata.normalize("NFKC", text).strip().lower())
    if not match:
        raise ValueError("is not a positive number. Write digits, or leave the cell empty")
    return match[1].strip(), int(match[2][1:]) if match[2] else 0, match[3] or ""


def readings(digits: str) -> dict[str, float]:
    """The value under each decimal mark that makes sense of `digits`."""
    if digits.isdecimal():
        return dict.fromkeys(".,", float(digits))
    found = {}
    for mark, other in ((".", ","), (",", ".")):
        grouped = rf"[1-9][0-9]{{0,2}}([{other}' ’])(?:[0-9]{{2,3}}\1)*[0-9]{{3}}"
        if re.fullmatch(rf"(?=.*[0-9])(?:[0-9]*|{grouped})(?:[{mark}][0-9]*)?", digits):
            found[mark] = float(re.sub(f"[^0-9{mark}]", "", digits).replace(mark, "."))
    return found


def decimal_marks(cells: Iterable[str]) -> set[str]:
    """The decimal marks that the cells prove to be in use."""
    marks: set[str] = set()
    for cell in cells:
        try:
            found = readings(split(cell)[0])
        except ValueError:
            continue
        if len(found) == 1:
            marks.update(found)
    return marks


def value(digits: str, marks: set[str], whole: bool) -> float:
    """`whole` says that the unit is so small that 1,234 must be a whole number."""
    found = readings(digits)
    if not found:
        raise ValueError("is not a number: its separators do not group thousands")
    if whole or len(set(found.values())) == 1:
        return max(found.values())
    if len(marks) == 1:
        return found[next(iter(marks))]
    small, large = sorted(found.values())
    raise ValueError(f"could be {small:g} or {large:g}. Write {small:.4f} or {large:.0f}")
