/* The NEON back end's types; backend.h says what they are for. They are plain arrays, so that not
 * every file has to parse <arm_neon.h>. */
#ifndef KINDI_BACKEND_TYPES_H
#define KINDI_BACKEND_TYPES_H

#include <stddef.h>
#include <stdint.h>

#include "params.h"
#include "shake.h"

#if defined(__ARM_BIG_ENDIAN)
#error "The NEON back end is little-endian; use clean"
#endif

/* Groups of four multipliers z, each group followed by its four Barrett quotients z * 2^31 / P. */
typedef struct {
    _Alignas(16) int32_t c[2 * KINDI_N];
} ntt_secret;

typedef struct {
    _Alignas(16) int32_t c[KINDI_N];
} ntt_sum;

typedef struct {
    _Alignas(16) uint8_t pair[2][400]; /* each a keccakx2_state */
    uint8_t block[4][XOF_RATE];
    size_t used; /* bytes of each block that have been read */
} xof4;

#endif
