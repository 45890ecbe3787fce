#include "buffer.h"
#include "operations.h"
#include "runner.h"
#include "scheme.h"

struct field {
    const char *name;
    uint8_t **bytes;
    size_t size;
};

static struct field field_of(struct slot *slot, size_t index) {
    const struct field fields[SLOT_WHOLE] = {
        {"public key", &slot->pk, kembench_sizes.pk},
        {"secret key", &slot->sk, kembench_sizes.sk},
        {"ciphertext", &slot->ct, kembench_sizes.ct},
        {"shared secret", &slot->sent, kembench_sizes.ss},
        {"shared secret", &slot->received, kembench_sizes.ss},
        {"message", &slot->message, kembench_sizes.message},
        {"message", &slot->decrypted, kembench_sizes.message},
    };
    return fields[index];
}

void slot_init(struct slot *slot, const struct slot *keys) {
    *slot = keys ? (struct slot){.pk = keys->pk, .sk = keys->sk} : (struct slot){0};
    for (size_t i = keys ? SLOT_KEYS : 0; i < SLOT_WHOLE; i++) {
        const struct field field = field_of(slot, i);
        *field.bytes = buffer_new(field.size);
    }
}

uint32_t slot_digest(struct slot *slot) {
    uint32_t digest = 2166136261U; /* FNV-1a. */
    for (size_t i = 0; i < SLOT_WHOLE; i++) {
        const struct field field = field_of(slot, i);
        for (size_t at = 0; at < field.size && at < 64; at++) {
            digest = (digest ^ (*field.bytes)[at]) * 16777619U;
        }
    }
    return digest;
}

void slot_init_guarded(struct slot *slot) {
    *slot = (struct slot){0};
    for (size_t i = 0; i < SLOT_WHOLE; i++) {
        const struct field field = field_of(slot, i);
        *field.bytes = buffer_new_guarded(field.size);
    }
}

void slot_check_guards(const struct slot *slot, const char *operation) {
    struct slot copy = *slot;
    for (size_t i = 0; i < SLOT_WHOLE; i++) {
        const struct field field = field_of(&copy, i);
        buffer_check(*field.bytes, field.size, field.name, operation);
    }
}

static bool transfer(const char *path, struct slot *slots, size_t count, enum slot_part part,
                     bool saving) {
    FILE *file = fopen(path, saving ? "wb" : "rb");
    if (file == NULL) {
        return false;
    }
    bool whole = true;
    for (size_t i = 0; whole && i < count * part; i++) {
        const struct field field = field_of(&slots[i / part], i % part);
        whole = field.size == (saving ? fwrite(*field.bytes, 1, field.size, file)
                                      : fread(*field.bytes, 1, field.size, file));
    }
    return fclose(file) == 0 && whole;
}

void slots_save(const char *path, struct slot *slots, size_t count, enum slot_part part) {
    if (!transfer(path, slots, count, part, true)) {
        fail(FAILED_USAGE, "cannot write %s: is the disk full?", path);
    }
}

bool slots_load(const char *path, struct slot *slots, size_t count, enum slot_part part) {
    return transfer(path, slots, count, part, false);
}
