"""Open a results folder. What is damaged is left out and named; what is whole is kept."""

import csv
import gzip
import io
import json
import math
import re
import zlib
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from pydantic import ValidationError

from kembench.model.machine import Machine
from kembench.model.run import FORMAT_VERSION, Entry, RunInfo
from kembench.model.status import Status
from kembench.results import numbers
from kembench.results.columns import (
    AUDIT_COLUMNS,
    AUDIT_METRICS,
    KEY_COLUMNS,
    PROFILE_COLUMNS,
    SUMMARY_COLUMNS,
    SYMBOL_COLUMNS,
    TIMELINE_COLUMNS,
)
from kembench.util.errors import KembenchError, UsageError

MAX_BYTES = 1 << 30  # Of one file, unpacked. A default run's largest is about 30 MB.
UNRECORDED = "unrecorded"  # The kind of an implementation that run.json does not describe.

SAMPLE_COLUMNS = [*KEY_COLUMNS, "operation", "slice", "value", "kept"]
_NUMBERS = {"value", "low", "high", "self", "inclusive", "bytes", "slice", "kept"}
_NUMBERS |= {"instructions", "stack", "heap", "heap_extra"}
_MAY_BE_EMPTY = {"value", "low", "high"}
_KEYWORDS = {"operation", "metric", "unit", "status"}
_HEADER_WITHIN = 1 << 16  # Bytes of titles and notes that may come before the header.
_ROUNDING = 1e-6  # summary.csv keeps seven digits.
_CURE = "Copy it again from where the run was made, or repeat the run."


@dataclass
class Results:
    """One run. The larger files are read when first asked for, and are empty when absent."""

    folder: Path
    info: RunInfo
    problems: list[str] = field(default_factory=list)

    @cached_property
    def summary(self) -> pd.DataFrame:
        frame = self._table("summary.csv", SUMMARY_COLUMNS, expected=True)
        backwards = frame["low"] > frame["high"]
        frame = self._without(frame, backwards, "summary.csv", "an interval that runs backwards")
        slack = _ROUNDING * frame["value"].abs().clip(lower=1)
        outside = (frame["value"] < frame["low"] - slack) | (frame["value"] > frame["high"] + slack)
        frame = self._without(frame, outside, "summary.csv", "a value outside its own interval")
        frame = frame.drop_duplicates()
        twice = frame.duplicated([*KEY_COLUMNS, "operation", "metric"], keep=False)
        return self._without(frame, twice, "summary.csv", "two values for one figure")

    @cached_property
    def samples(self) -> pd.DataFrame:
        return self._table("samples.csv.gz", SAMPLE_COLUMNS, self._has("samples"))

    @cached_property
    def profiles(self) -> pd.DataFrame:
        expected = self._has("instruction_share_other") or self._has("time_share_other")
        return self._table("profiles.csv", PROFILE_COLUMNS, expected)

    @cached_property
    def symbols(self) -> pd.DataFrame:
        return self._table("symbols.csv", SYMBOL_COLUMNS, self._has("rom"))

    @cached_property
    def timeline(self) -> pd.DataFrame:
        return self._table("memory.csv.gz", TIMELINE_COLUMNS, expected=False)

    @cached_property
    def audit(self) -> pd.DataFrame:
        counts = self.summary.loc[self.summary["metric"].isin(AUDIT_METRICS.values()), "value"]
        return self._table("audit.csv", AUDIT_COLUMNS, expected=bool(counts.sum()))

    def load(self) -> None:
        """Read every file now, so that `problems` is complete."""
        for name in ("samples", "profiles", "symbols", "timeline", "audit"):
            getattr(self, name)

    def _has(self, metric: str) -> bool:
        return bool(self.summary.loc[self.summary["metric"] == metric, "value"].notna().any())

    def _table(self, name: str, columns: list[str], expected: bool) -> pd.DataFrame:
        path = self.folder / name
        try:
            frame = self._parse(path, columns)
        except FileNotFoundError:
            if expected:
                self.problems.append(f"{name} is missing, so what it held is left out. {_CURE}")
            frame = pd.DataFrame(columns=columns)
        except (OSError, EOFError, ValueError, zlib.error) as error:
            self.problems.append(f"{name} cannot be read ({str(error).strip()}). {_CURE}")
            frame = pd.DataFrame(columns=columns)
        except MemoryError:
            self.problems.append(
                f"{name} does not fit in memory, so what it holds is left out. Raise the limit "
                "(ulimit -v), or make the report on a larger machine."
            )
            frame = pd.DataFrame(columns=columns)
        bad = pd.Series(False, index=frame.index)
        for column in _NUMBERS.intersection(columns):
            values = frame[column].astype(float)
            bad |= ~np.isfinite(values) & (values.notna() | (column not in _MAY_BE_EMPTY))
            frame[column] = values
        return self._without(frame, bad, name, "something else where a number belongs")

    def _parse(self, path: Path, columns: list[str]) -> pd.DataFrame:
        data = _contents(path)
        # A file that was cut inside its last number would still parse, to a wrong figure.
        if data and not re.search(rb'([\r\n]|\W(ok|noisy)"?)\Z', data[-8:]):
            data = data[: data.rfind(b"\n") + 1]
            self.problems.append(f"{path.name} ends inside a line, which is left out. {_CURE}")
        skipped, delimiter, headings = _header(data, columns)
        names = [heading.strip() for heading in headings]
        parse = partial(
            pd.read_csv,
            sep=delimiter,
            skipinitialspace=names != headings,
            skiprows=skipped + 1,
            names=[name if name in columns else str(i) for i, name in enumerate(names)],
            usecols=columns,
            index_col=False,
            keep_default_na=False,
            skip_blank_lines=False,
            na_values={name: [""] for name in _NUMBERS},
        )
        counted = [name for name in columns if name in _NUMBERS]
        frame = None
        if delimiter == ",":  # As kembench writes it, and far faster to read.
            with suppress(ValueError):
                types = {name: float if name in counted else str for name in columns}
                frame = parse(io.BytesIO(data), dtype=types)
        typed = frame is None
        if frame is None:
            frame = parse(io.BytesIO(data), dtype=str)
        frame.index += skipped + 2  # The row's number in a spreadsheet.
        frame = frame.loc[frame["scheme"].ne("") & frame["implementation"].ne(""), columns].copy()
        if path.name == "summary.csv":
            for name in _KEYWORDS:
                frame[name] = frame[name].str.strip()
        if typed:
            frame[counted] = _typed_numbers(frame[counted], delimiter)
        return frame

    def _without(self, frame: pd.DataFrame, bad: pd.Series, name: str, why: str) -> pd.DataFrame:
        if bad.any():
            self.problems.append(
                f"{name} has {why} in {bad.sum()} of its rows, first in row "
                f"{bad.idxmax()}. Those rows are left out. {_CURE}"
            )
        return frame[~bad]


