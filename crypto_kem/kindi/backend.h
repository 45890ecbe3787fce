/* The interface of a back end (clean/, fft/, small/, avx2/ or aarch64/): polynomial multiplication
 * and bit packing. The symbols n, q, p, k, t, m, eta and L are those of params.h. Each back end's
 * backend_types.h defines
 *
 *   ntt_operand     a polynomial mod q in the NTT domain, ready to be multiplied
 *   ntt_secret      a secret polynomial in the NTT domain, ready to multiply by
 *   ntt_sum         a sum of products in the NTT domain; all-zero bytes are the empty sum
 *   KINDI_XOF_WAYS  4 if shake.h's streams are to be computed at once, and 1 if in turn
 *   KINDI_SUMS      how many of the L + 1 sums of an encryption are held at a time
 *
 * and KINDI_LOADS_PACKED if a loaded key has no room for the matrix as ntt_operands.
 * The NTT domain is whatever form the back end multiplies in; for small/ that is the coefficients.
 * Loaded keys hold the first two types, which may therefore need an alignment of 8 bytes at most.
 * Every function takes constant time and accepts byte pointers of any alignment. */
#ifndef KINDI_BACKEND_H
#define KINDI_BACKEND_H

#include <stddef.h>
#include <stdint.h>

#include "backend_types.h"
#include "params.h"
#include "poly.h"
#include "shake.h"

#define ntt_transform KINDI_NAME(ntt_transform)
#define ntt_prepare KINDI_NAME(ntt_prepare)
#define ntt_multiply_add KINDI_NAME(ntt_multiply_add)
#define ntt_finish KINDI_NAME(ntt_finish)
#define unpack_centred KINDI_NAME(unpack_centred)
#define unpack_secret KINDI_NAME(unpack_secret)

/* Computes the NTT of a, whose coefficients are in [-q/2, q/2]. */
void ntt_transform(ntt_operand *out, const poly *a);

/* Computes the NTT of s, whose coefficients are in [-p, p]. */
void ntt_prepare(ntt_secret *out, const poly *s);

/* sum += a * s in Z[x]/(x^n + 1). A sum holds at most L products. */
void ntt_multiply_add(ntt_sum *sum, const ntt_operand *a, const ntt_secret *s);

/* out = the exact integer sum, mod 2^16. Wipes `sum`, which leaves it empty. */
void ntt_finish(poly *out, ntt_sum *sum);

/* The widths, in bits for each coefficient, that pack and unpack support. */
#define CAN_PACK(bits)                                                                             \
    ((bits) == KINDI_M || (bits) == KINDI_ETA || (bits) == KINDI_K - KINDI_T || (bits) == KINDI_K)
#define CAN_UNPACK(bits) (((bits) >= 1 && (bits) <= KINDI_ETA) || (bits) == KINDI_K - KINDI_T)

/* pack(a, bits) of docs/kindi.md. Writes the low `bits` bits of each coefficient, which take
 * exactly KINDI_PACKED(bits) bytes. */
void KINDI_NAME(pack)(uint8_t *out, const poly *a, unsigned bits);

/* unpack(in, bits) of docs/kindi.md. Reads KINDI_PACKED(bits) bytes as coefficients in
 * [0, 2^bits). */
void KINDI_NAME(unpack)(poly *out, const uint8_t *in, unsigned bits);

/* Call those two through these macros, which make an unsupported width a compile error. */
#define pack(out, a, bits)                                                                         \
    do {                                                                                           \
        _Static_assert(CAN_PACK(bits), "unsupported width: see pack_widths.h");                    \
        KINDI_NAME(pack)(out, a, bits);                                                            \
    } while (0)
#define unpack(out, in, bits)                                                                      \
    do {                                                                                           \
        _Static_assert(CAN_UNPACK(bits), "unsupported width: see pack_widths.h");                  \
        KINDI_NAME(unpack)(out, in, bits);                                                         \
    } while (0)

/* Reads k-bit coefficients and reduces them mod q to [-q/2, q/2). */
void unpack_centred(poly *out, const uint8_t *in);

/* out = unpack(in, eta) - [p], whose coefficients are in [-p, p). */
void unpack_secret(poly *out, const uint8_t *in);

#endif
