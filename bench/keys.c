#include "keys.h"

#include <inttypes.h>

#include "buffer.h"
#include "platform.h"
#include "runner.h"
#include "scheme.h"

static long pair_bytes(void) {
    return (long)(kembench_sizes.pk + kembench_sizes.sk);
}

void command_keys(void) {
    const char *path = option_text("store", "keys");
    const uint64_t least = option_number("least", 1), most = option_number("most", 1);
    const uint64_t deadline = platform_nanoseconds() + option_number("nanoseconds", 0);
    FILE *file = fopen(path, "ab");
    bool written = file != NULL && fseek(file, 0, SEEK_END) == 0;
    uint64_t count = written ? (uint64_t)(ftell(file) / pair_bytes()) : 0;
    struct slot slot;
    slot_init(&slot, NULL);
    for (; written && count < most && (count < least || platform_nanoseconds() < deadline);
         count++) {
        operations->run(&slot);
        if (slot.status != 0) {
            operation_check(operations, &slot);
        }
        written = fwrite(slot.pk, kembench_sizes.pk, 1, file) == 1 &&
                  fwrite(slot.sk, kembench_sizes.sk, 1, file) == 1;
    }
    if (file == NULL || fclose(file) != 0 || !written) {
        fail(FAILED_USAGE, "cannot write %s: is the disk full?", path);
    }
    fprintf(results, "{\"keys\":%" PRIu64 "}\n", count);
}

const struct slot *keys_get(uint64_t index) {
    static struct slot *loaded[MOST_KEYS];
    static FILE *file;
    const char *path = option_text("store", "keys");
    if (index >= MOST_KEYS) {
        fail(FAILED_USAGE, "a key's index must be below %d", MOST_KEYS);
    }
    if (loaded[index] == NULL) {
        struct slot *slot = loaded[index] = buffer_new(sizeof *slot);
        slot->pk = buffer_new(kembench_sizes.pk);
        slot->sk = buffer_new(kembench_sizes.sk);
        file = file ? file : fopen(path, "rb");
        if (file == NULL || fseek(file, (long)index * pair_bytes(), SEEK_SET) != 0 ||
            fread(slot->pk, kembench_sizes.pk, 1, file) != 1 ||
            fread(slot->sk, kembench_sizes.sk, 1, file) != 1) {
            fail(FAILED_USAGE, "cannot read key %" PRIu64 " from %s", index, path);
        }
    }
    return loaded[index];
}
