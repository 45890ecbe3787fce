"""Read a CSV of a paper's values, as a spreadsheet saves it."""

import re
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from kembench.analysis.rows import TOTAL, primitives_with
from kembench.model import metrics
from kembench.model.primitive import OPERATIONS
from kembench.model.run import Quantity
from kembench.results import numbers
from kembench.results.numbers import BLANKS, UNITS, key
from kembench.results.sheet import HEADER_WITHIN, Line, NoHeader, Sheet, TooLarge, contents
from kembench.util.errors import UsageError

MAX_BYTES = 2_000_000
MAX_ROWS = 5_000

_TIMES = (*OPERATIONS, TOTAL)
_SIGNATURE = "signature"  # Papers use it for the time of signing and for a size. The unit decides.
_MEASURES = (*_TIMES, *(each.name for each in metrics.SIZES), "ram", "stack", "rom", _SIGNATURE)
# The columns that a file may have, each with the other headings that mean the same.
_SPELLINGS = dict.fromkeys((*_MEASURES, "table", "version", "printed_as", "metric"), "") | {
    "scheme": "algorithm kem name parameterset",
    "implementation": "impl",
    "keygen": "keygeneration keypair genkey",
    "encaps": "encap encapsulation encapsulate enc",
    "decaps": "decap decapsulation decapsulate dec",
    "sign": "signing signaturegeneration",
    "verify": "verification verifying open signatureverification",
    "encrypt": "encryption",
    "decrypt": "decryption",
    "total": "sum",
    "pk_bytes": "pk publickey",
    "sk_bytes": "sk secretkey privatekey",
    "ct_bytes": "ct ciphertext",
    "sig_bytes": "sig sigsize signaturesize",
    "ss_bytes": "ss sharedsecret",
    "message_bytes": "message",
    _SIGNATURE: "",
    "operation": "op",
    "value": "time",
    "unit": "units",
    "category": "level securitylevel",
    "machine": "platform cpu",
    "note": "notes",
}
_COLUMNS = {key(word): name for name, more in _SPELLINGS.items() for word in [name, *more.split()]}
_IDENTITY = ("machine", "scheme", "implementation")
_MERGED = (*_IDENTITY, "category", "version", "unit")
_SUMS = ("total", "totals", "sum", "average", "mean")
_EXAMPLE = "scheme,implementation,keygen,encaps,decaps,unit"


@dataclass
class Record:
    """What the file says of one implementation on one machine."""

    cells: dict[str, str]  # By column. Empty cells are absent.
    quantities: dict[str, Quantity] = field(default_factory=dict)


@dataclass
class _Heading:
    name: str  # A key of _SPELLINGS, or empty if the column is not used.
    heading: str
    unit: str  # As in "keygen (ms)".


