#include "timing/keys.h"

#include <inttypes.h>

#include "core/arguments.h"
#include "core/buffer.h"
#include "core/operations.h"
#include "platform.h"
#include "runner.h"

static long pair_bytes(void) {
    size_t bytes = 0;
    for (const struct buffer *buffer = scheme_primitive()->buffers; buffer->name; buffer++) {
        bytes += buffer->in_key_pair ? *buffer->size : 0;
    }
    return (long)bytes;
}

void command_keys(void) {
    const char *path = option_text("store", "keys");
    const uint64_t least = option_number("least", 1), most = option_number("most", 1);
    const uint64_t deadline = platform_nanoseconds() + option_number("nanoseconds", 0);
    FILE *file = fopen(path, "ab");
    bool written = file != NULL && fseek(file, 0, SEEK_END) == 0;
    uint64_t count = written ? (uint64_t)(ftell(file) / pair_bytes()) : 0;
    struct arguments args = {0};
    arguments_allocate(&args, ALL_BUFFERS);
    for (; written && count < most && (count < least || platform_nanoseconds() < deadline);
         count++) {
        key_generation()->run(&args);
        if (args.status != 0) {
            operation_check(key_generation(), &args);
        }
        written = arguments_write(file, &args, key_pair_buffers());
    }
    if (file == NULL || fclose(file) != 0 || !written) {
        fail(FAILED_RUNNER, "cannot write %s: is the disk full?", path);
    }
    fprintf(results, "{\"keys\":%" PRIu64 "}\n", count);
}

const struct arguments *keys_get(uint64_t index) {
    static struct arguments *loaded[MOST_KEYS];
    static FILE *file;
    const char *path = option_text("store", "keys");
    if (index >= MOST_KEYS) {
        fail(FAILED_USAGE, "a key's index must be below %d", MOST_KEYS);
    }
    if (loaded[index] == NULL) {
        struct arguments *args = loaded[index] = buffer_new(sizeof *args);
        arguments_allocate(args, key_pair_buffers());
        file = file ? file : fopen(path, "rb");
        if (file == NULL || fseek(file, (long)index * pair_bytes(), SEEK_SET) != 0 ||
            !arguments_read(file, args, key_pair_buffers())) {
            fail(FAILED_USAGE, "cannot read key %" PRIu64 " from %s", index, path);
        }
    }
    return loaded[index];
}
