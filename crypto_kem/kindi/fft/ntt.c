/* Exact polynomial multiplication by a complex FFT in doubles, as in KINDI's specification.
 *
 * A real polynomial mod x^n + 1 is known from its remainder mod x^(n/2) - i, whose coefficient j is
 * a[j] + i a[j + n/2]. The FFT factors that along a binary tree. Node 1 is x^(n/2) - i. Node k is
 * x^(2h) - r^2, where r is called its root, and splits into node 2k, x^h - r, and node 2k + 1,
 * x^h + r. Each pass over the points computes two levels, and the last level is part of the
 * product.
 *
 * Exactness. Let u = 2^-52 bound the relative error of one operation, in any rounding mode, and of
 * each constant. A level is a multiple of a unitary map, and adds a relative error of at most
 * (2 + sqrt 5) u < 4.3 u in the Euclidean norm (Percival, Math. Comp. 72, 2003). Three transforms
 * of at most 8 levels, one product and L sums give less than 128 u. Fusing a multiplication with an
 * addition only removes a rounding. So a coefficient is off by less than 128 u L |a| |s|, which is
 * at most 128 u KINDI_SUM_BOUND <= 2^-20, where 1/2 would do.
 *
 * No subnormal number arises. The inputs are integers, the constants are multiples of 2^-60, and
 * rounding a multiple of 2^-g leaves it one. A value has passed at most 15 constants and the factor
 * 2/n, so it is zero or at least 2^-908. */
#include <float.h>

#include "backend.h"
#include "compiler.h"
#include "debug.h"
#include "doubles.h"
#include "ntt_tables.h"
#include "verify.h"

#if !defined(KINDI_HAS_DOUBLES)
#error "fft takes constant time only with doubles in hardware. Use clean or small."
#endif

_Static_assert(FLT_RADIX == 2 && DBL_MANT_DIG >= 53, "the bound needs doubles of 53 bits");
_Static_assert(KINDI_SUM_BOUND <= 1 << 25, "the bound and to_integer need this");

typedef struct {
    double re, im;
} complex_number;

KINDI_INLINE complex_number plus(complex_number a, complex_number b) {
    return (complex_number){a.re + b.re, a.im + b.im};
}

KINDI_INLINE complex_number minus(complex_number a, complex_number b) {
    return (complex_number){a.re - b.re, a.im - b.im};
}

