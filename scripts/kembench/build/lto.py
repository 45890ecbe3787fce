"""Objects compiled with -flto, which hold intermediate code and no instructions."""

import subprocess
from pathlib import Path

from kembench.build.toolchain import Toolchain
from kembench.util.errors import KembenchError
from kembench.util.files import replacing

_LLVM_BITCODE = (b"BC\xc0\xde", b"\xde\xc0\x17\x0b")
_GCC_SECTION = b".gnu.lto_"


def is_intermediate(file: Path) -> bool:
    if file.suffix != ".o" or not file.exists():
        return False
    data = file.read_bytes()
    return data.startswith(_LLVM_BITCODE) or _GCC_SECTION in data


def machine_code(toolchain: Toolchain, file: Path) -> Path:
    """An object whose local symbols, constants and calls of the C library can be read."""
    if not file.is_relative_to(toolchain.folder) or not is_intermediate(file):
        return file
    compiled = file.with_suffix(".machine-code")
    if compiled.exists() and compiled.stat().st_mtime_ns > file.stat().st_mtime_ns:
        return compiled
    if file.read_bytes().startswith(_LLVM_BITCODE):
        options = ["-fno-lto", "-w", "-c", "-x", "ir"]
    else:
        options = ["-flto", "-r", "-nostdlib", "-flinker-output=nolto-rel"]
    with replacing(compiled) as scratch:
        command = [*toolchain.command, *toolchain.flags, *options, str(file), "-o", str(scratch)]
        done = subprocess.run(
            command, cwd=toolchain.folder, capture_output=True, errors="replace", check=False
        )
        if done.returncode != 0:
            raise KembenchError(
                f"{file.name} cannot be examined, since it does not compile to machine code "
                f"alone. Leave out -flto. The compiler said:\n{done.stderr[-1500:]}"
            )
    return compiled
