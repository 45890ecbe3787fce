"""--measure size."""

from pathlib import Path

from kembench.build import libraries
from kembench.build.content import digest
from kembench.contender import Contender, Failure
from kembench.measure import inspection
from kembench.measure.session import Session
from kembench.profiling import rom
from kembench.profiling.findings import Findings, cached


def _why_not(contender: Contender, used: list[libraries.Library]) -> str | None:
    if shared := libraries.shared(used):
        return (
            f"ROM is withheld: it has code in a shared library ({libraries.names(shared)}). "
            "A static library would be counted."
        )
    if contender.recipe.outside_common_code and not used:
        return "ROM is withheld: its META.yml says that it runs outside the common code."
    return None


def measure(session: Session) -> None:
    field = session.field
    used = {each: libraries.called(each.plan, each.program) for each in field.running}
    images = {
        each: rom.plan_images(each, libraries.archives(used[each]))
        for each in used
        if not _why_not(each, used[each])
    }
    logs: dict[Path, str] = {}
    for plan in field.plans:
        own = [image.path for each in images if each.plan is plan for image in images[each]]
        logs |= plan.graph.build(own, "Linking each operation alone")

    def find(contender: Contender) -> Findings:
        if reason := _why_not(contender, used[contender]):
            return Findings(notes=[reason])
        for image in images[contender]:
            if image.path in logs:
                raise Failure("build-failed", "it does not link alone", logs[image.path])
        method = f"size of {[digest(image.path) for image in images[contender]]}"
        findings = cached(contender, method, lambda each: rom.read_images(each, images[each]))
        if used[contender]:
            findings.notes.append(
                f"ROM includes what it uses of {libraries.names(used[contender])}."
            )
        return findings

    inspection.each(session, "size", "Sizing", find)


def finish(session: Session) -> None:
    inspection.fill_gaps(session, "size", {"rom": "bytes", "rom_with_common": "bytes"}, whole=True)
