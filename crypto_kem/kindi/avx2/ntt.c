/* Exact polynomial multiplication by negacyclic NTTs in 16-bit lanes, modulo 7681 and 10753, whose
 * results the Chinese remainder theorem combines.
 *
 * The NTT follows the tree of factors described in clean/ntt.c, and stops at factors x^2 - r.
 * "Level b" is the level whose butterflies join coefficients with indices that differ in bit b. The
 * first pass computes the levels above 6. The second computes levels 6 to 1 on one block of eight
 * vectors at a time, which stays in registers.
 *
 * Bounds are on magnitudes, in multiples of the larger prime P = 10753, and hold for both primes. A
 * lane holds 3.04 P. Debug builds assert the bounds, and tests/kindi/worst_case_avx2.c runs this
 * file on upper bounds in place of values, which shows that they hold for every input. */
#include <immintrin.h>

#include "backend.h"
#include "compiler.h"
#include "debug.h"
#include "modular.h"
#include "ntt_tables.h"
#include "verify.h"

#define BLOCKS (KINDI_N / 128) /* blocks of eight vectors in a polynomial */

/* Bit b is set if level b reduces the half of each butterfly that it does not multiply. */
#define FORWARD_REDUCES (1U << 5 | 1U << 2)
#define INVERSE_REDUCES (1U << 2 | 1U << 4 | 1U << 6 | 1U << 8)
#define UNREDUCED_PRODUCTS 3 /* how many products a lane can hold */

#define ASSERT_BOUND(v, count, multiple) ASSERT_LANES(int16_t, v, count, (multiple) * 10753)

/* The forward butterfly of level `bit`: (a, b) = (a + z b, a - z b). From 0.77 P, three levels
 * reach 2.6 P, so every third level reduces a first. */
KINDI_INLINE void forward(__m256i *a, __m256i *b, factor z, modulus m, unsigned bit) {
    const __m256i base = (FORWARD_REDUCES >> bit & 1) ? reduce(*a, m) : *a;
    __m256i t = multiply(*b, z, m);
    __asm__("" : "+x"(t)); /* Stops GCC from repeating t's subtraction in both outputs. */
    *a = add(base, t);
    *b = subtract(base, t);
    ASSERT_BOUND(a, 1, 2.6);
    ASSERT_BOUND(b, 1, 2.6);
}

/* The inverse butterfly of level `bit`: (a, b) = (a + b, z (a - b)). From 0.75 P, two levels reach
 * 3 P, so every second level reduces the sum. */
KINDI_INLINE void inverse(__m256i *a, __m256i *b, factor z, modulus m, unsigned bit) {
    const __m256i sum = add(*a, *b);
    ASSERT_BOUND(&sum, 1, 3);
    *b = multiply(subtract(*a, *b), z, m);
    *a = (INVERSE_REDUCES >> bit & 1) ? reduce(sum, m) : sum;
}

/* One level on `count` vectors, with butterflies between vectors `gap` apart. `roots` points to
 * the root of the first butterfly. */
KINDI_INLINE void forward_level(__m256i *v, size_t count, size_t gap, const ntt_constant *roots,
                                modulus m, unsigned bit) {
    KINDI_UNROLL
    for (size_t i = 0; i < count / 2; i++) {
        const size_t offset = i & (gap - 1), first = 2 * i - offset;
        forward(&v[first], &v[first + gap], broadcast(roots), m, bit);
        roots += offset == gap - 1;
    }
}

KINDI_INLINE void inverse_level(__m256i *v, size_t count, size_t gap, const ntt_constant *roots,
                                modulus m, unsigned bit) {
    KINDI_UNROLL
    for (size_t i = 0; i < count / 2; i++) {
        const size_t offset = i & (gap - 1), first = 2 * i - offset;
        inverse(&v[first], &v[first + gap], broadcast(roots), m, bit);
        roots += offset == gap - 1;
    }
}

/* Swaps the high half of a with the low half of b. Doing it twice restores both. */
KINDI_INLINE void swap_halves(__m256i *a, __m256i *b) {
    const __m256i low = _mm256_permute2x128_si256(*a, *b, 0x20);
    *b = _mm256_permute2x128_si256(*a, *b, 0x31);
    *a = low;
}

/* Interleaves the 32-bit elements of a and b within each half. */
KINDI_INLINE void zip(__m256i *a, __m256i *b) {
    const __m256i low = _mm256_unpacklo_epi32(*a, *b);
    *b = _mm256_unpackhi_epi32(*a, *b);
    *a = low;
}

KINDI_INLINE void unzip(__m256i *a, __m256i *b) {
    const __m256 x = _mm256_castsi256_ps(*a), y = _mm256_castsi256_ps(*b);
    *a = _mm256_castps_si256(_mm256_shuffle_ps(x, y, 0x88));
    *b = _mm256_castps_si256(_mm256_shuffle_ps(x, y, 0xDD));
}

