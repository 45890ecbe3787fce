/* Operations on a polynomial that arrives packed. Each unpacks it in its own frame, so that it is
 * not on the stack during a Keccak permutation or a product, and wipes it if it is secret. */
#ifndef KINDI_PACKED_H
#define KINDI_PACKED_H

#include <stdint.h>

#include "backend.h"

#define packed_transform KINDI_NAME(packed_transform)
#define packed_prepare KINDI_NAME(packed_prepare)
#define packed_add_error KINDI_NAME(packed_add_error)
#define packed_subtract_from KINDI_NAME(packed_subtract_from)

/* Scratch space for one polynomial, in whichever form it has reached. */
typedef union {
    poly coefficients;
    uint8_t packed[KINDI_POLY_BYTES];
    ntt_operand transformed;
} workspace;

/* ntt_transform of the public polynomial unpack(in, k). `in` may overlap `out`. */
void packed_transform(ntt_operand *out, const uint8_t *in);

/* ntt_prepare of unpack(in, eta) - [p]. */
void packed_prepare(ntt_secret *out, const uint8_t *in);

/* a = a + unpack(in, eta) - [p] */
void packed_add_error(poly *a, const uint8_t *in);

/* poly_subtract_from, where b is the public polynomial unpack(in, k). */
uint32_t packed_subtract_from(poly *a, const uint8_t *in, int constant);

#endif
