#include "operations.h"

#include <string.h>

#include "generator.h"
#include "runner.h"
#include "scheme.h"

static void prepare_nothing(struct slot *slot) {
    (void)slot;
}

static void run_keygen(struct slot *slot) {
    slot->status = kembench_keygen(slot->pk, slot->sk);
}

static void run_encaps(struct slot *slot) {
    slot->status = kembench_encaps(slot->ct, slot->sent, slot->pk);
}

static void run_decaps(struct slot *slot) {
    slot->status = kembench_decaps(slot->received, slot->ct, slot->sk);
}

static void run_encrypt(struct slot *slot) {
    slot->status = kembench_encrypt(slot->ct, slot->message, kembench_sizes.message, slot->pk);
}

static void run_decrypt(struct slot *slot) {
    slot->status = kembench_decrypt(slot->decrypted, &slot->decrypted_length, slot->ct, slot->sk);
}

/* An output that starts as the complement of the right one cannot pass by being left alone. */
static void complement(uint8_t *out, const uint8_t *in, size_t length) {
    for (size_t i = 0; i < length; i++) {
        out[i] = (uint8_t)~in[i];
    }
}

static void prepare_decaps(struct slot *slot) {
    run_encaps(slot);
    complement(slot->received, slot->sent, kembench_sizes.ss);
}

/* Early in the ciphertext, where no scheme keeps padding that it could refuse at once. */
static void prepare_reject(struct slot *slot) {
    prepare_decaps(slot);
    slot->ct[kembench_sizes.ct / 4] ^= 0xFF;
}

static void prepare_encrypt(struct slot *slot) {
    generator(slot->message, kembench_sizes.message);
    complement(slot->decrypted, slot->message, kembench_sizes.message);
}

static void prepare_decrypt(struct slot *slot) {
    prepare_encrypt(slot);
    run_encrypt(slot);
}

static bool decaps_is_right(struct slot *slot) {
    return slot->status == 0 && memcmp(slot->sent, slot->received, kembench_sizes.ss) == 0;
}

static bool reject_is_right(struct slot *slot) {
    return !decaps_is_right(slot);
}

static bool encaps_is_right(struct slot *slot) {
    if (slot->status != 0) {
        return false;
    }
    complement(slot->received, slot->sent, kembench_sizes.ss);
    run_decaps(slot);
    return decaps_is_right(slot);
}

static bool keygen_is_right(struct slot *slot) {
    if (slot->status != 0) {
        return false;
    }
    run_encaps(slot);
    return encaps_is_right(slot);
}

static bool decrypt_is_right(struct slot *slot) {
    return slot->status == 0 && slot->decrypted_length == kembench_sizes.message &&
           memcmp(slot->message, slot->decrypted, kembench_sizes.message) == 0;
}

static bool encrypt_is_right(struct slot *slot) {
    if (slot->status != 0) {
        return false;
    }
    run_decrypt(slot);
    return decrypt_is_right(slot);
}

const struct operation operations[] = {
    {"keygen", prepare_nothing, run_keygen, keygen_is_right, true, false, false},
    {"encaps", prepare_nothing, run_encaps, encaps_is_right, true, false, true},
    {"decaps", prepare_decaps, run_decaps, decaps_is_right, false, false, true},
    {"reject", prepare_reject, run_decaps, reject_is_right, false, false, true},
    {"encrypt", prepare_encrypt, run_encrypt, encrypt_is_right, true, true, true},
    {"decrypt", prepare_decrypt, run_decrypt, decrypt_is_right, false, true, true},
    {0},
};

bool operation_exists(const struct operation *operation) {
    return !operation->needs_pke || kembench_sizes.message > 0;
}

const struct operation *operation_named(const char *name) {
    for (const struct operation *operation = operations; operation->name; operation++) {
        if (strcmp(name, operation->name) == 0 && operation_exists(operation)) {
            return operation;
        }
    }
    fail(FAILED_USAGE, "this scheme has no operation called '%s'", name);
}

void operation_check(const struct operation *operation, struct slot *slot) {
    if (operation->is_right(slot)) {
        return;
    }
    if (slot->status != 0) {
        fail(FAILED_MISMATCH, "checking %s: a call returned %d, not 0", operation->name,
             slot->status);
    }
    fail(FAILED_MISMATCH, "checking %s: %s", operation->name,
         operation->is_right == reject_is_right ? "an altered ciphertext gave the same secret"
         : operation->needs_pke                 ? "the decrypted message differs"
                                                : "the two shared secrets differ");
}
