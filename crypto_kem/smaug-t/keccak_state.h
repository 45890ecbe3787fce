/* The incremental SHAKE256 that SMAUG-T calls, mapped onto the common code. */
#ifndef KEMBENCH_KECCAK_STATE_H
#define KEMBENCH_KECCAK_STATE_H

#include "fips202.h"

#define SHA3_256_HashSize 32
#define SHA3_512_HashSize 64

typedef shake256incctx keccak_state;

#define shake256_init shake256_inc_init
#define shake256_absorb shake256_inc_absorb
#define shake256_finalize shake256_inc_finalize
#define shake256_squeeze shake256_inc_squeeze

static inline void shake256_absorb_once(keccak_state *state, const uint8_t *in, size_t length) {
    shake256_inc_init(state);
    shake256_inc_absorb(state, in, length);
    shake256_inc_finalize(state);
}

#endif
