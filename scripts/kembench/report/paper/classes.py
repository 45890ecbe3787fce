"""The document classes that a paper can have. Lengths are in TeX's points."""

from typing import NamedTuple

from kembench.util.errors import UsageError
from kembench.util.text import listing, printable

POINTS = 8  # The size of the type in tables and figures.
POINTS_PER_INCH = 72.27


class DocumentClass(NamedTuple):
    declaration: str
    bibliography_style: str
    text_width: float
    column_width: float
    text_height: float


CLASSES = {
    "llncs": DocumentClass(r"\documentclass{llncs}", "splncs04", 347, 347, 549),
    "iacrtrans": DocumentClass(r"\documentclass{iacrtrans}", "alpha", 388, 388, 633),
    "ieee": DocumentClass(r"\documentclass[conference]{IEEEtran}", "IEEEtran", 516, 252, 672),
    # Balancing the last page's columns can overfill them.
    "acm": DocumentClass(
        r"\documentclass[sigconf,nonacm,balance=false]{acmart}",
        "ACM-Reference-Format",
        506,
        241,
        626,
    ),
}
_FILE_NAMES = {"lncs": "llncs", "ieeetran": "ieee", "acmart": "acm"}


def named(name: str) -> DocumentClass:
    key = name.strip().lower().removesuffix(".cls")
    if found := CLASSES.get(_FILE_NAMES.get(key, key)):
        return found
    raise UsageError(f"--paper does not know {printable(name)!r}. It knows {listing(CLASSES)}.")
