/* Exact polynomial multiplication by a complete negacyclic NTT in 32-bit lanes, with the prime P
 * and the tree of factors described in clean/ntt.c. A modular multiplication takes three NEON
 * instructions for 32-bit lanes as for 16-bit ones, so one 27-bit prime costs what two 14-bit
 * primes would, and needs fewer reductions and no Chinese remainder step.
 *
 * "Level b" is the level whose butterflies join coefficients with indices that differ in bit b. The
 * first pass computes the levels above 4. The second computes levels 4 to 0 on one block of eight
 * vectors at a time. The first level multiplies both halves, by two factors of 14 bits whose ratio
 * is its root, so it needs no reduction. NTT_SCALE cancels the factor that this leaves.
 *
 * Bounds are on magnitudes, and a lane holds 31 P. Debug builds assert the bounds, and
 * tests/kindi/worst_case_aarch64.c runs this file on upper bounds in place of values, which shows
 * that they hold for every input. */
#include <arm_neon.h>
#include <stdbool.h>

#include "backend.h"
#include "compiler.h"
#include "debug.h"
#include "modular.h"
#include "ntt_tables.h"
#include "verify.h"

#define BLOCKS (KINDI_N / 32) /* blocks of eight vectors in a polynomial */
#define COLUMNS (16 / BLOCKS) /* vectors that the first pass takes from each block at a time */

#define ASSERT_BOUND(v, count, multiple) ASSERT_LANES(int32_t, v, count, (multiple) * NTT_PRIME)

/* The forward butterfly is (a, b) = (a + z b, a - z b), and the inverse (a + b, z (a - b)). */
KINDI_INLINE void butterfly(int32x4_t *a, int32x4_t *b, ntt_factor z, size_t lane, int32x4_t p,
                            bool forward) {
    if (forward) {
        const int32x4_t t = multiply(*b, z, lane, p);
        *b = subtract(*a, t);
        *a = add(*a, t);
    } else {
        const int32x4_t difference = subtract(*a, *b);
        *a = add(*a, *b);
        *b = multiply(difference, z, lane, p);
    }
}

/* One level on `count` vectors, with butterflies between vectors `gap` apart. The first butterfly's
 * root is lane number `node` of `roots`. */
KINDI_INLINE void level(int32x4_t *v, size_t count, size_t gap, const ntt_factor *roots,
                        size_t node, int32x4_t p, bool forward) {
    KINDI_UNROLL
    for (size_t i = 0; i < count / 2; i++) {
        const size_t offset = i & (gap - 1), first = 2 * i - offset;
        butterfly(&v[first], &v[first + gap], roots[node / 4], node % 4, p, forward);
        node += offset == gap - 1;
    }
}

/* Transposes the 64-bit (level 1) or 32-bit (level 0) elements of a and b. Doing it twice
 * restores both. */
KINDI_INLINE void transpose(int32x4_t *a, int32x4_t *b, unsigned bit) {
    const int64x2_t x = vreinterpretq_s64_s32(*a), y = vreinterpretq_s64_s32(*b);
    const int32x4_t first = bit == 1 ? vreinterpretq_s32_s64(vtrn1q_s64(x, y)) : vtrn1q_s32(*a, *b);
    *b = bit == 1 ? vreinterpretq_s32_s64(vtrn2q_s64(x, y)) : vtrn2q_s32(*a, *b);
    *a = first;
}

/* Level 1 or 0. Both inputs of a butterfly start in one vector, so a transposition separates them.
 */
KINDI_INLINE void level_in_lanes(int32x4_t v[8], const ntt_block *table, unsigned bit, int32x4_t p,
                                 bool forward) {
    KINDI_UNROLL
    for (size_t i = 0; i < 4; i++) {
        if (forward) {
            transpose(&v[2 * i], &v[2 * i + 1], bit);
        }
        butterfly(&v[2 * i], &v[2 * i + 1], load_factor(&table->lanes[bit][i]), EACH_LANE, p,
                  forward);
        if (!forward) {
            transpose(&v[2 * i], &v[2 * i + 1], bit);
        }
    }
}

KINDI_INLINE void load_roots(ntt_factor *roots, const ntt_lanes *table, size_t count) {
    /* Hides the table, since the compiler would give each root its own vector and spill them. */
    __asm__("" : "+r"(table));
    KINDI_UNROLL
    for (size_t i = 0; i < count / 4; i++) {
        roots[i] = load_factor(&table[i]);
    }
}

