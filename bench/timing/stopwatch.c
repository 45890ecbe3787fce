#include "timing/stopwatch.h"

#include <string.h>

#include "runner.h"

static const struct counter *open_counter(const char *name) {
    for (const struct counter *const *counter = counters; *counter; counter++) {
        if (strcmp(name, (*counter)->name) == 0) {
            const char *refusal = (*counter)->open();
            if (refusal != NULL) {
                fail(FAILED_COUNTER, "counter %s: %s", name, refusal);
            }
            return *counter;
        }
    }
    fail(FAILED_USAGE, "no counter is called '%s'", name);
}

struct stopwatch stopwatch_open(const char *counter, const char *timer) {
    return (struct stopwatch){open_counter(counter), open_counter(timer)};
}

void stopwatch_start(struct stopwatch watch, struct lap *start) {
    *start = (struct lap){0};
    if (watch.counter != watch.timer) {
        watch.counter->read(&start->counter);
    }
    watch.timer->read(&start->timer);
}

struct span stopwatch_stop(struct stopwatch watch, const struct lap *start) {
    struct reading stop = {0}, after = {0};
    const bool separate = watch.counter != watch.timer;
    watch.timer->read(&stop);
    if (separate) {
        watch.counter->read(&after);
    } else {
        after = stop;
    }
    const struct reading before = separate ? start->counter : start->timer;
    const bool valid = after.missed == before.missed && after.count >= before.count &&
                       stop.count >= start->timer.count;
    if (!valid) {
        return (struct span){0};
    }
    return (struct span){after.count - before.count, stop.count - start->timer.count,
                         after.instructions - before.instructions, true};
}

/* Never inlined, so that the overhead measured on empty work is that of all work. */
__attribute__((noinline)) struct span stopwatch_time(struct stopwatch watch, void (*work)(void *),
                                                     void *argument) {
    struct lap start;
    stopwatch_start(watch, &start);
    work(argument);
    return stopwatch_stop(watch, &start);
}

uint64_t stopwatch_probe(struct stopwatch watch, void (*probe)(uint64_t), uint64_t scale) {
    struct reading start, stop;
    watch.timer->read(&start);
    probe(scale);
    watch.timer->read(&stop);
    return stop.count > start.count ? stop.count - start.count : 0;
}
