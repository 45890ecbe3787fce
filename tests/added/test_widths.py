"""On a 32-bit CPU, a scheme may declare the common functions with lengths of 64 bits."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from added import toys
from kembench.build.external import prototypes
from support import need

MATCHED = "ok: 10 KAT record(s), common Keccak"
SPELLINGS = {
    **dict.fromkeys(["unsigned long long", "long long int", "u64", "const length_t"], True),
    **dict.fromkeys(["size_t", "unsigned long", "int", "u64 *", "const uint8_t *"], False),
}
TYPEDEFS = "typedef unsigned int size_t; typedef unsigned long long u64; typedef u64 length_t;"


def write_all(root):
    toys.nist(root / "nist")
    for file in toys.nist(root / "wide-shake").glob("fips202.*"):
        file.write_text(re.sub(r"size_t (\w*length)\b", r"uint64_t \1", file.read_text()))
    for file in toys.nist(root / "no-rng").glob("rng.*"):
        file.unlink()
    together = toys.nist(root / "together")
    drawing = '#include "rng.h"\nint kept;\n'
    drawing += "int randombytes(unsigned char *out, unsigned long long n) { return *out = n; }\n"
    toys.write(together, {"rng.c": drawing})
    toys.edit(together / "kem.c", "return 0; /* dec */", "extern int kept; return kept;")
    lacking = toys.bare(root / "no-source")
    own = "void sha3_256(unsigned char *, const unsigned char *, unsigned long long);\n"
    hashing = "int hash(void) { unsigned char h[32]; sha3_256(h, h, 0); return h[0] != 0xA7; }\n"
    toys.write(lacking, {"hash.c": own + hashing, "kat.rsp": toys.kat()})
    toys.edit(lacking / "kem.c", "return 0; /* dec */", "int hash(void); return hash();")
    other = "int randombytes(unsigned char *, unsigned);\n"
    other += "int draw(void) { unsigned char r; return randombytes(&r, 0); }\n"
    toys.write(toys.nist(root / "mixed"), {"draw.c": other})
    toys.edit(root / "mixed/kem.c", "return 0; /* dec */", "int draw(void); return draw();")


@pytest.mark.parametrize(
    ("target", "emulator"), [("cortex-m4", "qemu-system-arm"), ("arm-linux", "qemu-arm")]
)
def test_each_matches_the_kat_of_a_64_bit_machine(tmp_path, target, emulator):
    need(emulator)
    write_all(tmp_path)
    folders = sorted(tmp_path.iterdir())
    found = toys.verify(*folders, options=["--target", target], kem="nist")
    assert "declare randombytes with lengths of different types" in found.rows.pop("mixed ref")
    verdicts = {name: row.splitlines()[0] for name, row in found.rows.items()}
    assert verdicts == {f"{x.name} ref": MATCHED for x in folders if x.name != "mixed"}


@given(st.lists(st.tuples(st.sampled_from(list(SPELLINGS)), st.booleans()), min_size=1, max_size=5))
def test_widths_are_read_from_any_declaration(parameters):
    listed = ", ".join(kind + " name" * is_named for kind, is_named in parameters)
    text = f"{TYPEDEFS} int g(void) {{ return f(1, 2); }} extern void\nf ({listed});"
    assert prototypes._widths(text, ["f", "h"]) == {"f": [SPELLINGS[x] for x, _ in parameters]}
