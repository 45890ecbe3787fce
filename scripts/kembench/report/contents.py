"""What a report holds, and in which order."""

from kembench.analysis.report_data import ReportData
from kembench.report import answer, setting
from kembench.report.document import Chapter, Document
from kembench.report.tables import (
    audit,
    checks,
    fit,
    memory,
    profile,
    sizes,
    speed,
    timing,
    variants,
)
from kembench.report.tables.significance import significance


def document(data: ReportData) -> Document:
    run = data.results.info
    chapters = [
        Chapter("The answer", [answer.table(data), fit.fit(data)]),
        Chapter(
            "Time",
            [
                speed.ranking(data),
                timing.input_dependent(data),
                speed.milliseconds(data),
                variants.builds(data),
            ],
            [
                speed.side_by_side(data),
                variants.vectorisation(data),
                timing.rejection(data),
                significance(data),
                timing.extremes(data),
                timing.intervals(data),
                timing.noise(data),
                timing.distribution(data),
                timing.energy(data),
            ],
        ),
        Chapter("Sizes", [sizes.wire(data)], [sizes.side_by_side(data)]),
        Chapter(
            "Memory",
            [memory.footprint(data)],
            [
                memory.ram(data),
                memory.rom(data),
                memory.rom_by_operation(data),
                memory.symbols(data),
            ],
        ),
        Chapter(
            "Profiles",
            [profile.overview(data)],
            [
                profile.operation_shares(data),
                profile.work_shares(data),
                *(profile.functions(data, basis) for basis in profile.BASES),
                profile.counts(data),
            ],
        ),
        Chapter("Constant time", [audit.counts(data)], [audit.findings(data)]),
        Chapter(
            "Encryption and failures",
            [variants.pke(data), variants.per_byte(data), sizes.failure_rates(data)],
        ),
        Chapter("What was run", [], [checks.entries(data)]),
    ]
    return Document(
        title="KEM benchmark",
        subtitle=setting.setting(data),
        warnings=setting.warnings(data),
        answer=answer.sentences(data),
        chapters=chapters,
        method=setting.method(data),
        provenance=setting.provenance(data),
        notes=run.notes + setting.entry_notes(data, of_profiles=False),
        key=answer.key(data),
    )
