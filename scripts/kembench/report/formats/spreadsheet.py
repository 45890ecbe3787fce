"""Tables as CSV: bare numbers, with units, intervals and marks in columns of their own."""

import pandas as pd

from kembench.report.footnotes import PREFIXES
from kembench.report.table import MISSING, Cell, Column, Table
from kembench.util.text import printable


def table(source: Table) -> str:
    lines, data = source.lines, {}
    if any(line.section for line in lines):
        data["group"] = [_text(line.section) for line in lines]
    for column in source.columns:
        data |= _columns(column, [line.cells[column] for line in lines])
    caption = [f"{source.title}.", source.full_caption, *map(str, source.footnotes)]
    data["caption"] = [_text(" ".join(caption))] + [""] * (len(lines) - 1)
    return str(pd.DataFrame(data).to_csv(index=False, lineterminator="\n"))


def _columns(column: Column, cells: list[Cell]) -> dict[str, list[str]]:
    units = {cell.unit for cell in cells if cell.value is not None}
    name = _text(column.name.replace("#", "rank ").strip())
    unit = next(iter(units)) if len(units) == 1 else ""
    values = [_number(cell.value) if column.numeric else _text(cell.text) for cell in cells]
    extras = {
        "unit": [_text(cell.unit) if len(units) > 1 else "" for cell in cells],
        "low": [_number(cell.low) for cell in cells],
        "high": [_number(cell.high) for cell in cells],
        "notes": [_notes(cell, column) for cell in cells],
    }
    return {
        name if unit in ("", name.rpartition(" ")[2]) else f"{name} ({printable(unit)})": values
    } | {f"{name} {suffix}": extra for suffix, extra in extras.items() if any(extra)}


def _notes(cell: Cell, column: Column) -> str:
    notes = [PREFIXES[mark][0] for mark in cell.prefix]
    notes += [_text(note.definition.label or note.text) for _, note in cell.marks]
    if column.numeric and cell.value is None and cell.text not in ("", MISSING):
        notes.append(_text(cell.text))
    return "; ".join(notes)


def _number(value: float | None) -> str:
    return "" if value is None else f"{value:.12g}"


def _text(text: str) -> str:
    """A spreadsheet would run a cell that begins like a formula."""
    text = "" if text == MISSING else printable(text)
    return "'" + text if text.lstrip().startswith(("=", "+", "-", "@")) else text
