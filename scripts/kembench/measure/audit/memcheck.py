"""Find the branches, addresses and divisions that depend on a secret, with Valgrind's memcheck."""

from pathlib import PurePath
from xml.etree import ElementTree

from kembench.build import frames
from kembench.build.frames import Frame
from kembench.measure import valgrind
from kembench.measure.audit.code import Disassembly, Division
from kembench.measure.audit.leaks import Leak
from kembench.measure.inputs import Inputs
from kembench.runner.benchmark import Benchmark
from kembench.util import paths

_OPTIONS = ["--tool=memcheck", "--xml=yes", "--xml-file=xml", "--error-limit=no", "--leak-check=no"]
_OPTIONS += ["--num-callers=30"]
# Otherwise a finding just after a branch gets the address of the branch.
_ON_AARCH64 = ["--vex-guest-chase=no"]
_KINDS = {"UninitCondition": "branch", "UninitValue": "address"}
_COPY_BYTES = 32  # As in profiling/breakpoints.c.
_MOST_BREAKPOINTS = 2048  # Of each of the two lists, which share profiling/breakpoints.h's room.


def _responsible_frame(error: ElementTree.Element, benchmark: Benchmark) -> Frame:
    """The innermost frame in the binary's own sources, so that memcmp is blamed on its caller."""
    for frame in error.findall("stack[1]/frame"):
        file, is_ours = frame.findtext("file", ""), frame.findtext("obj") == benchmark.runner.path
        if is_ours and not frames.SYSTEM_HEADER.search(file):
            # Assembly that gives its functions no size is known only by its file.
            name = frame.findtext("fn") or PurePath(file).stem or "(assembly)"
            return Frame(
                frames.short_name(name, benchmark.program), file, int(frame.findtext("line") or 0)
            )
    return Frame(frames.OUTSIDE)


def _is_runners(error: ElementTree.Element) -> bool:
    """The runner checks what a call returned, such as the length of a signature."""
    return PurePath(error.findtext("stack/frame/dir", "")).is_relative_to(paths.ROOT / "bench")


class Memcheck:
    """Collects what memcheck finds in one binary."""

    def __init__(self, benchmark: Benchmark, code: Disassembly, divisions: list[Division]) -> None:
        self._benchmark = benchmark
        self._watched = [each for each in divisions if each.can_be_watched][:_MOST_BREAKPOINTS]
        functions = code.called_functions()[:_MOST_BREAKPOINTS]
        numbers = [n for d in self._watched for n in (d.address, d.length, int(d.is_relative))]
        self._options = {
            "anchor": code.symboliser.address_of(frames.ROOT),
            "division_count": len(self._watched),
            "divisions": ",".join(map(str, numbers)),
            "function_count": len(functions),
            "functions": ",".join(map(str, functions)),
        }
        self.leaks: list[Leak] = []
        self.verdicts = dict.fromkeys(self._watched, "unreached")

    def run(self, operations: list[str]) -> None:
        """Memcheck reports each place once, under the first of the operations that reaches it."""
        inputs = Inputs.first(self._benchmark, operations)
        is_aarch64 = self._benchmark.program.toolchain.architecture == "aarch64"
        answers, files = valgrind.run(
            inputs, _OPTIONS + _ON_AARCH64 * is_aarch64, "audit", **self._options
        )
        report = ElementTree.fromstring(files["xml"])
        copies: dict[int, Division] = {}
        for division, answer in zip(self._watched, answers, strict=True):
            copies |= dict.fromkeys(range(answer["copy"], answer["copy"] + _COPY_BYTES), division)
            if answer["reached"] and self.verdicts[division] == "unreached":
                self.verdicts[division] = "public"

        found: dict[tuple[str, Frame], str] = {}
        operation = ""
        for element in report:
            if element.tag == "clientmsg":
                operation = element.findtext("text", "").strip()
            elif element.tag == "error" and (kind := _KINDS.get(element.findtext("kind", ""))):
                if copied := copies.get(int(element.findtext("stack/frame/ip", "0"), 16)):
                    self._add_division(copied, operation)
                elif not _is_runners(element):
                    frame = _responsible_frame(element, self._benchmark)
                    found.setdefault((kind, frame), operation)
        self.leaks += [Leak(name, kind, f.function, f.place) for (kind, f), name in found.items()]

    def _add_division(self, division: Division, operation: str) -> None:
        self.verdicts[division] = "secret"
        self.leaks.append(
            Leak(operation, "division", division.frame.function, division.frame.place)
        )
