"""Small schemes in each layout, all derived from toy/."""

import hashlib
import re
import shutil
import subprocess
import tempfile
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from support import kembench, need
from toys import Results

TOY = Path(__file__).with_name("toy")


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return folder


def edit(file, old, new):
    text = file.read_text()
    assert old in text
    file.write_text(text.replace(old, new))


def own_kat(folder, *flags):
    """What the folder's own PQCgenKAT_kem.c prints."""
    asked = [need("pkg-config"), "--cflags", "--libs", "libcrypto"]
    openssl = subprocess.run(asked, capture_output=True, text=True, check=True).stdout.split()
    with tempfile.TemporaryDirectory() as scratch:
        program = Path(scratch) / "generate"
        command = [need("cc"), "-w", *flags, *folder.glob("*.c"), *openssl, "-o", program]
        subprocess.run(command, check=True)
        return subprocess.run([program], capture_output=True, text=True, check=True).stdout


@cache
def kat():
    return own_kat(TOY)


def nist(folder, *, with_kat=True):
    shutil.copytree(TOY, folder)
    return write(folder, {"PQCkemKAT_64.rsp": kat()} if with_kat else {})


def bare(folder, top="", **bodies):
    """No files but api.h and kem.c. `bodies` holds code to end keypair, enc or dec with."""
    code = (TOY / "kem.c").read_text().replace('"rng.h"', f'"randombytes.h"\n{top}')
    code = code.replace("keccak_state", "shake256incctx").replace("shake256_", "shake256_inc_")
    for operation, body in bodies.items():
        code = code.replace(f"return 0; /* {operation} */", f"{body} return 0;")
    return write(folder, {"api.h": (TOY / "api.h").read_text(), "kem.c": code})


def pqclean(folder):
    for name in ("clean", "opt", "aarch64"):
        for file in bare(folder / name, '#include "compat.h"').iterdir():
            prefix = f"PQCLEAN_TOY_{name.upper()}_"
            file.write_text(re.sub(r"\b(?=crypto_kem_|CRYPTO_)", prefix, file.read_text()))
    first = kat().split("\n\n")[1] + "\n"
    meta = f"""\
name: Toy KEM 32
type: kem
claimed-nist-level: 3
claimed-security: IND-CPA
length-public-key: 32
length-secret-key: 64
length-ciphertext: 32
length-shared-secret: 16
nistkat-sha256: {hashlib.sha256(first.encode()).hexdigest()}
testvectors-sha256: not used
principal-submitters: [Zoë]
implementations:
  - {{name: clean, version: 1}}
  - {{name: opt, version: 1}}
  - name: aarch64
    supported_platforms: [{{architecture: arm_8, required_flags: [asimd]}}]
"""
    return write(folder, {"META.yml": meta})


def supercop(folder):
    top = """\
#include "crypto_kem.h"
#include "crypto_hash_sha512.h"
#include "crypto_int16.h"
#include "crypto_verify_16.h"
#define clamp CRYPTO_NAMESPACE(clamp)
crypto_int16 clamp(crypto_int16);"""
    check = """\
unsigned char digest[crypto_hash_sha512_BYTES];
crypto_hash_sha512(digest, ss, 0);
if (digest[0] != 0xCF || clamp(-5) != 0 || crypto_verify_16(ss, digest) != -1) return 1;"""
    bare(folder / "ref", top, dec=check)
    api = re.sub(r"int crypto_kem.*", "", (TOY / "api.h").read_text())
    clamp = """\
#include "crypto_int16.h"
crypto_int16 CRYPTO_NAMESPACE(clamp)(crypto_int16 x) { return x & ~crypto_int16_negative_mask(x); }
"""
    return write(folder, {"ref/api.h": api, "ref/clamp.c": clamp, "checksumsmall": "0\n"})


def contents(folder):
    return {
        path: (path.stat().st_mtime_ns, path.is_file() and path.read_bytes())
        for path in [folder, *folder.rglob("*")]
    }


@dataclass
class Verdicts:
    status: int
    rows: dict[str, str]  # By "scheme implementation": the verdict, and the notes under it.
    log: str


def verify(*folders, options=(), kem=None):
    added = [word for folder in folders for word in ("--add", folder)]
    done = kembench("verify", "--kem", kem or folders[0].name, *added, *options)
    rows = re.findall(r"^(\S+ \S+) \(.*?\): (.*(?:\n  .*)*)", done.stdout, re.MULTILINE)
    return Verdicts(done.returncode, dict(rows), done.stderr)


def run(out, *folders, options=(), env=None):
    added = [word for folder in folders for word in ("--add", folder)]
    chosen = ["--kem", folders[0].name, *added, "--out", out]
    done = kembench("run", *chosen, *options, env={"KEMBENCH_PLOTS": "0", **(env or {})})
    return Results(out, done)
