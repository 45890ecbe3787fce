/* The KEM's two hash functions. */
#ifndef KINDI_HASH_H
#define KINDI_HASH_H

#include <stdint.h>

#include "params.h"

#define hash_confirmation KINDI_NAME(hash_confirmation)
#define hash_shared_secret KINDI_NAME(hash_shared_secret)

/* block = D(s1) of docs/kindi.md, the block that the KEM encrypts: H(s1 || 4), then zeros. */
void hash_confirmation(uint8_t *block, const uint8_t *s1);

/* ss = K(seed, ct) of docs/kindi.md. The seed is s1, or the rejection secret z. */
void hash_shared_secret(uint8_t *ss, const uint8_t *seed, const uint8_t *ct);

#endif