def _contents(path: Path) -> bytes:
    """Read in pieces, since one read of MAX_BYTES would reserve all of them."""
    buffer = io.BytesIO()
    with gzip.open(path) if path.suffix == ".gz" else path.open("rb") as stream:
        while piece := stream.read(1 << 20):
            buffer.write(piece)
            if buffer.tell() > MAX_BYTES:
                raise ValueError(f"it holds more than {MAX_BYTES >> 30} GiB")
    return buffer.getvalue()


def _header(data: bytes, columns: list[str]) -> tuple[int, str, list[str]]:
    """The number of lines above the header, its separator, and its cells in lower case."""
    start = data[:_HEADER_WITHIN]
    if b"\0" in start:
        raise ValueError("it is not UTF-8 text; a spreadsheet must save it as CSV UTF-8")
    missing = columns
    for index, line in enumerate(start.splitlines()):
        for delimiter in ",;\t|":
            cells = csv.reader([line.decode("utf-8-sig", "replace")], delimiter=delimiter)
            headings = [cell.lower() for cell in next(cells, [])]
            names = [heading.strip() for heading in headings]
            missing = min(missing, [name for name in columns if name not in names], key=len)
            if not missing:
                return index, delimiter, headings
    raise ValueError(f"its header lacks the columns {', '.join(missing)}")


def _typed_numbers(cells: pd.DataFrame, delimiter: str) -> pd.DataFrame:
    """Numbers as a spreadsheet saves them in any locale. What is no number becomes infinite."""
    texts = {text: text.strip() for text in pd.unique(cells.to_numpy().ravel()) if pd.notna(text)}
    unsigned = {text: re.sub("^[-−]", "", bare) for text, bare in texts.items() if bare}
    marks = numbers.decimal_marks(unsigned.values())
    if delimiter == "," and not any("," in text for text in texts):
        marks.add(".")
    values = dict.fromkeys(unsigned, math.inf)
    for text, bare in unsigned.items():
        try:
            digits, exponent, unit = numbers.split(bare)
        except ValueError:
            continue
        if not unit and numbers.readings(digits):
            try:
                value = numbers.value(digits, set(digits) & {*".,"} if exponent else marks, False)
            except ValueError as error:
                row = cells.eq(text).any(axis=1).idxmax()
                raise ValueError(f"in row {row}, {text!r} {error}") from None
            values[text] = float(f"{'-' * (bare != texts[text])}{value:.20f}e{exponent}")
    return cells.apply(lambda column: column.map(values))


