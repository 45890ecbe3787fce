"""Find and run external programs, and say how to install a missing one."""

import os
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from kembench.util import paths
from kembench.util.errors import KembenchError


def find(program: str) -> str | None:
    """A program's path: on the PATH, beside kembench, or where rustup and Homebrew install."""
    extra = [sysconfig.get_path("scripts"), str(Path.home() / ".cargo" / "bin")]
    if sys.platform == "darwin":
        extra += ["/usr/sbin", "/opt/homebrew/bin"]
        extra += ["/opt/homebrew/opt/llvm/bin", "/usr/local/opt/llvm/bin"]
    return shutil.which(program, path=os.pathsep.join([os.environ.get("PATH", ""), *extra]))


def untranslated(environment: Mapping[str, str] = os.environ) -> dict[str, str]:
    """The environment for a tool whose output is parsed."""
    return {**environment, "LC_ALL": "C"}


def run(
    command: Sequence[str | Path], stdin: str = "", **options: Any
) -> subprocess.CompletedProcess[str]:
    """Run a trusted tool and capture its text, whatever its exit status. `options` are those of
    subprocess.run. Output that holds file names needs errors="surrogateescape"."""
    options = {"errors": "replace", **options, "env": untranslated(options.get("env", os.environ))}
    return subprocess.run(command, input=stdin, capture_output=True, check=False, **options)


def answer(program: str, *arguments: str) -> str:
    """What a program prints, or an empty string if it is not installed."""
    return run([path, *arguments]).stdout.strip() if (path := find(program)) else ""


def package_manager() -> str:
    if sys.platform == "darwin":
        return "brew"
    return "termux" if "TERMUX_VERSION" in os.environ else "apt"


def install_command(tool: str) -> str | None:
    commands: dict[str, str] = paths.read_yaml("platforms/tools.yml").get(tool, {})
    return commands.get(package_manager())


def missing(program: str, tool: str | None = None) -> str:
    """What to tell a user who lacks `program`, which belongs to `tool`."""
    command = install_command(tool or program)
    cure = f"Install it with: {command}" if command else "Install it, or put it on the PATH."
    return f"{program} was not found. {cure}"


def require(program: str, tool: str | None = None) -> str:
    if path := find(program):
        return path
    raise KembenchError(missing(program, tool))
