"""Tables in the terminal, fitted to its width without ever cutting a number short."""

from dataclasses import replace
from math import inf

from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from kembench.report.formats.markdown import footnote
from kembench.report.table import NOISY, Cell, Section, Table
from kembench.util.text import compact, printable

# Ever tighter layouts: the gap, the sparest column kept, and where 1,234,567 becomes 1.23M.
_RETREATS = [(2, 3, inf), (2, 2, inf), (2, 1, inf), (1, 1, inf), (1, 1, 1e6), (1, 1, 1e4)]
_RETREATS += [(2, 0, inf), (1, 0, 1e6), (1, 0, 1e4)]
_MOST_LINES = 600  # Of one table. The files have them all.
_SHORTEST_TEXT = 10
_LONGEST_TEXT = 44  # Longer names stand on a line of their own, and leave the columns alone.


def show(table: Table, console: Console, seen: set[str] | None = None) -> None:
    """Print `table`. Footnotes in `seen` are not repeated, and new ones are added to it."""
    seen = set() if seen is None else seen
    hidden = sum(len(section.lines) for section in table.sections) - _MOST_LINES
    if hidden > 0:
        table = _shortened(table, f"The other {hidden:,} rows are in tables/{table.name}.md.")
    layout = _Layout(table, console.width)
    console.print()
    console.print(Text.assemble((printable(table.title), "bold"), ". ", printable(table.caption)))
    if any(column.over for column in table.columns):
        console.print(layout.overheads(), style="bold", soft_wrap=True)
    headers = [Cell(column.header) for column in table.columns]
    console.print(layout.line(headers), style="bold", soft_wrap=True)
    for section in table.sections:
        if section.title:
            console.print(printable(section.title), style="cyan")
        for line in section.lines:
            style = "red" if any(row.failed for row in line.rows) else "bold" if line.ours else ""
            console.print(layout.line(line.cells), style=style, soft_wrap=True)
    for mark, text in table.footnotes:
        if text not in seen:
            seen.add(text)
            style = "yellow" if mark in (NOISY, "x") else "dim"
            console.print(printable(footnote(mark, text)), style=style)


def _shortened(table: Table, remark: str) -> Table:
    sections, room = [], _MOST_LINES
    for section in table.sections:
        sections.append(Section(section.title, section.lines[:room]))
        room -= len(sections[-1].lines)
    return replace(table, sections=sections, remarks=[*table.remarks, remark])


def has_room(table: Table, header: str, console: Console) -> bool:
    """Whether `show` would keep that column."""
    return any(table.columns[i].header == header for i in _Layout(table, console.width).widths)


class _Layout:
    """The widths of the columns that are shown, by their index."""

    def __init__(self, table: Table, width: int) -> None:
        self.table = table
        for gap, most_spare, compact_from in _RETREATS:
            self.gap, self.compact_from = gap, compact_from
            kept = [i for i, column in enumerate(table.columns) if column.spare <= most_spare]
            self.widths = self._measure(kept)
            if self._needed() <= width:
                return
        names = [index for index in self.widths if not table.columns[index].numeric]
        while names and self._needed() > width:
            widest = max(names, key=self.widths.__getitem__)
            if self.widths[widest] <= _SHORTEST_TEXT:
                break
            self.widths[widest] -= 1

    def _text(self, cell: Cell) -> str:
        if cell.value is not None and cell.value >= self.compact_from and cell.unit != "ratio":
            cell = cell._replace(text=compact(cell.value))
        return printable(cell.marked)

    def _measure(self, indices: list[int]) -> dict[int, int]:
        widths = {}
        for index in indices:
            sizes = [cell_len(self._text(line.cells[index])) for line in self.table.lines()]
            sizes.append(cell_len(printable(self.table.columns[index].header)))
            widths[index] = min(max(sizes), _LONGEST_TEXT)
        return widths

    def _needed(self) -> int:
        return sum(self.widths.values()) + self.gap * (len(self.widths) - 1)

    def overheads(self) -> str:
        text, start, last = "", 0, ""
        for index, width in self.widths.items():
            if (over := self.table.columns[index].over) and over != last:
                text = text.ljust(start) + printable(over) + " "
            start, last = start + width + self.gap, over
        return text.rstrip()

    def line(self, cells: list[Cell]) -> Text:
        text, end = Text(), 0
        for index, width in self.widths.items():
            shown = self._text(cells[index])
            padding = " " * (width - cell_len(shown))
            padded = padding + shown if self.table.columns[index].numeric else shown + padding
            text.append(padded, "yellow" if cells[index].noisy else None)
            end += width
            if cell_len(shown) > width:
                text.append("\n" + " " * end)
            text.append(" " * self.gap)
            end += self.gap
        text.rstrip()
        return text
