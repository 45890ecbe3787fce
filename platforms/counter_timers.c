/* The fixed-rate timers. They need no privileges, and they do not count cycles. */
#include <stddef.h>

#include "counter.h"
#include "platform.h"

static const char *open_timer(void) {
    return NULL;
}

static void read_clock(struct reading *reading) {
    reading->count = platform_nanoseconds();
}

const struct counter counter_clock = {"clock", UNIT_NS, true, false, open_timer, read_clock};

#ifdef __x86_64__
/* The first fence lets earlier instructions finish; the second holds later ones back. */
static void read_rdtsc(struct reading *reading) {
    uint32_t low, high;
    __asm__ volatile("lfence\n rdtsc\n lfence" : "=a"(low), "=d"(high) : : "memory");
    reading->count = (uint64_t)high << 32 | low;
}

const struct counter counter_rdtsc = {"rdtsc", UNIT_TICKS, true, false, open_timer, read_rdtsc};
#endif

#ifdef __aarch64__
static void read_cntvct(struct reading *reading) {
    __asm__ volatile("isb\n mrs %0, cntvct_el0\n isb" : "=r"(reading->count) : : "memory");
}

const struct counter counter_cntvct = {"cntvct", UNIT_TICKS, true, false, open_timer, read_cntvct};
#endif
