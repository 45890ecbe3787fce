/* Mask(pk, s1) of docs/kindi.md: the polynomials y and pad that hide a block. Decryption derives
 * them again from the recovered seed s1, and removes them. */
#ifndef KINDI_MASK_H
#define KINDI_MASK_H

#include "backend.h"
#include "matrix.h"
#include "packed.h"

#define mask_start KINDI_NAME(mask_start)
#define mask_take KINDI_NAME(mask_take)

/* All of it is secret but the pointers. Take all of y, which zeroes it, and then wipe `secret`. */
typedef struct {
    ntt_sum y[KINDI_SUMS]; /* the next polynomials of y, still in the NTT domain */
    struct {
        workspace work;
        uint8_t w[KINDI_L][KINDI_PACKED(KINDI_T)];
        uint8_t s[KINDI_L][KINDI_SMALL_BYTES]; /* s[0] has only the bits that s1 does not give */
    } secret;
    const uint8_t *pk, *s1;
    const matrix *loaded;
} block_mask;

/* Draws from Sampler(s1), and XORs pad into `block`. `loaded` is the matrix of pk, or null to
 * sample it. pk and s1 must not change until all of y has been taken. */
void mask_start(block_mask *mask, uint8_t *block, const uint8_t *pk, const matrix *loaded,
                const uint8_t *s1);

/* y[j] mod 2^16, in the mask's workspace. Call it once for each j, from 0 up to L. */
poly *mask_take(block_mask *mask, size_t j);

#endif
