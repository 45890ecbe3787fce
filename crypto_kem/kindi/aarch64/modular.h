/* Arithmetic modulo the prime P = NTT_PRIME, in four signed 32-bit lanes. Bounds are on magnitudes,
 * and tests/kindi/worst_case_aarch64.c checks them. */
#ifndef KINDI_MODULAR_H
#define KINDI_MODULAR_H

#include <arm_neon.h>
#include <stddef.h>

#include "compiler.h"
#include "ntt_tables.h"

#define EACH_LANE 4

/* Four multipliers z, each with its Barrett quotient: z * 2^31 / P, rounded. */
typedef struct {
    int32x4_t value, quotient;
} ntt_factor;

KINDI_INLINE ntt_factor load_factor(const ntt_lanes *z) {
    return (ntt_factor){vld1q_s32(z->value), vld1q_s32(z->quotient)};
}

/* P, hidden so that the compiler multiplies by it and does not expand it into shifts. */
KINDI_INLINE int32x4_t load_prime(void) {
    int32x4_t p = vdupq_n_s32(NTT_PRIME);
    __asm__("" : "+w"(p));
    return p;
}

/* a + b and a - b, without reduction. The result must fit in a lane. */
KINDI_INLINE int32x4_t add(int32x4_t a, int32x4_t b) {
    return vaddq_s32(a, b);
}

KINDI_INLINE int32x4_t subtract(int32x4_t a, int32x4_t b) {
    return vsubq_s32(a, b);
}

/* Barrett multiplication: sum + (a * z - t * P), where t = round(a * quotient / 2^31). If the
 * quotient is off by e, the term in brackets is at most P/2 + |a| e P / 2^31. The two products
 * overflow and their high parts cancel, so they are computed unsigned. */
KINDI_INLINE int32x4_t multiply_add(int32x4_t sum, int32x4_t a, ntt_factor z, int32x4_t p) {
    const uint32x4_t t = vreinterpretq_u32_s32(vqrdmulhq_s32(a, z.quotient));
    const uint32x4_t raw = vmlaq_u32(vreinterpretq_u32_s32(sum), vreinterpretq_u32_s32(a),
                                     vreinterpretq_u32_s32(z.value));
    return vreinterpretq_s32_u32(vmlsq_u32(raw, t, vreinterpretq_u32_s32(p)));
}

/* Barrett multiplication without the sum. Every lane of a is multiplied by the given lane of z or,
 * if `lane` is EACH_LANE, by the corresponding lane. */
KINDI_INLINE int32x4_t multiply(int32x4_t a, ntt_factor z, size_t lane, int32x4_t p) {
    int32x4_t t;
    switch (lane) { /* The intrinsic needs a literal lane number. */
    case 0:
        t = vqrdmulhq_laneq_s32(a, z.quotient, 0);
        break;
    case 1:
        t = vqrdmulhq_laneq_s32(a, z.quotient, 1);
        break;
    case 2:
        t = vqrdmulhq_laneq_s32(a, z.quotient, 2);
        break;
    case 3:
        t = vqrdmulhq_laneq_s32(a, z.quotient, 3);
        break;
    default:
        t = vqrdmulhq_s32(a, z.quotient);
    }
    const int32x4_t value = lane == EACH_LANE ? z.value : vdupq_n_s32(z.value[lane % 4]);
    const uint32x4_t raw = vmulq_u32(vreinterpretq_u32_s32(a), vreinterpretq_u32_s32(value));
    uint32x4_t product = vmlsq_u32(raw, vreinterpretq_u32_s32(t), vreinterpretq_u32_s32(p));
    __asm__("" : "+w"(product)); /* Stops the compiler from recomputing it for each use. */
    return vreinterpretq_s32_u32(product);
}

/* The first level's two factors, hidden so that the compiler multiplies by them. */
KINDI_INLINE int16x8_t load_first_factors(void) {
    int16x8_t factors = {NTT_FIRST_FACTOR, NTT_SECOND_FACTOR};
    __asm__("" : "+x"(factors));
    return factors;
}

/* The exact products of half 0 or 1 of a with lane 0 or 1 of `factors`. */
KINDI_INLINE int32x4_t multiply_narrow(int16x8_t a, size_t half, int16x8_t factors, size_t lane) {
    if (half == 0) {
        return lane == 0 ? vmull_laneq_s16(vget_low_s16(a), factors, 0)
                         : vmull_laneq_s16(vget_low_s16(a), factors, 1);
    }
    return lane == 0 ? vmull_high_laneq_s16(a, factors, 0) : vmull_high_laneq_s16(a, factors, 1);
}

/* a mod P, as a - P * round(a / 2^26): at most 2^25 + (|a| / 2^26 + 1/2) (P - 2^26) < 0.51 P. */
KINDI_INLINE int32x4_t reduce(int32x4_t a, int32x4_t p) {
    return vmlsq_s32(a, vrshrq_n_s32(a, 26), p);
}

/* The centred residue a - P * round(a / P). Before it is rounded, a / P is off by less than 2^-24.
 */
KINDI_INLINE int32x4_t centre(int32x4_t a, int32x4_t p) {
    return vmlsq_s32(a, vrshrq_n_s32(vqdmulhq_n_s32(a, NTT_RECIPROCAL), 25), p);
}

/* The quotient z * 2^31 / P of a multiplier z below 0.59 P, off by less than 0.51. It uses
 * 2^31 / P = 32 - NTT_SHORTFALL / 2^31. */
KINDI_INLINE int32x4_t barrett_quotient(int32x4_t z) {
    return vsubq_s32(vshlq_n_s32(z, 5), vqrdmulhq_n_s32(z, NTT_SHORTFALL));
}

#endif
