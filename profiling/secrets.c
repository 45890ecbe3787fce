#include "secrets.h"

#include <stdlib.h>
#include <string.h>

#include "core/operations.h"
#include "fips202.h"
#include "runner.h"

enum { WINDOW = 16, LEAST_DIFFERENT = 12, LONGEST_HASH = 64, X25519_BYTES = 32 };

static uint8_t *public_bytes;
static size_t slot_count;
static const uint8_t **slots; /* A hash table of the windows of public_bytes. */

static void *zeroed(size_t count, size_t size) {
    void *memory = calloc(count + 1, size);
    if (memory == NULL) {
        fail(FAILED_USAGE, "out of memory");
    }
    return memory;
}

static bool is_varied(const uint8_t *window) {
    bool seen[256] = {false};
    int different = 0;
    for (size_t i = 0; i < WINDOW; i++) {
        different += !seen[window[i]];
        seen[window[i]] = true;
    }
    return different >= LEAST_DIFFERENT;
}

/* The slot that holds this window, or else the empty one that would. */
static const uint8_t **slot_of(const uint8_t *window) {
    uint64_t word;
    memcpy(&word, window, sizeof word);
    size_t slot = (size_t)(word * 0x9E3779B97F4A7C15U >> 32) % slot_count;
    while (slots[slot] != NULL && memcmp(slots[slot], window, WINDOW) != 0) {
        slot = (slot + 1) % slot_count;
    }
    return &slots[slot];
}

void secrets_set_public(const uint8_t *bytes, size_t size) {
    free(public_bytes);
    free((void *)slots);
    public_bytes = memcpy(zeroed(size, 1), bytes, size);
    slot_count = 4 * size + 1;
    slots = (const uint8_t **)zeroed(slot_count, sizeof *slots);
    for (size_t i = 0; i + WINDOW <= size; i++) {
        if (is_varied(public_bytes + i)) {
            *slot_of(public_bytes + i) = public_bytes + i;
        }
    }
}

void secrets_find_public(uint8_t *start, size_t size, region_fn *visit) {
    for (size_t i = 0; i + WINDOW <= size; i++) {
        if (*slot_of(start + i) != NULL) {
            visit(start + i, WINDOW);
        }
    }
}

static const uint8_t *examined;
static bool *is_public; /* For each byte of `examined`. */

static void note_public(uint8_t *start, size_t size) {
    memset(is_public + (start - examined), true, size);
}

static void note_copy(uint8_t *secret, size_t size, const uint8_t *part, size_t part_size) {
    uint8_t *copy = part_size < size ? memmem(secret, size, part, part_size) : NULL;
    if (copy != NULL) {
        note_public(copy, part_size);
    }
}

/* ML-KEM keeps the public key and its SHA3-256 in the secret key. ML-DSA keeps its seed, and 64
 * bytes of its SHAKE256. In a hybrid, ML-KEM's public key is followed by X25519's. */
static void note_public_key(uint8_t *secret, size_t size, const uint8_t *key, size_t key_size) {
    uint8_t hash[LONGEST_HASH];
    note_copy(secret, size, key, key_size);
    sha3_256(hash, key, key_size);
    note_copy(secret, size, hash, 32);
    sha3_256(hash, key, key_size > X25519_BYTES ? key_size - X25519_BYTES : key_size);
    note_copy(secret, size, hash, 32);
    shake256(hash, sizeof hash, key, key_size);
    note_copy(secret, size, hash, sizeof hash);
    if (key_size < size || memmem(key, key_size, secret, size) == NULL) {
        secrets_set_public(key, key_size);
        secrets_find_public(secret, size, note_public);
    }
}

void secrets_each(const struct operation *operation, const struct arguments *args,
                  region_fn *visit) {
    const struct buffer *buffers = scheme_primitive()->buffers;
    const size_t key = public_key_index();
    for (size_t index = 0; buffers[index].name; index++) {
        if (!buffers[index].is_secret || !(operation->reads & BUFFER(index))) {
            continue;
        }
        uint8_t *secret = args->buffers[index];
        const size_t size = *buffers[index].size;
        examined = secret;
        is_public = zeroed(size, sizeof *is_public);
        if (buffers[index].in_key_pair) {
            note_public_key(secret, size, args->buffers[key], *buffers[key].size);
        }
        for (size_t start = 0, end = 0; start < size; start = ++end) {
            while (end < size && !is_public[end]) {
                end++;
            }
            visit(secret + start, end - start);
        }
        free(is_public);
    }
}
