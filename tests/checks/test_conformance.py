"""Published test vectors, and the comparison of an added scheme with the catalogue.

The added schemes call the catalogue's own ML-KEM and ML-DSA, with one thing changed around it."""

import platform

import pytest
import yaml

from checks.faulty import warnings
from kembench.catalogue.selection import Selection
from support import kembench
from toys import BRIEF, Results

KEM = """
int crypto_kem_keypair(uint8_t *pk, uint8_t *sk) {
    uint8_t coins[64];
    %(draw)s
    return INNER(crypto_kem_keypair_derand)(pk, sk, coins);
}
int crypto_kem_enc(uint8_t *ct, uint8_t *ss, const uint8_t *pk) {
    INNER(crypto_kem_enc)(ct, ss, pk);
    %(both)s
    return 0;
}
int crypto_kem_dec(uint8_t *ss, const uint8_t *ct, const uint8_t *given) {
    uint8_t sk[CRYPTO_SECRETKEYBYTES];
    memcpy(sk, given, sizeof sk);
    %(key)s
    INNER(crypto_kem_dec)(ss, ct, sk);
    %(both)s
    return 0;
}
"""
USUAL = {"draw": "randombytes(coins, 32); randombytes(coins + 32, 32);", "key": "", "both": ""}
KEMS = {
    "copy": {},
    "z-first": {"draw": "randombytes(coins + 32, 32); randombytes(coins, 32);"},
    "other-rejection": {"key": "sk[sizeof sk - 1] ^= 1;"},
    "other-scheme": {"draw": "randombytes(coins, 64); coins[0] ^= 1;", "both": "ss[0] ^= 1;"},
}
SIGNATURE = """
int crypto_sign_keypair(uint8_t *pk, uint8_t *sk) { return INNER(crypto_sign_keypair)(pk, sk); }
int crypto_sign_signature(uint8_t *sig, size_t *siglen, const uint8_t *m, size_t mlen,
                          const uint8_t *ctx, size_t ctxlen, const uint8_t *sk) {
    return INNER(crypto_sign_signature_ctx)(sig, siglen, m, mlen, ctx, %(length)s, sk);
}
int crypto_sign_verify(const uint8_t *sig, size_t siglen, const uint8_t *m, size_t mlen,
                       const uint8_t *ctx, size_t ctxlen, const uint8_t *pk) {
    return INNER(crypto_sign_verify_ctx)(sig, siglen, m, mlen, ctx, %(length)s, pk);
}
"""
SIGNATURES = {"signer": {"length": "ctxlen"}, "no-context": {"length": "0"}}


def wrap(folder, scheme, header, code):
    (inner,) = Selection([], ["clean"], schemes=[scheme]).resolve()
    spec, sizes = inner.spec(), inner.sizes
    macros = {"pk": "PUBLICKEY", "sk": "SECRETKEY", "ct": "CIPHERTEXT", "ss": "", "sig": ""}
    folder.mkdir(parents=True)
    api = "".join(f"#define CRYPTO_{macros[name]}BYTES {size}\n" for name, size in sizes.items())
    (folder / "api.h").write_text(api)
    top = '#include <string.h>\n#include "api.h"\n#include "randombytes.h"\n'
    top += f'#include "{spec.api.with_name(header)}"\n'
    top += f"#define INNER(name) {spec.function_prefix}##name\n"
    (folder / "outer.c").write_text(top + code)
    meta = {"function_prefix": "", "sources": list(map(str, spec.sources))}
    meta["primitive"] = inner.info.primitive
    (folder / "META.yml").write_text(yaml.safe_dump(meta))
    return ["--add", folder]


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    folder, added = tmp_path_factory.mktemp("conformance"), []
    for name, changes in KEMS.items():
        added += wrap(folder / name, "ml-kem-512", "kem.h", KEM % (USUAL | changes))
    for name, changes in SIGNATURES.items():
        added += wrap(folder / name, "ml-dsa-44", "sign.h", SIGNATURE % changes)
    chosen = ["--kem", "ml-kem-512,kindi-256-3-4-2,lightsaber", "--sig", "ml-dsa-44"]
    chosen += ["--impl", "clean,avx2,mlkem-native,mldsa-native", "--cflags=-O1"]
    options = "--measure", "conformance,time", *BRIEF, "--out", folder / "out"
    done = kembench("run", *chosen, *added, *options, env={"KEMBENCH_PLOTS": "0"})
    return Results(folder / "out", done)


def entry_of(results, scheme, implementation="ref"):
    entries = results.run["entries"]
    return next(
        x for x in entries if (x["scheme"], x["implementation"]) == (scheme, implementation)
    )


