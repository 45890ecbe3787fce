/* The small back end's types; backend.h says what they are for. It multiplies without an NTT, so
 * they hold coefficients. */
#ifndef KINDI_BACKEND_TYPES_H
#define KINDI_BACKEND_TYPES_H

#include <stdint.h>

#include "params.h"

#define KINDI_XOF_WAYS 1
#define KINDI_XOF_UNBUFFERED
#define KINDI_SUMS 1

typedef struct {
    int16_t c[KINDI_N];
} ntt_operand;

/* t[-n/2] to t[n - 1]: diagonals of the matrix that multiplies by the secret (see ntt.c). */
typedef struct {
    int8_t c[KINDI_N / 2 + KINDI_N];
} ntt_secret;

typedef struct {
    int16_t c[KINDI_N]; /* mod 2^16 */
} ntt_sum;

#endif