KINDI_INLINE complex_number times(complex_number a, complex_number b) {
    return (complex_number){a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}

/* a / b, where b is on the unit circle. */
KINDI_INLINE complex_number over(complex_number a, complex_number b) {
    return (complex_number){a.re * b.re + a.im * b.im, a.im * b.re - a.re * b.im};
}

KINDI_INLINE complex_number plus_i_times(complex_number a, complex_number b) {
    return (complex_number){a.re - b.im, a.im + b.re};
}

KINDI_INLINE complex_number minus_i_times(complex_number a, complex_number b) {
    return (complex_number){a.re + b.im, a.im - b.re};
}

KINDI_INLINE complex_number point(const fft_points *c, size_t j) {
    return (complex_number){c->re[j], c->im[j]};
}

#define IS_FAR_FROM_SUBNORMAL(x) ((x) == 0 || (x) >= 0x1p-908 || (x) <= -0x1p-908)

KINDI_INLINE void set_point(fft_points *c, size_t j, complex_number value) {
    ASSERT(IS_FAR_FROM_SUBNORMAL(value.re) && IS_FAR_FROM_SUBNORMAL(value.im));
    c->re[j] = value.re;
    c->im[j] = value.im;
}

/* Power `power` of the root of the left child of a level's node k. The node's own is the square. */
#define ROOT(level, k, power)                                                                      \
    ((complex_number){(level)[k][(power) - 1][0], (level)[k][(power) - 1][1]})

/* The tree's level of `count` nodes. fft_nodes holds only the levels at which a pass starts. */
#define LEVEL(count) (fft_nodes + (count) / 3)
#define FIRST_COUNT (FFT_POINTS / 128)

KINDI_INLINE void forward_pass(fft_points *c, size_t count, size_t step) {
    KINDI_NO_UNROLL
    for (size_t k = 0; k < count; k++) {
        const complex_number left = ROOT(LEVEL(count), k, 1), root = ROOT(LEVEL(count), k, 2);
        const complex_number both = ROOT(LEVEL(count), k, 3);
        KINDI_NO_UNROLL
        for (size_t i = 0; i < step; i++) {
            const size_t j = 4 * step * k + i;
            const complex_number t1 = times(point(c, j + step), left);
            const complex_number t2 = times(point(c, j + 2 * step), root);
            const complex_number t3 = times(point(c, j + 3 * step), both);
            const complex_number low = plus(point(c, j), t2), high = minus(point(c, j), t2);
            const complex_number u = plus(t1, t3), v = minus(t1, t3);
            set_point(c, j, plus(low, u));
            set_point(c, j + step, minus(low, u));
            set_point(c, j + 2 * step, plus_i_times(high, v));
            set_point(c, j + 3 * step, minus_i_times(high, v));
        }
    }
}

/* The inverse of forward_pass, times 4. */
KINDI_INLINE void inverse_pass(fft_points *c, size_t count, size_t step) {
    KINDI_NO_UNROLL
    for (size_t k = 0; k < count; k++) {
        const complex_number left = ROOT(LEVEL(count), k, 1), root = ROOT(LEVEL(count), k, 2);
        const complex_number both = ROOT(LEVEL(count), k, 3);
        KINDI_NO_UNROLL
        for (size_t i = 0; i < step; i++) {
            const size_t j = 4 * step * k + i;
            const complex_number c0 = point(c, j), c1 = point(c, j + step);
            const complex_number c2 = point(c, j + 2 * step), c3 = point(c, j + 3 * step);
            const complex_number low = plus(c0, c1), high = plus(c2, c3);
            const complex_number u = minus(c0, c1), v = minus(c2, c3);
            set_point(c, j, plus(low, high));
            set_point(c, j + step, over(minus_i_times(u, v), left));
            set_point(c, j + 2 * step, over(minus(low, high), root));
            set_point(c, j + 3 * step, over(plus_i_times(u, v), both));
        }
    }
}

#if KINDI_N == 512
static const complex_number first_root = {FFT_SQRT_HALF, FFT_SQRT_HALF};
#endif

/* The forward FFT without its last level. */
static void forward(fft_points *restrict c, const poly *restrict a) {
    for (size_t j = 0; j < 128; j++) {
        const int16_t re = a->c[j], im = a->c[j + FFT_POINTS];
        const complex_number first = {re, im};
#if KINDI_N == 512
        const complex_number t = times((complex_number){a->c[j + 128], a->c[j + 384]}, first_root);
        set_point(c, j, plus(first, t));
        set_point(c, j + 128, minus(first, t));
#else
        set_point(c, j, first);
#endif
    }
    forward_pass(c, FIRST_COUNT, 32);
    forward_pass(c, 4 * FIRST_COUNT, 8);
    forward_pass(c, 16 * FIRST_COUNT, 2);
}

KINDI_INLINE complex_number last_root(size_t k) {
    return (complex_number){fft_last_roots[0][k], fft_last_roots[1][k]};
}

/* The secret also carries the factor that the inverse FFT needs, which is a power of two. */
void ntt_prepare(ntt_secret *out, const poly *s) {
    ASSERT_COEFFICIENTS(s, -KINDI_P, KINDI_P);
    const double scale = 2.0 / KINDI_N;
    forward(out, s);
    for (size_t k = 0; k < FFT_POINTS / 2; k++) {
        const complex_number t = times(point(out, 2 * k + 1), last_root(k));
        const complex_number low = plus(point(out, 2 * k), t), high = minus(point(out, 2 * k), t);
        set_point(out, 2 * k, (complex_number){scale * low.re, scale * low.im});
        set_point(out, 2 * k + 1, (complex_number){scale * high.re, scale * high.im});
    }
}

void ntt_transform(ntt_operand *out, const poly *a) {
    ASSERT_COEFFICIENTS(a, -KINDI_Q / 2, KINDI_Q / 2);
    forward(out, a);
}

void ntt_multiply_add(ntt_sum *restrict sum, const ntt_operand *restrict a,
                      const ntt_secret *restrict s) {
    for (size_t k = 0; k < FFT_POINTS / 2; k++) {
        const size_t j = 2 * k;
        const complex_number t = times(point(a, j + 1), last_root(k));
        const complex_number low = times(plus(point(a, j), t), point(s, j));
        const complex_number high = times(minus(point(a, j), t), point(s, j + 1));
        set_point(sum, j, plus(point(sum, j), low));
        set_point(sum, j + 1, plus(point(sum, j + 1), high));
    }
}

/* The nearest integer, mod 2^16. The offset makes the number positive, so that conversion rounds it
 * down in any rounding mode. Unlike the usual 1.5 * 2^52, it also survives reordered sums. */
KINDI_INLINE int16_t to_integer(double x) {
    const int32_t offset = 1 << 26, rounded = (int32_t)(x + (offset + 0.5));
    ASSERT(x - (rounded - offset) < 0x1p-20 && (rounded - offset) - x < 0x1p-20);
    return (int16_t)rounded;
}

KINDI_INLINE void set_coefficients(poly *out, size_t j, complex_number value) {
    out->c[j] = to_integer(value.re);
    out->c[j + FFT_POINTS] = to_integer(value.im);
}

void ntt_finish(poly *restrict out, ntt_sum *restrict sum) {
    for (size_t k = 0; k < FFT_POINTS / 2; k++) {
        const complex_number low = point(sum, 2 * k), high = point(sum, 2 * k + 1);
        set_point(sum, 2 * k, plus(low, high));
        set_point(sum, 2 * k + 1, over(minus(low, high), last_root(k)));
    }
    inverse_pass(sum, 16 * FIRST_COUNT, 2);
    inverse_pass(sum, 4 * FIRST_COUNT, 8);
    inverse_pass(sum, FIRST_COUNT, 32);
    for (size_t j = 0; j < 128; j++) {
#if KINDI_N == 512
        const complex_number low = point(sum, j), high = point(sum, j + 128);
        set_coefficients(out, j, plus(low, high));
        set_coefficients(out, j + 128, over(minus(low, high), first_root));
#else
        set_coefficients(out, j, point(sum, j));
#endif
    }
    wipe(sum, sizeof *sum);
}
