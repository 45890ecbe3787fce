"""Load what is compared: a stored run, or the values that a paper gives for one machine."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from kembench.analysis.published import library
from kembench.analysis.published.spreadsheet import Record, Spreadsheet
from kembench.analysis.report_data import ReportData
from kembench.analysis.rows import Row, derive, described
from kembench.catalogue.load import load as load_catalogue
from kembench.model import metrics, notes
from kembench.model.run import Entry, Quantity, TimingInfo
from kembench.results import app_file
from kembench.results.numbers import key
from kembench.results.read import Results, read
from kembench.util.errors import UsageError
from kembench.util.text import listing

VECTORISED = re.compile(r"avx2|avx(?![-_ ]?512)|aarch64|neon|vectori[sz]ed", re.IGNORECASE)
UNSTATED = "unstated"  # The implementation of a paper's row that names none.


@dataclass(eq=False)
class ComparedRun:
    name: str  # As the user would type it.
    argument: str  # What it was loaded from. A paper gives one ComparedRun for each machine.
    rows: list[Row]
    notes: list[str]
    data: ReportData | None = None  # None for a paper's values.
    citation: str = ""  # A paper's machine, title and tables.
    problems: list[str] = field(default_factory=list)
    letter: str = ""  # Its name in tables.

    @property
    def timing(self) -> TimingInfo | None:
        return self.data.results.info.timing if self.data else None


def load(source: Results | str) -> list[ComparedRun]:
    """`source` is a run, its folder or file, a CSV file, or published:NAME[/MACHINE]."""
    if isinstance(source, Results):
        return [_from_run(str(source.folder), source)]
    if source.lower().startswith("published:"):
        name, _, machine = source.partition(":")[2].strip().lower().partition("/")
        paper, path = library.paper(name)
        runs = _from_spreadsheet(f"published:{name}", source, Spreadsheet(path), paper)
        if machine and machine not in paper.machines:
            raise UsageError(f"There is no {source}. There are {listing(r.name for r in runs)}.")
        return [run for run in runs if not machine or run.name.endswith(f"/{machine}")]
    path = Path(source)
    in_run = path.name in ("run.json", "summary.csv") and path.with_name("run.json").exists()
    if path.is_dir() or in_run or app_file.is_one(path) or not (path.suffix or path.exists()):
        return [_from_run(source, read(path))]
    return _from_spreadsheet(source, source, Spreadsheet(path), library.Paper(citation=path.name))


def _from_run(argument: str, results: Results) -> ComparedRun:
    data, name = ReportData.of(results), str(Path(argument))
    remarks = [f"{name} was interrupted."] if results.info.interrupted else []
    return ComparedRun(name, argument, data.rows, remarks, data, problems=results.problems)


def _from_spreadsheet(
    name: str, argument: str, sheet: Spreadsheet, paper: library.Paper
) -> list[ComparedRun]:
    by_machine: dict[str, list[Record]] = {}
    given: dict[str, set[str]] = {}  # What any machine has of each scheme shows its primitive.
    for record in sheet.records:
        given.setdefault(record.cells["scheme"], set()).update(record.quantities)
        by_machine.setdefault(record.cells.get("machine", ""), []).append(record)
    remarks = list(paper.notes)
    if sheet.ignored:
        remarks.append(f"Columns of {name} that are not used: {listing(sheet.ignored, most=8)}.")
    runs = []
    for machine, records in by_machine.items():
        tables = listing(record.cells["table"] for record in records if "table" in record.cells)
        parts = [paper.machines.get(machine, machine), f"Source: {paper.citation}", tables]
        citation = ". ".join(filter(None, parts)) + "."
        rows = [_row(each, given[each.cells["scheme"]]) for each in records]
        _add_caveats(rows)
        full_name = f"{name}/{machine}" if machine else name
        runs.append(ComparedRun(full_name, argument, rows, remarks, citation=citation))
    return runs


def _add_caveats(rows: list[Row]) -> None:
    """Give a paper's rows what the catalogue says against the same scheme in the same category."""
    claims = {(key(each.scheme), each.info.category): each.info for each in load_catalogue()}
    for row in rows:
        if info := claims.get((key(row.scheme), row.info.category)):
            caveats = {"category_note": info.category_note, "broken": info.broken}
            caveats |= {"weakened": info.weakened, "warning": info.warning}
            row.info = row.info.model_copy(update=caveats)


def _row(record: Record, given: set[str]) -> Row:
    cells = record.cells
    implementation = cells.get("implementation", UNSTATED)
    entry = Entry(
        scheme=cells["scheme"],
        implementation=implementation,
        build="",
        kind="vectorised" if VECTORISED.search(implementation) else "portable",
        notes=[notes.PUBLISHED(text=cells["note"])] if "note" in cells else [],
    )
    digit = re.fullmatch(r"\D*([1-5])(?:[.,]0+)?", cells.get("category", ""))
    category = int(digit[1]) if digit else None
    row = Row(entry, described("", given, category=category, version=cells.get("version", "")))
    for quantity in record.quantities.values():
        row.add(quantity)
    for metric in ("time", "wall"):
        times = [time for name in row.summed if (time := row.get(metric, name))]
        if len(times) == len(row.summed) and len({time.unit for time in times}) == 1:
            total = sum(time.value or 0 for time in times)
            row.add(Quantity("", metrics.find(metric).total, total, times[0].unit))
    derive(row)
    return row
