"""The bounds that the C code asserts: they hold for every input, and a violation is caught."""

import signal
import subprocess

import numpy as np
import pytest

from kembench.kindi import SOURCE
from kembench.kindi.parameters import SETS
from kindi.builds import BUILDS, HERE, compile_file, drivers, edited_sources, emulator_of

VECTOR_BUILDS = [name for name in ("avx2", "aarch64") if name in BUILDS]
LONGEST_SUM = max(SETS, key=lambda kindi: kindi.rank)
MOST_LEVELS = max(SETS, key=lambda kindi: (kindi.n, kindi.rank))


def run(command, folder, stdin=""):
    """Run in `folder`, where an emulator may leave a core file."""
    return subprocess.run(command, input=stdin, capture_output=True, text=True, cwd=folder)


def build_and_run(file, kindi, name, folder, *more, source=SOURCE):
    program = folder / "program"
    built = compile_file(file, kindi, name, *more, "-DKINDI_DEBUG", "-o", program, source=source)
    assert built.returncode == 0, built.stderr
    return run([*emulator_of(BUILDS[name]), program], folder)


def check_caught(done, message):
    assert done.returncode == -signal.SIGABRT
    assert "assertion failed" in done.stderr and message in done.stderr, done.stderr


@pytest.mark.parametrize("name", VECTOR_BUILDS)
def test_the_vector_bounds_hold_for_every_input(kindi, name, tmp_path):
    done = build_and_run(HERE / f"worst_case_{name}.c", kindi, name, tmp_path)
    assert done.returncode == 0, done.stderr


FAULTS = [
    ("avx2", MOST_LEVELS, "(1U << 5 | 1U << 2)", "(1U << 5)", "at most (2.6)"),
    ("avx2", LONGEST_SUM, "SHRINKS (1U << 3)", "SHRINKS (1U << 4)", "a lane can overflow"),
    ("avx2", LONGEST_SUM, "1U << 3 | ", "", "a lane can overflow"),
    ("avx2", MOST_LEVELS, "1U << 4 | ", "", "a lane can overflow"),
    ("avx2", LONGEST_SUM, "UNREDUCED_PRODUCTS 3", "UNREDUCED_PRODUCTS 5", "a lane can overflow"),
    ("aarch64", LONGEST_SUM, "v[i] = reduce(v[i], p);", "", "a lane can overflow"),
    (
        "aarch64",
        MOST_LEVELS,
        "v[0] = reduce(v[0], p);\n        v[8] = reduce(v[8], p);",
        "",
        "a lane can overflow",
    ),
    ("aarch64", MOST_LEVELS, "(v, 8, 5.5)", "(v, 8, 4.0)", "lanes of v at most (4.0)"),
]


@pytest.mark.parametrize(
    ("name", "chosen", "old", "new", "message"),
    [pytest.param(*each, id=each[0]) for each in FAULTS if each[0] in BUILDS],
)
def test_a_missing_reduction_or_false_bound_is_caught(name, chosen, old, new, message, tmp_path):
    source = edited_sources(tmp_path, f"{name}/ntt.c", old, new)
    done = build_and_run(HERE / f"worst_case_{name}.c", chosen, name, tmp_path, source=source)
    check_caught(done, message)


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        # Each product is made one unit smaller, so its error can reach 2 and not 1.01.
        ("clean", "a * z >> 32);", "a * z >> 32) - 1;", "NTT_PRIME"),
        ("fft", "{fft_last_roots[0][k],", "{(float)fft_last_roots[0][k],", "0x1p-20"),
        ("fft", "scale = 2.0 / KINDI_N", "scale = 0x1p-1000", "IS_FAR_FROM_SUBNORMAL"),
    ],
)
def test_a_broken_bound_of_the_portable_code_is_caught(name, old, new, message, tmp_path):
    source = edited_sources(tmp_path, f"{name}/ntt.c", old, new)
    main = tmp_path / "main.c"
    main.write_text(
        '#include "ntt.c"\n#include "verify.c"\n#include "worst_case.h"\n'
        "int main(void) { multiply_largest_inputs(); }\n"
    )
    assert build_and_run(main, SETS[0], name, tmp_path, f"-I{HERE}").returncode == 0
    done = build_and_run(main, SETS[0], name, tmp_path, f"-I{HERE}", source=source)
    check_caught(done, message)


@pytest.mark.parametrize("name", BUILDS)
def test_an_argument_out_of_range_is_caught(name, tmp_path):
    kindi = SETS[0]

    def ending_in(value):
        return np.append(np.zeros(kindi.n - 1), value).astype("<i2").tobytes().hex()

    for request, message in [
        (f"multiply {ending_in(kindi.q // 2 + 1)} {ending_in(0)}", "coefficients of a"),
        (f"multiply {ending_in(0)} {ending_in(-kindi.p - 1)}", "coefficients of s"),
        (f"pack {ending_in(0)} 07", "CAN_PACK"),
        (f"unpack {ending_in(0)} 07", "CAN_UNPACK"),
    ]:
        check_caught(run(drivers(name)[kindi], tmp_path, request + "\n"), message)
