#include "cpu.h"

#if defined(__x86_64__)
#include <cpuid.h>
#include <stdatomic.h>

static bool has_avx2(void) {
    const unsigned basic = bit_OSXSAVE | bit_AVX | bit_POPCNT, extended = bit_AVX2 | bit_BMI2;
    const unsigned saves_xmm_and_ymm = 6;
    unsigned a = 0, b = 0, c = 0, d = 0;
    if (!__get_cpuid(1, &a, &b, &c, &d) || (c & basic) != basic) {
        return false;
    }
    __asm__ volatile("xgetbv" : "=a"(a), "=d"(d) : "c"(0));
    if ((a & saves_xmm_and_ymm) != saves_xmm_and_ymm) {
        return false;
    }
    return __get_cpuid_count(7, 0, &a, &b, &c, &d) && (b & extended) == extended;
}

/* CPUID is slow in a virtual machine, so the answer is cached. Racing threads store the same one.
 */
bool kindi_internal_best_runs(void) {
    enum { UNKNOWN, NO, YES };
    static atomic_int known = UNKNOWN;
    int answer = atomic_load_explicit(&known, memory_order_relaxed);
    if (answer == UNKNOWN) {
        answer = has_avx2() ? YES : NO;
        atomic_store_explicit(&known, answer, memory_order_relaxed);
    }
    return answer == YES;
}

#elif defined(__aarch64__) && defined(__linux__)
#include <sys/auxv.h>

bool kindi_internal_best_runs(void) {
    const unsigned long sha3 = 1UL << 17; /* HWCAP_SHA3, which older headers lack */
    return (getauxval(AT_HWCAP) & sha3) != 0;
}

#else
bool kindi_internal_best_runs(void) {
    return false;
}
#endif
