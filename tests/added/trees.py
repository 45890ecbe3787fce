"""Small checkouts and packages in the layouts of KpqClean, SUPERCOP and NIST."""

import hashlib
import re
import shutil

from added import toys
from added.toys import TOY, bare, edit, write
from signatures import toy_signature

# The checksumsmall of the toy KEM, signature and encryption scheme, from SUPERCOP's own try-small.
# `product` is the KEM with a size that lacks parentheses.
CHECKSUMS = {
    "product": "3845fcae6b71d553e59f1348dd0c9f7635ab652ac9f57291d4cb6279d1d95262",
    "kem": "e7eb5eef3c86dfcafcbeafcf768aac92c1250678901a0afcb5be5a0d652763f9",
    "sign": "49f8d4e677af18063f4497be8796c07102fdfafcad3c68a5580557e825cf50dc",
    "encrypt": "8b18de9258b0158d2224be2c9a2ca20d891f104422a9be213a403ade9f92c6b6",
}

# NIST's crypto_encrypt. A ciphertext is 16 random bytes and the masked message, though api.h allows
# for 24 more bytes than the message. Opening it uses as much of `m` as the ciphertext is long.
ENCRYPTION = {
    "api.h": """\
#define CRYPTO_PUBLICKEYBYTES 32
#define CRYPTO_SECRETKEYBYTES 32
#define CRYPTO_BYTES 24
""",
    "encrypt.c": """\
#include <string.h>
#include "crypto_encrypt.h"
#include "crypto_xof_shake256.h"
#include "randombytes.h"
typedef unsigned char byte;
typedef unsigned long long length;
static void mask(byte *out, const byte *in, length n, const byte *salt, const byte *key) {
    byte seed[48];
    memcpy(seed, key, 32), memcpy(seed + 32, salt, 16);
    crypto_xof_shake256(out, n, seed, 48);
    while (n--) out[n] ^= in[n];
}
int crypto_encrypt_keypair(byte *pk, byte *sk) {
    randombytes(sk, 32), memcpy(pk, sk, 32);
    return 0;
}
int crypto_encrypt(byte *c, length *clen, const byte *m, length mlen, const byte *pk) {
    randombytes(c, 16), mask(c + 16, m, mlen, c, pk);
    *clen = mlen + 16;
    return 0;
}
int crypto_encrypt_open(byte *m, length *mlen, const byte *c, length clen, const byte *sk) {
    byte opened[256] = {0};
    mask(opened, c + 16, *mlen = clen - 16, c, sk);
    memcpy(m, opened, clen);
    return 0;
}
""",
}


def encryption_kat():
    """Records of ENCRYPTION. The toy KEM's first draws 32 bytes and then 32 more, as its KAT shows:
    they are the start of sk, and what it encrypted."""
    records = []
    for text in toys.kat().split("\n\n")[1:4]:
        kem = {k: bytes.fromhex(v) for k, v in re.findall(r"(seed|pk|sk|ct) = (\w+)", text)}
        pad = hashlib.shake_256(kem["pk"]).digest(32)
        key, salt = kem["sk"][:32], bytes(a ^ b for a, b in zip(kem["ct"][:16], pad, strict=False))
        c = salt + hashlib.shake_256(key + salt).digest(24)
        fields = {"seed": kem["seed"], "msg": bytes(24), "pk": key, "sk": key, "c": c}
        records.append("".join(f"{name} = {value.hex()}\n" for name, value in fields.items()))
    return "\n".join(records)


def signature(folder, *defines):
    shutil.copytree(toy_signature.SOURCE, folder)
    edit(
        folder / "api.h",
        "#include <stddef.h>",
        "".join(f"#define {d}\n" for d in defines) + "#include <stddef.h>",
    )
    return folder


def with_table(folder):
    """A KEM whose key generation takes a table that must be filled first."""
    top = "struct table { int size; };\nvoid fill(struct table *t) { t->size = 7; }"
    bare(folder, top, keypair="if (t->size != 7) return 1;")
    for name in ("api.h", "kem.c"):
        edit(
            folder / name,
            "*pk, unsigned char *sk)",
            "*pk, unsigned char *sk, const struct table *t)",
        )
    edit(folder / "kem.c", "struct table { int size; };", "")
    edit(
        folder / "api.h",
        "int crypto_kem_keypair",
        "struct table { int size; };\nint crypto_kem_keypair",
    )
    return folder


TABLE_META = """\
declarations: static struct table table;
setup: fill(&table);
calls:
  keygen: crypto_kem_keypair(pk, sk, &table)
  decaps: memset(ss, 0, CRYPTO_BYTES); crypto_kem_dec(ss, ct, sk)
"""


