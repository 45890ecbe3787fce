/* The floating-point back end's types; backend.h says what they are for. */
#ifndef KINDI_BACKEND_TYPES_H
#define KINDI_BACKEND_TYPES_H

#include <stddef.h>

#include "params.h"

#define FFT_POINTS ((size_t)KINDI_N / 2)

/* Complex numbers, with the parts apart so that compilers can vectorise loops over them. */
typedef struct {
    double re[FFT_POINTS], im[FFT_POINTS];
} fft_points;

/* The last level of an operand's FFT is left to ntt_multiply_add. */
typedef fft_points ntt_operand;
typedef fft_points ntt_secret;
typedef fft_points ntt_sum;

#define KINDI_XOF_WAYS 1
#define KINDI_LOADS_PACKED

/* For n = 512 a sum takes 4 KiB, and more than two would exceed the stack that kindi.h states. */
#if KINDI_N == 512
#define KINDI_SUMS 2
#else
#define KINDI_SUMS (KINDI_L + 1)
#endif

#endif
