"""A paper's style of table: type of one size, split by columns and by rows until each part fits."""

import math
import re
from collections.abc import Iterator, Sequence
from functools import cache

from kembench.report.footnotes import marked
from kembench.report.formats.latex import Float, Sections, TableStyle
from kembench.report.formats.tex import prose
from kembench.report.paper.classes import POINTS, POINTS_PER_INCH, DocumentClass
from kembench.report.plots.style import PlotStyle, width
from kembench.report.table import Cell, Column, Line, Table
from kembench.util.text import code_point

THIS_WORK = "this work"
_LEADING = 1.2 * POINTS
_GAP = 6  # The least space between two columns.
_MOST_OF_WIDTH = (0.42, 0.2)  # A name or an implementation that is wider is wrapped.
_LEAST_FOR_NAMES = 0.27
_CAPTION_AND_HEADER = 90
_COMPUTER_MODERN = PlotStyle(0, ("cmr10",), POINTS)  # The widest of the classes' fonts.
_CMR8 = 1.0625  # How much wider its design for 8 points is than that for 10.
_BOLD = 1.16


@cache
def _points(text: str, bold: bool = False) -> float:
    spelled = "".join(char if char.isascii() else code_point(char) for char in text)
    plain = re.sub(r"[^A-Za-z0-9 .,:;()\[\]/+*=-]", "M", spelled)
    # The two bars keep the space at either end, which the measure of the ink would leave out.
    whole, bars = (width(each, style=_COMPUTER_MODERN) for each in (f"[{plain}]", "[]"))
    return (whole - bars) * POINTS_PER_INCH * _CMR8 * (_BOLD if bold else 1)


class PaperStyle(TableStyle):
    """The columns of text say whose line it is, and every part repeats them. Marks stand in
    brackets, since superscripts would be too small."""

    def __init__(self, source: Table, page: DocumentClass) -> None:
        super().__init__(source)
        self._page = page
        self._citation = " [ABCD+20]" if page.bibliography_style == "alpha" else " [00]"
        self._names = [column for column in source.columns if not column.numeric]
        self._notes = " ".join([source.caption, *map(str, source.footnotes)])
        self._widths = widths = {
            x: max(_points(x.header), *(self._width(x, line) for line in source.lines))
            for x in source.columns
        }
        for column, share in zip(self._names, _MOST_OF_WIDTH, strict=False):
            widths[column] = min(widths[column], share * page.text_width)
        first, *others = source.columns
        spare = page.text_width - self._total(others) - _GAP - 1
        if spare >= _LEAST_FOR_NAMES * page.text_width:
            widths[first] = min(widths[first], spare)  # Better to wrap a name than to split.
        is_wide = self._total(source.columns) > page.column_width
        self._room = page.text_width if is_wide else page.column_width
        self.environment = "table*" if self._room > page.column_width else "table"

    def _total(self, columns: Sequence[Column]) -> float:
        return sum(self._widths[column] + _GAP for column in columns) - _GAP

    def _name(self, cell: Cell, line: Line) -> tuple[bool, str]:
        """Whether the cell names the subject, and what follows its text in brackets."""
        is_subject = bool(cell.row) and self.source.highlights(line)
        return is_subject, marked("", [THIS_WORK] * is_subject + [*dict(cell.marks)], ", ")

    def _width(self, column: Column, line: Line) -> float:
        cell = line.cells[column]
        bold, after = self._name(cell, line)
        return _points(cell.shown, bold) + _points(self._citation * bool(cell.citation) + after)

    def split(self) -> Iterator[tuple[Sequence[Column], Sections]]:
        return ((columns, page) for page in self._pages() for columns in self._column_groups())

    def _column_groups(self) -> list[list[Column]]:
        """The fewest groups of about equally many columns that fit beside the names."""
        values = [column for column in self.source.columns if column.numeric]
        for count in range(1, len(values) + 1):
            size = math.ceil(len(values) / count)
            found = [self._names + values[at : at + size] for at in range(0, len(values), size)]
            if all(self._total(each) <= self._room for each in found):
                break
        return found

    def _pages(self) -> Iterator[Sections]:
        """A section moves whole to the next page, unless it is longer than one."""

        def tall(line: Line) -> int:
            shares = (self._width(column, line) / self._widths[column] for column in self._names)
            return max(1 if share <= 1 else math.ceil(1.25 * share) for share in shares)

        note_lines = math.ceil(1.1 * _points(self._notes) / self._room)
        height = int((self._page.text_height - _CAPTION_AND_HEADER) / _LEADING) - note_lines
        page: dict[str, list[Line]] = {}
        used, heading, height = 0.0, 1.6, max(height, 10)
        for title, lines in self.source.sections():
            whole = heading + sum(map(tall, lines))
            for index, line in enumerate(lines):
                needed = whole if index == 0 and whole <= height else tall(line)
                if page and used + needed > height:
                    yield list(page.items())
                    page, used = {}, 0
                used += tall(line) + heading * (title not in page)
                page.setdefault(title, []).append(line)
        yield list(page.items())

    def text(self, text: str) -> str:
        return prose(text)

    def cell(self, cell: Cell, column: Column, line: Line) -> str:
        bold, after = self._name(cell, line)
        latex = rf"\textbf{{{prose(cell.shown)}}}" if bold else prose(cell.shown)
        latex += rf"~\cite{{{cell.citation}}}" * bool(cell.citation)
        latex += after.replace(THIS_WORK, "this~work")
        if self._width(column, line) <= self._widths[column]:
            return latex
        return rf"\parbox[t]{{{self._widths[column]:.0f}pt}}{{\raggedright {latex}\strut}}"

    def opening(self, part: Float, alignment: str) -> list[str]:
        label = f"kembench:{self.source.name}" + f"-{part.number}" * (part.number > 1)
        count = f" (part {part.number} of {part.out_of})" * (part.out_of > 1)
        return [
            rf"\caption{{{prose(self.source.title)}{count}.}}\label{{tab:{label}}}",
            rf"\fontsize{{{POINTS}}}{{{_LEADING:g}}}\selectfont\setlength{{\tabcolsep}}{{0pt}}",
            rf"\begin{{tabular*}}{{\linewidth}}{{@{{\extracolsep{{\fill}}}}{alignment}@{{}}}}",
        ]

    def closing(self) -> list[str]:
        notes = rf"\parbox{{\linewidth}}{{\raggedright {prose(self._notes)}\par}}"
        return [r"\end{tabular*}", r"\par\smallskip", notes]
