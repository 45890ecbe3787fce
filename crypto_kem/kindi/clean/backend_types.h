/* The portable back end's types; backend.h says what they are for. */
#ifndef KINDI_BACKEND_TYPES_H
#define KINDI_BACKEND_TYPES_H

#include <stddef.h>
#include <stdint.h>

#include "params.h"

/* The last pass of the NTT is left to ntt_multiply_add, which merges it into its own loop. */
typedef struct {
    uint32_t c[KINDI_N];
} ntt_operand;

typedef struct {
    int32_t c[KINDI_N];
} ntt_secret;

typedef struct {
    uint32_t c[KINDI_N];
} ntt_sum;

#define KINDI_XOF_WAYS 1
#define KINDI_SUMS (KINDI_L + 1)

#endif
