"""X25519 has no upstream KAT, so it is checked against RFC 7748."""

from kembench.catalogue import vectors
from support import kembench, need

P = 2**255 - 19
BASE = (9).to_bytes(32, "little")


def x25519(scalar, point):
    k = int.from_bytes(scalar, "little") & (2**254 - 8) | 2**254
    u = int.from_bytes(point, "little") % 2**255
    ladder = [(1, 0), (u, 1)]
    for bit in map(int, f"{k:b}"):
        (x, z), (x1, z1) = ladder[bit], ladder[1 - bit]
        ladder[1 - bit] = (x * x1 - z * z1) ** 2 % P, u * (x * z1 - z * x1) ** 2 % P
        ladder[bit] = (x * x - z * z) ** 2 % P, 4 * x * z * (x * x + 486662 * x * z + z * z) % P
    x, z = ladder[0]
    return (x * pow(z, -1, P) % P).to_bytes(32, "little")


def test_the_model_gives_the_first_iteration_of_the_rfc():
    expected = "422c8e7a6227d7bca1350b3e2bb7279f7897b87bb6854b783c60e80311ae3079"
    assert x25519(BASE, BASE).hex() == expected


def test_its_records_are_diffie_hellman():
    need("pkg-config")
    done = kembench("kat", "x25519", "--count", 5)
    records = list(vectors.parse(done.stdout.splitlines(), "kat"))
    assert len({record["ct"] for record in records}) == 5, done.stderr
    for record in records:
        assert record["pk"] == x25519(record["sk"], BASE)
        assert record["ss"] == x25519(record["sk"], record["ct"])


def test_it_is_marked_as_outside_the_common_code():
    assert "ok: no KAT, outside the common code" in kembench("verify", "--kem", "x25519").stdout


def test_without_openssl_it_is_skipped_with_the_cure(tmp_path):
    nowhere = {"PKG_CONFIG_LIBDIR": str(tmp_path), "PKG_CONFIG_PATH": ""}
    done = kembench("verify", "--kem", "x25519", env=nowhere)
    assert done.returncode == 0
    assert "unsupported: libcrypto was not found. Install it with" in done.stdout
