"""Find what could make a binary's time depend on a secret: branches, addresses and divisions."""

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
_RUNNER_FOLDERS = [str(paths.ROOT / name) for name in ("bench", "platforms", "profiling", "common")]


class Leak(NamedTuple):
    """A row of audit.csv."""

    operation: str
    kind: str
    function: str
    place: str


def _responsible_frame(error: ElementTree.Element, benchmark: Benchmark) -> Frame:
    """The innermost frame in the binary's own sources, so that memcmp is blamed on its caller."""
    for frame in error.findall("stack[1]/frame"):
        file, is_ours = frame.findtext("file", ""), frame.findtext("obj") == benchmark.runner.path
        if is_ours and not frames.SYSTEM_HEADER.search(file):
            name = frames.short_name(frame.findtext("fn") or "(assembly)", benchmark.program)
            return Frame(name, file, int(frame.findtext("line") or 0))
    return Frame(frames.OUTSIDE)


def secret_dependent(benchmark: Benchmark, operations: list[str]) -> list[Leak]:
    """The branches and addresses that depend on a secret, by Valgrind's memcheck. It reports each
    place once, so a place is listed under the first operation that reaches it."""
    options = [*_OPTIONS, "--num-callers=30"]
    with valgrind.run(benchmark, options, "audit", operations) as (_, folder):
        report = ElementTree.parse(folder / "xml").getroot()
    found: dict[tuple[str, Frame], str] = {}
    operation = ""
    for element in report:
        if element.tag == "clientmsg":
            operation = element.findtext("text", "").strip()
        elif element.tag == "error" and (kind := _KINDS.get(element.findtext("kind", ""))):
            found.setdefault((kind, _responsible_frame(element, benchmark)), operation)
    return [Leak(name, kind, frame.function, frame.place) for (kind, frame), name in found.items()]


def divisions(benchmark: Benchmark, archives: list[Path]) -> list[Leak]:
    """The divisions in the linked code of the scheme and its static libraries, whether or not their
    operands are secret. Link-time optimisation moves code between functions, so the source file
    decides whose a division is."""
    toolchain, program = benchmark.program.toolchain, benchmark.program
    objdump = toolchain.tool("objdump")
    listing = binutils.output([objdump, "-d", "--no-show-raw-insn", program.executable])
    own = {
        frames.short_name(name, program)
        for name in symbols.names(toolchain, [*program.objects, *archives], defined=True)
    }
    sources, common = set(program.spec.sources), packages.locate(packages.COMMON)

    def is_own(stack: frames.Stack) -> bool:
        files = [Path(frame.file) for frame in stack]
        if files[0].is_relative_to(common) and files[0] not in sources:
            return False
        in_runner = str(files[-1].parent) in _RUNNER_FOLDERS
        return bool(sources.intersection(files)) or (stack[-1].function in own and not in_runner)

    stacks = frames.Symboliser(program).stacks(int(at, 16) for at in _DIVISION.findall(listing))
    found = {stack[0] for stack in stacks.values() if is_own(stack)}
    return sorted({Leak("", "division", frame.function, frame.place) for frame in found})


def audited_operations(benchmark: Benchmark) -> list[str]:
    """By default only the operations whose one secret is the secret key. In the others most schemes
    branch on public seeds from randombytes, which the audit would take for secrets."""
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
