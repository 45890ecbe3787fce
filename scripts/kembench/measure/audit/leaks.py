"""What could make a binary's time depend on a secret: branches, addresses and divisions."""

import re
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

from kembench.build import binutils, libraries, symbols
from kembench.catalogue import packages
from kembench.measure import frames, valgrind
from kembench.measure.findings import Findings
from kembench.measure.frames import Frame
from kembench.model.primitive import operation_of
from kembench.model.run import Quantity
from kembench.model.status import Status
from kembench.results.columns import AUDIT_METRICS
from kembench.runner.benchmark import Benchmark
from kembench.util import paths

_OPTIONS = ["--tool=memcheck", "--xml=yes", "--xml-file=xml", "--error-limit=no", "--leak-check=no"]
_KINDS = {"UninitCondition": "branch", "UninitValue": "address"}
_DIVISION = re.compile(
    r"^\s*([0-9a-f]+):\s+(?:(?:i?div[bwlq]?|[us]div|v?div[sp][sd]|fdiv)\s"
    r"|(?:call|bl|blx)q?\s.*<_?__(?:aeabi_)?u?[il]?(?:div|mod)\w*>)",
    re.MULTILINE,
)
_HARNESS_FOLDERS = [
    str(paths.ROOT / name) for name in ("bench", "platforms", "profiling", "common")
]


class Leak(NamedTuple):
    """A row of audit.csv."""

    operation: str
    kind: str
    function: str
    place: str


def _culprit(error: ElementTree.Element, benchmark: Benchmark) -> Frame:
    """The innermost frame in the binary's own sources: memcmp is the fault of its caller."""
    for frame in error.findall("stack[1]/frame"):
        file, is_ours = frame.findtext("file", ""), frame.findtext("obj") == benchmark.runner.path
        if is_ours and not frames.SYSTEM_HEADER.search(file):
            name = frames.short_name(frame.findtext("fn") or "(assembly)", benchmark.program)
            return Frame(name, file, int(frame.findtext("line") or 0))
    return Frame(frames.OUTSIDE)


def secret_dependent(benchmark: Benchmark, operations: list[str]) -> list[Leak]:
    """Memcheck reports a place once, so it stands under the first operation to reach it."""
    with valgrind.run(benchmark, [*_OPTIONS, "--num-callers=30"], "audit", operations) as (
        _,
        folder,
    ):
        report = ElementTree.parse(folder / "xml").getroot()
    found: dict[tuple[str, Frame], str] = {}
    operation = ""
    for element in report:
        if element.tag == "clientmsg":
            operation = element.findtext("text", "").strip()
        elif element.tag == "error" and (kind := _KINDS.get(element.findtext("kind", ""))):
            found.setdefault((kind, _culprit(element, benchmark)), operation)
    return [Leak(name, kind, frame.function, frame.place) for (kind, frame), name in found.items()]


def divisions(benchmark: Benchmark, archives: list[Path]) -> list[Leak]:
    """In the code of the scheme and of its static libraries, as linked. Their operands may well be
    public. Link-time optimisation moves code between functions, so its source file decides."""
    toolchain, program = benchmark.program.toolchain, benchmark.program
    listing = binutils.output(
        [toolchain.tool("objdump"), "-d", "--no-show-raw-insn", program.executable]
    )
    own = {
        frames.short_name(name, benchmark.program)
        for name in symbols.names(toolchain, [*program.objects, *archives], defined=True)
    }
    sources, common = set(benchmark.program.spec.sources), packages.locate(packages.COMMON)

    def is_own(stack: frames.Stack) -> bool:
        files = [Path(frame.file) for frame in stack]
        if files[0].is_relative_to(common) and files[0] not in sources:
            return False
        in_harness = str(files[-1].parent) in _HARNESS_FOLDERS
        return bool(sources.intersection(files)) or (stack[-1].function in own and not in_harness)

    stacks = frames.Symboliser(benchmark.program).stacks(
        int(at, 16) for at in _DIVISION.findall(listing)
    )
    found = {stack[0] for stack in stacks.values() if is_own(stack)}
    return sorted({Leak("", "division", frame.function, frame.place) for frame in found})


def audited_operations(benchmark: Benchmark) -> list[str]:
    """Most schemes branch on public seeds from randombytes, which would pass for secrets."""
    if benchmark.program.spec.audit_everything:
        return benchmark.all_operations
    return [name for name in benchmark.all_operations if operation_of(name).always_audited]


def audit(benchmark: Benchmark) -> Findings:
    used = libraries.called(benchmark.program)
    findings, leaks = Findings(), divisions(benchmark, libraries.archives(used))
    checked = ["division"]
    if shared := libraries.shared(used):
        checked = []
        findings.notes.append(f"Divisions in {libraries.names(shared)} were not audited.")
    if valgrind.why_not(benchmark.runner.target) is None:
        try:
            leaks = secret_dependent(benchmark, audited_operations(benchmark)) + leaks
            checked += ["branch", "address"]
            findings.audited = audited_operations(benchmark)
        except valgrind.CannotRun as reason:
            findings.notes.append(f"Branches and addresses were not audited: {reason}.")
    findings.tables["audit.csv"] = [list(leak) for leak in leaks]
    findings.quantities = [
        Quantity("", metric, sum(leak.kind == kind for leak in leaks), "count")
        if kind in checked
        else Quantity("", metric, None, "count", Status.UNSUPPORTED)
        for kind, metric in AUDIT_METRICS.items()
    ]
    return findings
