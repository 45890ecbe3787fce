/* Arithmetic modulo a prime p of at most 14 bits, in sixteen signed 16-bit lanes. Bounds are on
 * magnitudes, and tests/kindi/worst_case_avx2.c checks them. */
#ifndef KINDI_MODULAR_H
#define KINDI_MODULAR_H

#include <immintrin.h>

#include "compiler.h"
#include "ntt_tables.h"

/* A constant z in Montgomery form: value = z * 2^16 mod p, and twisted = value / p mod 2^16. */
typedef struct {
    __m256i value, twisted;
} factor;

/* The prime, and 2^15 / p rounded. */
typedef struct {
    __m256i p, reciprocal;
} modulus;

KINDI_INLINE modulus load_modulus(const ntt_prime *prime) {
    return (modulus){_mm256_set1_epi16(prime->p), _mm256_set1_epi16(prime->reciprocal)};
}

KINDI_INLINE factor broadcast(const ntt_constant *z) {
    return (factor){_mm256_set1_epi32(z->value), _mm256_set1_epi32(z->twisted)};
}

KINDI_INLINE factor load_lanes(const ntt_lanes *z) {
    return (factor){_mm256_load_si256((const __m256i *)z->value),
                    _mm256_load_si256((const __m256i *)z->twisted)};
}

/* a + b and a - b, without reduction. The result must fit in a lane. */
KINDI_INLINE __m256i add(__m256i a, __m256i b) {
    return _mm256_add_epi16(a, b);
}

KINDI_INLINE __m256i subtract(__m256i a, __m256i b) {
    return _mm256_sub_epi16(a, b);
}

/* Montgomery multiplication: a * z mod p, at most p/2 + |a * z.value| / 2^16, so below 0.75 p. */
KINDI_INLINE __m256i multiply(__m256i a, factor z, modulus m) {
    const __m256i multiple = _mm256_mulhi_epi16(_mm256_mullo_epi16(a, z.twisted), m.p);
    return _mm256_sub_epi16(_mm256_mulhi_epi16(a, z.value), multiple);
}

/* Barrett reduction: a mod p, at most p/2 + |a| * |1 - p * reciprocal / 2^15|. */
KINDI_INLINE __m256i reduce(__m256i a, modulus m) {
    return _mm256_sub_epi16(a, _mm256_mullo_epi16(_mm256_mulhrs_epi16(a, m.reciprocal), m.p));
}

/* Montgomery reduction of each 32-bit value x in `even` and `odd`, into the even and odd lanes of
 * one vector: x / 2^16 mod p, at most p/2 + |x| / 2^16. */
KINDI_INLINE __m256i reduce_wide(__m256i even, __m256i odd, __m256i p_inverse, modulus m) {
    const __m256i low = _mm256_blend_epi16(even, _mm256_slli_epi32(odd, 16), 0xAA);
    const __m256i high = _mm256_blend_epi16(_mm256_srli_epi32(even, 16), odd, 0xAA);
    return _mm256_sub_epi16(high, _mm256_mulhi_epi16(_mm256_mullo_epi16(low, p_inverse), m.p));
}

#endif
