"""--measure functions: the calls that a META.yml lists."""

import subprocess

import numpy as np
import pytest
import yaml
from scipy.stats import trim_mean

from kembench.build.plan import Plan
from kembench.build.toolchain import Toolchain
from kembench.catalogue.selection import Selection
from kembench.measure.functions import source
from kembench.runner.matrix import BuildOptions, open_matrix
from kembench.targets.platform import for_system
from support import ROOT, kembench, need
from toys import BRIEF, Results, catalogue, run_toys

HEADER = """
#include <stdint.h>
#include <stdlib.h>
typedef struct { uint64_t c[64]; } poly;
void poly_mix(poly *a);
void poly_unused_result(const poly *a);
static inline uint64_t chain(uint64_t x) {
    for (int i = 0; i < 64; i++) x = x * x + (x >> 7) + 1;
    return x;
}
"""
SOURCE = """
#include "poly.h"
static void hidden(poly *a) { for (int i = 0; i < 4; i++) a->c[i] = chain(a->c[i]); }
void poly_mix(poly *a) { hidden(a); }
void poly_unused_result(const poly *a) { poly copy = *a; copy.c[0] = chain(copy.c[0]); }
"""
POLY = {"include": "poly.h", "setup": "static poly a;"}
LISTED = {
    "mix": {**POLY, "call": "poly_mix(&a);", "covers": "one <b>polynomial</b>"},
    "static": {**POLY, "include": "poly.c", "call": "hidden(&a)"},
    "inlined": {**POLY, "setup": "uint64_t x = 3, y;", "call": "y = chain(x);"},
    "discarded": {**POLY, "call": "chain(a.c[0]);"},
    "emptied": {**POLY, "call": "poly_unused_result(&a);"},
    "misspelt": {**POLY, "call": "poly_mix(&b);"},
    "undefined": {**POLY, "setup": "void absent(void);", "call": "absent();"},
    "crashes": {**POLY, "call": "abort();"},
    "crashes-later": {
        **POLY,
        "setup": "static poly a; static int n;",
        "call": "poly_mix(&a); if (++n > 1) abort();",
    },
}
STATUSES = dict.fromkeys(["discarded", "emptied"], "removed")
STATUSES |= dict.fromkeys(["misspelt", "undefined"], "build-failed")
STATUSES |= dict.fromkeys(["crashes", "crashes-later"], "crashed")


def toy_folder(folder, functions):
    folder.mkdir()
    for name in ("api.h", "toy.c"):
        (folder / name).write_text((ROOT / "tests/toy" / name).read_text())
    with (folder / "toy.c").open("a") as toy:
        toy.write('#include "poly.h"\nvoid (*volatile needed)(poly *) = poly_mix;\n')
    (folder / "poly.h").write_text(HEADER)
    (folder / "poly.c").write_text(SOURCE)
    (folder / "META.yml").write_text(yaml.safe_dump({"functions": functions}, sort_keys=False))
    return ["--kem", folder.name, "--add", folder, "--out", folder.parent / "out"]


def measured(folder, functions, *options):
    options = [*toy_folder(folder / "mine", functions), *options, *BRIEF]
    done = kembench("run", *options, "--measure", "functions", env={"KEMBENCH_PLOTS": "0"})
    return Results(folder / "out", done)


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    return measured(tmp_path_factory.mktemp("functions"), LISTED)


def test_link_time_optimisation_removes_no_real_work_and_hides_no_removal(tmp_path):
    names = ["mix", "discarded", "emptied"]
    run = measured(tmp_path, {name: LISTED[name] for name in names}, "--cflags=-O2 -flto")
    removed = [run.row("mine", name, "function_time").status == "removed" for name in names]
    assert removed == [False, True, True]
    assert run.value("mine", "mix", "function_time") > 0


def test_a_faulty_call_costs_only_its_own_value(run):
    rows = run.summary.query("metric == 'function_time'").set_index("operation")
    assert set(rows.index) == set(LISTED)
    assert dict(rows.status[rows.value.isna()]) == STATUSES
    assert set(rows.status[rows.value > 0]) <= {"ok", "noisy"}
    assert (run.entry("mine")["status"], run.done.returncode) == ("ok", 1)
    assert "No function_discarded: removed. Cause: the compiler removed the call" in run.done.stderr
    (log,) = (run.folder / "logs").glob("*.function_misspelt.log")
    assert "poly_mix(&b)" in log.read_text()


