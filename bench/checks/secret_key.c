#include "checks/secret_key.h"

#include <string.h>

#include "checks/alterations.h"
#include "checks/faults.h"
#include "checks/steps.h"
#include "core/arguments.h"
#include "core/buffer.h"
#include "core/operations.h"
#include "fips202.h"
#include "primitives/kem.h"
#include "scheme.h"

enum {
    PIECE = 8, /* The fewest bytes that are replaced. */
    PUBLIC_PIECE = 16,
    MOST_PIECES = 64,
    MOST_RANGES = 1024,
    SEARCH_SECONDS = 10,
};

static const struct arguments *first, *second;
static struct arguments work;
static uint8_t *replaced, *only_public;
static uint64_t of_valid, of_invalid;

struct outcome decapsulate(const uint8_t *ct, const uint8_t *sk) {
    static const struct operation *decaps;
    decaps = decaps ? decaps : operation_named("decaps");
    memcpy(work.buffers[CT], ct, kembench_sizes.ct);
    memcpy(work.buffers[SK], sk, kembench_sizes.sk);
    uint8_t *secret = memset(work.buffers[DECAPSULATED], 0, kembench_sizes.ss);
    decaps->run(&work);
    const bool failed = work.status != 0;
    return (struct outcome){failed, digest_more(EMPTY_DIGEST + failed, secret, kembench_sizes.ss),
                            secret};
}

static void replace(struct range range) {
    memcpy(replaced + range.start, second->buffers[SK] + range.start, range.end - range.start);
}

struct outcome decapsulate_replacing(const uint8_t *ct, struct range one, struct range another) {
    memcpy(replaced, first->buffers[SK], kembench_sizes.sk);
    replace(one);
    replace(another);
    return decapsulate(ct, replaced);
}

static bool matters_for_valid(struct range range) {
    return decapsulate_replacing(first->buffers[CT], range, range).digest != of_valid;
}

static bool matters_for_invalid(struct range range) {
    return decapsulate_replacing(second->buffers[CT], range, range).digest != of_invalid;
}

/* Copy into only_public each place where the first secret key holds these bytes. */
static void keep_copies(const uint8_t *bytes, size_t length) {
    const uint8_t *sk = first->buffers[SK], *end = sk + kembench_sizes.sk;
    for (const uint8_t *at = sk; (at = memmem(at, (size_t)(end - at), bytes, length)); at++) {
        memcpy(only_public + (at - sk), bytes, length);
    }
}

/* What counts as public is a copy of the public key, or its hash by SHA-3 or SHAKE. */
static void find_public_parts(void) {
    const uint8_t *pk = first->buffers[PK];
    uint8_t hashes[4][64];
    memcpy(only_public, second->buffers[SK], kembench_sizes.sk);
    sha3_256(hashes[0], pk, kembench_sizes.pk);
    sha3_512(hashes[1], pk, kembench_sizes.pk);
    shake128(hashes[2], sizeof hashes[2], pk, kembench_sizes.pk);
    shake256(hashes[3], sizeof hashes[3], pk, kembench_sizes.pk);
    keep_copies(pk, kembench_sizes.pk);
    for (size_t i = 0; i < 4; i++) {
        for (size_t length = PUBLIC_PIECE; length <= (i ? 64 : 32); length += PIECE) {
            keep_copies(hashes[i], length);
        }
    }
}

void secret_key_study(const struct arguments *valid, const struct arguments *other) {
    first = valid;
    second = other;
    arguments_allocate(&work, BUFFER(SK) | BUFFER(CT) | BUFFER(DECAPSULATED));
    replaced = buffer_new(kembench_sizes.sk);
    only_public = buffer_new(kembench_sizes.sk);
    find_public_parts();
    of_valid = decapsulate(first->buffers[CT], first->buffers[SK]).digest;
    of_invalid = decapsulate(second->buffers[CT], first->buffers[SK]).digest;
}

bool depends_on_no_secret(const uint8_t *ct) {
    /* If all of the key is public, as in a toy, the other key must do. */
    const bool has_secret = memcmp(only_public, first->buffers[SK], kembench_sizes.sk) != 0;
    const uint64_t digest = decapsulate(ct, first->buffers[SK]).digest;
    return decapsulate(ct, has_secret ? only_public : second->buffers[SK]).digest == digest;
}

/* A wide range may also hold bytes that matter for a few valid ciphertexts. */
static struct range narrowed(struct range range) {
    while (range.end - range.start > PIECE) {
        const size_t middle = range.start + (range.end - range.start) / 2;
        const struct range upper = {middle, range.end}, lower = {range.start, middle};
        range = matters_for_invalid(upper) ? upper : lower;
    }
    return range;
}

/* The search halves each range that matters for both, and takes the upper half first, since most
 * schemes keep these bytes last. */
struct range find_rejection_key(bool *is_complete) {
    const double end = steps_seconds() + SEARCH_SECONDS;
    struct range waiting[8 * sizeof(size_t)] = {{0, kembench_sizes.sk}};
    size_t count = 1;
    for (size_t tried = 0; count > 0 && tried < MOST_RANGES && steps_seconds() < end; tried++) {
        const struct range range = waiting[--count];
        if (!matters_for_invalid(range)) {
            continue;
        }
        if (!matters_for_valid(range)) {
            return narrowed(range);
        }
        if (range.end - range.start > PIECE) {
            const size_t middle = range.start + (range.end - range.start) / 2;
            waiting[count++] = (struct range){range.start, middle};
            waiting[count++] = (struct range){middle, range.end};
        }
    }
    *is_complete = count == 0;
    return (struct range){0};
}

/* Whether `test` holds for a piece of the key that looks random and is not public. The pieces are
 * taken from both ends. */
static bool any_secret_piece(bool (*test)(struct range, struct range), struct range passed) {
    const size_t pieces = kembench_sizes.sk / PIECE;
    for (size_t k = 0, tried = 0; k < pieces && tried < MOST_PIECES; k++) {
        const size_t start = from_the_ends(k, pieces) * PIECE;
        size_t differing = 0;
        for (size_t at = start; at < start + PIECE; at++) {
            differing += first->buffers[SK][at] != only_public[at];
        }
        if (differing >= PIECE - 1 && test((struct range){start, start + PIECE}, passed)) {
            return true;
        }
        tried += differing >= PIECE - 1;
    }
    return false;
}

static bool is_unused(struct range piece, struct range unused) {
    (void)unused;
    return !matters_for_invalid(piece) && !matters_for_valid(piece);
}

bool has_unused_secret(void) {
    return any_secret_piece(is_unused, (struct range){0});
}

static bool is_second_secret(struct range piece, struct range rejection_key) {
    const struct outcome outcome = decapsulate_replacing(first->buffers[CT], piece, piece);
    return !outcome.failed && outcome.digest != of_valid &&
           decapsulate_replacing(first->buffers[CT], piece, rejection_key).digest == outcome.digest;
}

bool has_second_secret(struct range rejection_key) {
    return any_secret_piece(is_second_secret, rejection_key);
}
