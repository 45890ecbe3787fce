"""libkindi, built and used as its manual says."""

import ctypes
import os
import platform
import re
import shlex
import subprocess
import sys
from collections import namedtuple
from concurrent.futures import ThreadPoolExecutor

import pytest

from kembench.kindi import SOURCE, library
from kembench.kindi.parameters import SETS
from kindi.builds import HERE, STRICT
from kindi.known_answers import vectors
from support import kembench, need

LIB = SOURCE / "lib"
OPERATIONS = (
    "keypair keypair_derand enc enc_derand dec encrypt encrypt_derand decrypt "
    "load_public load_secret enc_loaded enc_loaded_derand dec_loaded"
)
X86 = platform.machine() == "x86_64"
APPLE = sys.platform == "darwin"
SHARED = "libkindi.dylib" if APPLE else "libkindi.so"

# Each implementation in a library, and the emulated processor on which the library chooses it.
ARM_PROCESSORS = {
    "aarch64": ("qemu-aarch64", "-cpu", "cortex-a72"),
    "aarch64_sha3": ("qemu-aarch64", "-cpu", "max"),
}
if X86:
    PROCESSORS = {"fft": ("qemu-x86_64", "-cpu", "Nehalem"), "avx2": ()}
else:
    PROCESSORS = {"aarch64_sha3" if APPLE else "aarch64": ()}

# Beside the default build, the stack is checked in the unoptimised ones, which use the most.
# KINDI_ALL_BUILDS=1 checks every compiler at every level, which takes several minutes.
STACK_BUILDS = [("gcc", "-O0"), ("clang", "-O0")]
SMALL_BUILDS = [("cc", "-Os")]
if os.environ.get("KINDI_ALL_BUILDS"):
    SMALL_BUILDS = [
        (compiler, f"-O{level}") for level in "0g123sz" for compiler in ("gcc", "clang")
    ]
    STACK_BUILDS = [
        (compiler, f"-O{level}")
        for level in "0g123sz"
        for compiler in (
            "gcc",
            "clang",
            "aarch64-linux-gnu-gcc",
            "clang --target=aarch64-linux-gnu",
        )
    ]

Stack = namedtuple("Stack", "set operation used zeroed secret_bytes")


def output(*command, **options):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, **options).stdout


def build(folder, *options):
    done = kembench("lib", "--out", folder, *options)
    assert done.returncode == 0, done.stderr
    return folder


def link_statically(prefix, source, program, compiler="cc", *flags):
    includes = [f"-I{prefix / 'include'}", f"-I{LIB}"]
    archive = prefix / "lib" / "libkindi.a"
    output(need(compiler), *STRICT, "-O2", *flags, *includes, source, archive, "-o", program)
    return program


def defined(path, *options, nm="nm"):
    lines = output(need(nm), "-Pg", "--defined-only", *options, path).splitlines()
    return {line.split()[0].lstrip("_") for line in lines if line and not line.endswith(":")}


def prefix_of(kindi):
    return kindi.name.replace("-", "_")


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    return build(tmp_path_factory.mktemp("lib") / "with space")


@pytest.fixture(scope="module")
def shared(prefix):
    return prefix / "lib" / SHARED


class Api:
    """One set's functions, with buffers of the sizes in the installed header."""

    def __init__(self, prefix, shared, kindi):
        self.library, self.name = ctypes.CDLL(str(shared)), prefix_of(kindi)
        header = (prefix / "include" / "kindi.h").read_text()
        found = re.findall(rf"#define {self.name.upper()}_(\w+)_BYTES (\d+)", header)
        self.sizes = {name: int(size) for name, size in found}
        found = re.findall(rf"opaque\[(\d+) / 8\];\n}} {self.name}_(\w+);", header)
        self.sizes |= {name: int(size) for size, name in found}

    def __call__(self, operation, outputs, *inputs):
        buffers = [ctypes.create_string_buffer(self.sizes[name]) for name in outputs.split()]
        inputs = [ctypes.c_size_t(each) if isinstance(each, int) else each for each in inputs]
        status = getattr(self.library, f"{self.name}_{operation}")(*buffers, *inputs)
        return status, *(buffer.raw for buffer in buffers)

    def decrypt(self, ct, sk):
        length = ctypes.c_size_t(1)
        status, message = self("decrypt", "MESSAGE", ctypes.byref(length), ct, sk)
        return status, message[: length.value]


