"""Link the objects of a verified runner into a library that the app loads."""

import shlex
from pathlib import Path

from kembench.android import jars
from kembench.build.ninja import Word
from kembench.build.plan import Plan, Program
from kembench.build.toolchain import compiler_words
from kembench.util import paths
from kembench.util.files import write_if_changed

FOLDER = paths.ROOT / "platforms" / "android"
PAGE_BYTES = 16 << 10  # Android 15 may have pages of this size.


def compiler(given: str) -> str:
    """A value of --cc, as one for arm64 that leaves alone the register that Android reserves."""
    words = compiler_words(given)
    is_clang = any("clang" in Path(word).name for word in words[:1])
    has_target = any(word.startswith(("--target", "-target")) for word in words)
    words += ["--target=aarch64-linux-gnu"] * (is_clang and not has_target)
    return shlex.join([*words, "-ffixed-x18"]) if words else given


def jni_includes() -> list[Word]:
    """The JDK's jni.h, whose types and tables are also Android's."""
    include = jars.jdk() / "include"
    return ["-isystem", include, "-isystem", include / "linux"]


def _stub(plan: Plan, name: str, functions: str, variables: str = "") -> Path:
    """A library with the name of one of Android's, and with empty definitions to link against."""
    folder = plan.graph.folder / "android"
    lines = [f"void {each}(void) {{}}\n" for each in functions.split()]
    lines += [f"void *{each};\n" for each in variables.split()]
    write_if_changed(source := folder / f"{name}.c", "".join(lines))
    flags = ["-shared", "-nostdlib", "-fPIC", "-fno-builtin", "-w", f"-Wl,-soname,{name}"]
    command: list[Word] = [*plan.toolchain.command, *flags, source, "-o", folder / name]
    return plan.graph.add(folder / name, [source], command)


def android_system(plan: Plan) -> list[Path]:
    """What stands in for the C library in a link for a phone."""
    listed = paths.read_yaml("platforms/android/system.yml")
    stubs = [_stub(plan, name, **names) for name, names in listed.items()]
    return [plan.harness_object(FOLDER / "bionic.c"), *stubs]


def plan_library(program: Program, name: str, system: list[Path]) -> Program:
    """`system` is from `android_system`. If it is empty, the library is for this machine."""
    plan = program.plan
    jni = plan.harness_object(FOLDER / "jni.c", *jni_includes())
    linker = ["--gc-sections", "--strip-debug", f"--version-script={FOLDER / 'exports.map'}"]
    linker += [
        f"-soname={name}",
        "--hash-style=both",
        "-zdefs",
        "-znow",
        "-zrelro",
        "-znoexecstack",
    ]
    linker += [f"-z{each}-page-size={PAGE_BYTES}" for each in ("max", "common")]
    flags = ["-shared", *(word for each in linker for word in ("-Xlinker", each))]
    flags += [*program.spec.link_flags, *(["-nostdlib", "-lgcc"] if system else ["-lm"])]
    return program.derive(
        name,
        harness=[jni, *plan.generators],
        objects=[*program.objects, *system],
        link_flags=flags,
    )
