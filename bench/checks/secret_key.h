/* Learning what the parts of a KEM's secret key are for, with no knowledge of the scheme. A part is
 * replaced by the same bytes of another key, and the results of decapsulation are compared. */
#ifndef KEMBENCH_SECRET_KEY_H
#define KEMBENCH_SECRET_KEY_H

#include "primitives/primitives.h"

struct range {
    size_t start, end;
};

/* The result of one decapsulation. */
struct outcome {
    bool failed;           /* It returned an error. */
    uint64_t digest;       /* Of that, and of what it wrote. */
    const uint8_t *secret; /* It lasts until the next decapsulation. */
};

/* `valid` is a round trip, and `other` one with another key pair. Its ciphertext is thus well
 * formed, and invalid under the first key. */
void secret_key_study(const struct arguments *valid, const struct arguments *other);

struct outcome decapsulate(const uint8_t *ct, const uint8_t *sk);

/* Decapsulate with the first secret key, of which these bytes are replaced. */
struct outcome decapsulate_replacing(const uint8_t *ct, struct range first, struct range second);

/* Whether the result stays the same when all that is secret in the secret key is replaced. */
bool depends_on_no_secret(const uint8_t *ct);

/* Find bytes that matter for the invalid ciphertext, and not for the valid one. The range is empty
 * if there are none. `is_complete` says whether there was time to look everywhere. */
struct range find_rejection_key(bool *is_complete);

/* Whether some random bytes that are not public matter for neither ciphertext. */
bool has_unused_secret(void);

/* Whether a part of the key changes the valid ciphertext's secret without getting it rejected, as
 * the classical half of a hybrid does. */
bool has_second_secret(struct range rejection_key);

#endif
