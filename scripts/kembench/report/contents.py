"""What a report holds, and in which order."""

from kembench.report import answer, setting
from kembench.report.document import Chapter, Document
from kembench.report.study import Study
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


def document(study: Study) -> Document:
    run = study.results.run
    chapters = [
        Chapter("The answer", [answer.table(study), fit.fit(study)]),
        Chapter(
            "Time",
            [
                speed.ranking(study),
                timing.input_dependent(study),
                speed.milliseconds(study),
                variants.builds(study),
            ],
            [
                speed.side_by_side(study),
                variants.vectorisation(study),
                timing.rejection(study),
                significance(study),
                timing.extremes(study),
                timing.intervals(study),
                timing.noise(study),
                timing.distribution(study),
                timing.energy(study),
            ],
        ),
        Chapter("Sizes", [sizes.wire(study)], [sizes.side_by_side(study)]),
        Chapter(
            "Memory",
            [memory.footprint(study)],
            [
                memory.ram(study),
                memory.rom(study),
                memory.rom_by_operation(study),
                memory.symbols(study),
            ],
        ),
        Chapter(
            "Profiles",
            [profile.overview(study)],
            [
                profile.operation_shares(study),
                profile.work_shares(study),
                *(profile.functions(study, basis) for basis in profile.BASES),
                profile.counts(study),
            ],
        ),
        Chapter("Constant time", [audit.counts(study)], [audit.findings(study)]),
        Chapter(
            "Encryption and failures",
            [variants.pke(study), variants.per_byte(study), sizes.failure_rates(study)],
        ),
        Chapter("What was run", [], [checks.entries(study)]),
    ]
    return Document(
        title="KEM benchmark",
        subtitle=setting.setting(study),
        warnings=setting.warnings(study),
        answer=answer.sentences(study),
        chapters=chapters,
        method=setting.method(study),
        provenance=setting.provenance(study),
        notes=run.notes + setting.entry_notes(study, of_profiles=False),
        key=answer.key(study),
    )