def kpqclean(root):
    """Its common/ has two fips202.h, and a helper that only assembly's name leads to."""
    sponge = {name: (TOY / name).read_text() for name in ("fips202.h", "fips202.c")}
    write(root / "common/Keccak_fast", sponge)
    files = {"fips202.h": "#error The common code comes first.\n", "fips202.c": "not C"}
    files |= {
        "helper.h": "int helper(void);\n",
        "helper.c": "int helper(void) { return deep(); }\n",
    }
    write(root / "common", files | {"more/other.c": "int deep(void) {\n    return 5;\n}\n"})
    write(
        root / "common",
        {"rng.h": "#define TREE_RNG 5\nint randombytes(unsigned char *, unsigned long long);\n"},
    )
    kems, signatures = root / "crypto_kem", root / "crypto_sign"
    write(kems / "bench", {"speed.c": "int main(void) { return 0; }\n"})

    bare(kems / "(round2)TOY+1/clean", '#include "helper.h"', enc="if (helper() != 5) return 1;")
    fast = write(
        kems / "(round2)TOY+1/fast_kem", {n: (TOY / n).read_text() for n in ("api.h", "kem.c")}
    )
    edit(fast / "kem.c", '"fips202.h"', '"../common/Keccak_fast/fips202.h"')
    edit(fast / "kem.c", "return 0; /* enc */", "return TREE_RNG - 5;")
    bare(kems / "(round2)TOY+1/fast_kem90s", keypair="sk[0]++;")

    with_table(kems / "unfilled/clean")
    write(with_table(kems / "filled/clean").parent, {"META.yml": TABLE_META})
    write(
        with_table(kems / "misspelt/clean").parent,
        {"META.yml": TABLE_META.replace("&table)\n", "&tabel)\n")},
    )
    write(bare(kems / "bad-meta/clean").parent, {"META.yml": "category: 9"})
    write(kems / "pke/clean", ENCRYPTION | {"a.rsp": encryption_kat()})
    edit(
        kems / "pke/clean/api.h",
        "#define CRYPTO_BYTES",
        "int crypto_encrypt();\n#define CRYPTO_BYTES",
    )

    makefile = "CFLAGS += -O3 \\\n  -DCONTEXT\nifdef X\nCFLAGS += -DFAULT=1\nendif\n"
    write(
        signature(signatures / "toy-sig/clean"),
        {"Makefile": makefile, "a.rsp": toy_signature.kat(3, "sig")},
    )
    signature(signatures / "toy-sig/opt", "CONTEXT")
    write(
        signature(signatures / "attached/clean", "ATTACHED"),
        {"a.rsp": toy_signature.kat(3, "msg+sig")},
    )
    write(
        signature(signatures / "wrong-kat/clean", "FAULT 14"),
        {"a.rsp": toy_signature.kat(3, "sig+msg")},
    )
    signature(signatures / "credulous/clean", "FAULT 1")
    return root


SORT = """\
#include "crypto_sort.h"
#include "crypto_int32.h"
void CRYPTO_NAMESPACE(step)(crypto_int32 *x) { crypto_int32_order(x, x + 1); }
void crypto_sort(void *x, long long n) {
    if (n * crypto_sort_BYTES == 8) CRYPTO_NAMESPACE(step)(x);
}
"""
INTEGERS = """\
#define crypto_int32 int
extern volatile int supercop_int32_optblocker;
static void crypto_int32_order(int *a, int *b) {
    if (*a > *b + supercop_int32_optblocker) *a ^= *b, *b ^= *a, *a ^= *b;
}
"""


def supercop(root):
    """crypto_sort_uint32 calls crypto_sort_int32, whose best implementation does not compile."""
    api = "#ifndef API_H\n#define API_H\n#define CRYPTO_BYTES 4\n#endif\n"
    forward = '#include "crypto_sort.h"\n#include "crypto_sort_int32.h"\n'
    forward += "void crypto_sort(void *x, long long n) { crypto_sort_int32(x, n); }\n"
    files = {
        "OPERATIONS": "",
        "cryptoint/crypto_int32.h": INTEGERS,
        "cryptoint/int32_optblocker.c": "volatile int supercop_int32_optblocker = 0;\n",
        "crypto_sort/int32/portable/sort.c": "not C",
        "crypto_sort/int32/ref/sort.c": SORT,
        "crypto_sort/int32/other/sort.c": "void crypto_sort_int32(void) {}",
        "crypto_sort/int32/other/architectures": "sparc\n",
        "crypto_sort/uint32/useint32/sort.c": forward,
    }
    write(
        root, files | {name.replace("sort.c", "api.h"): api for name in files if "sort.c" in name}
    )
    top = '#include "crypto_kem.h"\n#include "crypto_sort_uint32.h"'
    check = """int x[2] = {2, 1}; crypto_sort_uint32(x, 2);
if (x[0] != 1 || crypto_sort_uint32_BYTES != 4 || crypto_kem_sorted_BYTES != 16) return 1;"""
    bare(root / "crypto_kem/sorted/author/ref", top, dec=check)
    # It differs only in the secret of an altered ciphertext, which no .rsp file would show.
    last = "static unsigned char last[TOY_BYTES];"
    bare(
        root / "crypto_kem/sorted/refusing",
        last,
        enc="memcpy(last, ct, TOY_BYTES);",
        dec="if (memcmp(last, ct, TOY_BYTES)) return -1;",
    )
    write(
        root / "crypto_kem/sorted",
        {"checksumsmall": CHECKSUMS["kem"].upper() + "\r\n", "goal-indcpa": ""},
    )
    edit(
        bare(root / "crypto_kem/product/ref") / "api.h",
        "TEXTBYTES TOY_BYTES",
        "TEXTBYTES 7 * 4 + 4",
    )
    write(root / "crypto_kem/product", {"checksumsmall": CHECKSUMS["product"]})
    signature(root / "crypto_sign/toy/ref", "ATTACHED")
    write(root / "crypto_encrypt/toy/ref", ENCRYPTION)
    return write(root, {f"crypto_{k}/toy/checksumsmall": CHECKSUMS[k] for k in ("sign", "encrypt")})


def package(root):
    """Two sets. The KAT of one lies in a folder of its name, and the other has none."""
    for folder in ("Reference_Implementation/crypto_kem", "Optimized_Implementation/crypto_kem"):
        bare(root / folder / "toy32")
    bare(root / "Additional_Implementations/avx2/crypto_kem/toy32")
    edit(bare(root / "Reference_Implementation/crypto_kem/toy-level5") / "api.h", "S 32", "S 40")
    return write(root, {"KAT/toy32/PQCkemKAT_64.rsp": toys.kat()})
