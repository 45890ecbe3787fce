/* One timed call, with the evidence of whether anything disturbed it. */
#ifndef KEMBENCH_MEASUREMENT_H
#define KEMBENCH_MEASUREMENT_H

#include "timing/stopwatch.h"

struct probes {
    uint64_t latency, throughput; /* In ticks of the timer. */
};

struct measurement {
    struct probes before, after;
    struct span work;
    struct span empty;  /* Around an empty function, which gives the stopwatch's overhead. */
    uint64_t preempted; /* Nanoseconds for which the system ran something else on the core. */
};

/* Open the stopwatch that the options counter=, timer=, scale= and ratio= describe. */
void measurement_open(void);

/* Run the probes that precede a call. Returns true if they show an undisturbed core, or once this
 * process has waited for one as long as the option patience= allows, in nanoseconds. */
bool measurement_begin(struct measurement *measurement);

/* Run those probes until measurement_begin returns true, with nothing in between. */
void measurement_await(struct measurement *measurement);

/* Whether the probes before it are known to show a disturbed core. */
bool measurement_began_disturbed(const struct measurement *measurement);

/* Time the work, and run the probes that follow it. */
void measurement_take(struct measurement *measurement, void (*work)(void *), void *argument);

/* The same in two halves, for work that is not a function. */
void measurement_start(void);
void measurement_stop(struct measurement *measurement);

/* Run the work through the stopwatch and discard the time, to warm up the stopwatch too. */
void measurement_rehearse(void (*work)(void *), void *argument);

/* Print the numbers with commas between them, in the order that
 * scripts/kembench/measure/time/samples.py reads them. */
void measurement_print(const struct measurement *measurement);

#endif
