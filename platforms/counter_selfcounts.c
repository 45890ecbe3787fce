/* The cycle counter of macOS that needs no root: a private system call that gives this thread's
 * instructions and cycles. */
#include "counter.h"

#ifdef __APPLE__
#include <dlfcn.h>
#include <stddef.h>

enum { INSTRUCTIONS_AND_CYCLES = 1 };

static int (*selfcounts)(int kind, void *buffer, size_t size);

static void read_selfcounts(struct reading *reading) {
    static uint64_t failures;
    uint64_t counts[2] = {0};
    failures += selfcounts(INSTRUCTIONS_AND_CYCLES, counts, sizeof counts) != 0;
    *reading = (struct reading){.count = counts[1], .instructions = counts[0], .missed = failures};
}

static const char *open_selfcounts(void) {
    *(void **)&selfcounts = dlsym(RTLD_DEFAULT, "thread_selfcounts");
    if (selfcounts == NULL) {
        return "this macOS has no thread_selfcounts";
    }
    struct reading reading;
    read_selfcounts(&reading);
    return reading.missed ? "thread_selfcounts fails (as in a virtual machine)" : NULL;
}

const struct counter counter_selfcounts = {"selfcounts", UNIT_CYCLES,     false,
                                           false,        open_selfcounts, read_selfcounts};
#endif
