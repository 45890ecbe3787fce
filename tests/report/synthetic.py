"""Results folders with made-up values, for tests of what reads them."""

import zlib

import numpy as np
import pandas as pd

from kembench.model import run
from kembench.model.machine import Machine
from kembench.model.scheme import SchemeInfo
from kembench.results import columns

BUILD = "gcc-O3"
# Name: family, category, total time of the vectorised code, public key, ciphertext.
SCHEMES = {
    "kindi-256-3-4-2": ("KINDI", 3, 100_000, 1184, 1792),
    "ml-kem-768": ("ML-KEM", 3, 80_000, 1184, 1088),
    "saber": ("SABER", 3, 170_000, 992, 1088),
    "kindi-512-2-2-2": ("KINDI", 5, 120_000, 1456, 2496),
    "ml-kem-1024": ("ML-KEM", 5, 150_000, 1568, 1568),
}
# The same, with the time of sign + verify, and the signature.
SIGNATURES = {
    "ml-dsa-44": ("ML-DSA", 2, 400_000, 1312, 2420),
    "falcon-512": ("Falcon", 1, 900_000, 897, 752),
    "sphincs-shake-128f-simple": ("SPHINCS+", 1, 6e7, 32, 17088),
    "rainbowI-classic": ("Rainbow", 1, 200_000, 161_600, 66),
    "ml-dsa-65": ("ML-DSA", 3, 640_000, 1952, 3309),
    "haetae3": ("HAETAE", 3, 2e6, 1472, 2349),
}
# For each family of signatures, keygen, sign and verify as parts of sign + verify.
SIGNING = {
    "ML-DSA": (0.25, 0.75, 0.25),
    "Falcon": (30, 0.9, 0.1),
    "SPHINCS+": (0.04, 0.94, 0.06),
    "Rainbow": (150, 0.5, 0.5),
    "HAETAE": (0.8, 0.95, 0.05),
}
STANDARDS = ("ML-KEM", "ML-DSA")
IMPLEMENTATIONS = {"clean": ("portable", 5), "avx2": ("vectorised", 1)}
PARTS = {"keygen": 0.25, "encaps": 0.35, "decaps": 0.4}
WORK = {"hashing": 50, "arithmetic": 30, "sampling": 10, "packing": 6, "other": 4}


