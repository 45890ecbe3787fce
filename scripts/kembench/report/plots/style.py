"""The style of all plots: one column of a paper wide, and legible without colour."""

import zlib
from functools import cache
from typing import Any, NamedTuple

from matplotlib.colors import to_hex, to_rgb
from matplotlib.font_manager import FontProperties, findfont, get_font
from matplotlib.textpath import text_to_path

from kembench.analysis.rows import Row
from kembench.catalogue import literature
from kembench.util.text import code_point, printable

WIDTH = 3.4  # Inches: a column of a two-column paper.
PAGE = 8.6  # The tallest plot that leaves room for a caption.
FONT = "DejaVu Sans"  # Comes with matplotlib, so text has the same width everywhere.
POINTS = 6.5
TEXT_HEIGHT = 1.2 * POINTS / 72
INK = "#222222"

_SETTINGS: dict[str, Any] = {
    "text.parse_math": False,
    "text.hinting": "no_hinting",
    "axes.linewidth": 0.5,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "grid.color": "#e2e2e2",
    "grid.linewidth": 0.4,
    "xtick.major.size": 2,
    "xtick.major.width": 0.5,
    "xtick.major.pad": 2,
    "ytick.major.size": 2,
    "ytick.major.width": 0.5,
    "ytick.major.pad": 2,
    "hatch.linewidth": 0.4,
    "savefig.dpi": 250,
    "pdf.fonttype": 42,  # Publishers refuse Type 3 fonts.
    "svg.hashsalt": "kembench",
}


class PlotStyle(NamedTuple):
    width: float  # Inches.
    fonts: tuple[str, ...]
    points: float
    spacing: float = 0.02  # The inches between two rows, for each point of the type.

    @property
    def pitch(self) -> float:
        return self.points * self.spacing

    @property
    def settings(self) -> list[Any]:
        """For matplotlib.style.context."""
        return ["default", _SETTINGS | {"font.family": self.fonts, "font.size": self.points}]


COLUMN = PlotStyle(WIDTH, (FONT,), POINTS)


class Look(NamedTuple):
    colour: str
    marker: str


SUBJECT = "#D53E00"  # No other colour is as strong.
_PALER = 0.3  # How much white the other colours get beside a subject.
_OTHER_COLOURS = ("#444444", "#663333", "#225555", "#666633", "#444477")


def look(row: Row, subject: frozenset[str]) -> Look:
    """A family has the same marker and hue in every plot of every run, unless it is the subject."""
    family = row.info.family
    other = _OTHER_COLOURS[zlib.crc32(family.encode(errors="replace")) % len(_OTHER_COLOURS)]
    own = Look(*literature.look(family) or (other, "*"))
    if row.scheme in subject:
        return own._replace(colour=SUBJECT)
    white = _PALER * bool(subject)
    red, green, blue = (white + (1 - white) * part for part in to_rgb(own.colour))
    return own._replace(colour=to_hex((red, green, blue)))


@cache
def width(text: str, bold: bool = False, style: PlotStyle = COLUMN) -> float:
    """The width of the text in inches."""
    font = FontProperties(
        family=style.fonts, size=style.points, weight="bold" if bold else "normal"
    )
    return float(text_to_path.get_text_width_height_descent(text, font, ismath=False)[0] / 72)


@cache
def _glyphs() -> frozenset[int]:
    return frozenset(get_font(findfont(FontProperties(family=FONT, weight="bold"))).get_charmap())


def fitted(text: str, room: float, bold: bool = False, style: PlotStyle = COLUMN) -> str:
    """`text` in glyphs that the font has, with its middle cut out if it is wider than `room`."""
    text = "".join(char if ord(char) in _glyphs() else code_point(char) for char in printable(text))
    shown, keep = text, min(len(text) // 2, 40)
    while keep > 1 and (len(shown) > 100 or width(shown, bold, style) > room):
        keep -= 1
        shown = f"{text[:keep]}…{text[-keep:]}"
    return shown
