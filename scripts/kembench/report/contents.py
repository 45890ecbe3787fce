"""The chapters of a report, and the rest of what it says."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from itertools import chain
from pathlib import Path
from types import ModuleType

from kembench.analysis.report_data import ReportData, primitives_of
from kembench.analysis.rows import TOTAL
from kembench.report import machines, method, setting
from kembench.report.document import Chapter, Document
from kembench.report.opening import best, findings, standing, trust
from kembench.report.tables import (
    app,
    audit,
    breakdown,
    checks,
    conformance,
    encryption,
    fit,
    inner_functions,
    libraries,
    load,
    memory,
    profile,
    security,
    sizes,
    speed,
    subject,
    symmetric,
    timing,
    variants,
)
from kembench.report.tables.common import TableSpec
from kembench.util.names import match_names, split

_LARGEST_DOWNLOAD = 20_000_000  # Bytes.
_RANKING = (
    "Rows are ranked only against rows of the same primitive, claimed category, kind of "
    "implementation and unit. A row's rank is 1 plus the number of rows whose 95% interval "
    "lies wholly below its own, so differences inside the uncertainty share a rank. A category "
    "is the designers' claim, not a finding of this benchmark."
)
# A chapter holds every @table of its modules, in the order in which they are defined.
CHAPTERS = {
    "Ranks and limits": [subject, fit],
    "Security and standing": [security],
    "Time": [speed, app, libraries, symmetric, variants, load, inner_functions, timing],
    "Sizes": [sizes],
    "Memory": [memory, breakdown],
    "Profiles": [profile],
    "Constant time": [audit],
    "Encryption and failures": [encryption],
    "What was run": [conformance, checks],
}


def _specs(modules: Iterable[ModuleType]) -> list[TableSpec]:
    return [x for module in modules for x in vars(module).values() if isinstance(x, TableSpec)]


def table_names() -> list[str]:
    return [spec.name for spec in _specs(chain([best], *CHAPTERS.values()))]


def match_tables(patterns: list[str]) -> list[str]:
    """The names that --tables selects. Each stands for that table of every primitive."""
    globs = ["*" if word.lower() == "all" else word for word in split(patterns)]
    return match_names([x.removesuffix("-signatures") for x in globs], table_names(), "table")


def _downloads(folder: Path) -> dict[str, bytes]:
    found = {}
    for path in (folder / "summary.csv", folder / "run.json"):
        with suppress(OSError):  # The report names a file that cannot be read.
            if path.stat().st_size <= _LARGEST_DOWNLOAD:
                found[path.name] = path.read_bytes()
    return found


def document(data: ReportData) -> Document:
    chapters = []
    for title, modules in CHAPTERS.items():
        specs = _specs(modules)
        main, details = (
            [spec.make(part) for spec in specs if spec.main == is_main for part in data.parts]
            for is_main in (True, False)
        )
        flames = breakdown.flame_charts(data) if breakdown in modules else []
        chapters.append(Chapter(title, main, details, flames))
    paragraphs = method.paragraphs(data, data.rows, with_machine=False)  # The subtitle names it.
    found = {k: v for part in data.parts for k, v in findings.findings(part).items()}
    status = {standing.HEADING: said} if (said := standing.sentences(data.rows)) else {}
    on_trust = {"Whether to trust it": trust.sentences(data)}
    return Document(
        title=setting.title(data.primitives, "benchmark"),
        subtitle=setting.subtitle(data),
        warnings=setting.warnings(data),
        findings=(found | status if data.subject.is_neutral else status | found) | on_trust,
        uncut=[*status, *on_trust],
        chapters=chapters,
        method=[_RANKING, *map("".join, paragraphs)],
        provenance=setting.provenance(data),
        notes=data.results.info.notes,
        command=trust.command(data),
        overview=[best.best.make(part) for part in data.parts],
        charts=[chart for part in data.parts if (chart := best.chart(part))],
        downloads=_downloads(data.results.folder),
    )


def of_machines(runs: dict[str, ReportData]) -> Document:
    """One report on several runs, each under its letter."""
    rows = [row for data in runs.values() for row in data.rows]
    parts = machines.SideBySide.of(runs, for_paper=False)
    times = [x for each in parts for x in each.of_columns("time", "Time of {}", _timed(each))]
    space = [x for each in parts for x in each.of_columns("memory", "Memory of {}", ["ram", "rom"])]
    shared = [replace(x.sizes().whole, baseline_rows=[]) for x in parts]
    of_schemes = [spec.make(x) for spec in (sizes.wire, *_specs([security])) for x in shared]
    overview = [x for each in parts for x in each.totals()] or times or space or of_schemes[:1]
    order = [table for each in parts for table in each.order()]
    chapters = {"Machines": [machines.machines(runs), *order], "Time": times, "Memory": space}
    chapters["Sizes, security and standing"] = [replace(x, setting="") for x in of_schemes]
    found = {standing.HEADING: said} if (said := standing.sentences(rows)) else {}
    uncut = [*found, "Whether to trust it"]
    found |= {each.part.title("Where the order differs"): each.on_order() for each in parts}
    for letter, data in runs.items():
        for heading, own in (x for part in data.parts for x in findings.findings(part).items()):
            if data.subject.schemes:
                found.setdefault(heading, []).extend(f"On {letter}, {each}" for each in own)
    found[uncut[-1]] = [f"{k}: {x}" for k, data in runs.items() for x in trust.sentences(data)]
    shown = {
        k: (data, [x for p in parts if k in p.runs for x in p.runs[k].rows])
        for k, data in runs.items()
    }
    names = {table.name for table in overview}
    return Document(
        title=setting.title(primitives_of(rows), f"benchmark on {len(runs)} machines"),
        subtitle=" ".join(f"{k}: {setting.subtitle(x, with_unit=False)}" for k, x in runs.items()),
        warnings=[f"{k}: {each}" for k, data in runs.items() for each in setting.warnings(data)],
        findings=found,
        uncut=uncut,
        chapters=[
            Chapter(k, [x for x in own if x.name not in names]) for k, own in chapters.items()
        ],
        method=[_RANKING, *map("".join, method.of_machines(shown))],
        provenance={k: f"{x.results.folder}. {setting.setting(x)}" for k, x in runs.items()},
        notes=[f"{k}: {note}" for k, data in runs.items() for note in data.results.info.notes],
        overview=overview,
    )


def _timed(part: machines.SideBySide) -> list[str]:
    return [*part.first.data.operations, TOTAL]