@pytest.fixture(scope="module")
def api(prefix, shared, kindi):
    return Api(prefix, shared, kindi)


def test_the_vectors(api, kindi):
    stored = vectors(kindi)
    (coins, pk, sk), (s1, ct, ss) = stored["keypair"].values(), stored["encaps"].values()
    assert (api.sizes["COINS"], api.sizes["S1"]) == (len(coins), len(s1))
    assert api("keypair_derand", "PUBLIC_KEY SECRET_KEY", coins) == (0, pk, sk)
    assert api("enc_derand", "CIPHERTEXT SHARED_SECRET", pk, s1) == (0, ct, ss)
    for case in [stored["encaps"], *stored["rejected"]]:
        assert api("dec", "SHARED_SECRET", case["ct"], sk) == (0, case["ss"])
    for message, s1, ct in (case.values() for case in stored["pke"]):
        assert api("encrypt_derand", "CIPHERTEXT", message, len(message), pk, s1) == (0, ct)
        assert api.decrypt(ct, sk) == (0, message)
    for case in stored["pke_refused"]:
        assert api.decrypt(case["ct"], sk) == (-1, b"")


def test_loaded_keys(api, kindi):
    """Each key is used through a copy, and by several threads at once."""
    stored = vectors(kindi)
    (_, pk, sk), (s1, ct, ss) = stored["keypair"].values(), stored["encaps"].values()
    (first, public), (second, secret) = (
        api("load_public", "public_key", pk),
        api("load_secret", "secret_key", sk),
    )
    assert (first, second) == (0, 0)
    assert api("enc_loaded_derand", "CIPHERTEXT SHARED_SECRET", public, s1) == (0, ct, ss)
    for case in [stored["encaps"], *stored["rejected"]]:
        assert api("dec_loaded", "SHARED_SECRET", case["ct"], secret) == (0, case["ss"])

    def exchange(_):
        _, ct, ss = api("enc_loaded", "CIPHERTEXT SHARED_SECRET", public)
        assert api("dec_loaded", "SHARED_SECRET", ct, secret) == (0, ss)
        return ss

    with ThreadPoolExecutor(8) as pool:
        assert len(set(pool.map(exchange, range(100)))) == 100


def test_the_longest_message(api, kindi):
    keys, s1 = vectors(kindi)["keypair"], vectors(kindi)["encaps"]["s1"]
    message = b"m" * api.sizes["MESSAGE"]
    status, ct = api("encrypt", "CIPHERTEXT", message, len(message), keys["pk"])
    assert (status, api.decrypt(ct, keys["sk"])) == (0, (0, message))
    for length in (len(message) + 1, 2**64 - 1):
        refused = (-1, bytes(len(ct)))
        assert api("encrypt", "CIPHERTEXT", message, length, keys["pk"]) == refused
        assert api("encrypt_derand", "CIPHERTEXT", message, length, keys["pk"], s1) == refused


def test_threads_agree_on_fresh_secrets(api):
    def exchange(_):
        _, pk, sk = api("keypair", "PUBLIC_KEY SECRET_KEY")
        _, ct, ss = api("enc", "CIPHERTEXT SHARED_SECRET", pk)
        assert api("dec", "SHARED_SECRET", ct, sk) == (0, ss)
        return ss

    with ThreadPoolExecutor(8) as pool:
        assert len(set(pool.map(exchange, range(400)))) == 400


def test_only_its_own_names_are_exported(prefix, shared):
    public = {f"{prefix_of(kindi)}_{name}" for kindi in SETS for name in OPERATIONS.split()}
    public.add("kindi_implementation")
    assert defined(shared, *([] if APPLE else ["-D"])) == public
    rest = defined(prefix / "lib" / "libkindi.a") - public
    assert rest and all(name.startswith("kindi_internal_") for name in rest)


def test_the_example_builds_with_pkg_config(prefix, tmp_path):
    env = {**os.environ, "PKG_CONFIG_PATH": str(prefix / "lib" / "pkgconfig")}
    flags = shlex.split(output(need("pkg-config"), "--cflags", "--libs", "kindi", env=env))
    example = tmp_path / "example"
    output(
        need("cc"), *STRICT, LIB / "example.c", *flags, f"-Wl,-rpath,{prefix}/lib", "-o", example
    )
    assert output(example).startswith("hello from ")