class Spreadsheet:
    """The file's `records`, and the headings that were `ignored`. What is unclear is an error."""

    def __init__(self, path: Path) -> None:
        self.path = path
        sheet, lines = self._read()
        self.columns = list(map(_column, sheet.header))
        names = [column.name for column in self.columns if column.name]
        if twice := [name for name in names if names.count(name) > 1]:
            raise self._error(sheet.header_line, f"two columns mean {twice[0]}; keep one")
        self.ignored = [c.heading for c in self.columns if c.heading and not c.name]
        values = [
            cell
            for _, cells in lines
            for column, cell in zip(self.columns, cells, strict=False)
            if column.name in (*_MEASURES, "value")
        ]
        self._marks = sheet.decimal_marks(values)
        self.records = self._records(lines)
        if not self.records:
            raise UsageError(f"{path} has a header but no values under it.")

    def _error(self, line: int, message: str) -> UsageError:
        return UsageError(f"{self.path}, line {line}: {message}.")

    def _read(self) -> tuple[Sheet, list[Line]]:
        try:
            data = contents(self.path, MAX_BYTES)
            if len(data.splitlines()) > MAX_ROWS + HEADER_WITHIN:
                raise TooLarge
            sheet = Sheet(data, _lacks)
            return sheet, [(n, [" ".join(x.split()) for x in cells]) for n, cells in sheet.body()]
        except TooLarge as error:
            raise UsageError(
                f"{self.path} is past the limit of {MAX_ROWS:,} rows and {MAX_BYTES:,} bytes. "
                "Keep only the rows to compare."
            ) from error
        except NoHeader as error:
            raise UsageError(
                f"{self.path} has no line that names its columns. It needs one like {_EXAMPLE}."
            ) from error
        except (OSError, EOFError, ValueError, zlib.error) as error:
            why = getattr(error, "strerror", None) or error
            raise UsageError(f"{self.path} cannot be read: {why}.") from error

    def _records(self, lines: list[Line]) -> list[Record]:
        records: dict[tuple[str, ...], Record] = {}
        above: dict[str, str] = {}
        for number, cells in lines:
            if sum(map(bool, cells)) == 1 or cells[0].startswith("#"):
                above = {}  # A heading or a footnote.
                continue
            padded = self.columns + [_Heading("", "", "")] * len(cells)
            if any(c and not col.heading for col, c in list(zip(padded, cells, strict=False))[1:]):
                raise self._error(
                    number, "a cell has no column name above it; quote numbers that hold commas"
                )
            texts = {
                column.name: cell
                for column, cell in zip(self.columns, cells, strict=False)
                if column.name and cell.lower() not in BLANKS
            }
            if "scheme" not in texts:  # Merged cells are saved in their first row alone.
                texts = {name: above[name] for name in _MERGED if name in above} | texts
            above = texts
            if key(texts.get("scheme", "")) in _SUMS:
                continue
            if not (quantities := dict(self._quantities(number, texts))):
                continue
            if "scheme" not in texts:
                raise self._error(number, "these values have no scheme; name it")
            whose = [key(texts.get(name, "").replace("+", "plus")) for name in _IDENTITY]
            record = records.setdefault(tuple(whose), Record(texts))
            for name, quantity in quantities.items():
                if record.quantities.setdefault(name, quantity) != quantity:
                    raise self._error(
                        number,
                        f"{texts['scheme']} has a second, different {name}; tell the two apart "
                        "in an implementation or machine column",
                    )
            if len(both := primitives_with(record.quantities)) > 1:
                raise self._error(
                    number,
                    f"{texts['scheme']} has values of a {both[0].title} and of a {both[1].title}; "
                    "check the column names",
                )
        return list(records.values())

    def _quantities(self, line: int, texts: dict[str, str]) -> Iterator[tuple[str, Quantity]]:
        for column in self.columns:
            name = column.name
            if name not in texts or name not in (*_MEASURES, "value"):
                continue
            if name == "value":
                metric = texts.get("metric", "time")
                what = texts.get("operation", "") if key(metric) in ("time", "wall") else metric
                name = _COLUMNS.get(key(what), "")
                if name not in _MEASURES:
                    raise self._error(line, f"{what!r} is none of {', '.join(_MEASURES)}")
            try:
                if name == _SIGNATURE:
                    of_row = texts.get("unit", "") * (column.name == "value")
                    name = _signature(numbers.split(texts[column.name])[2] or column.unit or of_row)
                shared = texts.get("unit", "") * (name in _TIMES or column.name == "value")
                yield name, self._quantity(name, texts[column.name], column.unit, shared)
            except ValueError as error:
                cell = texts[column.name][:60]
                raise self._error(line, f"{column.heading} {cell!r} {error}") from error

    def _quantity(self, name: str, cell: str, of_column: str, of_row: str) -> Quantity:
        digits, exponent, of_cell = numbers.split(cell)
        spelled = of_cell or of_column or of_row or ("" if name in _TIMES else "bytes")
        if not spelled:
            raise ValueError(f"has no unit. Add a unit column, or a heading like '{name} (cycles)'")
        unit, factor = UNITS.get(key(spelled), ("", 0))
        if not unit or (unit == "bytes") == (name in _TIMES):
            known = "cycles, kcycles, ticks, ns, us, ms or s" if name in _TIMES else "bytes or KiB"
            raise ValueError(f"has the unit {spelled!r}. Use {known}")
        if of_column and of_row and not of_cell and UNITS.get(key(of_row)) != (unit, factor):
            raise ValueError(f"is in {of_column} by its heading and {of_row} by its row. Keep one")
        marks = set(re.findall("[.,]", digits)) if exponent else self._marks
        value = numbers.value(digits, marks, whole=factor == 1 and not exponent)
        value = float(f"{value * factor * 10.0**exponent:.12g}")
        if value == 0:
            raise ValueError("is zero. Leave the cell empty if there is no value")
        if name not in _TIMES:
            return Quantity("", metrics.ROM if name == "rom" else name, value, unit)
        metric = "wall" if unit == "ns" else "time"
        if name == TOTAL:
            return Quantity("", metrics.find(metric).total, value, unit)
        return Quantity(name, metric, value, unit)


def _signature(unit: str) -> str:
    if key(unit) not in UNITS:
        raise ValueError("could be a time or a size. Name the column sign or sig, or give its unit")
    return "sig_bytes" if UNITS[key(unit)][0] == "bytes" else "sign"


def _lacks(header: list[str]) -> list[str]:
    names = {_column(heading).name for heading in header}
    return ["scheme"] * ("scheme" not in names) + ["value"] * names.isdisjoint(
        [*_MEASURES, "value"]
    )


def _column(heading: str) -> _Heading:
    column = _name_and_unit(" ".join(heading.split()))
    if column.name == _SIGNATURE and key(column.unit) in UNITS:
        column.name = _signature(column.unit)
    return column


def _name_and_unit(heading: str) -> _Heading:
    """A heading is a name, perhaps followed by a unit, as in "Key gen. (ms)" or "keygen_ms"."""
    if name := _COLUMNS.get(key(heading)):
        return _Heading(name, heading, "")
    if key(heading) in UNITS and len(heading) > 1:
        return _Heading("value", heading, heading)
    bracketed = re.fullmatch(r"([^(\[]*)[(\[](.*)[)\]]", heading[:100])
    if bracketed and (name := _COLUMNS.get(key(bracketed[1]))):
        return _Heading(name, heading, bracketed[2])
    trailing = re.fullmatch(r"(.*)[ _/-](\w+)", heading[:100])
    if trailing and key(trailing[2]) in UNITS and (name := _COLUMNS.get(key(trailing[1]))):
        return _Heading(name, heading, trailing[2])
    return _Heading("", heading, "")
