"""From the text of --target to a target."""

from kembench.targets.adb import Adb
from kembench.targets.base import Target
from kembench.targets.local import EMULATED, Emulated, Local
from kembench.targets.ssh import Ssh
from kembench.util.errors import UsageError


def connect(name: str) -> Target:
    if name == "local":
        return Local()
    if name in EMULATED:
        return Emulated(name)
    if name.startswith("ssh://"):
        return Ssh(name)
    if name.startswith("adb://"):
        return Adb(name)
    raise UsageError(
        f"Unknown target '{name}'. Use local, ssh://[user@]host, adb://[serial], or "
        f"{' or '.join(EMULATED)} under qemu."
    )
