#include "trapdoor.h"

#include <string.h>

#include "matrix.h"
#include "packed.h"
#include "sampler.h"
#include "verify.h"

/* Draws the next polynomial of r from Sampler(gamma), and transforms it. */
static void next_secret(ntt_secret *out, xof4 *sampler, workspace *work) {
    sampler_read(sampler, work->packed, 1, KINDI_ETA);
    packed_prepare(out, work->packed);
}

/* Starts Sampler(gamma), and draws all of r. */
static void all_secrets(trapdoor *out, xof4 *sampler, workspace *work, const uint8_t *gamma) {
    sampler_start(sampler, gamma, KINDI_SEED_BYTES);
    for (size_t i = 0; i < KINDI_L; i++) {
        next_secret(&out->r[i], sampler, work);
    }
}

void trapdoor_public_key(uint8_t *pk, uint8_t *errors, const uint8_t *gamma, const uint8_t *mu) {
    struct {
        workspace work;
        trapdoor key;
    } secret;
    ntt_sum sum;     /* Needs no wipe: ntt_finish zeroes it. */
    matrix_reader a; /* Needs no wipe: sampling A overwrites all that came from gamma. */
    poly *b = &secret.work.coefficients;

    all_secrets(&secret.key, &a.sampler, &secret.work, gamma);
    sampler_read(&a.sampler, errors, KINDI_L, KINDI_ETA);

    wipe(&sum, sizeof sum);
    matrix_start(&a, mu, NULL);
    for (size_t i = 0; i < KINDI_L; i++) {
        for (size_t j = 0; j < KINDI_L; j++) {
            ntt_multiply_add(&sum, matrix_entry(&a, i, j, &secret.work), &secret.key.r[j]);
        }
        ntt_finish(b, &sum);
        packed_add_error(b, errors + i * KINDI_SMALL_BYTES);
        poly_shift_right(b, KINDI_T);
        pack(pk + i * KINDI_KEY_POLY_BYTES, b, KINDI_K - KINDI_T);
    }
    memcpy(pk + KINDI_PK_MU, mu, KINDI_HASH_BYTES);
    wipe(&secret, sizeof secret);
}

void trapdoor_load(trapdoor *out, const uint8_t *gamma) {
    struct {
        workspace work;
        xof4 sampler;
    } secret;
    all_secrets(out, &secret.sampler, &secret.work, gamma);
    wipe(&secret, sizeof secret);
}

void trapdoor_recover(uint8_t *s1, const uint8_t *ct, const uint8_t *gamma,
                      const trapdoor *loaded) {
    struct {
        workspace work;
        ntt_secret r;
        xof4 sampler;
    } secret;
    ntt_sum sum; /* Needs no wipe: ntt_finish zeroes it. */
    poly *v = &secret.work.coefficients;

    wipe(&sum, sizeof sum);
    if (loaded == NULL) {
        sampler_start(&secret.sampler, gamma, KINDI_SEED_BYTES);
    }
    for (size_t i = 0; i < KINDI_L; i++) {
        if (loaded == NULL) {
            next_secret(&secret.r, &secret.sampler, &secret.work);
        }
        packed_transform(&secret.work.transformed, ct + i * KINDI_POLY_BYTES);
        ntt_multiply_add(&sum, &secret.work.transformed, loaded ? &loaded->r[i] : &secret.r);
    }
    ntt_finish(v, &sum);

    packed_subtract_from(v, ct + KINDI_L * KINDI_POLY_BYTES, KINDI_G / 2);
    poly_remove_drift(v);
    poly_shift_right(v, KINDI_K - KINDI_M);
    pack(s1, v, KINDI_M);
    wipe(&secret, sizeof secret);
}
