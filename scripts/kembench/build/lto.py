"""Objects compiled with -flto, which hold intermediate code and no instructions."""

from pathlib import Path

from kembench.build.toolchain import Toolchain
from kembench.util import tools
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
    """The object compiled to machine code if need be, so that its symbols and bytes can be read."""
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
        done = tools.run(command, cwd=toolchain.folder)
        if done.returncode != 0:
            raise KembenchError(
                f"{file.name} cannot be examined, since it does not compile to machine code "
                f"alone. Leave out -flto. The compiler said:\n{done.stderr[-1500:]}"
            )
    return compiled
