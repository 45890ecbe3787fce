/* Mask(pk, s1) of docs/kindi.md: the polynomials y and pad that hide a block. Decryption derives
 * them again from the recovered seed s1, and removes them. */
#ifndef KINDI_MASK_H
#define KINDI_MASK_H

#include "backend.h"

#define mask_derive KINDI_NAME(mask_derive)
#define mask_take KINDI_NAME(mask_take)

/* The result of Mask(pk, s1). It is secret: wipe it after use. */
typedef struct {
    ntt_sum y[KINDI_L + 1];         /* still in the NTT domain */
    uint8_t pad[KINDI_BLOCK_BYTES]; /* L + 1 polynomials, packed like a block */
    poly work[2];                   /* scratch space for mask_derive, and then for its caller */
} block_mask;

/* Computes pad, and all of y except its inverse NTTs. */
void mask_derive(block_mask *mask, const uint8_t *pk, const uint8_t *s1);

/* out = y[j] mod 2^16, for j in [0, L]. This overwrites y[j], so call it once for each j. */
void mask_take(poly *out, block_mask *mask, size_t j);

#endif
