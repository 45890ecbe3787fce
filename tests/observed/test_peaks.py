"""RAM is the peak over many inputs, invalid ones among them."""

import re

import pytest

import kembench as package
from kembench.measure import memory, valgrind
from observed import planted
from observed.planted import DEPTH
from signatures import toy_signature
from support import kembench, need
from toys import Results

BLOCK = f"{{ void *block = malloc({DEPTH}); KEEP(block); free(block); }}"
FAR = "__attribute__((noinline)) static void far(void) { char f[1 << 20]; f[0] = 1; KEEP(f); }"
# Each name has the operation and the metric that must reach DEPTH, and the planted code.
PORTABLE = {
    "rare-encaps": ("encaps", "stack", {"enc": "if (ss[0] < 4) deep();"}),
    "rare-keygen": ("keygen", "stack", {"keypair": "if (sk[0] < 4) deep();"}),
    "rare-key": ("decaps", "stack", {"dec": "if (sk[0] < 4) deep();"}),
    "invalid": ("decaps", "stack", {"dec": "if (status) deep();"}),
    "zeros": ("decaps", "stack", {"dec": "if (is_all(ct, 0)) deep();"}),
    "bad-key": ("encaps", "stack", {"enc": "if (!(pk[0] | pk[1] | pk[2] | pk[3])) deep();"}),
    "rare-heap": ("encaps", "heap", {"enc": f"if (ss[0] < 4) {BLOCK}"}),
    "invalid-heap": ("decaps", "heap", {"dec": f"if (status) {BLOCK}"}),
    "rare-leak": ("encaps", "leak", {"enc": f"if (ss[0] < 4) KEEP(malloc({DEPTH}));"}),
    "invalid-leak": ("decaps", "leak", {"dec": f"if (status) KEEP(malloc({DEPTH}));"}),
    "far": ("encaps", "stack", {"top": FAR, "enc": "if (ss[0] < 4) far();"}),
}
MAPS = f"if (%s) munmap(mmap(0, {DEPTH}, PROT_READ, MAP_PRIVATE | MAP_ANON, -1, 0), {DEPTH});"
ON_LINUX = {
    "below": ("encaps", "stack", {"enc": f'__asm__ volatile("movq $1, -{DEPTH}(%rsp)");'}),
    "own-chance": (
        "encaps",
        "stack",
        {
            "top": "#include <sys/random.h>",
            "enc": "uint8_t r; getentropy(&r, 1); if (r < 4) deep();",
        },
    ),
    "rare-map": ("encaps", "heap", {"top": "#include <sys/mman.h>", "enc": MAPS % "ss[0] < 16"}),
    "invalid-map": ("decaps", "heap", {"top": "#include <sys/mman.h>", "dec": MAPS % "status"}),
}
CASES = PORTABLE | ON_LINUX
TABLE = f"static void *table; if (ss[0] < 4 && !table) table = malloc({DEPTH}); KEEP(table);"
POOL = "void *pool; __attribute__((constructor)) static void start(void) { pool = malloc(2000); }"


def measured(root, cases, *options):
    for name, (_, _, code) in cases.items():
        planted.kem(root / name, **code)
    planted.kem(root / "plain")
    return planted.run(root, "--measure", "memory", "--max-stack", "16KiB", *options)


@pytest.fixture(scope="module")
def native(tmp_path_factory):
    need("valgrind")
    root = tmp_path_factory.mktemp("peaks")
    planted.kem(root / "table", enc=TABLE)
    planted.kem(root / "cache", enc="static void *last; free(last); KEEP(last = malloc(500));")
    planted.kem(root / "pool", top=POOL, enc="KEEP(pool);")
    crashing = "if (is_all(ct, 0xFF)) abort(); if (is_all(ct, 0)) far();"
    planted.kem(root / "crashing", top=FAR, dec=crashing)
    return measured(root, CASES)


@pytest.fixture(scope="module")
def on_board(tmp_path_factory):
    need("qemu-system-arm")
    names = "rare-encaps", "invalid", "invalid-heap", "invalid-leak", "far"
    cases = {name: PORTABLE[name] for name in names}
    return measured(tmp_path_factory.mktemp("board"), cases, "--target", "cortex-m4")


def check(results, name):
    operation, metric, _ = CASES[name]
    least = 1 << 20 if name == "far" else DEPTH
    assert least <= results.value(name, operation, metric) <= least + 4096
    assert results.value(name, operation, "ram") >= least
    for other in {"keygen", "encaps", "decaps"} - {operation}:
        assert results.value(name, other, "ram") < 4096


@pytest.mark.parametrize("name", CASES)
def test_the_worst_input_gives_the_peak(native, name):
    check(native, name)
    assert native.entry(name)["memory_method"] == "massif"


@pytest.mark.parametrize("name", ["rare-encaps", "invalid", "invalid-heap", "invalid-leak", "far"])
def test_the_worst_input_gives_the_peak_on_a_cortex_m4(on_board, name):
    check(on_board, name)


