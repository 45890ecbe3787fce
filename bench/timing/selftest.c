/* The counters command: test each counter on work of known length, and report its overhead,
 * resolution and rate, or why it cannot be used. */
#include <setjmp.h>
#include <signal.h>
#include <stdlib.h>

#include "platform.h"
#include "runner.h"
#include "timing/probe.h"
#include "timing/stopwatch.h"

enum { TRIES = 15, OVERHEAD_SAMPLES = 501, STEP_SAMPLES = 2048, CHAIN_SCALE = 32 };

struct properties {
    double overhead, tick_overhead, instruction_overhead;
    double step;      /* The smallest difference that it shows. */
    double per_cycle; /* Counts in one cycle of the latency probe. */
    double per_ns;
};

static void run_nothing(void *unused) {
    (void)unused;
}

static void run_chain(void *scale) {
    probe_latency(*(const uint64_t *)scale);
}

static void run_delay(void *length) {
    for (volatile size_t i = *(const size_t *)length; i > 0; i--) {
    }
}

static int ascending(const void *left, const void *right) {
    const uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

/* The mean of the lowest three quarters. That drops interrupts and, unlike a median, averages the
 * 0s and 1s of a coarse timer. */
static double trimmed_mean(uint64_t *values, size_t count) {
    const size_t used = count - count / 4;
    double sum = 0;
    qsort(values, count, sizeof *values, ascending);
    for (size_t i = 0; i < used; i++) {
        sum += (double)values[i];
    }
    return sum / (double)used;
}

static void measure_overhead(struct stopwatch watch, struct properties *found) {
    uint64_t counts[OVERHEAD_SAMPLES], ticks[OVERHEAD_SAMPLES], instructions[OVERHEAD_SAMPLES];
    size_t valid = 0;
    for (size_t i = 0; i < OVERHEAD_SAMPLES; i++) {
        const struct span span = stopwatch_time(watch, run_nothing, NULL);
        counts[valid] = span.count;
        ticks[valid] = span.ticks;
        instructions[valid] = span.instructions;
        valid += span.valid;
    }
    if (valid > 0) {
        found->overhead = trimmed_mean(counts, valid);
        found->tick_overhead = trimmed_mean(ticks, valid);
        found->instruction_overhead = trimmed_mean(instructions, valid);
    }
}

/* Delays of every length from none to a few thousand cycles show all the values that the counter
 * can take in that range. A counter that adds 41 or 42 at a time shows them in clumps, so the step
 * is the mean width of the gaps between them, each weighted by its width. */
static double measure_step(struct stopwatch watch) {
    static uint64_t counts[STEP_SAMPLES];
    for (size_t i = 0; i < STEP_SAMPLES; i++) {
        size_t length = i / 4;
        counts[i] = stopwatch_time(watch, run_delay, &length).count;
    }
    qsort(counts, STEP_SAMPLES, sizeof *counts, ascending);
    const size_t first = STEP_SAMPLES / 8, last = STEP_SAMPLES / 2;
    double squares = 0;
    for (size_t i = first; i < last; i++) {
        const double gap = (double)(counts[i + 1] - counts[i]);
        squares += gap * gap;
    }
    if (squares > 0) {
        return squares / (double)(counts[last] - counts[first]);
    }
    /* The counter is so coarse that it hardly moved. Wait for it to take one step. */
    struct reading start = {0}, now = {0};
    watch.counter->read(&start);
    do {
        watch.counter->read(&now);
    } while (now.count == start.count);
    return (double)(now.count - start.count);
}

/* Counts in a nanosecond: the median of three trials. */
static double measure_rate(const struct counter *counter) {
    double rates[3];
    for (size_t i = 0; i < 3; i++) {
        struct reading before = {0}, after = {0};
        counter->read(&before);
        const uint64_t start = platform_nanoseconds();
        while (platform_nanoseconds() - start < 5000000) {
        }
        counter->read(&after);
        rates[i] = (double)(after.count - before.count) / (double)(platform_nanoseconds() - start);
    }
    const double low = rates[0] < rates[1] ? rates[0] : rates[1];
    const double high = rates[0] + rates[1] - low;
    return rates[2] < low ? low : rates[2] > high ? high : rates[2];
}

/* Returns null, or why the counter cannot be trusted. */
static const char *examine(struct stopwatch watch, struct properties *found) {
    uint64_t least[2] = {UINT64_MAX, UINT64_MAX};
    for (size_t i = 0; i < 2 * TRIES; i++) {
        uint64_t scale = CHAIN_SCALE << (i % 2);
        const struct span span = stopwatch_time(watch, run_chain, &scale);
        if (span.valid && span.count < least[i % 2]) {
            least[i % 2] = span.count;
        }
    }
    if (least[0] == UINT64_MAX || least[1] == UINT64_MAX) {
        return "it runs backwards, or is never scheduled for a whole sample";
    }
    if (least[0] == 0) {
        return "it stands still";
    }
    measure_overhead(watch, found);
    const double once = (double)least[0] - found->overhead;
    const double twice = (double)least[1] - found->overhead;
    found->per_cycle = once / (CHAIN_SCALE * LATENCY_PROBE_CYCLES);
    if (once <= 0 || twice < 1.4 * once || twice > 2.8 * once) {
        return "its values are absurd: twice the work does not count twice as much";
    }
    if (watch.counter->unit == UNIT_CYCLES && (found->per_cycle < 0.9 || found->per_cycle > 1.3)) {
        return "its values are absurd: a chain of known length reads as another";
    }
    found->per_ns = watch.counter->unit == UNIT_NS ? 1 : measure_rate(watch.counter);
    if (watch.counter->is_timer && (found->per_ns < 0.0005 || found->per_ns > 10)) {
        return "its values are absurd: it runs at under 0.5 MHz or over 10 GHz";
    }
    found->step = measure_step(watch);
    return NULL;
}

static sigjmp_buf trapped;

static void on_trap(int signal_number) {
    siglongjmp(trapped, signal_number); /* NOLINT(bugprone-signal-handler,cert-sig30-c) */
}

static const char *examine_guarded(struct stopwatch watch, struct properties *found) {
    static const int traps[] = {SIGILL, SIGSEGV, SIGBUS, SIGSYS};
    for (size_t i = 0; i < sizeof traps / sizeof *traps; i++) {
        sigaction(traps[i], &(struct sigaction){.sa_handler = on_trap}, NULL);
    }
    if (sigsetjmp(trapped, 1) != 0) {
        return "reading it traps";
    }
    const char *refusal = watch.counter->open();
    return refusal ? refusal : examine(watch, found);
}

static void report(const struct counter *counter, const char *refusal,
                   const struct properties *found) {
    static const char *const units[] = {"cycles", "ticks", "ns"};
    fprintf(results,
            "{\"name\":\"%s\",\"unit\":\"%s\",\"is_timer\":%d,\"on_request\":%d,\"refusal\":\"%s\","
            "\"overhead\":%g,\"tick_overhead\":%g,\"instruction_overhead\":%g,\"step\":%g,"
            "\"per_cycle\":%g,\"per_ns\":%.9g}\n",
            counter->name, units[counter->unit], counter->is_timer, counter->on_request,
            refusal ? refusal : "", found->overhead, found->tick_overhead,
            found->instruction_overhead, found->step, found->per_cycle, found->per_ns);
}

/* Timers are tested first, since the other counters are read around the best of them. */
void command_counters(void) {
    const struct counter *timer = NULL;
    for (int timers = 1; timers >= 0; timers--) {
        for (const struct counter *const *each = counters; *each; each++) {
            const struct counter *counter = *each;
            if (counter->is_timer != timers) {
                continue;
            }
            struct properties found = {0};
            const struct stopwatch watch = {counter, timers ? counter : timer};
            const char *refusal = watch.timer ? examine_guarded(watch, &found) : "no timer works";
            if (timers && timer == NULL && refusal == NULL) {
                timer = counter;
            }
            report(counter, refusal, &found);
        }
    }
}
