#include "mask.h"

#include "debug.h"
#include "sampler.h"
#include "verify.h"

#define HIGH_BITS (KINDI_ETA - KINDI_M) /* bits of a coefficient of s[0] above those from s1 */

/* s[0] = unpack(s1, m) + 2^m * draw(eta - m) - [p], in [-p, p). */
static void unpack_first_secret(poly *s, poly *scratch, const uint8_t *s1, const uint8_t *high) {
#if HIGH_BITS == 0
    (void)scratch;
    (void)high;
    sampler_unpack_secret(s, s1);
#else
    unpack(s, high, HIGH_BITS);
    unpack(scratch, s1, KINDI_M);
    poly_shift_add(s, KINDI_M, scratch, -KINDI_P);
#endif
    ASSERT_COEFFICIENTS(s, -KINDI_P, KINDI_P - 1);
}

/* P[i] = 2^t * b[i] + w[i], where b is the vector in pk, with g added to the constant coefficient
 * of P[0]. The coefficients are reduced to [-q/2, q/2). */
static void unpack_key_poly(poly *out, poly *scratch, const uint8_t *pk, const uint8_t *w,
                            size_t i) {
    unpack(out, pk + i * KINDI_KEY_POLY_BYTES, KINDI_K - KINDI_T);
    unpack(scratch, w + i * KINDI_PACKED(KINDI_T), KINDI_T);
    poly_shift_add(out, KINDI_T, scratch, -(1 << (KINDI_T - 1)));
    if (i == 0) {
        out->c[0] = (int16_t)(out->c[0] + KINDI_G);
    }
    poly_centre(out);
}

/* A is sampled row by row, and row i is multiplied only by s[i]. So only one secret and one entry
 * of A are held at a time, while all L + 1 sums accumulate. */
void mask_derive(block_mask *mask, const uint8_t *pk, const uint8_t *s1) {
    struct {
        ntt_secret s;
        uint8_t w[KINDI_L * KINDI_PACKED(KINDI_T)];
        uint8_t packed[KINDI_L][KINDI_SMALL_BYTES];
    } secret;
    xof4 sampler; /* Needs no wipe: restarting it from mu overwrites all that came from s1. */
    poly *a = &mask->work[0], *scratch = &mask->work[1];

    sampler_start(&sampler, s1, KINDI_SEED_BYTES);
    sampler_read(&sampler, secret.w, KINDI_L, KINDI_T);
    sampler_read(&sampler, mask->pad, KINDI_L + 1, KINDI_ETA);
    sampler_read(&sampler, secret.packed[0], 1, HIGH_BITS);
    for (size_t i = 1; i < KINDI_L; i++) {
        sampler_read(&sampler, secret.packed[i], 1, KINDI_ETA);
    }

    wipe(mask->y, sizeof mask->y);
    sampler_start(&sampler, pk + KINDI_PK_MU, KINDI_HASH_BYTES);
    for (size_t i = 0; i < KINDI_L; i++) {
        if (i == 0) {
            unpack_first_secret(a, scratch, s1, secret.packed[0]);
        } else {
            sampler_unpack_secret(a, secret.packed[i]);
        }
        ntt_prepare(&secret.s, a);

        unpack_key_poly(a, scratch, pk, secret.w, i);
        ntt_multiply_add(&mask->y[KINDI_L], a, &secret.s);
        /* The public A comes last, to overwrite the secret w in ntt_multiply_add's buffer. */
        for (size_t j = 0; j < KINDI_L; j++) {
            sampler_matrix_entry(&sampler, a);
            ntt_multiply_add(&mask->y[j], a, &secret.s);
        }
    }
    wipe(&secret, sizeof secret);
}

void mask_take(poly *out, block_mask *mask, size_t j) {
    ntt_finish(out, &mask->y[j]);
    if (j == KINDI_L) {
        poly_add_constant(out, KINDI_G * KINDI_P % KINDI_Q);
    }
}
