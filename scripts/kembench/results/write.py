"""Writing a results folder."""

import json
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import pandas as pd

from kembench.build.plan import file_name
from kembench.contender import Contender
from kembench.errors import explain
from kembench.files import replacing, write_text
from kembench.results import model

_TABLES = {
    "profiles.csv": model.PROFILE_COLUMNS,
    "symbols.csv": model.SYMBOL_COLUMNS,
    "audit.csv": model.AUDIT_COLUMNS,
    "memory.csv.gz": model.TIMELINE_COLUMNS,
}


def stem(entry: model.Entry) -> str:
    """Names an entry's files."""
    return ".".join(file_name(getattr(entry, column)) for column in model.KEY_COLUMNS)


def _key(contender: Contender) -> list[str]:
    return [getattr(contender.entry, column) for column in model.KEY_COLUMNS]


def _write_table(path: Path, table: pd.DataFrame) -> None:
    compression = {"method": "gzip", "compresslevel": 3} if path.suffix == ".gz" else None
    with replacing(path) as scratch:
        table.to_csv(scratch, index=False, compression=compression, errors="replace")


def _number(value: float | None) -> str:
    """Whole numbers stay whole; others keep seven digits, and never an exponent."""
    if value is None:
        return ""
    decimals = max(0, 7 - len(str(int(abs(value)))))
    return f"{value:.{decimals}f}".rstrip("0").rstrip(".") if decimals else f"{value:.0f}"


def _summary(contenders: list[Contender]) -> pd.DataFrame:
    rows = [
        [
            *_key(each),
            f.operation,
            f.metric,
            *map(_number, (f.value, f.low, f.high)),
            f.unit,
            f.status,
        ]
        for each in contenders
        for f in each.figures
    ]
    return pd.DataFrame(rows, columns=model.SUMMARY_COLUMNS)


def _description(run: model.Run) -> str:
    """Pydantic's own JSON refuses an argument that the locale could not decode."""
    return json.dumps(run.model_dump(), indent=2, ensure_ascii=False) + "\n"


# A file's name, a value that changes when its content does, and what writes it to a path.
_File = tuple[str, object, Callable[[Path], None]]


def _text_file(name: str, text: str) -> _File:
    return name, text, partial(write_text, text=text)


def _table_file(name: str, version: object, make: Callable[[], pd.DataFrame]) -> _File:
    return name, version, lambda path: _write_table(path, make())


def _files(
    run: model.Run, contenders: list[Contender], samples: list[pd.DataFrame]
) -> Iterator[_File]:
    """The small and essential ones come first. The larger tables only ever gain rows."""
    for each in contenders:
        if each.log:
            each.entry.log = f"logs/{stem(each.entry)}.log"
    yield _table_file("summary.csv", object(), partial(_summary, contenders))
    yield "run.json", object(), lambda path: write_text(path, _description(run))
    texts = {each.entry.log: each.log for each in contenders if each.log}
    texts |= {name: text for each in contenders for name, text in each.files.items()}
    yield from (_text_file(name, text) for name, text in texts.items() if name.startswith("logs/"))
    for name, columns in _TABLES.items():
        if rows := [[*_key(e), *row] for e in contenders for row in e.tables.get(name, [])]:
            yield _table_file(name, len(rows), partial(pd.DataFrame, rows, columns=columns))
    if samples:
        yield _table_file("samples.csv.gz", len(samples), partial(pd.concat, samples))
    yield from (_text_file(n, text) for n, text in texts.items() if not n.startswith("logs/"))


class Writer:
    """Saves one run again and again, writing only the files that have changed."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._written: dict[str, object] = {}

    def save(
        self, run: model.Run, contenders: list[Contender], samples: list[pd.DataFrame]
    ) -> list[str]:
        """Returns a message for each file that could not be written. The others still are."""
        problems = []
        for name, version, write in _files(run, contenders, samples):
            if self._written.get(name) == version:
                continue
            try:
                write(self.folder / name)
                self._written[name] = version
            except Exception as error:
                named = isinstance(error, OSError) and error.filename == str(self.folder / name)
                place = "" if named else f"{self.folder / name}: "
                problems.append(f"Could not write {place}{explain(error)}")
        return problems
