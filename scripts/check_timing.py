"""Measure the timing method itself. docs/timing-method.md quotes what this prints.

Usage: .venv/bin/python scripts/check_timing.py CHECK FOLDER [selection]...

CHECK is repeat, synthetic, profile, load, twins, gbench, cold, optional or attempts. The runs are
kept in FOLDER, and are not made again if they are there.
"""

import json
import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path

import numpy as np
import pandas as pd
import yaml

from kembench.measure.time.counters import LATENCY_PROBE_CYCLES
from kembench.util import tools

KEY = ["scheme", "implementation", "operation"]
RUNS = 10
SYNTHETIC_RUNS = 3
LEAST_MEMORY_NS = 40  # A cache answers in about 10 to 30 ns, and memory in 60 to 150.
SYNTHETIC = Path(__file__).resolve().with_name("synthetic")
ML_DSA_ATTEMPTS = {"ml-dsa-44": 4.25, "ml-dsa-65": 5.1, "ml-dsa-87": 3.85}  # The expected means.


def times(
    folder: Path, options: list[str], metric: str = "time", measure: str = "time"
) -> pd.DataFrame:
    if not folder.exists():
        command = [tools.require("kembench"), "run", "--out", str(folder), "--measure"]
        command.append("profile" if metric.startswith("time_share") else measure)
        environment = os.environ | {"KEMBENCH_PLOTS": "0"}
        if any(option.startswith(("synthetic", "footprint")) for option in options):
            environment["KEMBENCH_CATALOGUE"] = str(SYNTHETIC.parent)
        subprocess.run([*command, *options], check=True, stdout=subprocess.DEVNULL, env=environment)
    summary = pd.read_csv(folder / "summary.csv").fillna({"operation": ""})
    return summary[summary["metric"] == metric].dropna(subset="value").set_index(KEY)


def describe(title: str, ratios: pd.Series) -> None:
    off = 100 * (ratios - 1).abs()
    print(f"{title}: {len(off)} values, off by {off.median():.2f}%, at most {off.max():.2f}%")


def coverage(title: str, rows: pd.DataFrame, truth: pd.Series) -> None:
    held, ok = (rows["low"] <= truth) & (truth <= rows["high"]), rows["status"] == "ok"
    print(
        f"{title}: {ok.mean():.1%} of {len(rows)} are ok; it lies in {held[ok].mean():.1%} of the "
        f"ok intervals, and in {held.mean():.1%} of all"
    )


def repeat(folder: Path, options: list[str]) -> None:
    for metric in ("time", "wall", "raw_mean"):
        runs = pd.concat(times(folder / f"repeat-{n}", options, metric) for n in range(RUNS))
        median = runs.groupby(KEY)["value"].transform("median")
        ok = runs["status"] == "ok"
        if metric != "raw_mean":
            coverage(f"{metric}, the median of the runs", runs, median)
            print(f"  the typical interval is ±{(runs['high'] / runs['value'] - 1).median():.2%}")
        describe(f"  {metric} against that median", (runs["value"] / median)[ok])


def profile(folder: Path, options: list[str]) -> None:
    for group in ("hashing", "arithmetic"):
        metric = f"time_share_{group}"
        runs = pd.concat(times(folder / f"profile-{n}", options, metric) for n in range(RUNS))
        median = runs.groupby(KEY)["value"].transform("median")
        coverage(f"{group}, the median of the runs", runs, median)
        print(f"  the typical interval is ±{(runs['high'] - runs['low']).median() / 2:.1f} points")


@contextmanager
def busy_loop(core: int) -> Iterator[None]:
    with subprocess.Popen([sys.executable, "-c", "while True: pass"]) as loop:
        try:
            os.sched_setaffinity(loop.pid, {core})
            yield
        finally:
            loop.kill()


def cores(run: Path) -> dict[str, int]:
    """The core that the run timed on, and another."""
    core = json.loads((run / "run.json").read_bytes())["machine"]["core"]
    return {"same": core, "other": min(os.sched_getaffinity(0) - {core})}


def true_times(defines: list[str]) -> dict[str, float]:
    """Of one set of synthetic/kem.c, from its distribution alone."""
    macros = {name: int(value) for name, value in (each.split("=") for each in defines)}
    slow, retry, retries = macros["SLOW_PERCENT"] / 100, macros["RETRY_PERCENT"] / 100, range(200)
    probes = (
        [macros["FAST"] * (1 + n) for n in retries] if retry else [macros["FAST"], macros["SLOW"]]
    )
    chances = [(1 - retry) * retry**n for n in retries] if retry else [1 - slow, slow]
    cycles = LATENCY_PROBE_CYCLES * np.array(probes)
    in_the_middle = np.diff(np.clip(np.cumsum([0, *chances]), 0.25, 0.75))
    return {"time": 2 * float(cycles @ in_the_middle), "time_mean": float(cycles @ chances)}


def synthetic(folder: Path, options: list[str]) -> None:
    sets = yaml.safe_load((SYNTHETIC / "META.yml").read_bytes())["sets"]
    truths = pd.DataFrame({name: true_times(each["defines"]) for name, each in sets.items()})
    options = ["--kem", "synthetic-*", *options]
    for load in ("idle", "same", "other"):
        folders = [folder / f"synthetic-{load}-{n}" for n in range(SYNTHETIC_RUNS)]
        with (
            nullcontext() if load == "idle" else busy_loop(cores(folder / "synthetic-idle-0")[load])
        ):
            marked = pd.concat(times(each, options, "input_dependent") for each in folders)
        print(load if load == "idle" else f"busy loop on the {load} core")
        print(f"  marked as dependent on the input: {marked['value'].mean():.1%}")
        for metric in truths.index:
            rows = pd.concat(times(each, options, metric) for each in folders).reset_index()
            coverage(f"  {metric}, the true value", rows, rows["scheme"].map(truths.loc[metric]))


