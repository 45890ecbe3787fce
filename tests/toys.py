"""Catalogues of the toy KEM, and runs of them."""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path
from subprocess import CompletedProcess

import pandas as pd
import yaml

from support import ROOT, kembench

SOURCE = ROOT / "tests" / "toy"
BRIEF = ["--quick", "--budget", "0.3"]


def toy_records(count, entropy=bytes(range(48))):
    """The toy's KAT under the SHAKE generator, worked out without any of the C."""
    seeds = hashlib.shake_256(entropy + b"\1").digest(48 * count)
    records = []
    for number in range(count):
        seed = seeds[48 * number :][:48]
        drawn = hashlib.shake_256(seed + b"\1").digest(64)
        sk, ct = drawn[:32], drawn[32:]
        pk = bytes(255 - byte for byte in sk)
        fields = {"seed": seed, "pk": pk, "sk": sk, "ct": ct}
        fields["ss"] = hashlib.shake_256(pk + ct).digest(32)
        lines = [f"{name} = {value.hex().upper()}\n" for name, value in fields.items()]
        records.append(f"count = {number}\n" + "".join(lines))
    return "\n".join(records)


def catalogue(folder, sets, implementations=None, kat=True):
    """Write a family with one set for each list of defines. Returns the environment to see it."""
    meta = {
        "name": "Toy",
        "path": str(SOURCE),
        "function_prefix": "",
        "macro_prefix": "",
        "generator": "shake",
        "category": 1,
        "kats": {2: hashlib.sha256(toy_records(2).encode()).hexdigest()} if kat else {},
        "implementations": implementations or {"clean": {}},
        "sets": {name: {"defines": defines} for name, defines in sets.items()},
    }
    (folder / "toy").mkdir(parents=True, exist_ok=True)
    (folder / "toy" / "META.yml").write_text(yaml.safe_dump(meta, sort_keys=False))
    return {"KEMBENCH_CATALOGUE": str(folder), "KEMBENCH_PLOTS": "0"}


@dataclass
class Results:
    folder: Path
    done: CompletedProcess | None = None

    def __post_init__(self):
        assert (self.folder / "run.json").exists(), self.done and self.done.stderr
        self.run = json.loads((self.folder / "run.json").read_text())
        self.summary = self.table("summary.csv")

    def table(self, name):
        return pd.read_csv(self.folder / name, dtype={"operation": str}).fillna({"operation": ""})

    def entry(self, scheme):
        return next(entry for entry in self.run["entries"] if entry["scheme"] == scheme)

    def notes(self, scheme):
        return [note["text"] for note in self.entry(scheme)["notes"]]

    def row(self, scheme, operation, metric):
        rows = self.summary.query("scheme == @scheme and operation == @operation")
        (row,) = rows[rows.metric == metric].itertuples()
        return row

    def value(self, scheme, operation, metric):
        return self.row(scheme, operation, metric).value


def run_toys(folder, sets, *arguments, command="run", env=None, **keys):
    environment = catalogue(folder, sets, **keys) | (env or {})
    done = kembench(command, "--kem", "toy*", "--out", folder / "out", *arguments, env=environment)
    return Results(folder / "out", done)
