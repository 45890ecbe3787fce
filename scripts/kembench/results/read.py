"""Open a results folder. Damaged files and rows are left out and named, and the rest is kept."""

import io
import json
import math
import re
import tempfile
import zlib
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from pydantic import ValidationError

from kembench.model import metrics
from kembench.model.machine import Machine
from kembench.model.run import FORMAT_VERSION, Entry, RunInfo
from kembench.model.status import Status
from kembench.results import app_file, app_run, columns, numbers, upgrade
from kembench.results.columns import KEY_COLUMNS
from kembench.results.sheet import Sheet, contents
from kembench.results.write import Writer
from kembench.util.errors import KembenchError, UsageError

MAX_BYTES = 1 << 30  # Of one file, unpacked. A default run's largest is about 30 MB.
UNRECORDED = "unrecorded"  # The kind of an implementation that run.json does not describe.

_ROUNDING = 1e-6  # summary.csv keeps seven digits.
_CURE = "Copy it again from where the run was made, or repeat the run."


class _FileLayout(NamedTuple):
    """The columns of one CSV file of the folder."""

    columns: list[str]
    numeric: Sequence[str] = ()
    optional: Sequence[str] = ()  # Columns that the file may lack, or leave empty.


_SAMPLE_NUMBERS = columns.SAMPLE_COLUMNS[4:]
_LAYOUTS = {
    "summary.csv": _FileLayout(columns.SUMMARY_COLUMNS, ["value", "low", "high"]),
    "samples.csv.gz": _FileLayout(
        columns.SAMPLE_COLUMNS,
        _SAMPLE_NUMBERS,
        optional=[name for name in _SAMPLE_NUMBERS if name not in ("slice", "value", "kept")],
    ),
    "profiles.csv": _FileLayout(columns.PROFILE_COLUMNS, ["self", "inclusive"]),
    "symbols.csv": _FileLayout(columns.SYMBOL_COLUMNS, ["bytes"]),
    "memory.csv.gz": _FileLayout(columns.TIMELINE_COLUMNS, columns.TIMELINE_COLUMNS[4:]),
    "stack.csv": _FileLayout(columns.STACK_COLUMNS, ["depth", "bytes"]),
    "flames.csv.gz": _FileLayout(columns.FLAME_COLUMNS, columns.FLAME_COLUMNS[4:8]),
    "heap.csv": _FileLayout(columns.HEAP_COLUMNS, ["bytes", "blocks"], optional=["blocks"]),
    "static.csv": _FileLayout(columns.SYMBOL_COLUMNS, ["bytes"]),
    "leftovers.csv": _FileLayout(columns.LEFTOVER_COLUMNS, ["bytes"]),
    "audit.csv": _FileLayout(columns.AUDIT_COLUMNS, optional=["verdict", "reason"]),
    "conformance.csv": _FileLayout(columns.CONFORMANCE_COLUMNS, columns.CONFORMANCE_COLUMNS[5:]),
}
_MAY_BE_EMPTY = ("value", "low", "high")
_FRACTIONAL = (*_MAY_BE_EMPTY, "self", "inclusive", "latency", "drift", "ratio", "ns")


