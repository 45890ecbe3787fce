#include "timing/measurement.h"

#include <inttypes.h>
#include <sys/resource.h>

#include "platform.h"
#include "runner.h"
#include "timing/probe.h"

/* A call that is shorter than this was not preempted, so no system call is made to find out. */
enum { PREEMPTIBLE_NANOSECONDS = 100000 };

/* Of the highest ratio that is undisturbed. samples.py allows 2% on either side of the usual one.
 */
enum { LOWEST_RATIO_PERCENT = 96 };

struct usage {
    uint64_t wall, running; /* In nanoseconds. */
    long preemptions;
};

static struct stopwatch watch;
static uint64_t scale;
static uint64_t highest_ratio; /* Of the throughput probe to the latency probe, in thousandths. */
static uint64_t patience;      /* Nanoseconds left to wait for an undisturbed core. */
static uint64_t started;       /* When the work began, in nanoseconds. */
static struct lap lap;
static struct usage last_usage;
static bool usage_is_stale = true;

static uint64_t nanoseconds_of(struct timeval time) {
    return (uint64_t)time.tv_sec * 1000000000U + (uint64_t)time.tv_usec * 1000U;
}

/* For how long this process was ready to run but not running, since this function last ran. */
static uint64_t time_preempted(void) {
    struct rusage own;
    getrusage(RUSAGE_SELF, &own);
    const struct usage last = last_usage;
    last_usage =
        (struct usage){platform_nanoseconds(),
                       nanoseconds_of(own.ru_utime) + nanoseconds_of(own.ru_stime), own.ru_nivcsw};
    const uint64_t wall = last_usage.wall - last.wall, running = last_usage.running - last.running;
    return own.ru_nivcsw != last.preemptions && wall > running ? wall - running : 0;
}

void measurement_open(void) {
    watch = stopwatch_open(option_text("counter", "clock"), option_text("timer", "clock"));
    scale = option_number("scale", 1);
    highest_ratio = option_number("ratio", 0);
    patience = option_number("patience", 0);
}

static struct probes run_probes(void) {
    const uint64_t latency = stopwatch_probe(watch, probe_latency, scale);
    return (struct probes){latency, stopwatch_probe(watch, probe_throughput, scale)};
}

/* Too low a ratio shows an interrupt in the latency probe. One often comes just after a long call,
 * and the next call would then be made only to be left out. */
static bool are_undisturbed(struct probes probes) {
    const uint64_t highest = highest_ratio * probes.latency, found = 1000 * probes.throughput;
    return found <= highest && 100 * found >= LOWEST_RATIO_PERCENT * highest;
}

bool measurement_begin(struct measurement *measurement) {
    static uint64_t waiting_since;
    if (usage_is_stale) {
        time_preempted();
        usage_is_stale = false;
    }
    const struct probes probes = measurement->before = run_probes();
    const uint64_t now = platform_nanoseconds(), waited = waiting_since ? now - waiting_since : 0;
    patience -= waited < patience ? waited : patience;
    const bool begins = patience == 0 || are_undisturbed(probes);
    waiting_since = begins ? 0 : now;
    return begins;
}

bool measurement_began_disturbed(const struct measurement *measurement) {
    return highest_ratio > 0 && !are_undisturbed(measurement->before);
}

void measurement_await(struct measurement *measurement) {
    time_preempted(); /* What came before must not count against the call. */
    while (!measurement_begin(measurement)) {
    }
}

static void do_nothing(void *unused) {
    (void)unused;
}

static void finish(struct measurement *measurement) {
    const uint64_t elapsed = platform_nanoseconds() - started;
    if (elapsed > PREEMPTIBLE_NANOSECONDS) {
        /* A long call evicts the probes' code, and a cold probe would read as a lower frequency. */
        run_probes();
    }
    measurement->after = run_probes();
    stopwatch_time(watch, do_nothing, NULL); /* This first call is mispredicted. */
    measurement->empty = stopwatch_time(watch, do_nothing, NULL);
    measurement->preempted = elapsed > PREEMPTIBLE_NANOSECONDS ? time_preempted() : 0;
}

void measurement_take(struct measurement *measurement, void (*work)(void *), void *argument) {
    started = platform_nanoseconds();
    measurement->work = stopwatch_time(watch, work, argument);
    finish(measurement);
}

void measurement_start(void) {
    started = platform_nanoseconds();
    stopwatch_start(watch, &lap);
}

void measurement_stop(struct measurement *measurement) {
    measurement->work = stopwatch_stop(watch, &lap);
    finish(measurement);
}

void measurement_rehearse(void (*work)(void *), void *argument) {
    stopwatch_time(watch, work, argument);
    usage_is_stale = true; /* Preemptions here must not count against the next call. */
}

void measurement_print(const struct measurement *s) {
    const uint64_t numbers[] = {
        s->before.latency, s->before.throughput, s->after.latency,     s->after.throughput,
        s->work.count,     s->work.ticks,        s->work.instructions, s->empty.count,
        s->empty.ticks,    s->preempted,
    };
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++) {
        fprintf(results, "%" PRIu64 ",", numbers[i]);
    }
    fprintf(results, "%d", s->work.valid && s->empty.valid);
}
