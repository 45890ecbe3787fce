/* The NEON back end's types; backend.h says what they are for. They are plain arrays, so that not
 * every file has to parse <arm_neon.h>. */
#ifndef KINDI_BACKEND_TYPES_H
#define KINDI_BACKEND_TYPES_H

#include <stddef.h>
#include <stdint.h>

#include "params.h"

#if defined(__ARM_BIG_ENDIAN)
#error "The NEON back end is little-endian; use clean"
#endif

typedef struct {
    int32_t c[KINDI_N];
} ntt_operand;

/* Groups of four multipliers z, each group followed by its four Barrett quotients z * 2^31 / P. */
typedef struct {
    int32_t c[2 * KINDI_N];
} ntt_secret;

typedef struct {
    _Alignas(16) int32_t c[KINDI_N];
} ntt_sum;

#define KINDI_XOF_WAYS 4
#define KINDI_SUMS (KINDI_L + 1)

#endif
