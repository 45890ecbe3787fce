#include "module.h"

#include "generator.h"
#include "operations.h"
#include "platform.h"
#include "probe.h"
#include "scheme.h"
#include "stopwatch.h"

/* Too many keys for the branch predictor to learn, unless they are slow to make. Even then no
 * call follows one on the same key. */
enum { LEAST_SLOTS = 2, MOST_SLOTS = 256, KEYGEN_NS = 50000000 };
enum { WARM_NS = 1000000, PROBE_SCALE = 4, PROBES = 3 };

static struct stopwatch watch;
static const struct operation *current;
static struct slot slots[MOST_SLOTS];
static size_t slot_count, last;

static void run(void) {
    last = last + 1 < slot_count ? last + 1 : 0;
    current->run(&slots[last]);
}

/* Before each repetition. */
static void prepare(const char *operation, const char *counter, unsigned core) {
    if (slot_count == 0) {
        platform_pin(core);
        watch = stopwatch_open(counter, "clock");
        watch.timer = watch.counter;
        generator_use_fast(0);
        kembench_start();
        const uint64_t start = platform_nanoseconds();
        do {
            slot_init(&slots[slot_count], NULL);
            operations->run(&slots[slot_count++]);
        } while (slot_count < LEAST_SLOTS ||
                 (slot_count < MOST_SLOTS && platform_nanoseconds() - start < KEYGEN_NS));
    }
    if (current != operation_named(operation)) {
        current = operation_named(operation);
        for (size_t i = 0; i < slot_count; i++) {
            current->prepare(&slots[i]);
        }
    }
    platform_move_code(platform_nanoseconds());
    for (const uint64_t start = platform_nanoseconds(); platform_nanoseconds() - start < WARM_NS;) {
        run();
    }
}

static void check(void) {
    operation_check(current, &slots[last]);
}

static uint64_t count(void) {
    struct reading reading;
    watch.counter->read(&reading);
    return reading.count;
}

static double counts_per_cycle(void) {
    uint64_t least = UINT64_MAX;
    for (int i = 0; i < PROBES; i++) {
        const uint64_t counts = stopwatch_probe(watch, probe_latency, PROBE_SCALE);
        least = counts < least ? counts : least;
    }
    return (double)least / (PROBE_SCALE * LATENCY_PROBE_CYCLES);
}

const struct module kembench_module = {prepare, run, check, count, counts_per_cycle};
