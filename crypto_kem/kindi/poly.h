/* Polynomials, and the operations that work coefficient by coefficient. Compilers vectorise these,
 * so all back ends share them. [c] is the polynomial whose coefficients all equal c. */
#ifndef KINDI_POLY_H
#define KINDI_POLY_H

#include <stddef.h>
#include <stdint.h>

#include "compiler.h"
#include "params.h"

#define poly_add KINDI_NAME(poly_add)
#define poly_add_constant KINDI_NAME(poly_add_constant)
#define poly_shift_add KINDI_NAME(poly_shift_add)
#define poly_subtract_from KINDI_NAME(poly_subtract_from)
#define poly_remove_drift KINDI_NAME(poly_remove_drift)
#define poly_xor_packed KINDI_NAME(poly_xor_packed)

/* Aligning a frame costs stack, and helps only where there are vectors. */
#if defined(__ARM_ARCH_PROFILE) && __ARM_ARCH_PROFILE == 'M'
#define KINDI_ALIGNED _Alignas(8)
#else
#define KINDI_ALIGNED _Alignas(32)
#endif

/* Arithmetic wraps mod 2^16, a multiple of q, so only packing and centring need to reduce. */
typedef struct {
    KINDI_ALIGNED int16_t c[KINDI_N];
} poly;

/* x mod q, in [-q/2, q/2). */
KINDI_INLINE int16_t centre_mod_q(int x) {
    return (int16_t)((int16_t)((unsigned)x << (16 - KINDI_K)) >> (16 - KINDI_K));
}

/* a = a + b + [constant] */
void poly_add(poly *restrict a, const poly *restrict b, int constant);

/* a = a + [constant] */
void poly_add_constant(poly *a, int constant);

/* a = 2^shift * a + b + [constant], reduced to [-q/2, q/2) */
void poly_shift_add(poly *restrict a, unsigned shift, const poly *restrict b, int constant);

/* a = (a mod 2^16) >> shift. Inline, since compilers widen the lanes for a shift by a variable. */
KINDI_INLINE void poly_shift_right(poly *a, unsigned shift) {
    for (size_t j = 0; j < KINDI_N; j++) {
        a->c[j] = (int16_t)((uint16_t)a->c[j] >> shift);
    }
}

/* a = b - a + [constant]. Returns 0 if every coefficient of the result mod q is below 2p, and
 * otherwise some value in (0, q). */
uint32_t poly_subtract_from(poly *restrict a, const poly *restrict b, int constant);

/* Subtracts the drift of docs/kindi.md, which is the mean of the decryption noise: coefficient j
 * loses L * 2^t * (2j + 2 - n) / 4. */
void poly_remove_drift(poly *a);

/* a = a XOR b, for two polynomials packed with eta bits for each coefficient. */
void poly_xor_packed(uint8_t *restrict a, const uint8_t *restrict b);

#endif