KINDI_INLINE int16x8_t load_columns(const int16_t *in) {
    return COLUMNS == 2 ? vld1q_s16(in) : vcombine_s16(vld1_s16(in), vdup_n_s16(0));
}

/* The first pass: the levels above 4. Vector i of the output starts at out[i * stride]. */
KINDI_INLINE void forward_top(int32_t *out, size_t stride, const poly *a, int32x4_t p) {
    const int16x8_t factors = load_first_factors();
    ntt_factor roots[BLOCKS / 4];
    load_roots(roots, ntt_forward.top, BLOCKS);
    KINDI_NO_UNROLL
    for (const int16_t *in = a->c; in != a->c + 32; in += 4 * COLUMNS, out += COLUMNS * stride) {
        int32x4_t v[COLUMNS][BLOCKS];
        KINDI_UNROLL
        for (size_t i = 0; i < BLOCKS / 2; i++) {
            const int16x8_t low = load_columns(in + 32 * i);
            const int16x8_t high = load_columns(in + 32 * i + KINDI_N / 2);
            KINDI_UNROLL
            for (size_t column = 0; column < COLUMNS; column++) {
                const int32x4_t x = multiply_narrow(low, column, factors, 0);
                const int32x4_t y = multiply_narrow(high, column, factors, 1);
                v[column][i] = add(x, y);
                v[column][i + BLOCKS / 2] = subtract(x, y);
            }
        }
        KINDI_UNROLL
        for (size_t column = 0; column < COLUMNS; column++) {
#if KINDI_N == 512
            level(v[column], BLOCKS, 4, roots, 2, p, true);
#endif
            level(v[column], BLOCKS, 2, roots, BLOCKS / 4, p, true);
            level(v[column], BLOCKS, 1, roots, BLOCKS / 2, p, true);
        }
        KINDI_UNROLL
        for (size_t i = 0; i < COLUMNS * BLOCKS; i++) {
            vst1q_s32(out + (8 * (i / COLUMNS) + i % COLUMNS) * stride,
                      v[i % COLUMNS][i / COLUMNS]);
        }
    }
}

/* The second pass: levels 4 to 0 of one block. The output is below 5.5 P. */
KINDI_INLINE void forward_block(int32x4_t v[8], const int32_t *in, size_t stride, size_t block,
                                int32x4_t p) {
    const ntt_block *table = &ntt_forward.blocks[block];
    ntt_factor roots[2];
    load_roots(roots, table->roots, 8);
    KINDI_UNROLL
    for (size_t i = 0; i < 8; i++) {
        v[i] = vld1q_s32(in + (8 * block + i) * stride);
    }
    level(v, 8, 4, roots, 1, p, true);
    level(v, 8, 2, roots, 2, p, true);
    level(v, 8, 1, roots, 4, p, true);
    level_in_lanes(v, table, 1, p, true);
    level_in_lanes(v, table, 0, p, true);
    ASSERT_BOUND(v, 8, 5.5);
}

/* The output is below 0.59 P, and is scaled by 1/n for the inverse NTT. The transform works in
 * place, so it leaves no buffer to wipe. */
void ntt_prepare(ntt_secret *out, const poly *s) {
    ASSERT_COEFFICIENTS(s, -KINDI_P, KINDI_P);
    const int32x4_t p = load_prime();
    const ntt_factor scale = {vdupq_n_s32(NTT_SCALE), vdupq_n_s32(NTT_SCALE_QUOTIENT)};
    forward_top(out->c, 8, s, p);
    for (size_t block = 0; block < BLOCKS; block++) {
        int32x4_t v[8];
        forward_block(v, out->c, 8, block, p);
        KINDI_UNROLL
        for (size_t i = 0; i < 8; i++) {
            const int32x4_t z = multiply(v[i], scale, EACH_LANE, p);
            ASSERT_BOUND(&z, 1, 0.59);
            int32_t *at = out->c + 8 * (8 * block + i);
            vst1q_s32(at, z);
            vst1q_s32(at + 4, barrett_quotient(z));
        }
    }
}

void ntt_transform(ntt_operand *out, const poly *a) {
    ASSERT_COEFFICIENTS(a, -KINDI_Q / 2, KINDI_Q / 2);
    const int32x4_t p = load_prime();
    forward_top(out->c, 4, a, p);
    for (size_t block = 0; block < BLOCKS; block++) {
        int32x4_t v[8];
        forward_block(v, out->c, 4, block, p);
        KINDI_UNROLL
        for (size_t i = 0; i < 8; i++) {
            vst1q_s32(out->c + 32 * block + 4 * i, v[i]);
        }
    }
}

