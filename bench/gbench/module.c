#include "module.h"

#include "core/arguments.h"
#include "core/operations.h"
#include "generator.h"
#include "platform.h"
#include "scheme.h"
#include "timing/probe.h"
#include "timing/stopwatch.h"

/* The calls cycle through more keys than the branch predictor can learn. If keys or inputs are slow
 * to make there are fewer, but no call follows one on the same key. */
enum { LEAST_INPUTS = 2, MOST_INPUTS = 256, KEYGEN_NS = 50000000, PREPARE_NS = 500000000 };
enum { WARM_NS = 1000000, PROBE_SCALE = 4, PROBES = 3 };

static struct stopwatch watch;
static const struct operation *current;
static struct arguments inputs[MOST_INPUTS];
static size_t key_count, input_count, last;

static void run(void) {
    last = last + 1 < input_count ? last + 1 : 0;
    operation_run_anew(current, &inputs[last]);
}

static bool wants_more(size_t count, size_t most, uint64_t deadline) {
    return count < LEAST_INPUTS || (count < most && platform_nanoseconds() < deadline);
}

/* The front end calls this before each repetition. */
static void prepare(const char *operation, const char *counter, unsigned core,
                    size_t message_bytes) {
    if (key_count == 0) {
        platform_pin(core);
        watch = stopwatch_open(counter, "clock");
        watch.timer = watch.counter;
        generator_use_fast(0);
        kembench_start();
        if (scheme_primitive()->set_message_bytes != NULL) {
            scheme_primitive()->set_message_bytes(message_bytes);
        }
        const uint64_t deadline = platform_nanoseconds() + KEYGEN_NS;
        for (; wants_more(key_count, MOST_INPUTS, deadline); key_count++) {
            arguments_allocate(&inputs[key_count], ALL_BUFFERS);
            key_generation()->run(&inputs[key_count]);
        }
    }
    if (current != operation_named(operation)) {
        current = operation_named(operation);
        const uint64_t deadline = platform_nanoseconds() + PREPARE_NS;
        for (input_count = 0; wants_more(input_count, key_count, deadline); input_count++) {
            current->prepare(&inputs[input_count]);
        }
    }
    platform_move_code(platform_nanoseconds());
    for (const uint64_t start = platform_nanoseconds(); platform_nanoseconds() - start < WARM_NS;) {
        run();
    }
}

static void check(void) {
    operation_check(current, &inputs[last]);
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
