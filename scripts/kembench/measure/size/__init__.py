"""--measure size: the code and data of each operation, and of the whole scheme."""

from kembench.build import libraries
from kembench.measure.findings import add_cached
from kembench.measure.session import Measurement, Session
from kembench.measure.size import rom
from kembench.model import metrics, notes
from kembench.runner.benchmark import Benchmark
from kembench.util.hashing import digest


def _why_not(benchmark: Benchmark, used: list[libraries.Library]) -> str | None:
    if benchmark.program.spec.chooses_code:
        return (
            "the library chooses its code at run time, so the linker cannot tell what an "
            "operation uses"
        )
    if shared := libraries.shared(used):
        return (
            f"it has code in a shared library ({libraries.names(shared)}). "
            "A static library would be counted"
        )
    if benchmark.program.spec.outside_common_code and not used:
        return "its META.yml says that it runs outside the common code"
    return None


def _measure(session: Session) -> None:
    used = {each: libraries.called(each.program) for each in session.matrix.running}
    images = {
        each: rom.plan_images(each.program, each.operations, libraries.archives(used[each]))
        for each in used
        if not _why_not(each, used[each])
    }
    programs = (image.program for own in images.values() for image in own)
    session.matrix.build_programs(programs, "Linking each operation alone")

    def read(benchmark: Benchmark) -> None:
        noted = benchmark.entry.notes
        if reason := _why_not(benchmark, used[benchmark]):
            noted.append(notes.ROM_WITHHELD(reason=reason))
            return
        for image in images[benchmark]:
            image.program.require_built()
        method = f"size of {[digest(image.path) for image in images[benchmark]]}"
        add_cached(benchmark, method, lambda each: rom.read_images(each.program, images[each]))
        if used[benchmark]:
            noted.append(notes.ROM_WITH_LIBRARIES(libraries=libraries.names(used[benchmark])))

    session.each("size", "Sizing", read)


MEASUREMENT = Measurement(
    "size", _measure, order=30, scheme_metrics=metrics.named("rom", metrics.ROM)
)
