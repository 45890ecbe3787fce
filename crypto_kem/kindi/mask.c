#include "mask.h"

#include "debug.h"
#include "sampler.h"
#include "verify.h"

#define HIGH_BITS (KINDI_ETA - KINDI_M) /* bits of a coefficient of s[0] above those from s1 */
#define GP (KINDI_G * KINDI_P % KINDI_Q)

void mask_start(block_mask *mask, uint8_t *block, const uint8_t *pk, const matrix *loaded,
                const uint8_t *s1) {
    xof4 sampler;
    uint8_t *pad = mask->secret.work.packed;
    _Static_assert(KINDI_BLOCK_BYTES <= KINDI_POLY_BYTES, "pad must fit in the workspace");

    sampler_start(&sampler, s1, KINDI_SEED_BYTES);
    sampler_read(&sampler, (uint8_t *)mask->secret.w, KINDI_L, KINDI_T);
    sampler_read(&sampler, pad, KINDI_L + 1, KINDI_ETA);
    sampler_read(&sampler, mask->secret.s[0], HIGH_BITS > 0, HIGH_BITS);
    sampler_read(&sampler, (uint8_t *)mask->secret.s + KINDI_SMALL_BYTES, KINDI_L - 1, KINDI_ETA);
    wipe(&sampler, sizeof sampler);
    for (size_t at = 0; at < KINDI_BLOCK_BYTES; at += KINDI_SMALL_BYTES) {
        poly_xor_packed(block + at, pad + at);
    }
    wipe(mask->y, sizeof mask->y);
    mask->pk = pk;
    mask->s1 = s1;
    mask->loaded = loaded;
}

/* Transforms s[0] = unpack(s1, m) + 2^m * draw(eta - m) - [p], in [-p, p). */
KINDI_NOINLINE void prepare_first_secret(ntt_secret *out, block_mask *mask) {
#if HIGH_BITS == 0
    packed_prepare(out, mask->s1);
#else
    poly low, *s = &mask->secret.work.coefficients;
    unpack(s, mask->secret.s[0], HIGH_BITS);
    unpack(&low, mask->s1, KINDI_M);
    poly_shift_add(s, KINDI_M, &low, -KINDI_P);
    ASSERT_COEFFICIENTS(s, -KINDI_P, KINDI_P - 1);
    wipe(&low, sizeof low);
    ntt_prepare(out, s);
#endif
}

/* The transform of P[i] = 2^t * b[i] + w[i], where b is the vector in pk, with g added to the
 * constant coefficient of P[0]. It lies in the mask's workspace. */
KINDI_NOINLINE const ntt_operand *key_entry(block_mask *mask, size_t i) {
    workspace *work = &mask->secret.work;
    poly entry;
    unpack(&entry, mask->pk + i * KINDI_KEY_POLY_BYTES, KINDI_K - KINDI_T);
    unpack(&work->coefficients, mask->secret.w[i], KINDI_T);
    poly_shift_add(&entry, KINDI_T, &work->coefficients, -(1 << (KINDI_T - 1)));
    if (i == 0) {
        entry.c[0] = centre_mod_q(entry.c[0] + KINDI_G);
    }
    ntt_transform(&work->transformed, &entry);
    wipe(&entry, sizeof entry);
    return &work->transformed;
}

/* Sums KINDI_SUMS polynomials of y, from y[first] on. A is sampled row by row, and row i is
 * multiplied only by s[i], so one secret and one entry of A are held at a time. A back end with
 * fewer than L + 1 sums samples A again for the others, which costs time and saves stack. */
KINDI_NOINLINE void sum_products(block_mask *mask, size_t first) {
    KINDI_ALIGNED ntt_secret s;
    matrix_reader a;
    matrix_start(&a, mask->pk + KINDI_PK_MU, mask->loaded);
    for (size_t i = 0; i < KINDI_L; i++) {
        if (i == 0) {
            prepare_first_secret(&s, mask);
        } else {
            packed_prepare(&s, mask->secret.s[i]);
        }
        for (size_t j = first; j < first + KINDI_SUMS && j <= KINDI_L; j++) {
            const ntt_operand *entry =
                j < KINDI_L ? matrix_entry(&a, i, j, &mask->secret.work) : key_entry(mask, i);
            ntt_multiply_add(&mask->y[j - first], entry, &s);
        }
    }
    wipe(&s, sizeof s);
}

poly *mask_take(block_mask *mask, size_t j) {
    _Static_assert(KINDI_SUMS > KINDI_L || (KINDI_SUMS & (KINDI_SUMS - 1)) == 0,
                   "KINDI_SUMS must be L + 1 or a power of two, so that j needs no division");
    const size_t place = KINDI_SUMS > KINDI_L ? j : j & (KINDI_SUMS - 1);
    poly *y = &mask->secret.work.coefficients;
    if (place == 0) {
        sum_products(mask, j);
    }
    ntt_finish(y, &mask->y[place]);
    if (j == KINDI_L && GP != 0) {
        poly_add_constant(y, GP);
    }
    return y;
}
