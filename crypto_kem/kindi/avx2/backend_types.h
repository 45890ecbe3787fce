/* The AVX2 back end's types; backend.h says what they are for. */
#ifndef KINDI_BACKEND_TYPES_H
#define KINDI_BACKEND_TYPES_H

#include "params.h"

#define NTT_VECTORS (KINDI_N / 8)

/* The same as __m256i_u, without making every file parse <immintrin.h>. */
typedef long long vector256 __attribute__((vector_size(32), aligned(1), may_alias));

typedef struct {
    vector256 v[NTT_VECTORS];
} ntt_operand;

/* Each residue s0 + s1 x mod x^2 - r is stored as the 2 x 2 matrix that multiplies by it. */
typedef struct {
    vector256 even[NTT_VECTORS]; /* (s0, r s1) */
    vector256 odd[NTT_VECTORS];  /* (s1, s0) */
} ntt_secret;

typedef struct {
    _Alignas(32) vector256 v[NTT_VECTORS];
} ntt_sum;

#define KINDI_XOF_WAYS 4
#define KINDI_SUMS (KINDI_L + 1)

#endif
