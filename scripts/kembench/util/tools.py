"""Finding the programs that kembench runs, and saying how to install a missing one."""

import os
import shutil
import subprocess
import sys
import sysconfig
from functools import cache
from pathlib import Path

import yaml

from kembench.util import paths
from kembench.util.errors import KembenchError


def find(program: str) -> str | None:
    """Look on the PATH, then beside kembench itself, then where rustup and Homebrew install."""
    extra = [sysconfig.get_path("scripts"), str(Path.home() / ".cargo" / "bin")]
    if sys.platform == "darwin":
        extra += ["/usr/sbin", "/opt/homebrew/bin"]
        extra += ["/opt/homebrew/opt/llvm/bin", "/usr/local/opt/llvm/bin"]
    return shutil.which(program, path=os.pathsep.join([os.environ.get("PATH", ""), *extra]))


def answer(program: str, *arguments: str) -> str:
    """What a program prints, or nothing if it is not there."""
    if not (path := find(program)):
        return ""
    command = [path, *arguments]
    done = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
    return done.stdout.strip()


@cache
def _recipes() -> dict[str, dict[str, str]]:
    recipes: dict[str, dict[str, str]] = yaml.safe_load(
        (paths.ROOT / "platforms" / "tools.yml").read_bytes()
    )
    return recipes


def package_manager() -> str:
    if sys.platform == "darwin":
        return "brew"
    return "termux" if "TERMUX_VERSION" in os.environ else "apt"


def install_command(tool: str) -> str | None:
    return _recipes().get(tool, {}).get(package_manager())


def missing(program: str, tool: str | None = None) -> str:
    """What to tell a user who lacks `program`, which belongs to `tool`."""
    command = install_command(tool or program)
    cure = f"Install it with: {command}" if command else "Install it, or put it on the PATH."
    return f"{program} was not found. {cure}"


def require(program: str, tool: str | None = None) -> str:
    if path := find(program):
        return path
    raise KembenchError(missing(program, tool))
