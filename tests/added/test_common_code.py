"""Whose SHAKE and generator an external folder runs on, and what its entry says of that."""

import pytest

from added import toys

MATCHED = "ok: 10 KAT record(s), "


def altered_shake(folder):
    toys.edit(toys.nist(folder) / "fips202.c", "ROUNDS = 24", "ROUNDS = 12")
    toys.write(folder, {"PQCkemKAT_64.rsp": toys.own_kat(folder)})


def unknown_interface(folder):
    for name in ("fips202.c", "fips202.h", "kem.c"):
        file = (folder if folder.exists() else toys.nist(folder)) / name
        toys.edit(file, "shake256_squeeze", "shake256_read")


def namespaced_shake(folder):
    names = ["", "_init", "_absorb", "_finalize", "_squeeze"]
    defines = "".join(f"#define shake256{name} toy_ref_shake256{name}\n" for name in names)
    toys.edit(toys.nist(folder) / "fips202.h", "typedef", f"{defines}typedef")


def state_on_the_heap(folder):
    """PQClean's own fips202: the same names as the common code's, and a smaller context."""
    header = """\
#ifndef TOY_FIPS_H
#define TOY_FIPS_H
#include <stdlib.h>
#include "inner.h"
typedef struct { keccak_state *ctx; } shake256incctx;
void shake256_inc_init(shake256incctx *);
void shake256_inc_absorb(shake256incctx *, const uint8_t *, size_t);
void shake256_inc_finalize(shake256incctx *);
void shake256_inc_squeeze(uint8_t *, size_t, shake256incctx *);
#endif
"""
    wrappers = """
void shake256_ctx_release(shake256incctx *s) { free(s->ctx); }
void shake256_inc_init(shake256incctx *s) { shake256_init(s->ctx = malloc(sizeof *s->ctx)); }
void shake256_inc_absorb(shake256incctx *s, const uint8_t *in, size_t n) {
    shake256_absorb(s->ctx, in, n);
}
void shake256_inc_finalize(shake256incctx *s) { shake256_finalize(s->ctx); }
void shake256_inc_squeeze(uint8_t *o, size_t n, shake256incctx *s) {
    shake256_squeeze(o, n, s->ctx);
}
"""
    files = {"inner.h": (toys.TOY / "fips202.h").read_text(), "fips202.h": header}
    files |= {"fips202.c": (toys.TOY / "fips202.c").read_text() + wrappers, "a.rsp": toys.kat()}
    toys.write(toys.bare(folder), files)


def header_without_its_source(folder):
    state_on_the_heap(folder)
    (folder / "fips202.c").unlink()


def generator_in_the_same_file(folder):
    own = "int randombytes(uint8_t *out, size_t n) { memset(out, 1, n); return 0; }"
    main = "int main(void) { return absent_helper(); }"
    toys.write(toys.bare(folder, own + main), {"a.rsp": toys.kat()})


def reseeding(folder):
    again = "unsigned char seed[48] = {sk[0]}; randombytes_init(seed, 0, 256); return 0; /* k"
    toys.edit(toys.nist(folder) / "kem.c", "return 0; /* k", again)
    toys.write(folder, {"PQCkemKAT_64.rsp": toys.own_kat(folder)})


def own_randomness(folder):
    toys.edit(toys.nist(folder, with_kat=False) / "kem.c", "randombytes(sk,", "getentropy(sk,")


def on_openssl(folder):
    toys.bare(folder, "#include <openssl/sha.h>", enc="unsigned char h[32]; SHA256(ct, 1, h);")


def foreign_seeds(folder):
    toys.write(toys.bare(folder), {"a.rsp": toys.kat().replace("seed = 06", "seed = 07")})


def makefile_defines(folder):
    toys.write(toys.bare(folder), {"Makefile": "CFLAGS = -O3 -DTOY_BYTES=40\n"})


CASES = {
    altered_shake: [MATCHED + "private", "its outputs change on the common one"],
    unknown_interface: [MATCHED + "private"],
    namespaced_shake: [MATCHED + "common", "stands in for its fips202.c"],
    state_on_the_heap: [MATCHED + "common", "stands in for its fips202.c"],
    header_without_its_source: [MATCHED + "common"],
    generator_in_the_same_file: [MATCHED + "common"],
    reseeding: [MATCHED + "common", "Reseeds NIST's generator"],
    own_randomness: ["ok: no KAT, private", "its own randomness", "(getentropy)"],
    on_openssl: ["ok: no KAT, outside the common code", "Calls libcrypto (SHA256)"],
    foreign_seeds: ["ok: no KAT, common", "a.rsp was not checked"],
    makefile_defines: ["ok: no KAT, common", "with its Makefile's -DTOY_BYTES=40"],
}


@pytest.fixture(scope="module")
def found(tmp_path_factory):
    root = tmp_path_factory.mktemp("schemes")
    for make in CASES:
        make(root / make.__name__)
    return toys.verify(*root.iterdir())


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.__name__)
def test_the_row_says_what_ran(found, case):
    row = found.rows[f"{case.__name__} ref"]
    assert all(words in row for words in CASES[case]), (row, found.log)
