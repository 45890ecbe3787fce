/* SUPERCOP's crypto_int8 to crypto_uint64, with their branch-free helpers. A _mask is all ones for
 * true, and a _01 is 1. Names here start with kb_, since any other may be a scheme's macro. */
#ifndef KEMBENCH_INTEGERS_H
#define KEMBENCH_INTEGERS_H

#include <stdint.h>

/* Hides from the compiler that a value is one bit, so that it does not branch on it. */
static inline uint64_t kb_top_bit(uint64_t kb_x) {
    kb_x >>= 63;
    __asm__("" : "+r"(kb_x));
    return kb_x;
}

static inline uint64_t kb_below(uint64_t kb_x, uint64_t kb_y) {
    return kb_top_bit((~kb_x & kb_y) | ((~kb_x | kb_y) & (kb_x - kb_y)));
}

/* clang-format off */
#define KB_TEST(T, name, parameters, bit)                                                          \
    static inline T T##_##name##_01 parameters { return (T)(bit); }                                \
    static inline T T##_##name##_mask parameters { return (T)(0 - (uint64_t)(bit)); }

/* Adding `bias` maps the type's order onto that of uint64_t. */
#define KB_INTEGER(T, base, bias)                                                                  \
    typedef base T;                                                                                \
    KB_TEST(T, nonzero, (T kb_x), kb_below(0, (uint64_t)kb_x))                                     \
    KB_TEST(T, zero, (T kb_x), kb_below((uint64_t)kb_x, 1))                                        \
    KB_TEST(T, topbit, (T kb_x), kb_top_bit((uint64_t)kb_x << (64 - 8 * sizeof(T))))               \
    KB_TEST(T, negative, (T kb_x), T##_topbit_01(kb_x))                                            \
    KB_TEST(T, bottombit, (T kb_x), kb_top_bit((uint64_t)kb_x << 63))                              \
    KB_TEST(T, unequal, (T kb_x, T kb_y), T##_nonzero_01(kb_x ^ kb_y))                             \
    KB_TEST(T, equal, (T kb_x, T kb_y), T##_zero_01(kb_x ^ kb_y))                                  \
    KB_TEST(T, smaller, (T kb_x, T kb_y),                                                          \
            kb_below((uint64_t)kb_x + (bias), (uint64_t)kb_y + (bias)))                            \
    KB_TEST(T, leq, (T kb_x, T kb_y), 1 ^ T##_smaller_01(kb_y, kb_x))                              \
    KB_TEST(T, positive, (T kb_x), T##_smaller_01(0, kb_x))                                        \
    static inline T T##_shlmod(T kb_x, T kb_s) {                                                   \
        return (T)((uint64_t)kb_x << (kb_s & (8 * sizeof(T) - 1)));                                \
    }                                                                                              \
    static inline T T##_shrmod(T kb_x, T kb_s) { return kb_x >> (kb_s & (8 * sizeof(T) - 1)); }    \
    KB_TEST(T, bitmod, (T kb_x, T kb_s), T##_bottombit_01(T##_shrmod(kb_x, kb_s)))                 \
    static inline T T##_min(T kb_x, T kb_y) {                                                      \
        return kb_y ^ ((kb_x ^ kb_y) & T##_smaller_mask(kb_x, kb_y));                              \
    }                                                                                              \
    static inline T T##_max(T kb_x, T kb_y) { return kb_x ^ kb_y ^ T##_min(kb_x, kb_y); }          \
    static inline void T##_minmax(T *kb_x, T *kb_y) {                                              \
        const T kb_swap = (*kb_x ^ *kb_y) & T##_smaller_mask(*kb_y, *kb_x);                        \
        *kb_x ^= kb_swap;                                                                          \
        *kb_y ^= kb_swap;                                                                          \
    }                                                                                              \
    static inline T T##_load(const unsigned char *kb_in) {                                         \
        T kb_x;                                                                                    \
        __builtin_memcpy(&kb_x, kb_in, sizeof kb_x); /* Every target is little-endian. */          \
        return kb_x;                                                                               \
    }                                                                                              \
    static inline void T##_store(unsigned char *kb_out, T kb_x) {                                  \
        __builtin_memcpy(kb_out, &kb_x, sizeof kb_x);                                              \
    }
/* clang-format on */

KB_INTEGER(crypto_int8, int8_t, UINT64_C(1) << 63)
KB_INTEGER(crypto_int16, int16_t, UINT64_C(1) << 63)
KB_INTEGER(crypto_int32, int32_t, UINT64_C(1) << 63)
KB_INTEGER(crypto_int64, int64_t, UINT64_C(1) << 63)
KB_INTEGER(crypto_uint8, uint8_t, 0)
KB_INTEGER(crypto_uint16, uint16_t, 0)
KB_INTEGER(crypto_uint32, uint32_t, 0)
KB_INTEGER(crypto_uint64, uint64_t, 0)

#endif
