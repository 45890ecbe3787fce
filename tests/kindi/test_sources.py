"""What KINDI's sources refuse to compile, what they hide from the optimiser, and what they cite."""

import re
import subprocess

import pytest

from kembench.build.plan import common_includes
from kembench.kindi import SOURCE
from kembench.kindi.parameters import SETS
from kindi.builds import BUILDS, compile_file, edited_sources
from support import ROOT, need

# small is left out: it packs any width, and has no prime that a sum could outgrow.
BACK_ENDS = [name for name in ("clean", "avx2", "aarch64") if name in BUILDS]


@pytest.mark.parametrize(
    ("call", "compiles"),
    [
        ("pack(bytes, a, KINDI_K)", True),
        ("pack(bytes, a, 2)", False),
        ("unpack(a, bytes, 2)", True),
        ("unpack(a, bytes, 0)", False),
        ("unpack(a, bytes, KINDI_K)", False),
    ],
)
def test_packing_at_an_unsupported_width_does_not_compile(call, compiles, tmp_path):
    file = tmp_path / "call.c"
    file.write_text(f'#include "backend.h"\nvoid f(uint8_t *bytes, poly *a) {{ {call}; }}\n')
    done = compile_file(file, SETS[0], "clean", "-fsyntax-only")
    assert (done.returncode == 0, "unsupported width" in done.stderr) == (compiles, not compiles)


@pytest.mark.parametrize("name", BACK_ENDS)
@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        ("pack.c", "KINDI_ETA 3", "KINDI_ETA 4", "unsupported width: m and eta"),
        ("pack.c", "KINDI_K 14", "KINDI_K 15", "unsupported width: k - t and k"),
        ("pack.c", "KINDI_T 1", "KINDI_T 4", "unsupported width: k - t and k"),
        ("ntt.c", "KINDI_L 2", "KINDI_L 3", "the sum"),
    ],
)
def test_unsupported_parameters_do_not_compile(name, file, old, new, message, tmp_path):
    source = edited_sources(tmp_path, "params.h", old, new)
    done = compile_file(source / name / file, SETS[2], name, "-fsyntax-only", source=source)
    assert done.returncode != 0 and message in done.stderr, done.stderr


def test_fft_does_not_compile_where_doubles_are_emulated():
    command = [need("arm-none-eabi-gcc"), "-mcpu=cortex-m4", "-fsyntax-only", *common_includes()]
    command += [f"-I{SOURCE}", f"-I{SOURCE / 'fft'}", "-DKINDI_SET=256342", "-DKINDI_NAMESPACE=k"]
    done = subprocess.run([*command, SOURCE / "fft" / "ntt.c"], capture_output=True, text=True)
    assert done.returncode != 0 and "Use clean or small" in done.stderr


# The optimiser deletes a call here only if it can prove that the call's condition is false.
KNOWLEDGE = """
#include "verify.c"
void zero_is_hidden(void), equal_is_hidden(void), select_is_hidden(void);
__attribute__((flatten)) void f(uint32_t x, const uint8_t *a, const uint8_t *b) {
    const uint8_t yes = 1, no = 0;
    uint8_t chosen;
    if (verify_zero(x) == 5) zero_is_hidden();
    if (verify_equal(a, b, 1) == 5) equal_is_hidden();
    verify_select(&chosen, &yes, &no, 1, 0);
    if (chosen != no) select_is_hidden();
}
"""


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_the_optimiser_knows_nothing_about_masks(compiler, tmp_path):
    def hidden(source):
        command = [need(compiler), "-O3", "-S", "-o", "-", "-x", "c", "-", f"-I{source}"]
        command += [f"-DKINDI_SET={SETS[0].code}", "-DKINDI_NAMESPACE=kindi_"]
        done = subprocess.run(command, input=KNOWLEDGE, capture_output=True, text=True, check=True)
        return set(re.findall(r"([a-z]+)_is_hidden", done.stdout))

    assert hidden(SOURCE) == {"zero", "equal", "select"}
    assert not hidden(edited_sources(tmp_path, "verify.h", '__asm__ volatile("" : "+r"(x));', ""))


def test_comments_cite_only_steps_that_the_manual_defines():
    manual = (ROOT / "docs" / "kindi.md").read_text(encoding="utf-8")
    code = "".join(file.read_text() for file in SOURCE.rglob("*.[ch]"))
    comments = " ".join(re.findall(r"/\*.*?\*/", code, re.DOTALL))
    cited = set(re.findall(r"\b([A-Z](?:[a-z]\w*)?)\(", comments))
    assert "EncryptBlock" in cited
    assert [step for step in cited if f"**{step}(" not in manual] == []