def read(folder: Path) -> Results:
    """The run in `folder`. Raises only if there is nothing at all to show."""
    if folder.name in ("run.json", "summary.csv") and folder.is_file():
        folder = folder.parent
    if not any((folder / name).exists() for name in ("run.json", "summary.csv")):
        raise UsageError(_not_a_run(folder))
    problems: list[str] = []
    results = Results(folder, _read_run(folder / "run.json", problems), problems)
    _reconcile(results)
    if not results.info.entries:
        raise KembenchError(" ".join([f"{folder} holds no results that can be shown.", *problems]))
    return results


def _not_a_run(folder: Path) -> str:
    if not folder.exists():
        return f"{folder} does not exist. Name a folder that `kembench run` wrote."
    runs = sorted(folder.glob("*/run.json"), key=lambda path: path.stat().st_mtime)
    cure = f"The newest run in it is {runs[-1].parent}." if runs else "`kembench run` writes one."
    return f"{folder} is not a results folder: it has no run.json and no summary.csv. {cure}"


def _read_run(path: Path, problems: list[str]) -> RunInfo:
    unknown = Machine(cpu="an unrecorded machine", architecture="", system="")
    try:
        fields = json.loads(path.read_bytes())
        if not isinstance(fields, dict):
            raise ValueError("it is not a JSON object")
    except (OSError, ValueError, RecursionError) as error:
        why = error.strerror if isinstance(error, OSError) else error
        problems.append(f"run.json cannot be read ({why}), so the machine is unknown. {_CURE}")
        return RunInfo(machine=unknown)
    version = fields.get("format_version")
    if isinstance(version, int) and version > FORMAT_VERSION:
        problems.append(
            f"This folder has format version {version}, newer than this kembench's "
            f"{FORMAT_VERSION}. Only what fits version {FORMAT_VERSION} is shown: upgrade "
            "kembench before quoting it."
        )
    while True:
        try:
            return RunInfo.model_validate(fields)
        except ValidationError as error:
            first = error.errors()[0]
            where = ".".join(map(str, first["loc"]))
            problems.append(f"run.json: {where} is left out ({first['msg']}). {_CURE}")
            _discard(fields, first["loc"])
            fields.setdefault("machine", unknown)


def _discard(fields: dict[Any, Any], where: tuple[int | str, ...]) -> None:
    """Drop the smallest part of run.json that can go without changing the rest's meaning."""
    if len(where) > 1 and where[0] in ("entries", "schemes", "builds"):
        del fields[where[0]][where[1]]
    else:
        fields.pop(where[0], None)


def _reconcile(results: Results) -> None:
    """Make run.json and summary.csv speak of the same implementations."""
    run, summary = results.info, results.summary
    listed = {(entry.scheme, entry.implementation, entry.build): entry for entry in run.entries}
    for entry in run.entries:
        # Version 1.0.0, which had no `libraries`, called a library's code portable unexamined.
        old = "libraries" not in entry.model_fields_set
        if old and entry.keccak == "outside" and entry.kind == "portable":
            entry.kind = "unknown"
    measured = dict.fromkeys(summary[KEY_COLUMNS].itertuples(index=False, name=None))
    if strays := [key for key in measured if key not in listed]:
        results.problems.append(
            f"run.json does not describe {len(strays)} of the implementations in summary.csv, "
            "so they are shown but not ranked."
        )
        for key in strays:
            names = dict(zip(KEY_COLUMNS, key, strict=True))
            run.entries.append(Entry(**names).model_copy(update={"kind": UNRECORDED}))
    lost = [
        key for key, entry in listed.items() if entry.status == Status.OK and key not in measured
    ]
    if lost and measured and not run.interrupted:
        results.problems.append(
            f"summary.csv has no figures for {len(lost)} of the implementations in run.json, "
            f"first {' '.join(lost[0][:2])}. {_CURE}"
        )
