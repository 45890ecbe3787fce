"""Every linter of the project. `make lint` runs it."""

import os
import subprocess
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from kembench.android import jars, libraries
from kembench.build.plan import common_includes, harness_flags
from kembench.build.symmetric import candidates, code, parts
from kembench.catalogue import packages
from kembench.catalogue.selection import Selection
from kembench.kindi import library_keccak
from kembench.targets.cortex_m4 import PLATFORM as BOARD
from kembench.targets.platform import own_architecture
from kembench.util import paths, tools

Command = list[str | Path]

WARNINGS = ["-Wall", "-Wextra", "-Wpedantic", "-Wshadow", "-Wvla", "-Werror"]
CROSS = {"x86_64": "x86_64-linux-gnu", "aarch64": "aarch64-linux-gnu"}
SIGNATURE_FORMS = [[], ["-DATTACHED", "-DKEMBENCH_ATTACHED", "-DCONTEXT", "-DKEMBENCH_CONTEXT"]]
KINDI_SETS = ["kindi-256-5-2-2", "kindi-512-2-4-1"]  # Together they compile every #if branch.


def tracked(*patterns: str) -> list[str]:
    command = ["git", "ls-files", "--cached", "--others", "--exclude-standard", *patterns]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout.splitlines()


def check_c(sources: list[Path], flags: Command, architecture: str) -> Iterator[Command]:
    """The commands that check C sources. clang-tidy also gives clang's own warnings."""
    triple = CROSS[architecture]
    yield ["clang-tidy", "--quiet", *sources, "--", f"--target={triple}", *WARNINGS, *flags]
    for source in sources:
        yield [f"{triple}-gcc", "-O2", "-S", "-o", os.devnull, *WARNINGS, *flags, source]


def harness() -> Iterator[Command]:
    kindi = Selection(KINDI_SETS[:1], ["clean"]).resolve()[0].spec()
    adapted: Command = ["-include", kindi.api, *kindi.flags, *(f"-I{i}" for i in kindi.includes)]
    adapted += [f"-DKEMBENCH_FUNCTIONS={kindi.function_prefix}", "-DKEMBENCH_MACROS="]
    sources = [Path(name) for name in tracked("bench/*.c", ":(glob)platforms/*.c", "profiling/*.c")]
    sources += [Path(name) for name in tracked(":(glob)common/*.c") if "adapter" not in name]
    native_only = [Path("crypto_kem/x25519/kem.c"), *map(Path, tracked("common/supplied/*.c"))]
    yield from check_c(native_only, [*harness_flags(), *common_includes()], own_architecture())
    for architecture in CROSS:
        flags = [*harness_flags(), *common_includes()]
        yield from check_c(sources, flags, architecture)
        yield from check_c([Path("common/adapter.c")], flags + adapted, architecture)
        for defines in SIGNATURE_FORMS:
            toy: Command = ["-include", "tests/signatures/toy/api.h", "-DKEMBENCH_SIGN", *defines]
            toy += ["-DKEMBENCH_FUNCTIONS=", "-DKEMBENCH_MACROS="]
            yield from check_c([Path("common/adapter.c")], [*flags, *toy], architecture)


def board() -> Iterator[Command]:
    """The runner for the Cortex-M4. Only its own compiler knows where newlib's headers are."""
    flags: Command = [*BOARD.cpu_flags, *BOARD.compile_flags, *BOARD.runner_flags]
    flags += [*WARNINGS, *harness_flags(), *common_includes()]
    for source in tracked(*BOARD.runner_sources):
        yield [f"{BOARD.tool_prefix}gcc", "-O2", "-S", "-o", os.devnull, *flags, source]


def kindi() -> Iterator[Command]:
    for implementation in Selection(
        KINDI_SETS, ["clean", "fft", "small", "avx2", "aarch64"]
    ).resolve():
        spec = implementation.spec()
        architecture = implementation.architecture or "x86_64"
        flags: Command = ["-std=c11", *spec.flags, *common_includes()]
        flags += [f"-I{include}" for include in spec.includes]
        flags += [f"-m{feature}" for feature in spec.features if architecture == "x86_64"]
        yield from check_c([s for s in spec.sources if s.suffix == ".c"], flags, architecture)


def library() -> Iterator[Command]:
    spec = Selection(KINDI_SETS[:1], ["clean"]).resolve()[0].spec()
    flags: Command = ["-std=c11", *spec.flags, *common_includes(), "-Icrypto_kem/kindi/lib"]
    flags += [f"-I{include}" for include in spec.includes]
    for role, name in {"BASE": "clean", "BEST": "vector"}.items():
        flags += [f"-DKINDI_{role}={name}", f'-DKINDI_{role}_NAME="{name}"']
    sources = [Path(name) for name in tracked("crypto_kem/kindi/lib/*.c") if "/keccak" not in name]
    for architecture in CROSS:
        yield from check_c(sources, flags, architecture)


