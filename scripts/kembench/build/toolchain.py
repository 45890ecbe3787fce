"""A compiler with its flags, and everything that differs between compilers and systems."""

import os
import re
import shlex
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, replace
from importlib.util import find_spec
from pathlib import Path

from kembench.build import stamps
from kembench.build.ninja import first_error
from kembench.model.run import BuildInfo
from kembench.model.symmetric import COMMON, SymmetricSetting, settings_named
from kembench.targets.base import Target
from kembench.targets.platform import Platform, for_system
from kembench.util import paths, tools
from kembench.util.errors import KembenchError, UsageError
from kembench.util.hashing import short_hash

DEFAULT_FLAGS = "-O3"
_X86_FLAGS = {"pclmulqdq": "pclmul", "sse4_1": "sse4.1", "sse4_2": "sse4.2", "bmi1": "bmi"}


@dataclass(frozen=True)
class Toolchain:
    name: str
    command: list[str]
    flags: list[str]  # From --cflags.
    version: str
    platform: Platform
    symmetric: SymmetricSetting = COMMON

    @property
    def info(self) -> BuildInfo:
        compiler = shlex.join([Path(self.command[0]).name, *self.command[1:]])
        return BuildInfo(
            compiler=compiler,
            version=self.version,
            flags=shlex.join(self.flags),
            symmetric=self.symmetric.name,
        )

    @property
    def folder(self) -> Path:
        """The build folder, which all builds with this compiler share."""
        identity = self.command, self.version, self.platform, paths.ROOT, stamps.environment()
        return paths.build_dir() / f"{self.architecture}-{short_hash(identity)}"

    @property
    def architecture(self) -> str:
        return self.platform.architecture

    @property
    def is_apple(self) -> bool:
        return self.platform.is_apple

    @property
    def debug_flags(self) -> list[str]:
        """Only the variables that lie on the stack are looked up, and gcc is slow to describe the
        others. Clang would leave out the index from addresses to source files."""
        return ["-gdwarf-aranges" if "clang" in self.version else "-fno-var-tracking"]

    def arm_features(self) -> frozenset[str]:
        """Each X for which it defines __ARM_FEATURE_X."""
        if self.architecture != "aarch64":
            return frozenset()
        macros = tools.run([*self.command, *self.flags, "-dM", "-E", "-x", "c", os.devnull]).stdout
        return frozenset(re.findall(r"#define __ARM_FEATURE_(\w+) 1", macros))

    def feature_flags(self, features: list[str]) -> list[str]:
        if self.architecture != "x86_64":
            return []
        return [f"-m{_X86_FLAGS.get(feature, feature)}" for feature in features]

    def tool(self, name: str) -> str:
        """The nm, objdump, size or addr2line that reads this compiler's output. A Mac's own tools
        are LLVM's, except that it has atos, with other arguments, in place of addr2line."""
        llvm = f"llvm-{name}"
        if sys.platform == "darwin":
            choices = [llvm, "atos" if name == "addr2line" and self.is_apple else name]
        elif self.is_apple:
            choices = [name if name == "dsymutil" else llvm]
        else:
            choices = [self.platform.tool_prefix + name, llvm]
        prefixed = re.sub(r"(gcc|cc|clang)(-[\d.]+)?$", name, self.command[0])
        if re.search("-linux-|-none-eabi-", Path(prefixed).name) and prefixed != self.command[0]:
            choices.insert(0, prefixed)
        for choice in choices:
            if path := tools.find(choice):
                return path
        raise KembenchError(tools.missing(choices[0], "binutils" if choices[0] == name else "llvm"))

    def nm(self, files: Sequence[Path]) -> list[str]:
        """GNU's nm takes ten times as long if it loads the linker's plugins, which it needs only
        for the intermediate code that an archive may hold."""
        nm = self.tool("nm")
        is_gnu = "-linux-gnu" in Path(nm).resolve().name
        return [nm, "--plugin="] if is_gnu and all(f.suffix != ".a" for f in files) else [nm]


def split_words(text: str, option: str) -> list[str]:
    if not text.isprintable():
        raise UsageError(f"{option} holds a line break or another control character. Remove it.")
    try:
        return shlex.split(text)
    except ValueError as error:
        raise UsageError(f"{option} '{text}': {error}. Balance the quotes.") from None


def compiler_words(compiler: str) -> list[str]:
    """The words of a value of --cc. A file's path is one word, even if it holds spaces."""
    return [compiler] if Path(compiler).is_file() else split_words(compiler, "--cc")


