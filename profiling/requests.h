/* Valgrind's client requests. They are written here, and not taken from its headers, so that a
 * machine without Valgrind can build for one that has it. Outside Valgrind they do nothing. */
#ifndef KEMBENCH_REQUESTS_H
#define KEMBENCH_REQUESTS_H

#include <stdint.h>

enum request {
    DISCARD_TRANSLATIONS = 0x1002,  /* Of the code at an address, of a length. */
    PRINT_WITH_ARGUMENTS = 0x1403,  /* A format, and the address of its va_list. */
    CHANGE_SILENCED_DEPTH = 0x1801, /* By 1 or -1. Errors are reported only at depth 0. */
    MEMCHECK_REQUESTS = 'M' << 24 | 'C' << 16,
    MARK_UNDEFINED = MEMCHECK_REQUESTS + 1, /* An address and a length. */
    COPY_VALIDITY = MEMCHECK_REQUESTS + 8,  /* An address, a destination and a length. */
    MARK_DEFINED = MEMCHECK_REQUESTS + 11,  /* As MARK_UNDEFINED, where it is addressable. */
};

/* Valgrind recognises four rotations that cancel out, and then an instruction that does nothing.
 * Returns its answer, or 0. */
static inline uintptr_t valgrind_request(enum request code, uintptr_t first, uintptr_t second,
                                         uintptr_t third) {
    const volatile uintptr_t words[6] = {code, first, second, third};
#if defined(__x86_64__)
    uintptr_t answer = 0;
    __asm__ volatile("rolq $3, %%rdi; rolq $13, %%rdi; rolq $61, %%rdi; rolq $51, %%rdi\n"
                     "xchgq %%rbx, %%rbx"
                     : "+d"(answer)
                     : "a"(words)
                     : "cc", "memory");
#elif defined(__aarch64__)
    register uintptr_t answer __asm__("x3") = 0;
    register const volatile uintptr_t *request __asm__("x4") = words;
    __asm__ volatile("ror x12, x12, #3\nror x12, x12, #13\nror x12, x12, #51\nror x12, x12, #61\n"
                     "orr x10, x10, x10"
                     : "+r"(answer)
                     : "r"(request)
                     : "memory");
#elif defined(__arm__)
    register uintptr_t answer __asm__("r3") = 0;
    register const volatile uintptr_t *request __asm__("r4") = words;
    __asm__ volatile("ror r12, r12, #3\nror r12, r12, #13\nror r12, r12, #29\nror r12, r12, #19\n"
                     "orr r10, r10, r10"
                     : "+r"(answer)
                     : "r"(request)
                     : "cc", "memory");
#else
    const uintptr_t answer = words[5];
#endif
    return answer;
}

#endif
