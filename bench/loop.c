/* The loop command: repeat one operation for a while, for a meter outside the process to watch. */
#include <inttypes.h>
#include <time.h>

#include "operations.h"
#include "platform.h"
#include "runner.h"

/* Calls take turns among the keys, since a scheme may remember its last one. */
enum { KEYS = 4, SECOND = 1000000000 };

static void sleep_for(uint64_t nanoseconds) {
    nanosleep(&(struct timespec){(time_t)(nanoseconds / SECOND), (long)(nanoseconds % SECOND)},
              NULL);
}

/* With store=, the keys come from that file, which the first such process writes. With idle=1 it
 * sleeps instead of repeating, and does all else the same. */
void command_loop(void) {
    const struct operation *operation = operation_named(option_text("operation", ""));
    const uint64_t duration = option_number("ms", 1000) * 1000000;
    const char *store = option_text("store", NULL);
    struct slot slots[KEYS];
    for (size_t i = 0; i < KEYS; i++) {
        slot_init(&slots[i], NULL);
    }
    if (store == NULL || !slots_load(store, slots, KEYS, SLOT_KEYS)) {
        for (size_t i = 0; i < KEYS; i++) {
            operations->run(&slots[i]);
        }
        if (store != NULL) {
            slots_save(store, slots, KEYS, SLOT_KEYS);
        }
    }
    for (size_t i = 0; i < KEYS; i++) {
        operation->prepare(&slots[i]);
    }
    operation->run(&slots[KEYS - 1]);

    const bool idle = option_number("idle", 0) != 0;
    const uint64_t start = platform_nanoseconds();
    uint64_t calls = 0;
    uint64_t elapsed = 0;
    do {
        if (idle) {
            sleep_for(duration - elapsed);
        } else {
            operation->run(&slots[calls++ % KEYS]);
        }
        elapsed = platform_nanoseconds() - start;
    } while (elapsed < duration);
    operation_check(operation, &slots[KEYS - 1]);
    fprintf(results, "{\"calls\":%" PRIu64 ",\"ns\":%" PRIu64 "}\n", calls, elapsed);
}
