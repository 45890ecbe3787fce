/* The counters of cycles and of time. To add one, write a file beside this one and list it in
 * counters.c. */
#ifndef KEMBENCH_COUNTER_H
#define KEMBENCH_COUNTER_H

#include <stdbool.h>
#include <stdint.h>

struct reading {
    uint64_t count;
    uint64_t instructions; /* 0 where they are not counted. */
    uint64_t missed;       /* Grows while the counter is not counting. */
};

enum counter_unit { UNIT_CYCLES, UNIT_TICKS, UNIT_NS };

struct counter {
    const char *name;
    enum counter_unit unit;
    bool is_timer;   /* Runs at a fixed rate and is cheap to read, so it can time the probes. */
    bool on_request; /* It is used only if --counter names it. */
    /* Returns null, or why the counter cannot be used. Called once the thread is pinned. */
    const char *(*open)(void);
    void (*read)(struct reading *);
};

/* The counters of this system, best first. The list ends with null. */
extern const struct counter *const counters[];

extern const struct counter counter_perf, counter_perf_task_clock, counter_kperf,
    counter_selfcounts, counter_rdtsc, counter_cntvct, counter_clock;

#endif
