"""The symmetric interface gives the standards' outputs, whatever code lies beneath it."""

import hashlib
import platform
import random
import subprocess
from functools import cache
from pathlib import Path

import pytest

from kembench.build.ninja import Graph
from kembench.build.symmetric import candidates, code, parts
from kembench.targets.local import Local
from kembench.util import paths
from support import need

ARM = ("asimd", "aes", "sha2", "sha3", "sha512")
SANITIZED = ["-O1", "-fsanitize=address,undefined", "-fno-sanitize-recover=all"]
# Lengths on either side of each word, block and padding boundary.
LENGTHS = [0, 1, 7, 8, 9, 15, 16, 33, 55, 56, 63, 64, 71, 72, 104, 111, 112, 128, 135, 136, 137]
LENGTHS += [167, 168, 169, 272, 336, 500]


@cache
def native_cpu():
    target = Local()
    target.close()
    machine = target.machine
    return parts.Cpu(machine.architecture, machine.features, machine.system == "Darwin")


def in_c(cpu):
    """`fastest`, on our own permutations."""
    flags = cpu.vector_flags
    permutations = {1: parts.in_c("", 1, *flags), 2: parts.in_c("", 2, *flags)}
    permutations[4] = parts.in_c("", 4, *flags) if cpu.has("x86_64") else parts.in_turn(4, 2)
    sources = code.fastest(cpu, code.Choice(permutations, candidates.accelerated(cpu)))
    return [each for each in sources if each != parts.xkcp()]  # It is slow to compile, and unused.


# The CPU, the compiler and the emulator.
BUILDS = {
    "native": lambda: (native_cpu(), [need("clang"), *SANITIZED], []),
    "aarch64": lambda: (
        parts.Cpu("aarch64", ARM),
        [need("aarch64-linux-gnu-gcc"), "-O1", "-static"],
        [need("qemu-aarch64"), "-cpu", "max"],
    ),
    "big-endian": lambda: (
        parts.Cpu("s390x", ()),
        [need("s390x-linux-gnu-gcc"), "-O0", "-static"],
        [need("qemu-s390x")],
    ),
}


@pytest.fixture(scope="module", params=BUILDS)
def ask(request):
    cpu, compiler, emulator = BUILDS[request.param]()
    graph = Graph(paths.build_dir() / "tests-symmetric" / request.param)
    sources = [parts.SourceFile(Path(__file__).with_name("driver.c")), *in_c(cpu)]
    objects, program = parts.plan_objects(graph, compiler, sources), graph.folder / "driver"
    graph.add(program, objects, [*compiler, *objects, "-o", program])
    graph.build_or_fail([program], "Building the driver")

    def answers(cases):
        lines = "".join(f"{name} {number} {data.hex() or '-'}\n" for name, number, data in cases)
        done = subprocess.run([*emulator, program], input=lines, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return list(map(bytes.fromhex, done.stdout.splitlines()))

    return answers


def shake(bits, data, length):
    return hashlib.new(f"shake_{bits}", data).digest(length)


def streams(bits, ways, data, length):
    size = len(data) // ways
    return b"".join(shake(bits, data[i * size :][:size], length) for i in range(ways))


def hash_cases():
    generator = random.Random(1)
    for length in LENGTHS:
        for number in generator.sample(LENGTHS[1:], 3):
            data, four = generator.randbytes(length), generator.randbytes(4 * length)
            for bits, rate in ((128, 168), (256, 136)):
                yield (f"shake{bits}", number - 1, data), shake(bits, data, number - 1)
                yield (f"shake{bits}_blocks", 0, data), shake(bits, data, 3 * rate)
                yield (f"shake{bits}_pieces", number, data), shake(bits, data, 700)
            for name in [
                "sha3_256",
                "sha3_384",
                "sha3_512",
                "sha224",
                "sha256",
                "sha384",
                "sha512",
            ]:
                yield (name, number, data), 2 * hashlib.new(name, data).digest()
            for ways in (2, 4):
                given = four[: ways * length]
                yield (f"x{ways}_pieces", number, given), streams(256, ways, given, 700)
                yield (f"shake128x{ways}", number, given), streams(128, ways, given, number)


def test_hashes_are_those_of_fips_202_and_180(ask):
    cases, expected = zip(*hash_cases(), strict=True)
    for case, found, wanted in zip(cases, ask(cases), expected, strict=True):
        assert found == wanted, (case[:2], len(case[2]))


# FIPS 197, appendix C.
AES = {
    "aes128": "69c4e0d86a7b0430d8cdb78070b4c55a",
    "aes192": "dda97ca4864cdfe06eaf70a0ec0d7191",
    "aes256": "8ea2b7ca516745bfeafc49904b496089",
}


@pytest.mark.parametrize("name", AES)
def test_aes_is_that_of_fips_197_in_both_modes(ask, name):
    key, nonce, plain = bytes(range(32)), b"twelve bytes", bytes(range(0, 256, 17))
    counters = [nonce + index.to_bytes(4, "big") for index in range(19)]
    known, together = ask([(f"{name}_ecb", 0, key + x) for x in (9 * plain, b"".join(counters))])
    assert known == 9 * bytes.fromhex(AES[name])
    assert together == b"".join(ask([(f"{name}_ecb", 0, key + each) for each in counters]))
    lengths = [0, 1, 16, 127, 128, 129, 300]
    found = ask([(f"{name}_ctr", length, key + nonce) for length in lengths])
    assert found == [together[:length] for length in lengths]


@pytest.mark.skipif(platform.system() != "Linux", reason="it needs a compiler for x86-64 Linux")
@pytest.mark.parametrize("compiler", ["x86_64-linux-gnu-gcc", "clang --target=x86_64-linux-gnu"])
def test_the_avx512_candidates_use_its_rotations_and_three_way_logic(compiler):
    cpu = parts.Cpu("x86_64", (*parts.VECTOR_CLASS, "avx512f", "avx512vl"))
    name, *options = compiler.split()
    for ways in parts.PERMUTATIONS:
        best = candidates.permutations(cpu, ways)[0]
        (source,) = best.sources("permute")
        command = [need(name), *options, "-O2", "-S", "-o", "-", *source.flags, source.path]
        text = subprocess.run(command, capture_output=True, text=True, check=True).stdout
        assert "AVX-512VL" in best.name
        assert text.count("vprolq") + text.count("vprorq") >= 58
        assert text.count("vpternlog") >= 50
