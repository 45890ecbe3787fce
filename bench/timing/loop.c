/* The loop command: repeat one operation for ms= milliseconds, while an energy meter is read. */
#include <inttypes.h>
#include <time.h>

#include "core/arguments.h"
#include "core/buffer.h"
#include "core/operations.h"
#include "platform.h"
#include "runner.h"

enum { LEAST_INPUTS = 4, SECOND = 1000000000 };

/* Calls take turns among inputs= inputs, each with its own key. A scheme may remember its last key,
 * and its cost may depend on the input. */
static size_t count;

static void sleep_for(uint64_t nanoseconds) {
    nanosleep(&(struct timespec){(time_t)(nanoseconds / SECOND), (long)(nanoseconds % SECOND)},
              NULL);
}

/* Load the buffers in `set` from a file. If it is missing, make them and write it. */
static void load_or_make(const char *suffix, struct arguments *inputs, buffer_set set,
                         void (*make)(struct arguments *)) {
    static char path[4096];
    const char *store = option_text("store", NULL);
    snprintf(path, sizeof path, "%s%s", store ? store : "", suffix);
    if (store == NULL || !arguments_load(path, inputs, count, set)) {
        for (size_t i = 0; i < count; i++) {
            make(&inputs[i]);
        }
        if (store != NULL) {
            arguments_save(path, inputs, count, set);
        }
    }
}

/* With store=, the keys and inputs come from files whose names begin so. With idle=1 the process
 * sleeps instead of repeating the operation, and does everything else in the same way. */
void command_loop(void) {
    const struct operation *operation = operation_named(option_text("operation", ""));
    const uint64_t duration = option_number("ms", 1000) * 1000000;
    count = (size_t)option_number("inputs", LEAST_INPUTS);
    struct arguments *inputs = buffer_new(count * sizeof *inputs);
    for (size_t i = 0; i < count; i++) {
        arguments_allocate(&inputs[i], ALL_BUFFERS);
    }
    load_or_make("", inputs, key_pair_buffers(), key_generation()->run);
    load_or_make(operation->name, inputs, ~key_pair_buffers(), operation->prepare);
    operation->run(&inputs[count - 1]);

    const bool idle = option_number("idle", 0) != 0;
    const uint64_t start = platform_nanoseconds();
    uint64_t calls = 0;
    uint64_t elapsed = 0;
    do {
        if (idle) {
            sleep_for(duration - elapsed);
        } else {
            operation_run_anew(operation, &inputs[calls++ % count]);
        }
        elapsed = platform_nanoseconds() - start;
    } while (elapsed < duration);
    operation_check(operation, &inputs[count - 1]);
    fprintf(results, "{\"calls\":%" PRIu64 ",\"ns\":%" PRIu64 "}\n", calls, elapsed);
}