class Folder:
    """Edit `run` and `summary`, and then `write`."""

    def __init__(self, schemes=SCHEMES, *, unit="est-cycles", seed=0, builds=(BUILD,), processes=8):
        self.unit, self.processes = unit, processes
        self.random = np.random.default_rng(seed)
        self.run = run.RunInfo(
            machine=Machine(cpu="Test CPU 9000", architecture="x86_64", system="Linux"),
            builds={
                name: run.BuildInfo(compiler="gcc", version="12.2.0", flags="-O3 -fwrapv")
                for name in builds
            },
            timing=run.TimingInfo(
                counter="rdtsc", unit=unit, statistic="interquartile mean", ticks_per_ns=2.5
            ),
            measured=["time", "size", "memory", "profile"],
        )
        self.quantities, self.samples, self.profiles, self.symbols, self.timeline = (
            [],
            [],
            [],
            [],
            [],
        )
        for scheme, (family, category, total, pk, ct) in schemes.items():
            self.run.schemes[scheme] = SchemeInfo(
                family=family,
                primitive="sign" if family in SIGNING else "kem",
                category=category,
                security="EUF-CMA" if family in SIGNING else "CCA",
                broken="Its keys can be recovered." * (family == "Rainbow"),
                standing="standardised" if family in STANDARDS else "not selected",
            )
            if family in SIGNING:
                self.run.message_bytes = 59
            for implementation, (kind, slowdown) in IMPLEMENTATIONS.items():
                for build in builds:
                    key = (scheme, implementation, build)
                    entry = dict(zip(columns.KEY_COLUMNS, key, strict=True), kind=kind)
                    self.run.entries.append(
                        run.Entry(**entry, keccak="common", kat="matched", memory_method="massif")
                    )
                    self._measure(key, total * slowdown, pk, ct, family)
        self.summary = pd.DataFrame(self.quantities, columns=columns.SUMMARY_COLUMNS)

    def _measure(self, key, total, pk, ct, family):
        def add(operation, metric, value, unit, spread=None):
            ends = (value * (1 - spread), value * (1 + spread)) if spread else (None, None)
            self.quantities.append((*key, operation, metric, value, *ends, unit, "ok"))

        pke = family == "KINDI"
        sizes = {"pk": pk, "ct": ct, "sk": 2 * pk, "ss": 32} | ({"message": 448} if pke else {})
        parts = PARTS
        if family in SIGNING:
            sizes = {"pk": pk, "sig": ct, "sk": 2 * pk, "message": 59}
            parts = dict(zip(("keygen", "sign", "verify"), SIGNING[family], strict=True))
            add("sign", "input_dependent", int(family in ("ML-DSA", "HAETAE")), "flag")
        else:
            add("decaps", "reject_time", total * PARTS["decaps"], self.unit, 0.003)
        if family == "Falcon":
            add("", "sig_bytes_mean", 655, "bytes", 0.001)
        for name, size in sizes.items():
            add("", f"{name}_bytes", size, "bytes")
        add("", "total_time", total, self.unit, 0.003)
        add("", "total_wall", total / 2, "ns", 0.003)
        code = 8000 + zlib.crc32(" ".join(key[:2]).encode()) % 50_000
        for operation, part in {"": 1, **parts}.items():
            for suffix, common in (("", 0), ("_with_common", 5000)):
                text = int(code * min(part, 1)) + common
                for name, size in {"text": text, "data": 8, "bss": 100, "rom": text + 8}.items():
                    add(operation, name + suffix, size, "bytes")
        self.symbols += [(*key, f"table_{i}", "text", "scheme", 100 * i) for i in range(1, 8)]
        for operation, part in (
            parts | ({"encrypt": 0.28, "decrypt": 0.32} if pke else {})
        ).items():
            time = total * part
            add(operation, "time", time, self.unit, 0.003)
            add(operation, "wall", time / 2, "ns", 0.003)
            add(operation, "ops_per_second", 2e9 / time, "ops/s")
            shape = {"min": 0.98, "q1": 0.995, "median": 1, "q3": 1.006, "p99": 1.05, "max": 1.5}
            shape |= {"mean": 1.01, "sd": 0.02}
            if operation == "sign":
                shape |= {"min": 0.3, "q1": 0.5, "median": 0.8, "mean": 1, "p99": 4, "max": 6}
            for name, scale in shape.items():
                add(operation, f"time_{name}", time * scale, self.unit)
            add(operation, "samples", 4 * self.processes, "count")
            for index in range(self.processes):
                values = time * self.random.normal(self.random.normal(1, 0.003), 0.004, 4)
                self.samples += [(*key, operation, index, value, 1) for value in values]
            stack = int(20 * (pk + ct) * min(part, 1))
            for name, size in {"stack": stack, "heap": 0, "ram": stack, "leak": 0}.items():
                add(operation, name, size, "bytes")
            self.timeline += [
                (*key, operation, step * time / 4, stack * height, 0, 0)
                for step, height in enumerate((0, 0.5, 1, 0.6, 0.8, 0))
            ]
            add(operation, "executed_instructions", 3 * time, "instructions")
            add(operation, "keccak_permutations", 12, "count")
            add(operation, "random_bytes", 32, "bytes")
            for work, share in WORK.items():
                add(operation, f"instruction_share_{work}", share, "percent")
                self.profiles += [
                    (*key, operation, "instructions", f"{work}_{i}", work, share / 2, share)
                    for i in range(2)
                ]

    def entry(self, scheme, implementation="avx2"):
        return next(
            entry
            for entry in self.run.entries
            if (entry.scheme, entry.implementation) == (scheme, implementation)
        )

    def where(self, scheme, metrics, implementation="avx2"):
        summary = self.summary
        return (
            (summary["scheme"] == scheme)
            & (summary["implementation"] == implementation)
            & summary["metric"].isin(metrics)
        )

    def slow_down(self, scheme, factor, implementation="avx2"):
        times = self.where(scheme, ["time", "total_time", "wall", "total_wall"], implementation)
        self.summary.loc[times, ["value", "low", "high"]] *= factor

    def make_noisy(self, scheme, implementation="avx2", within=None):
        times = self.where(scheme, ["time", "total_time"], implementation)
        self.summary.loc[times, "status"] = "noisy"
        for end, sign in (("low", -1), ("high", 1)) if within else ():
            self.summary.loc[times, end] = self.summary["value"] * (1 + sign * within)

    def add(self, scheme, operation, metric, value, unit, implementation="avx2"):
        row = (scheme, implementation, BUILD, operation, metric, value, np.nan, np.nan, unit, "ok")
        self.summary.loc[self.summary.index.max() + 1] = row

    def write(self, folder):
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "run.json").write_text(
            self.run.model_dump_json(indent=1, warnings=False), encoding="utf-8"
        )
        self.summary.to_csv(folder / "summary.csv", index=False)
        sample_columns = [*columns.KEY_COLUMNS, "operation", "slice", "value", "kept"]
        for name, rows, header in (
            ("samples.csv.gz", self.samples, sample_columns),
            ("profiles.csv", self.profiles, columns.PROFILE_COLUMNS),
            ("symbols.csv", self.symbols, columns.SYMBOL_COLUMNS),
            ("memory.csv.gz", self.timeline, columns.TIMELINE_COLUMNS),
        ):
            pd.DataFrame(rows, columns=header).to_csv(folder / name, index=False)
        return folder


