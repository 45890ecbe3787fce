/* The count command: the time, the random bytes and the permutations of each call. Only a runner
 * that is linked with keccak_counting.c counts permutations. */
#include <inttypes.h>

#include "generator.h"
#include "keccak_counts.h"
#include "platform.h"
#include "profiling.h"
#include "runner.h"

struct keccak_counts kembench_keccak_counts;

static void count(struct prepared *prepared) {
    struct keccak_counts *counts = &kembench_keccak_counts;
    *counts = (struct keccak_counts){0};
    const uint64_t drawn = generator_drawn, start = platform_nanoseconds();
    prepared->operation->run(&prepared->args);
    fprintf(results,
            "{\"operation\":\"%s\",\"ns\":%" PRIu64 ",\"random_bytes\":%" PRIu64 ",\"x1\":%" PRIu64
            ",\"x2\":%" PRIu64 ",\"x4\":%" PRIu64 "}\n",
            prepared->operation->name, platform_nanoseconds() - start, generator_drawn - drawn,
            counts->x1, counts->x2, counts->x4);
}

void command_count(void) {
    each_prepared(count, false);
}
