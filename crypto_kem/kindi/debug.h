/* Assertions of the bounds that the comments state. Compile with -DKINDI_DEBUG to turn them on.
 *
 * They branch on secrets, so a debug build is for tests only. It needs gcc or clang. Without
 * KINDI_DEBUG they generate no code, and their arguments are not compiled. */
#ifndef KINDI_DEBUG_H
#define KINDI_DEBUG_H

#if defined(KINDI_DEBUG)
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Inlining these into every unrolled butterfly would make debug builds slow to compile. */
#define DEBUG_FUNCTION static __attribute__((noinline, unused))

DEBUG_FUNCTION _Noreturn void debug_fail(const char *file, int line, const char *condition) {
    fprintf(stderr, "%s:%d: assertion failed: %s\n", file, line, condition);
    abort();
}

/* Whether the `len` bytes at `values`, read as signed integers of `width` bytes (2 or 4), all lie
 * in [low, high]. */
DEBUG_FUNCTION int debug_in_range(const void *values, size_t len, size_t width, int64_t low,
                                  int64_t high) {
    for (size_t at = 0; at < len; at += width) {
        int16_t narrow = 0;
        int32_t wide = 0;
        if (width == sizeof narrow) {
            memcpy(&narrow, (const uint8_t *)values + at, sizeof narrow);
            wide = narrow;
        } else {
            memcpy(&wide, (const uint8_t *)values + at, sizeof wide);
        }
        if (wide < low || wide > high) {
            return 0;
        }
    }
    return 1;
}

#define DEBUG_CHECK(condition, text) ((condition) ? (void)0 : debug_fail(__FILE__, __LINE__, text))
#else
#define DEBUG_CHECK(condition, text) ((void)0)
#endif

#define ASSERT(condition) DEBUG_CHECK(condition, #condition)

/* Every coefficient of the polynomial that `a` points to lies in [low, high]. */
#define ASSERT_COEFFICIENTS(a, low, high)                                                          \
    DEBUG_CHECK(debug_in_range((a)->c, sizeof(a)->c, sizeof(int16_t), low, high),                  \
                "coefficients of " #a " in [" #low ", " #high "]")

/* Every lane of the `count` vectors at `v`, read as a `type`, is at most `limit` in magnitude. */
#define ASSERT_LANES(type, v, count, limit)                                                        \
    DEBUG_CHECK(debug_in_range(v, (count) * sizeof *(v), sizeof(type), -(int64_t)(limit),          \
                               (int64_t)(limit)),                                                  \
                "lanes of " #v " at most " #limit)

#endif