def test_a_leak_does_not_fill_the_board_however_long_the_checks_last(tmp_path):
    need("qemu-system-arm")
    planted.kem(tmp_path / "leaks", **PORTABLE["invalid-leak"][2])
    results = planted.run(tmp_path, "--measure", "memory", "--target", "cortex-m4", seconds=2)
    assert results.value("leaks", "decaps", "leak") == DEPTH


def test_a_trace_whose_baseline_moved_is_made_again(native, tmp_path, monkeypatch):
    """On a busy machine the main thread may not yet be waiting when the first child starts."""
    real, calls = valgrind.run, []

    def late(*arguments, **options):
        answers, texts = real(*arguments, **options)
        calls.append(first := str(answers[0]["pid"]))
        if len(calls) == 1:
            texts[first] = re.sub(
                r"(?<=stacks_B=)\d+", lambda x: str(int(x[0]) + 376), texts[first]
            )
        return answers, texts

    monkeypatch.setattr(valgrind, "run", late)
    monkeypatch.setattr(memory, "add_cached", lambda row, _, find: find(row).add_to(row))
    folder = native.folder.parent / "plain"
    summary = package.run(add=folder, kem="plain", measure="memory", out=tmp_path).summary
    ram = summary.query("metric == 'ram' and operation == 'decaps'").value.item()
    assert (ram, len(calls)) == (native.value("plain", "decaps", "ram"), 4)


def test_only_the_plain_toy_fits(native):
    verdicts = native.table("tables/fit.csv").set_index("scheme").fits
    assert verdicts["plain"] == "yes"
    for name in (name for name, (_, metric, _) in CASES.items() if metric == "stack"):
        assert verdicts[name].startswith("no: stack")


def test_massif_follows_the_deepest_input(native):
    timeline = native.table("memory.csv.gz").query("scheme == 'rare-encaps'")
    assert timeline["stack"].max() >= DEPTH
    assert "methods-disagree" not in planted.kinds(native, "rare-encaps")
    assert "methods-disagree" in planted.kinds(native, "below")


def test_a_table_that_is_set_up_once_is_no_leak(native):
    assert native.value("table", "encaps", "heap") == DEPTH
    assert native.value("table", "encaps", "leak") == 0


def test_a_block_that_replaces_the_last_calls_is_no_leak(native):
    assert native.value("cache", "encaps", "leak") == 0


def test_even_a_small_pool_from_a_constructor_withholds_the_heap(native):
    assert native.row("pool", "encaps", "heap").status == "unsupported"


def test_a_crash_on_one_invalid_input_is_named_and_hides_no_other(native):
    assert native.value("crashing", "decaps", "stack") > 1 << 20
    note = "RAM leaves out decaps on an all-one ciphertext, where it crashes or hangs."
    assert note in native.notes("crashing")


def test_the_inputs_are_counted(native):
    assert native.value("plain", "decaps", "memory_inputs") > 258


def test_signing_and_verifying_have_their_peaks_too(tmp_path):
    environment = toy_signature.catalogue(tmp_path, {"toy": toy_signature.toy("RARE_FRAME=40000")})
    options = "--sig", "toy", "--measure", "memory", "--out", tmp_path / "out"
    done = kembench("run", *options, env=environment | {"KEMBENCH_ROUND_TRIP_SECONDS": 0.4})
    results = Results(tmp_path / "out", done)
    assert results.value("toy", "keygen", "stack") < 4096
    assert min(results.value("toy", name, "stack") for name in ("sign", "verify")) >= 40_000


def test_the_timeout_holds_under_valgrind(tmp_path):
    """As a Go runtime does, it ignores the runner's alarm, and hangs in a forked process."""
    need("valgrind")
    top = """#include <pthread.h>
#include <signal.h>
static int is_child;
static void forked(void) { is_child = 1; signal(SIGALRM, SIG_IGN); }
__attribute__((constructor)) static void start(void) { pthread_atfork(0, 0, forked); }"""
    planted.kem(tmp_path / "runtime", top=top, enc="while (is_child) sleep(1);")
    results = planted.run(tmp_path, "--measure", "memory", "--timeout", "3")
    assert results.entry("runtime")["memory_method"] == "painting"
    (seconds,) = re.findall(r"no end after (\d+) s", " ".join(results.notes("runtime")))
    assert int(seconds) < 10


def test_a_hang_under_google_benchmark_ends_at_the_timeout(tmp_path):
    need("c++")
    top = """static int is_in_module;
__attribute__((constructor)) static void start(int count, char **words) {
    is_in_module = count && strstr(words[0], "-gbench") != NULL;
}"""
    folder = planted.kem(tmp_path / "hangs", top=top, enc="while (is_in_module) sleep(1);")
    done = kembench("gbench", "--add", folder, "--kem", "hangs", "--timeout", "2")
    assert done.returncode == 1
    assert "gave no answer in 2 s" in done.stderr
