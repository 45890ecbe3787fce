"""A CSV file, as kembench writes it or as a spreadsheet saves it in any locale."""

import csv
import gzip
import io
from collections.abc import Callable, Collection, Iterator
from itertools import islice
from pathlib import Path

from kembench.results import numbers

HEADER_WITHIN = 50  # Lines of titles and notes that may come first.
_START = 1 << 16  # The bytes in which those lines are sought.

Line = tuple[int, list[str]]  # Its number in the file, and its cells without outer spaces.


class TooLarge(ValueError):
    pass


class NoHeader(ValueError):
    """Its message lists what the closest line lacks."""


def contents(path: Path, most_bytes: int) -> bytes:
    """Read in pieces, since one read of `most_bytes` would reserve all of them."""
    buffer = io.BytesIO()
    with gzip.open(path) if path.suffix == ".gz" else path.open("rb") as stream:
        while piece := stream.read(1 << 20):
            buffer.write(piece)
            if buffer.tell() > most_bytes:
                raise TooLarge(f"it holds more than {most_bytes:,} bytes")
    return buffer.getvalue()


def _lines(data: bytes, delimiter: str) -> Iterator[Line]:
    text = io.TextIOWrapper(io.BytesIO(data), encoding="utf-8-sig", errors="replace")
    reader = csv.reader(text, delimiter=delimiter, skipinitialspace=True)
    try:
        for cells in reader:
            if any(bare := [cell.strip() for cell in cells]):
                yield reader.line_num, bare
    except csv.Error as error:
        raise ValueError(f"line {reader.line_num}: {error}; is a quote left open?") from error


class Sheet:
    """The header is the first line that, by any separator, `lacks` no column."""

    def __init__(self, data: bytes, lacks: Callable[[list[str]], list[str]]) -> None:
        if b"\0" in data[:_START]:
            raise ValueError("it is not UTF-8 text; a spreadsheet must save it as CSV UTF-8")
        self.data = data
        missing = lacks([])
        for delimiter in ",;\t|":
            for number, cells in islice(_lines(data[:_START], delimiter), HEADER_WITHIN):
                missing = min(missing, lacks(cells), key=len)
                if not missing:
                    self.delimiter, self.header, self.header_line = delimiter, cells, number
                    return
        raise NoHeader(f"its header lacks the columns {', '.join(missing)}")

    def body(self) -> Iterator[Line]:
        """The lines below the header, except empty ones and those that repeat it."""
        for number, cells in _lines(self.data, self.delimiter):
            if number > self.header_line and cells != self.header:
                yield number, cells

    def decimal_marks(self, cells: Collection[str]) -> set[str]:
        marks = numbers.decimal_marks(cells)
        if self.delimiter == "," and not any("," in cell for cell in cells):
            marks.add(".")  # Where commas part the cells, the point is the decimal mark.
        return marks
