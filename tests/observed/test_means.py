"""Times and counts are means where inputs differ."""

import pytest

from kembench.measure.options import TimingOptions
from observed import planted
from simulated import RATIO, Core, constant, two_modes
from support import kembench, need

STEPS = 100_000
THREAD = f"""#include <pthread.h>
static void *body(void *unused) {{ work({STEPS}); return unused; }}"""
POOL = f"""#include <pthread.h>
#include <semaphore.h>
static sem_t go, done;
static void *serve(void *unused) {{
    for (;;) {{ while (sem_wait(&go)) {{}} work({STEPS}); sem_post(&done); }}
    return unused;
}}
__attribute__((constructor)) static void start(void) {{
    pthread_t thread;
    sem_init(&go, 0, 0); sem_init(&done, 0, 0);
    pthread_create(&thread, 0, serve, 0);
}}"""
VARYING = {
    "fifth": {"enc": f"if (ss[1] < 50) work({STEPS});"},
    "rare": {"enc": f"if (ss[0] < 5) work({STEPS});"},
}


@pytest.fixture(scope="module")
def counted(tmp_path_factory):
    need("valgrind")
    root = tmp_path_factory.mktemp("means")
    started = "pthread_t thread; pthread_create(&thread, 0, body, 0); pthread_join(thread, 0);"
    child = "if (fork() == 0) _exit(0); wait(0);"
    for name, code in {
        **VARYING,
        "never": {},
        "always": {"enc": f"work({STEPS});"},
        "thread": {"top": THREAD, "enc": started},
        "pool": {"top": POOL, "enc": "sem_post(&go); while (sem_wait(&done)) {}"},
        "child": {"top": "#include <sys/wait.h>", "enc": child},
    }.items():
        planted.kem(root / name, **code)
    return planted.run(root, "--measure", "instructions")


def slow_share(results, name):
    never, always, own = (
        results.value(each, "encaps", "executed_instructions") for each in ("never", "always", name)
    )
    return (own - never) / (always - never)


@pytest.mark.parametrize(("name", "share"), [("fifth", 50 / 256), ("rare", 5 / 256)])
def test_instructions_are_the_mean_where_inputs_differ(counted, name, share):
    assert slow_share(counted, name) == pytest.approx(share, rel=0.25)
    row = counted.row(name, "encaps", "executed_instructions")
    assert row.low < row.value < row.high
    assert counted.value(name, "encaps", "counted_calls") >= 1024
    assert counted.value(name, "decaps", "counted_calls") < 1024


@pytest.mark.parametrize("name", ["thread", "pool"])
def test_the_instructions_of_a_thread_count(counted, name):
    assert slow_share(counted, name) == pytest.approx(1, rel=0.02)


def test_a_count_that_would_miss_a_child_process_is_withheld(counted):
    assert counted.row("child", "encaps", "executed_instructions").status == "unsupported"


def test_a_cortex_m4_gives_the_mean_too(tmp_path):
    need("qemu-system-arm")
    for name, code in {"never": {}, "always": {"enc": f"work({STEPS});"}, **VARYING}.items():
        planted.kem(tmp_path / name, **code)
    results = planted.run(tmp_path, "--target", "cortex-m4", "--measure", "instructions")
    assert slow_share(results, "fifth") == pytest.approx(50 / 256, rel=0.25)
    assert slow_share(results, "rare") == pytest.approx(5 / 256, rel=0.25)


@pytest.fixture(scope="module")
def timed(tmp_path_factory):
    root = tmp_path_factory.mktemp("times")
    chance = f"uint8_t r; getentropy(&r, 1); if (r < 5) work({10 * STEPS});"
    for name, code in {
        **VARYING,
        "keyed": {"dec": f"if (sk[0] < 5) work({STEPS});"},
        "own-chance": {"top": "#include <sys/random.h>", "enc": chance},
        "refills": {"enc": f"static int calls; if (++calls % 50 == 0) work({10 * STEPS});"},
    }.items():
        planted.kem(root / name, **code)
    return planted.run(root, "--measure", "time", "--quick", "--budget", "2", seconds=2)


