"""adb://[serial]: an Android phone, through the system's adb."""

import subprocess
from pathlib import Path

from kembench.model.machine import Machine
from kembench.targets import conditions
from kembench.targets.base import ConnectionLost
from kembench.targets.remote import Remote
from kembench.targets.shell import Shell
from kembench.util import tools
from kembench.util.errors import KembenchError

_FOLDER = "/data/local/tmp"  # The one place where the shell user may both write and execute.
_PUSH_SECONDS = 300


def _call(command: list[str]) -> tuple[bool, str]:
    """Run adb. Returns whether it succeeded, and the last lines of its output or its error."""
    try:
        done = tools.run(command, timeout=_PUSH_SECONDS)
    except subprocess.TimeoutExpired:
        return False, "adb did not answer"
    said = done.stdout if done.returncode == 0 else done.stderr + done.stdout
    return done.returncode == 0, " ".join(said.splitlines()[-3:]).strip().rstrip(".")


class Adb(Remote):
    def __init__(self, address: str) -> None:
        adb, serial = tools.require("adb"), address.removeprefix("adb://")
        choice = ["-s", serial] if serial else []
        found, said = _call([adb, *choice, "get-serialno"])
        if not found:
            raise KembenchError(
                f"Cannot reach {address}: {said}. Allow USB or wireless debugging on the phone, "
                "and give a serial from `adb devices`, as in adb://SERIAL."
            )
        # Always give the serial, so that plugging in a second phone changes nothing.
        self._adb = [adb, "-s", serial or said.split()[-1]]
        super().__init__(Shell([*self._adb, "shell", "-T", "sh"], _FOLDER, address))

    def _describe(self) -> Machine:
        machine = super()._describe()
        chip, model, release = (
            self.output(f"getprop ro.{name}")
            for name in ("soc.model", "product.model", "build.version.release")
        )
        machine.cpu = ", ".join(filter(None, [machine.cpu, chip, model]))
        machine.os = f"Android {release}, {machine.os}"
        machine.virtual |= self.output("getprop ro.kernel.qemu") == "1"
        return machine

    def _copy(self, binary: Path, path: str) -> None:
        copied, said = _call([*self._adb, "push", str(binary), path])
        if not copied:
            raise ConnectionLost(f"Copying to {self.shell.name} failed: {said}.")

    def conditions(self) -> dict[str, str]:
        services = self.output("dumpsys thermalservice"), self.output("dumpsys battery")
        return super().conditions() | conditions.of_android(*services)


TARGETS = {"adb://[serial]": Adb}