def test_the_implementation_follows_the_processor(prefix, tmp_path):
    example = link_statically(prefix, LIB / "example.c", tmp_path / "example")
    if X86:
        choices = {"Nehalem": "fft", "max,-bmi2": "fft", "max,-xsave": "fft", "max": "avx2"}
        for cpu, chosen in choices.items():
            assert output(need("qemu-x86_64"), "-cpu", cpu, example) == f"hello from {chosen}\n"
    else:
        assert output(example).startswith("hello from aarch64")


def probe(prefix, folder, processors, compiler="cc", *flags):
    """Run library_probe.c on each implementation. Yields its name and the words of each line."""
    for name, emulator in processors.items():
        options = [
            *flags,
            "-DINTERNAL=" + name.removesuffix("_sha3"),
            "-Wl,-bind_at_load" if APPLE else "-Wl,-z,now",
        ]
        program = link_statically(
            prefix, HERE / "library_probe.c", folder / name, compiler, *options
        )
        command = [need(emulator[0]), *emulator[1:], program] if emulator else [program]
        yield name, [line.split() for line in output(*command).splitlines()]


def stacks(lines, kind):
    found = [Stack(*line[1:3], *map(int, line[3:])) for line in lines if line[0] == kind]
    assert len(found) == 8 * len(SETS)
    return found


def check_wipe(lines, limit_kib):
    """Every public function stays within the limit, and zeroes all the stack that it used."""
    internal, public = stacks(lines, "internal"), stacks(lines, "public")
    assert all(each.used > 3072 for each in internal if each.operation != "load_secret")
    assert all(each.used > 1024 for each in internal)
    assert any(each.secret_bytes for each in internal), "the probe sees nothing to wipe"
    for inner, outer in zip(internal, public, strict=True):
        # The public function's own frame, of less than 128 bytes, lies above the inner one's.
        assert inner.used + 128 <= outer.zeroed, "the wipe is too short"
        assert outer.secret_bytes == 0
        assert outer.used < limit_kib * 1024


def test_the_stack_of_the_default_build(prefix, tmp_path):
    for _, lines in probe(prefix, tmp_path, PROCESSORS):
        check_wipe(lines, 24)


@pytest.mark.parametrize(
    ("compiler", "chosen"),
    [
        ("arm-none-eabi-gcc -mcpu=cortex-m4 -mthumb -mfloat-abi=hard", "clean"),  # Only floats.
        ("arm-none-eabi-gcc -mcpu=cortex-m7 -mthumb -mfloat-abi=soft", "clean"),
        ("arm-none-eabi-gcc -mcpu=cortex-m7 -mthumb -mfloat-abi=hard", "fft"),
        ("clang --target=riscv32 -march=rv32imf", "clean"),
        ("clang --target=riscv64 -march=rv64gc", "fft"),
        ("clang --target=s390x-linux-gnu", "fft"),
    ],
)
def test_the_portable_code_is_fft_where_doubles_are_in_hardware(compiler, chosen):
    need(compiler.split()[0])
    found = library._implementations(library.any_toolchain(compiler, None), None)
    assert [each.name for each in found] == [chosen]


def test_the_clean_library(tmp_path):
    prefix = build(tmp_path, "--impl", "clean", "--cflags=-O2")
    for _, lines in probe(prefix, tmp_path, {"clean": ()}):
        check_wipe(lines, 24)
        smallest = [each for each in stacks(lines, "internal") if each.set == "256_3_4_2"]
        assert max(each.used for each in smallest) <= 12 * 1024


@pytest.mark.parametrize(("compiler", "level"), STACK_BUILDS)
def test_the_wipe_covers_the_stack(tmp_path, compiler, level):
    need(compiler.split()[0])
    prefix = build(tmp_path, "--cc", compiler, f"--cflags={level}")
    if "aarch64" in compiler:
        reports = probe(prefix, tmp_path, ARM_PROCESSORS, "aarch64-linux-gnu-gcc", "-static")
    else:
        reports = probe(prefix, tmp_path, PROCESSORS)
    for name, lines in reports:
        deepest = max(each.used for each in stacks(lines, "internal"))
        print(f"{compiler} {level}, {name}: {deepest} bytes of stack")
        check_wipe(lines, 33 if level == "-O0" else 24)


