"""Read a binary's instructions for the audit: its divisions, and the functions that it calls."""

import re
from dataclasses import dataclass
from pathlib import Path

from kembench.build import disassembly, frames, symbols
from kembench.build.frames import Frame
from kembench.build.plan import Program
from kembench.catalogue import packages
from kembench.util import paths

# An instruction, with the address of the next.
_DIVISION = re.compile(
    r"^\s*([0-9a-f]+):\s+((?:i?div[bwlq]?|[us]div|v?div[sp][sd]|fdiv)\s.*"
    r"|(?:call|bl|blx)q?\s.*<_?__(?:aeabi_)?u?[il]?(?:div|mod)\w*>.*)(?=\s+(?:.*:\s+)??([0-9a-f]+):)",
    re.MULTILINE,
)
# The divisions that profiling/breakpoints.c can watch: those with an integer result.
_WATCHED = {"x86_64": re.compile(r"i?div[bwlq]?\s|call"), "aarch64": re.compile(r"[us]div")}
_CALL = re.compile(r":\s+(?:callq?|bl)\s+(?:0x)?([0-9a-f]+) <")
_RUNNER_FOLDERS = [paths.ROOT / name for name in ("bench", "platforms", "profiling", "common")]
_RUNNER_FOLDERS += (paths.ROOT / "bench").iterdir()


@dataclass(frozen=True)
class Division:
    frame: Frame
    address: int
    length: int
    is_relative: bool  # It ends with a distance from itself.
    can_be_watched: bool


class Disassembly:
    def __init__(self, program: Program, archives: list[Path]) -> None:
        self._program, self._archives = program, archives
        self.symboliser = frames.Symboliser(program)
        self._listing = disassembly.listing(program)

    def _defined(self, files: list[Path]) -> set[str]:
        return set(symbols.names(self._program.toolchain, files, defined=True))

    def divisions(self) -> list[Division]:
        """Those in the scheme and its static libraries. Link-time optimisation moves code between
        functions, so the source file decides whose a division is."""
        program = self._program
        names = self._defined([*program.objects, *self._archives])
        own = {frames.short_name(name, program) for name in names}
        sources, common = set(program.spec.sources), packages.locate(packages.COMMON)

        def is_own(stack: frames.Stack) -> bool:
            files = [Path(frame.file) for frame in stack]
            if files[0].is_relative_to(common) and files[0] not in sources:
                return False
            in_runner = files[-1].parent in _RUNNER_FOLDERS
            return bool(sources.intersection(files)) or (
                stack[-1].function in own and not in_runner
            )

        found = {int(at, 16): (text, end) for at, text, end in _DIVISION.findall(self._listing)}
        stacks = self.symboliser.stacks(found)
        watched = _WATCHED.get(program.toolchain.architecture)
        return [
            Division(
                frame=stacks[address][0],
                address=address,
                length=int(end, 16) - address,
                is_relative=text.startswith("call") or "(%rip)" in text,
                can_be_watched=bool(watched and watched.match(text)),
            )
            for address, (text, end) in found.items()
            if is_own(stacks[address])
        ]

    def called_functions(self) -> list[int]:
        """The addresses of the functions of the scheme and of the common code that are called."""
        if self._program.toolchain.architecture not in _WATCHED:
            return []
        ours = self._defined([*self._program.objects, *self._program.common])
        targets = sorted({int(at, 16) for at in _CALL.findall(self._listing)})
        return [at for at in targets if self.symboliser.symbol_at(at) in ours]
