"""Folders of a sound toy KEM, with some code planted at the end of its operations."""

from pathlib import Path

import yaml

from added.toys import write
from support import kembench
from toys import Results

TOY = Path(__file__).parents[1] / "checks" / "toy"
DEPTH = 40_000
_HELPERS = f"""
__attribute__((noinline, unused)) static void work(long steps) {{
    for (volatile long i = 0; i < steps; i++) {{}}
}}
__attribute__((noinline, unused)) static void deep(void) {{
    uint8_t frame[{DEPTH}];
    memset(frame, 1, sizeof frame);
    KEEP(frame);
}}
"""
_SIGNATURES = {
    "keypair": ("uint8_t *pk, uint8_t *sk", "pk, sk"),
    "enc": ("uint8_t *ct, uint8_t *ss, const uint8_t *pk", "ct, ss, pk"),
    "dec": ("uint8_t *ss, const uint8_t *ct, const uint8_t *sk", "ss, ct, sk"),
}


def kem(folder, top="", meta=None, **bodies):
    """`bodies` has the code for keypair, enc or dec. In dec, `status` is 0 for a valid input."""
    code = ["#define VARIANT EXPLICIT", *(f"#define crypto_kem_{x} sound_{x}" for x in _SIGNATURES)]
    code += [(TOY / "kem.c").read_text(), _HELPERS, top]
    for name, (parameters, arguments) in _SIGNATURES.items():
        code += [f"#undef crypto_kem_{name}", f"int crypto_kem_{name}({parameters}) {{"]
        code += [
            f"int status = sound_{name}({arguments});",
            bodies.get(name, ""),
            "return status;}",
        ]
    files = {"kem.c": "\n".join(code) + "\n", "api.h": (TOY / "api.h").read_text()}
    return write(folder, files | {"META.yml": yaml.safe_dump({"category": 3, **(meta or {})})})


def run(root, *options, command="run", out="out", seconds=0.4):
    """Run every toy in `root`."""
    folders = sorted(each.parent for each in root.glob("*/kem.c"))
    chosen = [word for each in folders for word in ("--add", each, "--kem", each.name)]
    environment = {"KEMBENCH_PLOTS": "0", "KEMBENCH_ROUND_TRIP_SECONDS": seconds}
    done = kembench(command, *chosen, "--out", root / out, *options, env=environment)
    return Results(root / out, done)


def kinds(results, scheme):
    return {note["kind"] for note in results.entry(scheme)["notes"]}