@dataclass(repr=False)
class Results:
    """One stored run: its run.json as `info`, and each of its CSV files as a DataFrame.

    A file is read when first asked for, and gives an empty DataFrame if it is absent. `problems`
    names whatever could not be read so far."""

    folder: Path
    info: RunInfo
    problems: list[str] = field(default_factory=list)

    def __repr__(self) -> str:
        facts = [f"{len(self.info.entries)} entries", self.info.machine.cpu]
        facts += [f"{len(self.problems)} problems"] if self.problems else []
        return f"<Results {self.folder}: {', '.join(facts)}>"

    @cached_property
    def summary(self) -> pd.DataFrame:
        name = "summary.csv"
        frame = self._table(name, expected=True)
        frame = self._without(
            frame, frame.low > frame.high, name, "an interval that runs backwards"
        )
        slack = _ROUNDING * frame.value.abs().clip(lower=1)
        outside = (frame.value < frame.low - slack) | (frame.value > frame.high + slack)
        frame = self._without(frame, outside, name, "a value outside its own interval")
        frame = frame.drop_duplicates()
        twice = frame.duplicated([*KEY_COLUMNS, "operation", "metric"], keep=False)
        return self._without(frame, twice, name, "two values for one metric").reset_index(drop=True)

    @cached_property
    def samples(self) -> pd.DataFrame:
        frame = self._table("samples.csv.gz", self._has("samples"))
        return upgrade.samples(frame).reset_index(drop=True)

    @cached_property
    def profiles(self) -> pd.DataFrame:
        return self._table("profiles.csv", self._has("instruction_share_other", "time_share_other"))

    @cached_property
    def symbols(self) -> pd.DataFrame:
        return self._table("symbols.csv", self._has("rom"))

    @cached_property
    def timeline(self) -> pd.DataFrame:
        return self._table("memory.csv.gz", expected=False)

    @cached_property
    def stack(self) -> pd.DataFrame:
        return self._table("stack.csv", expected=(self.folder / "flames.csv.gz").exists())

    @cached_property
    def flames(self) -> pd.DataFrame:
        return self._table("flames.csv.gz", expected=False)

    @cached_property
    def heap(self) -> pd.DataFrame:
        return self._table("heap.csv", expected=False)

    @cached_property
    def static(self) -> pd.DataFrame:
        return self._table("static.csv", expected=False)

    @cached_property
    def leftovers(self) -> pd.DataFrame:
        counts = self.summary.value[self.summary.metric == metrics.SECRET_BYTES_LEFT]
        return self._table("leftovers.csv", expected=bool(counts.sum()))

    @cached_property
    def audit(self) -> pd.DataFrame:
        names = [each.name for each in metrics.FINDINGS.values()]
        counts = self.summary.value[self.summary.metric.isin(names)]
        return self._table("audit.csv", expected=bool(counts.sum()))

    @cached_property
    def conformance(self) -> pd.DataFrame:
        return self._table("conformance.csv", self._has("vectors_passed"))

    def load(self) -> None:
        """Read every file now, so that `problems` is complete."""
        for name, member in vars(Results).items():
            if isinstance(member, cached_property):
                getattr(self, name)

    def _has(self, *names: str) -> bool:
        return bool(self.summary.value[self.summary.metric.isin(names)].notna().any())

    def _table(self, name: str, expected: bool) -> pd.DataFrame:
        """The file's undamaged rows, indexed by the numbers that a spreadsheet would give them."""
        layout = _LAYOUTS[name]
        frame = pd.DataFrame(columns=layout.columns)
        try:
            frame = self._parse(self.folder / name, layout)
        except FileNotFoundError:
            if expected:
                self.problems.append(f"{name} is missing, so what it held is left out. {_CURE}")
        except (OSError, EOFError, ValueError, zlib.error) as error:
            self.problems.append(f"{name} cannot be read ({str(error).strip()}). {_CURE}")
        except MemoryError:
            self.problems.append(
                f"{name} does not fit in memory, so what it holds is left out. Raise the limit "
                "(ulimit -v), or make the report on a larger machine."
            )
        numeric = [column for column in layout.numeric if column in frame]
        bad = pd.Series(False, index=frame.index)
        for column in numeric:
            frame[column] = values = frame[column].astype(float)
            required = column not in (*_MAY_BE_EMPTY, *layout.optional)
            bad |= ~np.isfinite(values) & (values.notna() | required)
        frame = self._without(frame, bad, name, "something else where a number belongs")
        return frame.assign(**{n: _integers(frame[n]) for n in numeric if n not in _FRACTIONAL})

    def _parse(self, path: Path, layout: _FileLayout) -> pd.DataFrame:
        data = contents(path, MAX_BYTES)
        # A file that was cut inside its last number would still parse, to a wrong value.
        if data and not re.search(rb'([\r\n]|\W(ok|noisy)"?)\Z', data[-8:]):
            data = data[: data.rfind(b"\n") + 1]
            self.problems.append(f"{path.name} ends inside a line, which is left out. {_CURE}")
        required = [name for name in layout.columns if name not in layout.optional]
        sheet = Sheet(data, lambda cells: [x for x in required if x not in map(str.lower, cells)])
        with suppress(ValueError):
            return _as_written(sheet, layout)
        names = [heading.lower() for heading in sheet.header]
        present = [name for name in layout.columns if name in names]
        positions = [names.index(name) for name in present]
        rows = {
            number: [cells[at] if at < len(cells) else "" for at in positions]
            for number, cells in sheet.body()
        }
        frame = pd.DataFrame.from_dict(rows, "index", columns=present)
        frame = frame.astype(str).query("scheme != '' and implementation != ''")
        numeric = [name for name in layout.numeric if name in present]
        return frame.assign(**_typed_numbers(frame[numeric], sheet))

    def _without(self, frame: pd.DataFrame, bad: pd.Series, name: str, why: str) -> pd.DataFrame:
        if bad.any():
            self.problems.append(
                f"{name} has {why} in {bad.sum()} of its rows, first in row "
                f"{bad.idxmax()}. Those rows are left out. {_CURE}"
            )
        return frame[~bad]