def _check_target(command: list[str], flags: list[str], target: Target) -> None:
    """Refuse a build for some other machine than the one that will run it."""
    machine = target.machine
    if not target.is_local and (native := [flag for flag in flags if flag.endswith("=native")]):
        raise UsageError(
            f"{native[0]} means this machine's CPU, not that of {machine.target}. "
            "Name the target's CPU in its place."
        )
    macros = tools.run([*command, "-dM", "-E", "-x", "c", os.devnull]).stdout
    is_refused = not macros and bool(target.platform.cpu_flags)
    if is_refused or (
        macros and any(f"#define __{x}__ " not in macros for x in target.platform.macros)
    ):
        raise UsageError(
            f"{Path(command[0]).name} does not compile for {machine.architecture} "
            f"{machine.system}. Leave out --cc and CC, or name a compiler that does."
        )


def _toolchain(compiler: str, flags: str, target: Target) -> Toolchain:
    words = compiler_words(compiler)
    if not words:
        raise UsageError("--cc is empty. Name a compiler, such as gcc or clang.")
    label = Path(words[0]).name
    tool = label if tools.install_command(label) else "clang" if "clang" in label else "cc"
    command = [str(Path(tools.require(words[0], tool)).absolute()), *words[1:]]
    banner = tools.run([*command, "--version"])
    if banner.returncode != 0 or not banner.stdout:
        raise UsageError(f"'{compiler} --version' failed. Give --cc a C compiler, such as gcc.")
    if label == "cc":
        label = "clang" if "clang" in banner.stdout else "gcc"
    own = split_words(flags, "--cflags")
    command += target.platform.cpu_flags
    _check_target(command, [*words[1:], *own], target)
    return Toolchain(
        name=" ".join([label, *words[1:], *own]),
        command=command,
        flags=own,
        version=banner.stdout.splitlines()[0],
        platform=target.platform,
    )


def _refusal(toolchain: Toolchain) -> str:
    """The compiler's error if it rejects its flags, or an empty string."""
    command = [*toolchain.command, *toolchain.flags, "-E", "-x", "c", os.devnull]
    with tempfile.TemporaryDirectory() as folder:
        done = tools.run(command, cwd=folder)
    return f"{toolchain.name}: {first_error(done.stderr)}" if done.returncode else ""


def toolchains(
    compilers: list[str], flags: list[str], target: Target, symmetric: Sequence[str] = ()
) -> list[Toolchain]:
    """Every compiler with every set of flags, under every setting of --symmetric. A build that is
    given twice gets a numbered name."""
    settings = settings_named(symmetric)
    for setting in (each for each in settings if each.is_chosen_by_timing and not target.has_timer):
        raise UsageError(
            f"--symmetric {setting.name} chooses by timing, which {target.machine.target} cannot "
            "do. Use common or own."
        )
    found = [
        _toolchain(compiler, each, target)
        for compiler in compilers or [target.default_compiler()]
        for each in flags or [DEFAULT_FLAGS]
    ]
    if flags and all(refusals := [_refusal(each) for each in found]):
        raise UsageError(f"The compiler refuses --cflags. Correct them. {refusals[0]}")
    names = [toolchain.name for toolchain in found]
    numbered = [
        replace(toolchain, name=f"{toolchain.name} ({earlier + 1})")
        if (earlier := names[:index].count(toolchain.name))
        else toolchain
        for index, toolchain in enumerate(found)
    ]
    return [
        replace(each, name=each.name + setting.suffix, symmetric=setting)
        for each in numbered
        for setting in settings
    ]


def for_macos(architecture: str, flags: str = DEFAULT_FLAGS) -> Toolchain:
    """A toolchain that links Mach-O on any system. Its output can be examined, but not run."""
    package = find_spec("ziglang")
    if package is None or package.origin is None:
        raise KembenchError("Building for macOS needs ziglang. Install the extra 'test'.")
    zig = str(Path(package.origin).with_name("zig"))
    command = [zig, "cc", "-target", f"{architecture}-macos", "-fno-sanitize=undefined"]

    return Toolchain(
        name=f"zig {architecture}-macos {flags}",
        command=command,
        flags=split_words(flags, "--cflags"),
        version=tools.run([*command, "--version"]).stdout.splitlines()[0],
        platform=for_system("Darwin", architecture),
    )
