/* Defines KINDI_HAS_DOUBLES where the compiler computes doubles in hardware. A library that
 * emulates them branches on their values. */
#ifndef KINDI_DOUBLES_H
#define KINDI_DOUBLES_H

#if defined(__SSE2_MATH__) || (defined(__ARM_FP) && (__ARM_FP & 8)) ||                             \
    (defined(__riscv_flen) && __riscv_flen >= 64) || defined(__loongarch_double_float) ||          \
    ((defined(__s390x__) || defined(__powerpc64__)) && !defined(_SOFT_FLOAT))
#define KINDI_HAS_DOUBLES
#endif

#endif