def wrappers() -> Iterator[Command]:
    """The headers of OpenSSL and liboqs exist only once they are built, so tests/libraries checks
    those two wrappers for warnings."""
    headers: Command = ["-isystem", packages.locate("aws-lc-sys") / "aws-lc" / "include"]
    headers += ["-Icrypto_kem/kindi/lib"]
    schemes = ["ml-kem-768", "ml-dsa-65", "x25519mlkem768", KINDI_SETS[0]]
    for each in Selection(
        [], ["aws-lc", "libkindi", "libcrux", "reference"], schemes=schemes
    ).resolve():
        spec = each.spec()
        sources = spec.sources if each.library else [spec.api.with_name("hybrid.c")]
        flags: Command = ["-std=c11", *spec.flags, *headers, *(f"-I{i}" for i in spec.includes)]
        yield from check_c(sources, flags, "x86_64")
        if each.library:
            flags += [f"-DKEMBENCH_{primitive.name.upper()}" for primitive in each.primitives]
            flags += ["-DKEMBENCH_FUNCTIONS=", "-DKEMBENCH_MACROS=", "-include", spec.api]
            yield from check_c([Path("common/adapter.c")], flags, "x86_64")


def symmetric() -> Iterator[Command]:
    """Each of our files in common/symmetric/ and in libkindi's Keccak, in each way it is built."""
    features = [*parts.VECTOR_CLASS, "avx512f", "avx512vl", "sse4_1", "sha_ni", "aes"]
    features += ["asimd", "sha2", "sha3", "sha512"]
    libraries = {"x86_64": ["fft", "avx2"], "aarch64": ["aarch64", "aarch64-sha3"]}
    trial = ("-DKECCAK_WAYS=4", "-DKECCAK_CANDIDATES=keccak_f1600_x4", f"-I{paths.ROOT}/platforms")
    for architecture in CROSS:
        cpu = parts.Cpu(architecture, features)
        offered = [each for ways in (1, 2, 4) for each in candidates.permutations(cpu, ways)]
        sources = [source for each in offered for source in each.sources("permutation")]
        sources += [*code.counting(cpu), *(each.source for each in candidates.accelerated(cpu))]
        sources += [
            parts.ours("keccak_trial.c", *trial),
            parts.ours("keccak_sphincs_x2.c", "-DKEMBENCH_FUNCTIONS="),
        ]
        sources += [
            s
            for s in library_keccak.sources(libraries[architecture])
            if s.path.parent.name == "lib"
        ]
        for path, own, _ in dict.fromkeys(sources):
            if (
                path.suffix == ".c"
                and path.name != "keccak_pqclean.c"
                and "packages" not in path.parts
            ):
                flags = ["-std=c11", "-DKINDI_BASE", "-DKINDI_BEST", *own, *common_includes()]
                yield from check_c([path], flags, architecture)


def glue() -> Iterator[Command]:
    """The headers that map a package's hash and AES functions onto the common code."""
    names = ["liboqs/oqs/aes.h", "liboqs/oqs/oqs.h", "liboqs/fips202x4.h"]
    headers = [Path("common", name) for name in names] + [Path("crypto_sign/haetae/keccak_state.h")]
    flags: Command = ["-xc", "-std=c11", "-Wno-unused-function", *common_includes()]
    yield from check_c(headers, [*flags, "-Icommon/liboqs"], "x86_64")


def app() -> Iterator[Command]:
    """The tests' Java is compiled with the same warnings by tests/app, which has its libraries."""
    sources = [Path(name) for name in tracked("platforms/android/*.c", "tests/app/*.c")]
    flags = [*harness_flags(), *libraries.jni_includes()]
    yield from check_c(sources, flags, "aarch64")
    javac: Command = ["javac", "--release", "8", "-encoding", "UTF-8", "-Werror"]
    javac += ["-Xlint:all,-options,-classfile", "-d", paths.build_dir() / "lint"]
    yield [*javac, "-cp", jars.locate("android"), *tracked("platforms/*.java")]
    yield ["checkstyle", "-c", ".checkstyle.xml", *tracked("*.java")]


def commands() -> Iterator[Command]:
    yield ["ruff", "check", "."]
    yield ["ruff", "format", "--check", "."]
    yield ["mypy"]
    yield ["lint-imports", "--no-cache"]
    yield ["clang-format", "--dry-run", "--Werror", *tracked("*.c", "*.h", "*.cc", "*.java")]
    yield ["shellcheck", *tracked("*.sh", ".ci/run", "tests/arm/cc", "tests/arm/init")]
    yield ["actionlint", *tracked(".github/workflows/*.yml")]
    yield ["rustfmt", "--check", "--edition=2021", *tracked("*.rs")]
    for manifest in "common/libraries/rust/Cargo.toml", "tests/added/rust/Cargo.toml":
        places = "--manifest-path", manifest, "--target-dir", str(paths.build_dir() / "clippy")
        yield ["cargo", "clippy", "--quiet", "--locked", *places, "--", "--deny=warnings"]
    yield ["go", "vet", *tracked("*.go")]
    yield from harness()
    yield from board()
    yield from kindi()
    yield from library()
    yield from wrappers()
    yield from symmetric()
    yield from glue()
    yield from app()


def passes(command: Command) -> bool:
    words = [tools.require(str(command[0])), *map(str, command[1:])]
    done = tools.run(words)
    if done.returncode != 0:
        print(f"{command[0]} failed:\n{done.stdout}{done.stderr}", flush=True)
    return done.returncode == 0


def main() -> int:
    os.chdir(paths.ROOT)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        passed = list(pool.map(passes, commands()))
    print(f"lint: {passed.count(False)} of {len(passed)} checks found faults")
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