/* Each product is below 0.59 P, so a sum of L <= 5 products is below 2.95 P. */
void ntt_multiply_add(ntt_sum *sum, const ntt_operand *a, const ntt_secret *s) {
    const int32x4_t p = load_prime();
    for (size_t block = 0; block < BLOCKS; block++) {
        int32x4_t v[8];
        KINDI_UNROLL
        for (size_t i = 0; i < 8; i++) {
            const size_t at = 32 * block + 4 * i;
            const ntt_factor z = {vld1q_s32(s->c + 2 * at), vld1q_s32(s->c + 2 * at + 4)};
            v[i] = multiply_add(vld1q_s32(sum->c + at), vld1q_s32(a->c + at), z, p);
        }
        ASSERT_BOUND(v, 8, KINDI_L * 0.59);
        KINDI_UNROLL
        for (size_t i = 0; i < 8; i++) {
            vst1q_s32(sum->c + 32 * block + 4 * i, v[i]);
        }
    }
}

/* Inverse levels 0 to 4 of one block, in place. Sums double at each level, so from 2.95 P three
 * levels reach 24 P. The last level's sums are reduced, and two more levels leave less than 3.5 P.
 */
KINDI_INLINE void inverse_block(int32_t *c, const ntt_block *table, int32x4_t p) {
    ntt_factor roots[2];
    int32x4_t v[8];
    load_roots(roots, table->roots, 8);
    KINDI_UNROLL
    for (size_t i = 0; i < 8; i++) {
        v[i] = vld1q_s32(c + 4 * i);
    }
    level_in_lanes(v, table, 0, p, false);
    level_in_lanes(v, table, 1, p, false);
    level(v, 8, 1, roots, 4, p, false);
    ASSERT_BOUND(v, 8, 24);
    KINDI_UNROLL
    for (size_t i = 0; i < 8; i += 2) {
        v[i] = reduce(v[i], p);
    }
    level(v, 8, 2, roots, 2, p, false);
    level(v, 8, 4, roots, 1, p, false);
    ASSERT_BOUND(v, 8, 3.5);
    KINDI_UNROLL
    for (size_t i = 0; i < 8; i++) {
        vst1q_s32(c + 4 * i, v[i]);
    }
}

/* After inverse_block, three more levels reach 28 P in the values that are only ever added. For
 * n = 512 those are reduced before the fourth level. The exact sum is at most 2^25, which is 2^-13
 * P less than P/2, so it equals the centred residue. */
void ntt_finish(poly *out, ntt_sum *sum) {
    _Static_assert(KINDI_SUM_BOUND <= 1 << 25, "the prime must determine the sum");
    const int32x4_t p = load_prime();
    for (size_t block = 0; block < BLOCKS; block++) {
        inverse_block(sum->c + 32 * block, &ntt_inverse.blocks[block], p);
    }
    ntt_factor roots[BLOCKS / 4];
    load_roots(roots, ntt_inverse.top, BLOCKS);
    for (size_t column = 0; column < 8; column++) {
        int32x4_t v[BLOCKS];
        KINDI_UNROLL
        for (size_t i = 0; i < BLOCKS; i++) {
            v[i] = vld1q_s32(sum->c + 32 * i + 4 * column);
        }
        level(v, BLOCKS, 1, roots, BLOCKS / 2, p, false);
        level(v, BLOCKS, 2, roots, BLOCKS / 4, p, false);
        level(v, BLOCKS, 4, roots, BLOCKS / 8, p, false);
        ASSERT_BOUND(v, BLOCKS, 28);
#if KINDI_N == 512
        v[0] = reduce(v[0], p);
        v[8] = reduce(v[8], p);
        level(v, BLOCKS, 8, roots, 1, p, false);
#endif
        KINDI_UNROLL
        for (size_t i = 0; i < BLOCKS; i++) {
            const int32x4_t exact = centre(v[i], p);
            ASSERT_LANES(int32_t, &exact, 1, KINDI_SUM_BOUND);
            vst1_s16(out->c + 32 * i + 4 * column, vmovn_s32(exact));
        }
    }
    wipe(sum, sizeof *sum);
}