/* The first pass: the levels above 6. The input is at most q/2, which is below 0.77 P. */
KINDI_INLINE void forward_top(__m256i *out, const poly *a, const ntt_prime *prime) {
    const modulus m = load_modulus(prime);
    const __m256i *in = (const __m256i *)a->c;
    for (size_t column = 0; column < 8; column++) {
        __m256i v[BLOCKS];
        KINDI_UNROLL
        for (size_t i = 0; i < BLOCKS; i++) {
            v[i] = in[8 * i + column];
        }
#if KINDI_N == 512
        forward_level(v, BLOCKS, 2, &prime->forward.roots[1], m, 8);
#endif
        forward_level(v, BLOCKS, 1, &prime->forward.roots[BLOCKS / 2], m, 7);
        KINDI_UNROLL
        for (size_t i = 0; i < BLOCKS; i++) {
            out[8 * i + column] = v[i];
        }
    }
}

/* Level 3, 2 or 1. Both inputs of a butterfly start in one vector, so a shuffle separates them. */
KINDI_INLINE void forward_in_lanes(__m256i v[8], const ntt_lanes (*lanes)[3], modulus m,
                                   unsigned bit) {
    KINDI_UNROLL
    for (size_t i = 0; i < 4; i++) {
        if (bit == 3) {
            swap_halves(&v[2 * i], &v[2 * i + 1]);
        } else {
            zip(&v[2 * i], &v[2 * i + 1]);
        }
        forward(&v[2 * i], &v[2 * i + 1], load_lanes(&lanes[i][bit - 1]), m, bit);
    }
}

KINDI_INLINE void inverse_in_lanes(__m256i v[8], const ntt_lanes (*lanes)[3], modulus m,
                                   unsigned bit) {
    KINDI_UNROLL
    for (size_t i = 0; i < 4; i++) {
        inverse(&v[2 * i], &v[2 * i + 1], load_lanes(&lanes[i][bit - 1]), m, bit);
        if (bit == 3) {
            swap_halves(&v[2 * i], &v[2 * i + 1]);
        } else {
            unzip(&v[2 * i], &v[2 * i + 1]);
        }
    }
}

/* The second pass: levels 6 to 1 of one block. Each 32-bit element of v[2i] ends as a residue mod
 * x^2 - r, and that of v[2i + 1] mod x^2 + r, where r is level 1's root. The output is below 1.9 P.
 */
KINDI_INLINE void forward_block(__m256i v[8], const __m256i *in, size_t block,
                                const ntt_direction *table, modulus m) {
    const size_t node = BLOCKS + block;
    KINDI_UNROLL
    for (size_t i = 0; i < 8; i++) {
        v[i] = in[8 * block + i];
    }
    forward_level(v, 8, 4, &table->roots[node], m, 6);
    forward_level(v, 8, 2, &table->roots[2 * node], m, 5);
    forward_level(v, 8, 1, &table->roots[4 * node], m, 4);
    forward_in_lanes(v, &table->lanes[4 * block], m, 3);
    forward_in_lanes(v, &table->lanes[4 * block], m, 2);
    forward_in_lanes(v, &table->lanes[4 * block], m, 1);
    ASSERT_BOUND(v, 8, 1.9);
}

/* The output is below 0.66 P. It is scaled by 2^16 / (n/2), to cancel the factors that reduce_wide
 * and the inverse NTT introduce. */
void ntt_prepare(ntt_secret *out, const poly *s) {
    ASSERT_COEFFICIENTS(s, -KINDI_P, KINDI_P);
    const __m256i swap_pairs =
        _mm256_setr_epi8(2, 3, 0, 1, 6, 7, 4, 5, 10, 11, 8, 9, 14, 15, 12, 13, 2, 3, 0, 1, 6, 7, 4,
                         5, 10, 11, 8, 9, 14, 15, 12, 13);
    __m256i top[NTT_VECTORS];
    for (size_t k = 0; k < NTT_PRIMES; k++) {
        const ntt_prime *prime = &ntt_primes[k];
        const modulus m = load_modulus(prime);
        forward_top(top, s, prime);
        for (size_t block = 0; block < BLOCKS; block++) {
            __m256i v[8];
            forward_block(v, top, block, &prime->forward, m);
            KINDI_UNROLL
            for (size_t i = 0; i < 8; i++) {
                const size_t at = 8 * block + i;
                const __m256i scaled = multiply(v[i], broadcast(&prime->scale), m);
                __m256i times_root =
                    multiply(scaled, load_lanes(&prime->forward.lanes[at / 2][0]), m);
                if (i % 2 == 1) {
                    times_root = subtract(_mm256_setzero_si256(), times_root);
                }
                out->rows[k][at].even = _mm256_blend_epi16(scaled, times_root, 0xAA);
                out->rows[k][at].odd = _mm256_shuffle_epi8(scaled, swap_pairs);
                ASSERT_BOUND(&out->rows[k][at].even, 1, 0.66);
                ASSERT_BOUND(&out->rows[k][at].odd, 1, 0.66);
            }
        }
    }
    wipe(top, sizeof top);
}

