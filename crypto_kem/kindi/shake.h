/* Maps the parameter set's XOF to PQClean's SHAKE128 or SHAKE256 functions. */
#ifndef KINDI_SHAKE_H
#define KINDI_SHAKE_H

#include "fips202.h"
#include "params.h"

#if KINDI_SHAKE == 128
#define XOF_RATE SHAKE128_RATE
#define xof_context shake128ctx
#define xof_absorb shake128_absorb
#define xof_squeezeblocks shake128_squeezeblocks
#define xof2_absorb shake128x2_absorb
#define xof2_squeezeblocks shake128x2_squeezeblocks
#else
#define XOF_RATE SHAKE256_RATE
#define xof_context shake256ctx
#define xof_absorb shake256_absorb
#define xof_squeezeblocks shake256_squeezeblocks
#define xof2_absorb shake256x2_absorb
#define xof2_squeezeblocks shake256x2_squeezeblocks
#endif

#endif
