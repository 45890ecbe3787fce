/* The loop command: repeat one operation for ms= milliseconds, while an energy meter is read. */
#include <inttypes.h>
#include <time.h>

#include "arguments.h"
#include "operations.h"
#include "platform.h"
#include "runner.h"

/* Calls take turns among the keys, since a scheme may remember its last one. */
enum { KEYS = 4, SECOND = 1000000000 };

static void sleep_for(uint64_t nanoseconds) {
    nanosleep(&(struct timespec){(time_t)(nanoseconds / SECOND), (long)(nanoseconds % SECOND)},
              NULL);
}

/* With store=, the keys come from that file, which is written if it is missing. With idle=1 the
 * process sleeps instead of repeating the operation, and does everything else in the same way. */
void command_loop(void) {
    const struct operation *operation = operation_named(option_text("operation", ""));
    const uint64_t duration = option_number("ms", 1000) * 1000000;
    const char *store = option_text("store", NULL);
    struct arguments inputs[KEYS] = {0};
    for (size_t i = 0; i < KEYS; i++) {
        arguments_allocate(&inputs[i], ALL_BUFFERS);
    }
    if (store == NULL || !arguments_load(store, inputs, KEYS, key_pair_buffers())) {
        for (size_t i = 0; i < KEYS; i++) {
            key_generation()->run(&inputs[i]);
        }
        if (store != NULL) {
            arguments_save(store, inputs, KEYS, key_pair_buffers());
        }
    }
    for (size_t i = 0; i < KEYS; i++) {
        operation->prepare(&inputs[i]);
    }
    operation->run(&inputs[KEYS - 1]);

    const bool idle = option_number("idle", 0) != 0;
    const uint64_t start = platform_nanoseconds();
    uint64_t calls = 0;
    uint64_t elapsed = 0;
    do {
        if (idle) {
            sleep_for(duration - elapsed);
        } else {
            operation->run(&inputs[calls++ % KEYS]);
        }
        elapsed = platform_nanoseconds() - start;
    } while (elapsed < duration);
    operation_check(operation, &inputs[KEYS - 1]);
    fprintf(results, "{\"calls\":%" PRIu64 ",\"ns\":%" PRIu64 "}\n", calls, elapsed);
}