def counts(results, scheme, implementation="ref"):
    """Passed, failed and skipped, by source and kind."""
    table = results.table("conformance.csv").query("scheme == @scheme")
    table = table[table.implementation == implementation]
    return {(x.source, x.kind): (x.passed, x.failed, x.skipped) for x in table.itertuples()}


def failing(found):
    return sorted({kind for (_, kind), (_, failed, _) in found.items() if failed})


def test_pqcleans_ml_kem_checks_no_key_and_mlkem_native_does(results):
    clean, native = (counts(results, "ml-kem-512", each) for each in ("clean", "mlkem-native"))
    assert failing(clean) == ["check of the public key", "check of the secret key"]
    assert failing(native) == []
    for kind, count in {"key generation": 25, "encapsulation": 25, "decapsulation": 10}.items():
        assert clean["ACVP", kind] == native["ACVP", kind] == (count, 0, 0)
    assert clean["Wycheproof", "decapsulation"][0] > 100
    assert native["Wycheproof", "check of the secret key"] == (2, 0, 0)
    assert native["Wycheproof", "wrong length"][:2] == (0, 0)
    entry = entry_of(results, "ml-kem-512", "clean")
    assert entry["status"] == "ok"
    assert warnings(entry)["inputs-unchecked"]["level"] == "caution"
    assert "inputs-unchecked" not in warnings(entry_of(results, "ml-kem-512", "mlkem-native"))
    assert "check of the public key: " in (results.folder / "report.md").read_text()


@pytest.mark.parametrize(
    "row", [("ml-dsa-44", "clean"), ("ml-dsa-44", "mldsa-native"), ("signer", "ref")]
)
def test_ml_dsa_is_given_context_strings_and_random_bytes(results, row):
    found = counts(results, *row)
    assert found["ACVP", "signing"] == (30, 0, 0)
    assert found["ACVP", "pre-hash or internal"] == (0, 0, 135)
    assert found["Wycheproof", "invalid signature"][1:] == (0, 0)
    assert entry_of(results, *row)["status"] == "ok"


def test_the_known_faults_of_the_avx2_ml_dsa_are_found(results):
    if platform.machine() == "x86_64":
        found = counts(results, "ml-dsa-44", "avx2")
        assert found["Wycheproof", "check of the signature's norm"] == (5, 37, 0)
        assert found["Wycheproof", "verification"][1] == 1
        assert "test 147 of" in entry_of(results, "ml-dsa-44", "avx2")["detail"]
    assert failing(counts(results, "ml-dsa-44", "clean")) == ["check of the secret key"]


def test_kindi_has_its_own_vectors_and_saber_has_none(results):
    rows = results.summary.query("implementation == 'clean'").set_index(["scheme", "metric"])
    totals = [f"vectors_{verdict}" for verdict in ("passed", "failed", "skipped")]
    assert [rows.value["kindi-256-3-4-2"][name] for name in totals] == [17, 0, 3]
    assert rows.status["lightsaber"]["vectors_passed"] == "unsupported"


def test_the_same_bytes_serve_as_a_kat(results):
    entry = entry_of(results, "copy")
    assert (entry["kat"], entry["checked_against"]) == ("matched", "ml-kem-512 clean")
    assert "Gives the same bytes as ml-kem-512, in 3 KAT records." in results.notes("copy")
    assert counts(results, "copy") == counts(results, "ml-kem-512", "clean")


def test_other_bytes_are_no_fault(results):
    for scheme in ("z-first", "other-scheme"):
        entry = entry_of(results, scheme)
        assert (entry["status"], entry["kat"]) == ("ok", "none")
        assert any("sizes of ml-kem-512, and gives other" in x for x in results.notes(scheme))
    assert counts(results, "z-first") == counts(results, "ml-kem-512", "clean")
    assert counts(results, "other-scheme") == {}
    assert results.row("other-scheme", "", "vectors_failed").status == "unsupported"


@pytest.mark.parametrize(
    ("scheme", "kind"), [("other-rejection", "decaps"), ("no-context", "sign")]
)
def test_a_wrong_answer_leaves_no_time(results, scheme, kind):
    entry = entry_of(results, scheme)
    assert entry["status"] == results.row(scheme, "keygen", "time").status == "kat-failed"
    assert any(each.startswith(kind) for each in failing(counts(results, scheme)))
    assert any(scheme in x.read_text() for x in results.folder.glob("tables/conformance*.md"))
    assert ("differs-on-invalid" in warnings(entry)) == (scheme == "other-rejection")
    assert results.done.returncode == 1
