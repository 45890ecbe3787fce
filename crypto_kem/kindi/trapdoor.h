/* The computations that use the trapdoor r, from Secrets(gamma) of docs/kindi.md: making the
 * public key, and recovering the seed s1 from a ciphertext. */
#ifndef KINDI_TRAPDOOR_H
#define KINDI_TRAPDOOR_H

#include <stdint.h>

#include "backend.h"

#define trapdoor_public_key KINDI_NAME(trapdoor_public_key)
#define trapdoor_load KINDI_NAME(trapdoor_load)
#define trapdoor_recover KINDI_NAME(trapdoor_recover)

typedef struct {
    ntt_secret r[KINDI_L];
} trapdoor;

/* The public key of KeyGen(coins): pk = pack((A r + r') >> t, k - t) || mu. It keeps r' in
 * the L * KINDI_SMALL_BYTES at `errors`, which the caller must overwrite. */
void trapdoor_public_key(uint8_t *pk, uint8_t *errors, const uint8_t *gamma, const uint8_t *mu);

/* Samples and transforms r, for a loaded key. */
void trapdoor_load(trapdoor *out, const uint8_t *gamma);

/* Steps 1 and 2 of DecryptBlock(sk, ct): s1 is c[L] - <c, r> - drift, rounded to its top m bits.
 * `loaded` is the trapdoor of gamma, or null to sample it. */
void trapdoor_recover(uint8_t *s1, const uint8_t *ct, const uint8_t *gamma, const trapdoor *loaded);

#endif
