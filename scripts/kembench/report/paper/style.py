"""A paper's style of table: type of one size, with names wrapped and tables split until each
part fits."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import chain, groupby, repeat

from kembench.report.footnotes import Footnote
from kembench.report.formats.latex import Float, Sections, TableStyle
from kembench.report.formats.tex import prose
from kembench.report.paper.classes import POINTS, POINTS_PER_INCH, DocumentClass
from kembench.report.table import Cell, Column, Line, Table
from kembench.util.text import code_point

THIS_WORK = "this work"
_LEADING = 1.2 * POINTS
_GAP = 6  # The least space between two columns.
_LEAST_FOR_TEXT = 0.13  # Of the width. A column of text is not wrapped to less.
_SYMBOLS = "*†‡§¶‖"
_AS_WIDE = dict.fromkeys(_SYMBOLS + "–µ", "0") | dict.fromkeys("×±−", "+")
_CAPTION_AND_HEADER = 90
_COMPUTER_MODERN = "cmr10"  # The widest of the classes' fonts.
_CMR8 = 1.0625  # How much wider its design for 8 points is than that for 10.
_BOLD = 1.16


@cache
def _points(text: str, bold: bool = False) -> float:
    from kembench.report.plots.style import PlotStyle, width  # matplotlib is slow to import.

    style = PlotStyle(0, (_COMPUTER_MODERN,), POINTS)
    spelled = "".join(
        char if char.isascii() else _AS_WIDE.get(char) or code_point(char) for char in text
    )
    plain = re.sub(r"[^A-Za-z0-9 .,:;()\[\]/+*=-]", "M", spelled)
    # The two bars keep the space at either end, which the measure of the ink would leave out.
    whole, bars = (width(each, style=style) for each in (f"[{plain}]", "[]"))
    return (whole - bars) * POINTS_PER_INCH * _CMR8 * (_BOLD if bold else 1)


class Footnotes:
    """A paper marks its notes with the usual symbols, in the order in which they first appear."""

    def __init__(self, footnotes: Sequence[Footnote]) -> None:
        marks = dict.fromkeys(each.mark for each in footnotes if each.mark)
        self._symbols = {
            mark: _SYMBOLS[index % len(_SYMBOLS)] * (1 + index // len(_SYMBOLS))
            for index, mark in enumerate(marks)
        }
        self.sentences = [f"{self.of([x.mark])} {x.text}".strip() for x in footnotes]

    def of(self, marks: Iterable[str]) -> str:
        own = [self._symbols[mark] for mark in self._symbols if mark in list(marks)]
        return ("," if any(len(each) > 1 for each in own) else "").join(own)


class PaperStyle(TableStyle):
    """The columns of text say whose line it is, and every part repeats them. Marks have the size of
    the type, since superscripts would be too small."""

    def __init__(self, source: Table, page: DocumentClass) -> None:
        super().__init__(source)
        self._page = page
        self._citation = " [ABCD+20]" if page.bibliography_style == "alpha" else " [00]"
        self._names = [column for column in source.columns if not column.numeric]
        self._footnotes = Footnotes(source.footnotes)
        self._notes = " ".join([source.caption, *self._footnotes.sentences])
        self._for_marks = {
            column: max(_points(self._marks(line.cells[column])) for line in source.lines)
            for column in source.columns
            if column.numeric
        }
        self._widths = {
            x: max(
                _points(x.header) + self._for_marks.get(x, 0),
                *(self._width(x, line) for line in source.lines),
            )
            for x in source.columns
        }
        self._padded: set[Column] = set()  # Those that are widened to fit the heading over them.
        for block in self._blocks():
            if (lacking := _points(block[0].over) - self._total(block)) > 0:
                self._widths |= {x: self._widths[x] + lacking / len(block) for x in block}
                self._padded.update(block)
        is_wide = self._total(source.columns) > page.column_width
        self._room = page.text_width if is_wide else page.column_width
        self.environment = "table*" if self._room > page.column_width else "table"
        self._groups = self._column_groups()
        self._wrap_names(self._room - max(map(self._total, self._groups)) - _GAP - 1)

    @property
    def splits_columns(self) -> bool:
        return len(self._groups) > 1

    def _total(self, columns: Sequence[Column]) -> float:
        return sum(self._widths[column] + _GAP for column in columns) - _GAP

    def _marks(self, cell: Cell) -> str:
        return self._footnotes.of([*cell.prefix, *dict(cell.marks)])

    def _is_subject(self, cell: Cell, line: Line) -> bool:
        return (
            bool(cell.citation or cell.row) and cell.value is None and self.source.highlights(line)
        )

    def _width(self, column: Column, line: Line) -> float:
        cell = line.cells[column]
        if column.numeric:
            return _points(cell.text) + self._for_marks[column]
        bold = self._is_subject(cell, line)
        after = self._marks(cell) + self._citation * bool(cell.citation) + f" ({THIS_WORK})" * bold
        return _points(cell.text, bold) + _points(after)

    def split(self) -> Iterator[tuple[Sequence[Column], Sections]]:
        return ((self._names + each, page) for page in self._pages() for each in self._groups)

    def _blocks(self) -> list[list[Column]]:
        """The columns of numbers. Those under one heading stay together."""
        values = [column for column in self.source.columns if column.numeric]
        return [list(own) for _, own in groupby(values, lambda column: column.over or column)]

    def _column_groups(self) -> list[list[Column]]:
        """The fewest groups of about equally many columns that fit beside the wrapped names."""
        least = _LEAST_FOR_TEXT * self._room
        shares = zip(self._names, chain([1.5], repeat(1.0)), strict=False)
        room = self._room - sum(min(self._widths[x], share * least) + _GAP for x, share in shares)
        blocks, found = self._blocks(), [list[Column]()]
        for count in range(1, len(blocks) + 1):
            size = math.ceil(len(blocks) / count)
            found = [list(chain(*blocks[at : at + size])) for at in range(0, len(blocks), size)]
            if all(self._total(each) <= room for each in found):
                break
        return found

    def _wrap_names(self, room: float) -> None:
        """The widest column of text gives way, which is better than to split the table."""
        while self._names and self._total(self._names) > max(room, _GAP * 2 * len(self._names)):
            weights = dict(zip(self._names, chain([1.5], repeat(1.0)), strict=False))
            self._widths[max(self._names, key=lambda x: self._widths[x] / weights[x])] -= 1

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

    def header(self, column: Column) -> str:
        room = self._for_marks.get(column, 0)
        latex = prose(column.header) + rf"\hspace*{{{room:.0f}pt}}" * bool(room)
        return (
            rf"\makebox[{self._widths[column]:.0f}pt][r]{{{latex}}}"
            if column in self._padded
            else latex
        )

    def cell(self, cell: Cell, column: Column, line: Line) -> str:
        marks, bold = self._marks(cell), self._is_subject(cell, line)
        raised = rf"\raisebox{{.35ex}}[0pt][0pt]{{{prose(marks)}}}" * bool(marks)
        if column.numeric:  # The marks have room of their own, so that the digits stay aligned.
            room = self._for_marks[column]
            number = prose(cell.text.replace("-", "−") if cell.value is not None else cell.text)
            return number + rf"\makebox[{room:.0f}pt][l]{{{raised}}}" * bool(room)
        latex = (rf"\textbf{{{prose(cell.text)}}}" if bold else prose(cell.text)) + raised
        latex += rf" \cite{{{cell.citation}}}" * bool(cell.citation) + " (this~work)" * bold
        if self._width(column, line) <= self._widths[column]:
            return latex
        box = rf"\raggedright\leftskip=1em\hspace*{{-1em}}{latex}\strut"
        return rf"\parbox[t]{{{self._widths[column]:.0f}pt}}{{{box}}}"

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
