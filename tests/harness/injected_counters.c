/* A replacement for platforms/counters.c, with a counter for each possible fault and some correct
 * ones. Time is simulated by the functions below, so no verdict depends on the machine. */
#include <signal.h>
#include <stddef.h>

#include "counter.h"
#include "platform.h"
#include "runner.h"
#include "timing/probe.h"

static uint64_t cycles; /* At 4 GHz. */

void probe_latency(uint64_t scale) {
    cycles += scale * LATENCY_PROBE_CYCLES;
}

uint64_t platform_nanoseconds(void) {
    return (cycles += 40) / 4;
}

static const char *opens(void) {
    return NULL;
}

static const char *refuses_to_open(void) {
    return "needs root";
}

#define READER(name, ...)                                                                          \
    static void name(struct reading *reading) {                                                    \
        cycles += 37;                                                                              \
        *reading = (struct reading){__VA_ARGS__};                                                  \
    }

static uint64_t reads;
READER(traps, .count = (uint64_t)raise(SIGILL))
READER(stands, .count = 7)
READER(creeps, .count = reads += 3)
READER(backwards, .count = ~cycles)
READER(scaled, .count = cycles / 3)
READER(multiplexed, .count = cycles, .missed = reads++)
READER(sound, .count = cycles, .instructions = cycles * 2)
READER(coarse, .count = cycles / 168 * 42)
READER(fine, .count = cycles / 4)

#define COUNTER(name, unit, timer)                                                                 \
    &(const struct counter) {                                                                      \
        #name, unit, timer, false, opens, name                                                     \
    }

const struct counter *const counters[] = {
    &(const struct counter){"shut", UNIT_CYCLES, false, false, refuses_to_open, sound},
    COUNTER(traps, UNIT_TICKS, true),
    COUNTER(stands, UNIT_CYCLES, false),
    COUNTER(creeps, UNIT_CYCLES, false),
    COUNTER(backwards, UNIT_CYCLES, false),
    COUNTER(scaled, UNIT_CYCLES, false),
    COUNTER(multiplexed, UNIT_CYCLES, false),
    COUNTER(sound, UNIT_CYCLES, false),
    COUNTER(coarse, UNIT_TICKS, true),
    COUNTER(fine, UNIT_NS, true),
    NULL,
};

FILE *results;

int main(void) {
    results = stdout;
    command_counters();
}