def test_short_calls_are_batched_and_the_samples_give_their_times(run):
    samples = run.table("samples.csv.gz")
    for name in set(LISTED) - set(STATUSES):
        own, row = (
            samples[samples.operation == f"function_{name}"],
            run.row("mine", name, "function_time"),
        )
        assert own.batch.nunique() == 1 and own.batch.min() > 1
        assert row.value == pytest.approx(trim_mean(own.value[own.kept == 1], 0.25), abs=0.1)
        assert row.unit == run.run["timing"]["unit"]
        call_ticks = own.ns * run.run["timing"]["ticks_per_ns"]
        assert np.median(call_ticks * own.batch / own.ticks) == pytest.approx(1, abs=0.1)


def test_the_table_says_what_a_call_covers_and_why_a_value_is_missing(run):
    lines = run.done.stdout.split("Inner functions.")[1].splitlines()
    found = {words[0]: line for line in lines if (words := line.split())}
    assert "one <b>polynomial</b>" in found["mix"]
    assert all(status in found[name] for name, status in STATUSES.items())


def test_a_misspelt_key_is_refused(tmp_path):
    done = kembench("run", *toy_folder(tmp_path / "mine", {"ntt": {"cal": "ntt();"}}))
    assert (done.returncode, "functions" in done.stderr, "call" in done.stderr) == (2, True, True)


def test_other_measurements_build_none_of_it(tmp_path, monkeypatch):
    listing = {"clean": {"functions": {"bad": {"call": "#error"}}}}
    for name, value in catalogue(tmp_path, {"toy-listing": []}, listing).items():
        monkeypatch.setenv(name, value)
    with open_matrix(BuildOptions(Selection(["toy-listing"]))) as matrix:
        matrix.build()
        assert len(matrix.running) == 1
        steps = matrix.plans[0].graph.steps.values()
        files = [each for step in steps for each in step.inputs]
        assert not [each for each in files if {"function", "functions"} & set(each.parts[-3:])]


def test_nothing_is_timed_under_emulation(tmp_path):
    need("qemu-aarch64")
    functions = {"fine": {"call": "(void)0;"}, "traps": {"call": "__builtin_trap();"}}
    options = ["--target", "aarch64-linux", "--measure", "cold,throughput,functions"]
    run = run_toys(
        tmp_path, {"toy": []}, *options, implementations={"clean": {"functions": functions}}
    )
    rows = run.summary[run.summary.metric.str.contains("time|throughput")]
    assert {"cold_time", "throughput", "function_time"} <= set(rows.metric)
    assert rows.value.isna().all()
    assert dict(rows.groupby("status").size()) == {"emulated": len(rows) - 1, "crashed": 1}


@pytest.mark.parametrize(
    ("setup", "names"),
    [
        ("static poly a;", "a"),
        ("static const uint8_t s[N][2] = {{1, 2}, {3}}, *p = f(s, 1), **q;", "s p q"),
        ("struct state x; struct y; struct { int m; } z;", "x z"),
        ("int n = 2; for (int i = 0; i < n; i++) { int j = i; } poly b; b = a; g(&b);", "n b"),
        ('/* int c; */ char *t = "int u;"; typedef int v; register int w;', "t"),
        ("if (a) b = 1; else c = 2; _Alignas(32) int d[8];\n#if 0\nint e;\n#endif", "d"),
        ("int a = 1; a *= 2; a += b; *p = a; x.y = 1; x->y = 2;", "a"),
    ],
)
def test_the_variables_of_a_set_up_are_found(setup, names):
    assert source.declared(setup) == names.split()


COMPARED = {"matrix_vector", "sample_matrix", "sample_secret", "pack", "unpack"}


@pytest.mark.parametrize("scheme", ["kindi-256-3-4-2", "lightsaber", "ml-kem-768"])
def test_the_catalogues_lists_compile(scheme):
    """A function that was renamed, or whose arguments changed, is an error here."""
    implementations = Selection([scheme], with_on_request=True).resolve()
    for implementation in (each for each in implementations if each.kind != "library"):
        spec, architecture = implementation.spec(), implementation.architecture or "x86_64"
        assert set(spec.functions) >= COMPARED, implementation.name
        assert all(each.covers for each in spec.functions.values())
        headers = dict.fromkeys(name for each in spec.functions.values() for name in each.include)
        text = "".join(f'#include "{name}"\n' for name in headers)
        for name, function in spec.functions.items():
            one = source.text_of(function.model_copy(update={"include": []}), spec.function_prefix)
            text += one.replace("kembench_function", f"time_{name}")
        command = [need(f"{architecture}-linux-gnu-gcc")]
        toolchain = Toolchain("lists", command, [], "", for_system("Linux", architecture))
        flags = ["-Werror", "-fsyntax-only", "-include", ROOT / "bench/function/function.h"]
        compiler = [*Plan(toolchain).scheme_compiler(spec), *flags, "-x", "c", "-"]
        done = subprocess.run(compiler, input=text, capture_output=True, text=True)
        assert done.returncode == 0, f"{implementation.name}: {done.stderr}"
