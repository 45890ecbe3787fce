#include "calls.h"

#include <stdlib.h>

#include "buffer.h"
#include "generator.h"
#include "keys.h"
#include "platform.h"
#include "predictor.h"
#include "probe.h"
#include "runner.h"
#include "scheme.h"

enum { CACHE_LINE = 64, MOST_TOUCHED = 16384, PAGE = 4096, MOST_JOBS = 16 };

/* A new process runs slower at first: on Zen 3, by up to 15% and for about a millisecond. */
enum { SETTLING_NANOSECONDS = 2000000 };

static uint64_t input_seed;
static const uint8_t *last_key;

/* Preparing an input and running it draw different random bytes. */
static void seed_input(const struct call *call, bool is_preparing) {
    generator_use_fast(input_seed + 2 * call->input + is_preparing);
}

static struct calls prepare_calls(const struct operation *operation, const char *list,
                                  size_t most) {
    size_t length = 1;
    for (const char *letter = list; *letter; letter++) {
        length += *letter == ',';
    }
    const size_t count = length < most ? length : most;
    const struct calls calls = {buffer_new(count * sizeof *calls.each), count};
    for (struct call *call = calls.each; call < calls.each + count; call++) {
        char *end = NULL;
        call->operation = operation;
        call->input = strtoull(list, &end, 10);
        if (*end != ':') {
            fail(FAILED_USAGE, "%s= takes a list such as 7:0,8:1", operation->name);
        }
        call->key = strtoull(end + 1, &end, 10);
        list = end + 1;
        slot_init(&call->slot, operation->needs_key ? keys_get(call->key) : NULL);
        seed_input(call, true);
        operation->prepare(&call->slot);
        last_key = operation->needs_key ? call->slot.pk : last_key;
    }
    return calls;
}

static size_t prepare_jobs(const struct operation *operation, struct job *jobs) {
    size_t count = 0;
    for (; operation->name; operation++) {
        const char *list = option_text(operation->name, NULL);
        if (list != NULL) {
            char name[64];
            uint64_t least[2] = {0, 0};
            snprintf(name, sizeof name, "%s_warm_up", operation->name);
            option_numbers(name, least, 2);
            /* A slow operation has two warm-up inputs: enough for one to have another key. */
            const size_t most = least[0] > 1 ? SIZE_MAX : 2;
            struct job *job = &jobs[count++];
            *job = (struct job){operation, .least_warm_ups = least[0],
                                .warm_up_nanoseconds = least[1]};
            job->warm_up = prepare_calls(operation, option_text("warm_up", "0:0"), most);
            job->measured = prepare_calls(operation, list, SIZE_MAX);
        }
    }
    return count;
}

void call_run(void *argument) {
    struct call *call = argument;
    call->operation->run(&call->slot);
}

static void warm_up_once(struct job *job) {
    struct call *call = &job->warm_up.each[job->warm_ups_made++ % job->warm_up.count];
    seed_input(call, false);
    measurement_rehearse(call_run, call);
    last_key = call->slot.pk;
}

static void warm_up(struct job *job, uint64_t nanoseconds) {
    const uint64_t end = platform_nanoseconds() + nanoseconds;
    while (job->least_warm_ups > 0 &&
           (job->warm_ups_made < job->least_warm_ups || platform_nanoseconds() < end)) {
        warm_up_once(job);
    }
}

static void touch(const volatile uint8_t *bytes, size_t size) {
    for (size_t i = 0; size <= MOST_TOUCHED && i < size; i += CACHE_LINE) {
        (void)bytes[i];
    }
}

void call_begin(struct job *job, struct call *call) {
    for (;;) {
        for (size_t i = 0; i < job->warm_up.count && last_key == call->slot.pk; i++) {
            warm_up_once(job); /* A scheme may remember its last key. */
        }
        if (measurement_begin(&call->measurement)) {
            break;
        }
        if (job->least_warm_ups > 0) {
            warm_up_once(job); /* Whatever shares the core also evicts the code. */
        }
    }
    seed_input(call, false);
    touch(call->slot.pk, kembench_sizes.pk); /* Inputs start in the cache, as if just received. */
    touch(call->slot.sk, kembench_sizes.sk);
    touch(call->slot.ct, kembench_sizes.ct);
    last_key = call->slot.pk;
}

static void run_synthetic(struct slot *slot) {
    (void)slot;
    probe_synthetic();
}

static void run_idle(struct slot *slot) {
    (void)slot;
}

static bool always_right(struct slot *slot) {
    (void)slot;
    return true;
}

void jobs_run(void (*measure)(struct job *), void (*report)(struct job *)) {
    /* These check the method: work of known length, and none at all to see the probes alone. */
    static const struct operation controls[] = {
        {.name = "synthetic", .prepare = run_idle, .run = run_synthetic, .is_right = always_right},
        {.name = "idle", .prepare = run_idle, .run = run_idle, .is_right = always_right},
        {0},
    };
    const uint64_t seed = option_number("seed", 0) + 1;
    input_seed = option_number("input_seed", 0);
    measurement_open();

    uint16_t offsets[2];
    generator((uint8_t *)offsets, sizeof offsets);
    platform_move_code(seed);
    volatile uint8_t *padding = __builtin_alloca(offsets[0] % PAGE + 1U);
    *padding = 0;
    buffer_new(offsets[1] % PAGE);

    struct job jobs[MOST_JOBS];
    size_t count = prepare_jobs(operations, jobs);
    count += prepare_jobs(controls, jobs + count);

    predictor_flood(seed); /* The predictor has learnt the keys while the inputs were prepared. */
    for (size_t i = 0; i < count; i++) {
        struct job *job = &jobs[(seed + i) % count];
        warm_up(job, job->warm_up_nanoseconds + (i == 0 ? SETTLING_NANOSECONDS : 0));
        measure(job);
    }
    for (size_t i = 0; i < count; i++) {
        report(&jobs[i]);
    }
}
