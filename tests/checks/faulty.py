"""Catalogues of the toy KEM that has a variant for each fault."""

from pathlib import Path

import yaml

from support import kembench
from toys import Results

SOURCE = Path(__file__).resolve().with_name("toy")
_KEY_BYTES = {"SEED_KEY": 32, "HYBRID": 80}


def variant(name, **keys):
    defines = [f"VARIANT={name}", f"CRYPTO_SECRETKEYBYTES={_KEY_BYTES.get(name, 64)}"]
    return {"defines": defines, **keys}


def catalogue(folder, sets, implementations=None):
    meta = {"name": "Faulty", "path": str(SOURCE), "function_prefix": "", "macro_prefix": ""}
    meta |= {"category": 1, "implementations": implementations or {"clean": {}}, "sets": sets}
    (folder / "faulty").mkdir(parents=True, exist_ok=True)
    (folder / "faulty" / "META.yml").write_text(yaml.safe_dump(meta, sort_keys=False))
    # A second is enough for every alteration, even on a busy machine.
    return {
        "KEMBENCH_CATALOGUE": str(folder),
        "KEMBENCH_PLOTS": "0",
        "KEMBENCH_ROUND_TRIP_SECONDS": "1",
    }


def run(folder, sets, *options, implementations=None, seconds=1):
    environment = catalogue(folder, sets, implementations)
    environment["KEMBENCH_ROUND_TRIP_SECONDS"] = seconds
    chosen = "--kem", ",".join(sets), "--out", folder / "out"
    return Results(folder / "out", kembench("run", *chosen, *options, env=environment))


def warnings(entry):
    return {note["kind"]: note for note in entry["notes"] if note["level"] != "detail"}
