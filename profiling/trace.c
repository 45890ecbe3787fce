/* The trace command: the constant-time audit under QEMU, where memcheck cannot run.
 *
 * It calls each operation several times on the same public inputs, first with the saved secrets and
 * then with random ones. qemu/compare.c requires the same instructions and memory
 * addresses each time. It knows the calls by the three empty functions below. */
#include "generator.h"
#include "profiling.h"
#include "runner.h"
#include "secrets.h"

enum { OTHER_SECRETS = 4, MOST_REGIONS = 64 };

/* Their bodies differ, so that no linker merges them. */
static volatile int marker;
__attribute__((noinline)) void kembench_trace_record(void) {
    marker = 1;
}
__attribute__((noinline)) void kembench_trace_compare(void) {
    marker = 2;
}
__attribute__((noinline)) void kembench_trace_stop(void) {
    marker = 3;
}

static struct {
    uint8_t *start;
    size_t size;
} regions[MOST_REGIONS];
static size_t region_count;

static void add_region(uint8_t *start, size_t size) {
    if (size > 0 && region_count == MOST_REGIONS) {
        fail(FAILED_USAGE, "its secrets lie in more than %d places", MOST_REGIONS);
    }
    if (size > 0) {
        regions[region_count].start = start;
        regions[region_count++].size = size;
    }
}

/* Every traced call is made from here, so that the runner's own instructions are the same too. */
__attribute__((noinline)) static void traced(void (*start)(void), const struct operation *operation,
                                             struct arguments *args) {
    start();
    kembench_profiled(operation, args);
    kembench_trace_stop();
    marker = 0; /* This keeps the last call from becoming a jump. */
}

static void trace(struct prepared *prepared) {
    const struct operation *operation = prepared->operation;
    struct arguments *args = &prepared->args;
    region_count = 0;
    secrets_each(operation, args, add_region);
    operation->run(args); /* A first call may set something up. */
    for (uint64_t round = 0; round <= OTHER_SECRETS; round++) {
        generator_use_fast(round + 1);
        for (size_t i = 0; round > 0 && i < region_count; i++) {
            generator(regions[i].start, regions[i].size);
        }
        void (*volatile start)(void) = round ? kembench_trace_compare : kembench_trace_record;
        traced(start, operation, args);
    }
    fprintf(results, "{\"operation\":\"%s\"}\n", operation->name);
}

void command_trace(void) {
    each_prepared(trace, false);
}
