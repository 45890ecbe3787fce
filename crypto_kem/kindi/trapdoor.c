#include "trapdoor.h"

#include <string.h>

#include "backend.h"
#include "sampler.h"
#include "verify.h"

void trapdoor_public_key(uint8_t *pk, const uint8_t *gamma, const uint8_t *mu) {
    struct {
        ntt_secret r[KINDI_L];
        ntt_sum sum;
        poly b, small;
        uint8_t packed[2 * KINDI_L][KINDI_SMALL_BYTES]; /* r, then r' */
    } secret;
    xof4 sampler; /* Needs no wipe: restarting it from mu overwrites all that came from gamma. */

    sampler_start(&sampler, gamma, KINDI_SEED_BYTES);
    sampler_read(&sampler, (uint8_t *)secret.packed, 2 * (size_t)KINDI_L, KINDI_ETA);
    for (size_t j = 0; j < KINDI_L; j++) {
        sampler_unpack_secret(&secret.small, secret.packed[j]);
        ntt_prepare(&secret.r[j], &secret.small);
    }

    sampler_start(&sampler, mu, KINDI_HASH_BYTES);
    for (size_t i = 0; i < KINDI_L; i++) {
        wipe(&secret.sum, sizeof secret.sum);
        for (size_t j = 0; j < KINDI_L; j++) {
            sampler_matrix_entry(&sampler, &secret.b);
            ntt_multiply_add(&secret.sum, &secret.b, &secret.r[j]);
        }
        ntt_finish(&secret.b, &secret.sum);
        unpack(&secret.small, secret.packed[KINDI_L + i], KINDI_ETA);
        poly_add(&secret.b, &secret.small, -KINDI_P);
        poly_shift_right(&secret.b, KINDI_T);
        pack(pk + i * KINDI_KEY_POLY_BYTES, &secret.b, KINDI_K - KINDI_T);
    }
    memcpy(pk + KINDI_PK_MU, mu, KINDI_HASH_BYTES);
    wipe(&secret, sizeof secret);
}

void trapdoor_recover(uint8_t *s1, const uint8_t *ct, const uint8_t *gamma) {
    struct {
        ntt_secret r;
        ntt_sum sum;
        poly v;
        xof4 sampler;
        uint8_t packed[KINDI_SMALL_BYTES];
    } secret;
    poly c;

    wipe(&secret.sum, sizeof secret.sum);
    sampler_start(&secret.sampler, gamma, KINDI_SEED_BYTES);
    for (size_t i = 0; i < KINDI_L; i++) {
        sampler_read(&secret.sampler, secret.packed, 1, KINDI_ETA);
        sampler_unpack_secret(&secret.v, secret.packed);
        ntt_prepare(&secret.r, &secret.v);
        unpack_centred(&c, ct + i * KINDI_POLY_BYTES);
        ntt_multiply_add(&secret.sum, &c, &secret.r);
    }
    ntt_finish(&secret.v, &secret.sum);

    unpack_centred(&c, ct + KINDI_L * KINDI_POLY_BYTES);
    poly_subtract_from(&secret.v, &c, KINDI_G / 2);
    poly_remove_drift(&secret.v);
    poly_shift_right(&secret.v, KINDI_K - KINDI_M);
    pack(s1, &secret.v, KINDI_M);
    wipe(&secret, sizeof secret);
}