/* Each product is below 0.92 P, so a lane holds three. Longer sums are reduced as they grow. */
void ntt_multiply_add(ntt_sum *sum, const poly *a, const ntt_secret *s) {
    ASSERT_COEFFICIENTS(a, -KINDI_Q / 2, KINDI_Q / 2);
    __m256i top[NTT_VECTORS];
    for (size_t k = 0; k < NTT_PRIMES; k++) {
        const ntt_prime *prime = &ntt_primes[k];
        const modulus m = load_modulus(prime);
        const __m256i p_inverse = _mm256_set1_epi16(prime->p_inverse);
        forward_top(top, a, prime);
        for (size_t block = 0; block < BLOCKS; block++) {
            __m256i v[8];
            forward_block(v, top, block, &prime->forward, m);
            KINDI_UNROLL
            for (size_t i = 0; i < 8; i++) {
                const size_t at = 8 * block + i;
                const __m256i even = _mm256_madd_epi16(v[i], s->rows[k][at].even);
                const __m256i odd = _mm256_madd_epi16(v[i], s->rows[k][at].odd);
                __m256i before = sum->v[k][at];
                if (KINDI_L > UNREDUCED_PRODUCTS) {
                    before = reduce(before, m);
                }
                const __m256i product = reduce_wide(even, odd, p_inverse, m);
                ASSERT_BOUND(&product, 1, 0.92);
                sum->v[k][at] = add(before, product);
            }
        }
    }
}

/* The inverse NTT, in place. The output is in natural order and below 1.5 P. */
static void ntt_inverse(__m256i *c, const ntt_prime *prime) {
    const ntt_direction *table = &prime->inverse;
    const modulus m = load_modulus(prime);
    for (size_t block = 0; block < BLOCKS; block++) {
        const size_t node = BLOCKS + block;
        __m256i v[8];
        KINDI_UNROLL
        for (size_t i = 0; i < 8; i++) {
            v[i] = reduce(c[8 * block + i], m);
        }
        inverse_in_lanes(v, &table->lanes[4 * block], m, 1);
        inverse_in_lanes(v, &table->lanes[4 * block], m, 2);
        inverse_in_lanes(v, &table->lanes[4 * block], m, 3);
        inverse_level(v, 8, 1, &table->roots[4 * node], m, 4);
        inverse_level(v, 8, 2, &table->roots[2 * node], m, 5);
        inverse_level(v, 8, 4, &table->roots[node], m, 6);
        KINDI_UNROLL
        for (size_t i = 0; i < 8; i++) {
            c[8 * block + i] = v[i];
        }
    }
    for (size_t column = 0; column < 8; column++) {
        __m256i v[BLOCKS];
        KINDI_UNROLL
        for (size_t i = 0; i < BLOCKS; i++) {
            v[i] = c[8 * i + column];
        }
        inverse_level(v, BLOCKS, 1, &table->roots[BLOCKS / 2], m, 7);
#if KINDI_N == 512
        inverse_level(v, BLOCKS, 2, &table->roots[1], m, 8);
#endif
        KINDI_UNROLL
        for (size_t i = 0; i < BLOCKS; i++) {
            c[8 * i + column] = v[i];
        }
    }
    ASSERT_BOUND(c, NTT_VECTORS, 1.5);
}

/* Let x0 and x1 be the sum's residues modulo the primes p0 and p1 = P. The sum is x0 + p0 t for an
 * integer t = (x1 - x0) / p0 mod P. The sum is at most 2^25, so |t| < 0.41 P. The computed t is
 * below 0.55 P, so it differs from the true t by less than P, and the two are equal. */
void ntt_finish(poly *out, ntt_sum *sum) {
    _Static_assert(KINDI_SUM_BOUND <= 1 << 25, "the two primes must determine the sum");
    const __m256i p0 = _mm256_set1_epi16(ntt_primes[0].p);
    const modulus m1 = load_modulus(&ntt_primes[1]);
    for (size_t k = 0; k < NTT_PRIMES; k++) {
        ntt_inverse(sum->v[k], &ntt_primes[k]);
    }
    __m256i *vectors = (__m256i *)out->c;
    for (size_t i = 0; i < NTT_VECTORS; i++) {
        const __m256i x0 = sum->v[0][i], difference = subtract(sum->v[1][i], x0);
        const __m256i t = reduce(multiply(difference, broadcast(&ntt_crt), m1), m1);
        ASSERT_BOUND(&t, 1, 0.55);
        vectors[i] = _mm256_add_epi16(x0, _mm256_mullo_epi16(t, p0));
    }
}
