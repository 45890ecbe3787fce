/* Shows that the bounds asserted in aarch64/ntt.c hold for every input, and that no lane overflows.
 *
 * It compiles the real ntt.c with each function of modular.h replaced by one that takes upper
 * bounds on the magnitudes of its inputs, and returns an upper bound on that of its output. One run
 * on the largest inputs then bounds every run. The replacements are first checked against the real
 * functions. Compile with -DKINDI_DEBUG. */
#include "backend.h"
#include "debug.h"
#include "modular.h"

#define P ((int64_t)NTT_PRIME)
#define QUOTIENT_ERROR (P * 51 / 100) /* barrett_quotient's largest error, times P */

static int32_t fit(int64_t bound) {
    DEBUG_CHECK(0 <= bound && bound <= INT32_MAX, "a lane can overflow");
    return (int32_t)bound;
}

/* How far a quotient is from z * 2^31 / P, times P. */
static int64_t quotient_error(ntt_factor z, size_t lane) {
    return llabs(z.value[lane] * (1LL << 31) - z.quotient[lane] * P);
}

static int64_t barrett_bound(int64_t a, int64_t error) {
    return (llabs(a) * error + (P << 30)) >> 31;
}

static int32x4_t bound_add(int32x4_t a, int32x4_t b) {
    for (size_t i = 0; i < 4; i++) {
        a[i] = fit((int64_t)a[i] + b[i]);
    }
    return a;
}

static int32x4_t bound_multiply(int32x4_t a, ntt_factor z, size_t lane) {
    for (size_t i = 0; i < 4; i++) {
        a[i] = fit(barrett_bound(a[i], quotient_error(z, lane == EACH_LANE ? i : lane)));
    }
    return a;
}

/* Here the multiplier is secret, so only the bound on its quotient's error is known. */
static int32x4_t bound_multiply_add(int32x4_t sum, int32x4_t a) {
    for (size_t i = 0; i < 4; i++) {
        sum[i] = fit(sum[i] + barrett_bound(a[i], QUOTIENT_ERROR));
    }
    return sum;
}

static int32x4_t bound_reduce(int32x4_t a) {
    for (size_t i = 0; i < 4; i++) {
        a[i] = fit((1 << 25) + ((llabs(a[i]) + (1 << 25)) >> 26) * (P - (1 << 26)));
    }
    return a;
}

/* Values of a and z spread over their whole ranges, and the residues nearest to P/2 that a sum can
 * have. */
static void check_replacements(void) {
    const int32x4_t p = load_prime(), zero = vdupq_n_s32(0);
    const int64_t largest = P * 59 / 100;
    for (int64_t x = INT32_MIN; x <= INT32_MAX; x += 65537) {
        const int32x4_t a = vdupq_n_s32((int32_t)x), value = vdupq_n_s32(x * 7919 % largest);
        const ntt_factor z = {value, barrett_quotient(value)};
        ASSERT(quotient_error(z, 0) <= QUOTIENT_ERROR);

        const int64_t product = multiply(a, z, EACH_LANE, p)[0], reduced = reduce(a, p)[0];
        ASSERT((product - x * value[0]) % P == 0 && product == multiply_add(zero, a, z, p)[0]);
        ASSERT(llabs(product) <= bound_multiply(a, z, EACH_LANE)[0]);
        ASSERT((reduced - x) % P == 0 && llabs(reduced) <= bound_reduce(a)[0]);
        ASSERT(bound_reduce(a)[0] < P * 51 / 100);
    }
    for (int64_t multiple = -31 * P; multiple <= 31 * P; multiple += P) {
        for (int64_t sum = -KINDI_SUM_BOUND; sum <= KINDI_SUM_BOUND; sum += KINDI_SUM_BOUND) {
            ASSERT(centre(vdupq_n_s32((int32_t)(multiple + sum)), p)[0] == sum);
        }
    }
}

#define add bound_add
#define subtract bound_add
#define multiply(a, z, lane, p) ((void)(p), bound_multiply(a, z, lane))
#define multiply_add(sum, a, z, p) ((void)(z), (void)(p), bound_multiply_add(sum, a))
#define multiply_narrow(...) vabsq_s32(multiply_narrow(__VA_ARGS__))
#define reduce(a, p) bound_reduce(a)
#define centre(a, p) vdupq_n_s32(KINDI_SUM_BOUND) /* It accepts any lane, as checked above. */
#include "ntt.c"
#include "verify.c"
#include "worst_case.h"

int main(void) {
    check_replacements();
    multiply_largest_inputs();
    return 0;
}