def _integers(values: pd.Series) -> pd.Series:
    """A column of whole numbers as integers, which are nullable if some cells are empty."""
    if (values % 1 > 0).any() or (values.abs() > 2**53).any():
        return values
    return values.astype("Int64" if values.hasnans else "int64")


def _as_written(sheet: Sheet, layout: _FileLayout) -> pd.DataFrame:
    """A file that is still as kembench wrote it, which pandas reads far faster than any other."""
    in_order = [name for name in layout.columns if name in sheet.header]
    if (sheet.header_line, sheet.delimiter, sheet.header) != (1, ",", in_order):
        raise ValueError("The header was changed.")
    frame = pd.read_csv(
        io.BytesIO(sheet.data),
        header=0,
        names=in_order,
        usecols=in_order,
        dtype={name: float if name in layout.numeric else str for name in layout.columns},
        index_col=False,
        keep_default_na=False,
        skip_blank_lines=False,
        na_values={name: [""] for name in layout.numeric},
    )
    frame.index += 2
    texts = (frame[name].unique() for name in frame if name not in layout.numeric)
    if any(text != text.strip() for column in texts for text in column):
        raise ValueError("Cells were padded.")
    return frame[frame["scheme"].ne("") & frame["implementation"].ne("")].copy()


def _typed_numbers(cells: pd.DataFrame, sheet: Sheet) -> pd.DataFrame:
    """Numbers as a spreadsheet saves them in any locale. What is no number becomes infinite."""
    unsigned = {x: re.sub("^[-−]", "", x) for x in pd.unique(cells.to_numpy().ravel()) if x}
    marks = sheet.decimal_marks(unsigned.values())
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
            values[text] = float(f"{'-' * (bare != text)}{value:.20f}e{exponent}")
    return cells.apply(lambda column: column.map(values))


def read(folder: Path) -> Results:
    """The run in `folder`, or in the app's file. Raises only if there is nothing at all to show."""
    if folder.name in ("run.json", "summary.csv") and folder.is_file():
        folder = folder.parent
    elif app_file.is_one(folder):
        return _from_app(folder)
    if not any((folder / name).exists() for name in ("run.json", "summary.csv")):
        raise UsageError(_not_a_run(folder))
    problems: list[str] = []
    results = Results(folder, _read_run(folder / "run.json", problems), problems)
    _reconcile(results)
    if not results.info.entries:
        raise KembenchError(" ".join([f"{folder} holds no results that can be shown.", *problems]))
    return results


def _from_app(file: Path) -> Results:
    """The file is only read. Its reports go to a folder beside it."""
    unpacked = app_run.unpack(app_file.load(file))
    with tempfile.TemporaryDirectory() as scratch:
        if problems := Writer(Path(scratch)).save(*unpacked):
            raise KembenchError(problems[0])
        results = read(Path(scratch))
        results.load()
    results.folder = file.with_name(f"{file.stem}-report")
    return results


def _not_a_run(folder: Path) -> str:
    if not folder.exists():
        return f"{folder} does not exist. Name a folder that `kembench run` wrote."
    if folder.is_file():
        return f"{folder} is neither a results folder nor a file that the app saved."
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
    upgrade.run_json(fields)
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
    """Give each implementation in summary.csv an entry, and name those that have no values."""
    run, summary = results.info, results.summary
    listed = {entry.key: entry for entry in run.entries}
    measured = dict.fromkeys(summary[KEY_COLUMNS].itertuples(index=False, name=None))
    if unlisted := [key for key in measured if key not in listed]:
        results.problems.append(
            f"run.json does not describe {len(unlisted)} of the implementations in summary.csv, "
            "so they are shown but not ranked."
        )
        for key in unlisted:
            names = dict(zip(KEY_COLUMNS, key, strict=True))
            run.entries.append(Entry(**names).model_copy(update={"kind": UNRECORDED}))
    lost = [
        key for key, entry in listed.items() if entry.status == Status.OK and key not in measured
    ]
    if lost and measured and not run.interrupted:
        results.problems.append(
            f"summary.csv has no values for {len(lost)} of the implementations in run.json, "
            f"first {' '.join(lost[0][:2])}. {_CURE}"
        )