def load(folder: Path, options: list[str]) -> None:
    idle = times(folder / "repeat-0", options).query("status == 'ok'")
    for name, busy in cores(folder / "repeat-0").items():
        with busy_loop(busy):
            loaded = times(folder / f"load-{name}", options)
        ok = loaded[loaded["status"] == "ok"]
        title = f"busy loop on the {name} core, {len(loaded) - len(ok)} noisy; the ok ones"
        describe(title, (ok["value"] / idle["value"]).dropna())


def twins(folder: Path, options: list[str]) -> None:
    """Enter each implementation twice in one run. The two intervals should overlap."""
    both = times(folder / "twins", [*options, "--cflags", "-O3", "--cflags", "-O3"]).groupby(KEY)
    tied = both["low"].max() <= both["high"].min()
    print(f"entered twice: {tied.sum()} of {len(tied)} times tie")


def gbench(folder: Path, options: list[str]) -> None:
    ours, output = times(folder / "repeat-0", options), folder / "gbench.json"
    flags = ["min_time=0.001", "repetitions=100", "enable_random_interleaving", f"out={output}"]
    if not output.exists():
        command = [tools.require("kembench"), "gbench", *options, "--"]
        command += [f"--benchmark_{flag}" for flag in flags]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    table = pd.DataFrame(json.loads(output.read_bytes())["benchmarks"])
    table[KEY] = table["run_name"].str.split("/", expand=True)
    ours = ours[ours["status"] == "ok"]
    wall = times(folder / "repeat-0", options, "wall").loc[ours.index]
    for aggregate in ("p10", "median", "mean"):
        theirs = table[table["aggregate_name"] == aggregate].set_index(KEY)
        describe(f"{aggregate}, counter", (theirs[ours["unit"].iloc[0]] / ours["value"]).dropna())
        describe(f"{aggregate}, wall time", (theirs["real_time"] / wall["value"]).dropna())


def cold(folder: Path, options: list[str]) -> None:
    """Time operations that touch a known number of lines, one after another. If all the lines were
    evicted, each costs an access to memory."""
    family = yaml.safe_load((SYNTHETIC.with_name("footprint") / "META.yml").read_bytes())
    lines = pd.Series(
        {
            name: int(each["defines"][1].removeprefix("LINES="))
            for name, each in family["sets"].items()
        }
    )
    options = ["--kem", "footprint-*", "--quick", *options]
    warm, wall, evicted = (
        times(folder, options, metric, "cold").xs("decaps", level="operation")["value"].droplevel(1)
        for metric in ("time", "wall", "cold_time")
    )
    extra = (evicted - warm) * wall / warm
    each_line = ((extra - extra["footprint-none"]) / lines).drop("footprint-none")
    for scheme, nanoseconds in each_line.items():
        print(f"{scheme}: a cold line costs {nanoseconds:.0f} ns more than a warm one")
    if not (each_line >= LEAST_MEMORY_NS).all():
        sys.exit(f"Not every place was shown to cost {LEAST_MEMORY_NS} ns, as memory would.")


def optional(folder: Path, options: list[str]) -> None:
    """The check `repeat`, for the measurements that are not in the default run."""
    folders = [folder / f"optional-{n}" for n in range(RUNS)]
    for metric in ("cold_time", "function_time", "throughput", "efficiency_on_2"):
        runs = pd.concat(times(f, options, metric, "cold,throughput,functions") for f in folders)
        median = runs.groupby(KEY)["value"].transform("median")
        coverage(f"{metric}, the median of the runs", runs, median)
        print(f"  the typical interval is ±{(runs['high'] / runs['value'] - 1).median():.2%}")


def cost_of_attempts(values: pd.Series) -> tuple[float, float]:
    """The time of a signature that took one attempt, and what each further attempt adds. They are
    the lowest mode of the times, and the step to the next."""
    at_once = values < 1.1 * values.quantile(0.08)
    first, share = float(values[at_once].mean()), at_once.mean()
    step = values.quantile(share + share * (1 - share) / 2) - first
    return first, float(values[((values - first) / step).round() == 1].mean() - first)


def attempts(folder: Path, options: list[str]) -> None:
    """Turn the reported times of ML-DSA's signing into attempts, whose mean is known."""
    run, options = folder / "attempts", ["--sig", "ml-dsa-*", *options]
    means, medians = times(run, options), times(run, options, "time_median")
    kept = pd.read_csv(run / "samples.csv.gz").query("operation == 'sign' and kept == 1")
    for key, samples in kept.groupby(KEY):
        first, further = cost_of_attempts(samples["value"])
        low, mean, high = 1 + (means.loc[key, ["low", "value", "high"]] - first) / further
        median = 1 + (medians.loc[key, "value"] - first) / further
        print(
            f"{key[0]} {key[1]}: {mean:.2f} attempts ({low:.2f} to {high:.2f}) on {len(samples):,} "
            f"inputs, where {ML_DSA_ATTEMPTS[key[0]]} are expected; the median gives {median:.2f}"
        )


if __name__ == "__main__":
    every = (repeat, synthetic, profile, load, twins, gbench, cold, optional, attempts)
    checks = {check.__name__: check for check in every}
    if len(sys.argv) < 3 or sys.argv[1] not in checks:
        sys.exit(__doc__)
    checks[sys.argv[1]](Path(sys.argv[2]), sys.argv[3:])
