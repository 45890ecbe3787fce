/* A counter together with the timer that gives wall time and times the probes. */
#ifndef KEMBENCH_STOPWATCH_H
#define KEMBENCH_STOPWATCH_H

#include "counter.h"

struct stopwatch {
    const struct counter *counter, *timer; /* Often the same. */
};

/* What the counter and the timer advanced by during one piece of work. */
struct span {
    uint64_t count, ticks, instructions;
    bool valid; /* The counter ran forwards, and without a gap. */
};

/* Open the counter and the timer by name, or fail. */
struct stopwatch stopwatch_open(const char *counter, const char *timer);

struct span stopwatch_time(struct stopwatch watch, void (*work)(void *), void *argument);

/* The same in two halves, for work that is not a function. */
struct lap {
    struct reading counter, timer;
};
void stopwatch_start(struct stopwatch watch, struct lap *start);
struct span stopwatch_stop(struct stopwatch watch, const struct lap *start);

/* The timer ticks that a probe of probe.h takes. */
uint64_t stopwatch_probe(struct stopwatch watch, void (*probe)(uint64_t), uint64_t scale);

#endif