@pytest.mark.parametrize(
    ("name", "operation"),
    [(x, "encaps") for x in ("fifth", "rare", "own-chance", "refills")] + [("keyed", "decaps")],
)
def test_the_round_trips_tell_the_timing_of_rare_slow_calls(timed, name, operation):
    assert timed.value(name, operation, "input_dependent") == 1
    assert timed.value(name, operation, "time") == timed.value(name, operation, "time_mean")
    parts = [timed.value(name, each, "time") for each in ("keygen", "encaps", "decaps")]
    assert timed.value(name, "", "total_time") == pytest.approx(sum(parts), rel=1e-5)


def test_the_first_screen_marks_them(timed):
    (line,) = (x for x in timed.done.stdout.splitlines() if x.startswith("fifth (u)"))
    assert line.count("*") >= 2
    assert "* input-dependent" in timed.done.stdout


def test_an_explicit_statistic_holds(tmp_path):
    planted.kem(tmp_path / "fifth", **VARYING["fifth"])
    options = "--measure", "time", "--quick", "--budget", "0.5", "--statistic", "median"
    results = planted.run(tmp_path, *options)
    assert results.value("fifth", "encaps", "time") == results.value(
        "fifth", "encaps", "time_median"
    )
    assert results.run["timing"]["mean_if_input_dependent"] is False
    kembench("report", results.folder, "--paper", "llncs", env={"KEMBENCH_PLOTS": "0"})
    assert "Each time is the median of" in (results.folder / "paper" / "method.tex").read_text()


@pytest.mark.parametrize("seed", range(5))
def test_an_input_dependent_time_is_the_mean_on_a_simulated_core(seed):
    cost = two_modes(6000, 800_000, 0.2)
    verdict = Core(cost, seed).time(60).verdict
    assert verdict.interval.value == pytest.approx(0.8 * 6000 + 0.2 * 800_000, rel=0.1)
    explicit = Core(cost, seed).time(60, TimingOptions(statistic="iqm")).verdict
    assert explicit.interval.value == pytest.approx(6000, rel=0.02)


def test_a_time_is_not_ok_before_the_known_slow_inputs_have_been_met():
    series = Core(constant(60_000)).time()
    assert series.verdict.noise is None
    series.known_spread = 5
    verdict = series.judge(RATIO)
    assert verdict.chosen.input_dependent
    assert verdict.noise.cause == "few-inputs"
    assert verdict.interval.estimate.percent > 30


def test_a_first_call_that_differs_is_timed_alone(tmp_path):
    sort = """static void sort(uint8_t *a) {
    for (int i = 1; i < 128; i++)
        for (int j = i; j > 0 && a[j] < a[j - 1]; j--) {
            uint8_t t = a[j]; a[j] = a[j - 1]; a[j - 1] = t;
        }
}"""
    setup = "uint8_t a[128]; randombytes(a, 128);"
    functions = {
        "sort": {"include": "kem.c", "setup": setup, "call": "sort(a);"},
        "hash": {"include": "kem.c", "setup": setup, "call": "shake256(a, 32, a, 64);"},
    }
    planted.kem(tmp_path / "sorting", top=sort, meta={"functions": functions})
    results = planted.run(tmp_path, "--measure", "functions", "--quick", "--budget", "0.5")
    batches = results.table("samples.csv.gz").groupby("operation").batch.max()
    assert batches["function_sort"] == 1 < batches["function_hash"]
    (note,) = (text for text in results.notes("sorting") if text.startswith("The first call"))
    assert "of sort " in note


def test_the_instructions_of_code_that_switches_stacks_count(tmp_path):
    """Callgrind takes the move to a higher stack for a return from every function."""
    need("valgrind")
    top = f"""#include <sys/mman.h>
#include <ucontext.h>
static ucontext_t outer, inner;
static void body(void) {{ work({STEPS}); }}
static char *higher;"""
    switch = """if (!higher) higher = mmap(0, 1 << 29, 3, MAP_PRIVATE | MAP_ANON, -1, 0);
getcontext(&inner); inner.uc_link = &outer;
inner.uc_stack = (stack_t){.ss_sp = higher, .ss_size = 1 << 16};
makecontext(&inner, body, 0); swapcontext(&outer, &inner);"""
    planted.kem(tmp_path / "switches", top=top, enc=switch)
    planted.kem(tmp_path / "stays", enc=f"work({STEPS});")
    results = planted.run(tmp_path, "--measure", "instructions", seconds=0.02)
    counts = [results.value(x, "encaps", "executed_instructions") for x in ("switches", "stays")]
    assert counts[0] == pytest.approx(counts[1], rel=0.01)