def many_schemes():
    """Some fifty schemes, with the spread of times and sizes of `--suite all`."""
    random = np.random.default_rng(1)
    families = {
        "KINDI": ("kindi-256-3-4-", 1e5, 1300, 2200),
        "ML-KEM": ("ml-kem-102", 1e5, 1200, 1100),
        "Kyber": ("kyber102", 1.1e5, 1200, 1100),
        "SABER": ("lightsaber", 1.7e5, 1000, 1100),
        "NTRU": ("ntruhps204867", 5e5, 930, 930),
        "NewHope": ("newhope1024cca", 2e5, 1800, 2200),
        "NTRU+": ("ntruplus115", 1.5e5, 1200, 1200),
        "SMAUG-T": ("smaug-t25", 1.2e5, 1100, 1000),
        "Classic McEliece": ("mceliece6960119f", 4e8, 1e6, 200),
        "HQC": ("hqc-25", 1e7, 4500, 9000),
        "FrodoKEM": ("frodokem1344shake", 3e7, 15000, 15000),
        "BIKE": ("bike-l", 5e6, 3000, 3000),
    }
    schemes = {"x25519": ("X25519", None, 4e5, 32, 32)}
    for family, (stem, *values) in families.items():
        for index, category in enumerate((1, 3, 5, 5)):
            scales = random.uniform(0.9, 1.1, 3) * (0.55 + category / 7)
            schemes[f"{stem}{index}"] = (family, category, *map(int, scales * values))
    return schemes


def table(folder, name):
    """One of a report's CSV tables, by scheme and implementation."""
    frame = pd.read_csv(folder / "tables" / f"{name}.csv")
    keys = [column for column in ("scheme", "impl") if column in frame]
    return frame.set_index(keys).sort_index() if keys else frame


HOSTILE = [
    "<script>document.title='broken'</script><img src=x onerror=alert(1)>",
    r"\input{/nowhere}$x^2$ & 100% #1_~ [a](b) |",
    "=cmd|' /C calc'!A0",
    "\x1b[31m[bold]red\nline\u202e 格子 é",
    "NA",
    "w" * 400,
]


def hostile():
    """A run in which every text that a user controls is hostile."""
    schemes = {name: (name, 3, 9e4 + 1e4 * i, 900 + i, 900) for i, name in enumerate(HOSTILE)}
    made = Folder(schemes | {"kindi-256-3-4-2": SCHEMES["kindi-256-3-4-2"]}, builds=HOSTILE[1:2])
    made.run.machine.cpu = made.run.builds[HOSTILE[1]].flags = " ".join(HOSTILE[:4])
    made.run.notes = HOSTILE
    broken = made.entry(HOSTILE[0], "clean")
    broken.status, broken.detail = "crashed", HOSTILE[1]
    return made
