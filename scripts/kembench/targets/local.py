"""This machine, natively or through an emulator."""

import contextlib
import os
import platform
import shutil
import tempfile
from pathlib import Path

from kembench.model.machine import Machine
from kembench.targets import conditions, linux, macos
from kembench.targets.base import OUTPUT_BYTES, ProcessResult, Target
from kembench.targets.platform import own_architecture
from kembench.targets.process import run_process
from kembench.util import paths, sudo, tools

# Architecture, qemu's CPU and features: a Raspberry Pi 4, without SHA-3 instructions, and a Pi 2.
EMULATED = {
    "aarch64-linux": ("aarch64", "cortex-a72", ["asimd"]),
    "arm-linux": ("arm", "cortex-a7", ["neon"]),
}


class Local(Target):
    is_local = True
    jobs = os.cpu_count() or 1

    def __init__(self) -> None:
        self.machine = self._describe()
        paths.build_dir().mkdir(parents=True, exist_ok=True)
        self.folder = Path(tempfile.mkdtemp(prefix="run-", dir=paths.build_dir()))
        (self.folder / "scratch").mkdir()

    def _describe(self) -> Machine:
        if platform.system() == "Darwin":
            self.why_no_valgrind = "Valgrind does not run on current macOS."
            return macos.describe()
        self.valgrind = tools.find("valgrind") or ""
        self.why_no_valgrind = "" if self.valgrind else tools.missing("valgrind")
        return linux.describe(self, own_architecture())

    def install(self, binary: Path) -> str:
        return str(shutil.copy(binary, tempfile.mkdtemp(dir=self.folder)))

    def run(self, command: list[str], timeout: float, most: int = OUTPUT_BYTES) -> ProcessResult:
        reads_counter = any(word.startswith("core=") for word in command)  # Only timing is pinned.
        return run_process(command, timeout, self.folder / "scratch", most, as_root=reads_counter)

    def run_for_files(
        self, command: list[str], timeout: float
    ) -> tuple[ProcessResult, dict[str, str]]:
        with tempfile.TemporaryDirectory(dir=self.folder) as folder:
            result = run_process(command, timeout, Path(folder))
            return result, {x.name: x.read_text(errors="replace") for x in Path(folder).iterdir()}

    def read(self, *patterns: str) -> dict[str, str]:
        texts = {}
        for pattern in patterns:
            for path in sorted(Path("/").glob(pattern.lstrip("/"))):
                with contextlib.suppress(OSError), sudo.as_root():  # RAPL's files are root's.
                    texts[str(path)] = path.read_text(errors="replace")
        return texts

    def conditions(self) -> dict[str, str]:
        if self.machine.system == "Darwin":
            asked = [tools.answer("pmset", "-g"), tools.answer("pmset", "-g", "therm")]
            return conditions.of_macos("\n".join(asked))
        firmware = tools.answer("vcgencmd", "get_throttled")
        return conditions.of_linux(self) | conditions.of_raspberry_pi(firmware)

    def close(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)


class Emulated(Local):
    """Arm Linux under qemu-user."""

    is_local = False

    def __init__(self, name: str) -> None:
        self._name = name
        super().__init__()

    def _describe(self) -> Machine:
        architecture, cpu, features = EMULATED[self._name]
        self.emulator = [tools.require(f"qemu-{architecture}"), "-cpu", cpu]
        return Machine(
            cpu=f"{cpu.title()}, emulated by qemu-user",
            architecture=architecture,
            system="Linux",
            features=features,
            emulated=True,
            target=self._name,
        )

    def run(self, command: list[str], timeout: float, most: int = OUTPUT_BYTES) -> ProcessResult:
        return super().run([*self.emulator, *command], timeout, most)

    def conditions(self) -> dict[str, str]:
        return {}


TARGETS = {"local": lambda _: Local(), **dict.fromkeys(EMULATED, Emulated)}
