"""One side of a comparison: a stored run, or one machine's figures from a paper."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from kembench.analysis import category_notes
from kembench.analysis.published import library
from kembench.analysis.published.spreadsheet import Record, Sheet
from kembench.analysis.rows import ReportData, Row, derive, rows_of
from kembench.model.primitive import KEM
from kembench.model.run import Entry, Quantity, RunInfo
from kembench.model.scheme import SchemeInfo
from kembench.report.setting import setting
from kembench.results.read import read
from kembench.util.errors import UsageError
from kembench.util.text import listing

VECTORISED = re.compile(r"avx2|avx(?![-_ ]?512)|aarch64|neon|vectori[sz]ed", re.IGNORECASE)
UNSTATED = "unstated"


@dataclass
class Side:
    name: str  # As the user would type it.
    description: str
    rows: list[Row]
    run: RunInfo | None = None  # None for figures from a paper.
    notes: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    source: str = ""  # The argument that it came from, which may give several sides.
    letter: str = ""


def load(argument: str) -> list[Side]:
    if argument.lower().startswith("published:"):
        name, _, machine = argument.partition(":")[2].strip().lower().partition("/")
        paper, path = library.paper(name)
        sides = _from_sheet(f"published:{name}", Sheet(path), paper)
        if machine and machine not in paper.machines:
            known = listing(side.name for side in sides)
            raise UsageError(f"There is no {argument}. There are {known}.")
        sides = [side for side in sides if not machine or side.name.endswith(f"/{machine}")]
    else:
        path = Path(argument)
        in_run = path.name in ("run.json", "summary.csv") and path.with_name("run.json").exists()
        if path.is_dir() or in_run or not (path.suffix or path.exists()):
            sides = [_from_run(path)]
        else:
            sides = _from_sheet(argument, Sheet(path), library.Paper(citation=path.name))
    for side in sides:
        side.source = argument
    category_notes.fill_in([row for side in sides for row in side.rows])
    return sides


def _from_run(folder: Path) -> Side:
    results = read(folder)
    data = ReportData(results, rows_of(results))
    run = results.info
    origin = ", ".join(
        filter(None, [run.started, run.commit and f"by kembench at commit {run.commit}"])
    )
    notes = [f"{folder} was interrupted."] if run.interrupted else []
    description = setting(data) + (f" Run {origin}." if origin else "")
    return Side(str(folder), description, data.rows, run, notes, results.problems)


def _from_sheet(name: str, sheet: Sheet, paper: library.Paper) -> list[Side]:
    by_machine: dict[str, list[Record]] = {}
    for record in sheet.records:
        by_machine.setdefault(record.facts.get("machine", ""), []).append(record)
    notes = list(paper.notes)
    if sheet.ignored:
        notes.append(f"Columns of {name} that are not used: {listing(sheet.ignored, most=8)}.")
    sides = []
    for machine, records in by_machine.items():
        tables = listing(record.facts["table"] for record in records if "table" in record.facts)
        said = [paper.machines.get(machine, machine), f"Source: {paper.citation}", tables]
        sides.append(
            Side(
                f"{name}/{machine}" if machine else name,
                ". ".join(filter(None, said)) + ".",
                list(map(_row, records)),
                notes=notes,
            )
        )
    return sides


def _row(record: Record) -> Row:
    facts = record.facts
    implementation = facts.get("implementation", UNSTATED)
    category = re.fullmatch(r"\D*([1-5])(?:[.,]0+)?", facts.get("category", ""))
    row = Row(
        Entry(
            scheme=facts["scheme"],
            implementation=implementation,
            build="",
            kind="vectorised" if VECTORISED.search(implementation) else "portable",
            notes=[facts["note"]] if "note" in facts else [],
        ),
        SchemeInfo(
            family="",
            category=int(category[1]) if category else None,
            version=facts.get("version", ""),
        ),
    )
    for figure in record.quantities.values():
        row.add(figure)
    for metric in ("time", "wall"):
        times = [time for name in KEM.operation_names if (time := row.get(metric, name))]
        if len(times) == len(KEM.operation_names) and len({time.unit for time in times}) == 1:
            total = sum(time.value or 0 for time in times)
            row.add(Quantity("", f"total_{metric}", total, times[0].unit))
    derive(row)
    return row