@pytest.mark.parametrize(("compiler", "level"), SMALL_BUILDS)
def test_the_small_library(tmp_path, compiler, level):
    prefix = build(tmp_path, "--impl", "small", "--cc", need(compiler), f"--cflags={level}")
    example = link_statically(prefix, LIB / "example.c", tmp_path / "example")
    assert output(example) == "hello from small\n"
    for _, lines in probe(prefix, tmp_path, {"small": ()}):
        spare = 2 if level == "-O0" else 0
        print(compiler, level, max(each.used for each in stacks(lines, "internal")))
        check_wipe(lines, 10 + spare)
        smallest = [each for each in stacks(lines, "public") if each.set == "256_3_4_2"]
        assert max(each.used for each in smallest) < (6 + spare) * 1024
    for kindi in SETS:
        test_loaded_keys(Api(prefix, prefix / "lib" / SHARED, kindi), kindi)


def test_bare_metal_gets_a_static_library(tmp_path):
    compiler = [need("arm-none-eabi-gcc"), "-mcpu=cortex-m4", "-mthumb"]
    prefix = build(tmp_path, "--impl=small", "--cc", shlex.join(compiler), "--cflags=-Os")
    assert {path.name for path in (prefix / "lib").iterdir()} == {"libkindi.a", "pkgconfig"}
    board = tmp_path / "board.c"
    board.write_text("int getentropy(void *out, unsigned len) { return out || len ? -1 : 0; }\n")
    flags = [*compiler[1:], "--specs=nosys.specs", board]
    program = link_statically(prefix, LIB / "example.c", tmp_path / "example", compiler[0], *flags)
    assert "kindi_256_3_4_2_dec" in defined(program, nm="arm-none-eabi-nm")


def test_a_wipe_that_is_too_short_is_noticed(prefix, tmp_path):
    """The shortened entry points are linked first, so they replace the library's."""
    source = tmp_path / "kindi.c"
    source.write_text((LIB / "kindi.c").read_text().replace("[STACK_BYTES]", "[16 * 1024]"))
    names = [name.removesuffix("_sha3") for name in PROCESSORS]
    flags = [f"-DKINDI_BASE={names[0]}", f"-DKINDI_BEST={names[-1]}"]
    flags += ['-DKINDI_BASE_NAME=""', '-DKINDI_BEST_NAME=""']
    for _, lines in probe(prefix, tmp_path, PROCESSORS, "cc", source, *flags):
        with pytest.raises(AssertionError, match="the wipe is too short"):
            check_wipe(lines, 24)


def test_a_failed_random_generator_is_reported(prefix, tmp_path):
    """Each function returns KINDI_ERROR_RANDOM, and errno is kept."""
    for _, lines in probe(prefix, tmp_path, PROCESSORS):
        assert [line[2:] for line in lines if line[0] == "failing"] == [[*["-2"] * 4, "1"]] * 5


def test_cross_compiling_for_aarch64(tmp_path):
    compiler, qemu = "aarch64-linux-gnu-gcc", need("qemu-aarch64")
    prefix = build(tmp_path, "--cc", need(compiler), "--cflags=-O1")
    names = defined(prefix / "lib" / "libkindi.so", "-D", nm="aarch64-linux-gnu-nm")
    assert len(names) == len(OPERATIONS.split()) * len(SETS) + 1
    example = link_statically(prefix, LIB / "example.c", tmp_path / "example", compiler, "-static")
    assert output(qemu, "-cpu", "cortex-a72", example) == "hello from aarch64\n"
    assert output(qemu, "-cpu", "max", example) == "hello from aarch64-sha3\n"
    for _, lines in probe(prefix, tmp_path, ARM_PROCESSORS, compiler, "-static"):
        check_wipe(lines, 24)


@pytest.mark.parametrize(
    ("option", "status", "advice"),
    [
        ("--cc=no-such-cc", 1, "not found"),
        ("--impl=avx2", 2, "give clean, fft or small"),
        ("--cflags=-fno-such-flag", 2, "Check --cc and --cflags"),
    ],
)
def test_a_bad_compiler_is_explained(tmp_path, option, status, advice):
    done = kembench("lib", "--out", tmp_path, option)
    assert (done.returncode, advice in done.stderr) == (status, True), done.stderr
    assert not list(tmp_path.iterdir())
