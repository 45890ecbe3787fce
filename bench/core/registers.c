#include "core/registers.h"

#include <stddef.h>

#define START ".text\n.p2align 4\n.globl kembench_registers_call\n"

#if defined(__x86_64__)
const char *const saved_registers[] = {"rbx", "rbp", "r12", "r13", "r14", "r15", NULL};

__asm__(START "kembench_registers_call:\n"
              ".cfi_startproc\n"
              "subq $56, %rsp\n"
              ".cfi_def_cfa_offset 64\n"
              "movq %rbx, 0(%rsp); .cfi_rel_offset %rbx, 0; movq 0(%rdx), %rbx\n"
              "movq %rbp, 8(%rsp); .cfi_rel_offset %rbp, 8; movq 8(%rdx), %rbp\n"
              "movq %r12, 16(%rsp); .cfi_rel_offset %r12, 16; movq 16(%rdx), %r12\n"
              "movq %r13, 24(%rsp); .cfi_rel_offset %r13, 24; movq 24(%rdx), %r13\n"
              "movq %r14, 32(%rsp); .cfi_rel_offset %r14, 32; movq 32(%rdx), %r14\n"
              "movq %r15, 40(%rsp); .cfi_rel_offset %r15, 40; movq 40(%rdx), %r15\n"
              "movq %rdx, 48(%rsp); movq %rdi, %rax; movq %rsi, %r10\n"
              "movq 0(%r10), %rdi; movq 8(%r10), %rsi; movq 16(%r10), %rdx\n"
              "movq 24(%r10), %rcx; movq 32(%r10), %r8; movq 40(%r10), %r9\n"
              "call *%rax\n"
              "movq 48(%rsp), %rdx\n"
              "movq %rbx, 0(%rdx); movq 0(%rsp), %rbx\n"
              "movq %rbp, 8(%rdx); movq 8(%rsp), %rbp\n"
              "movq %r12, 16(%rdx); movq 16(%rsp), %r12\n"
              "movq %r13, 24(%rdx); movq 24(%rsp), %r13\n"
              "movq %r14, 32(%rdx); movq 32(%rsp), %r14\n"
              "movq %r15, 40(%rdx); movq 40(%rsp), %r15\n"
              "addq $56, %rsp\n"
              ".cfi_def_cfa_offset 8\n"
              "ret\n"
              ".cfi_endproc\n");

#elif defined(__aarch64__)
const char *const saved_registers[] = {"x19", "x20", "x21", "x22", "x23", "x24", "x25",
                                       "x26", "x27", "x28", "x29", "d8",  "d9",  "d10",
                                       "d11", "d12", "d13", "d14", "d15", NULL};

/* Load or store all of them, in that order, at the address in `base`. */
#define EACH(pair, one, base)                                                                      \
    pair " x19, x20, [" base "]\n" pair " x21, x22, [" base ", #16]\n" pair " x23, x24, [" base    \
         ", #32]\n" pair " x25, x26, [" base ", #48]\n" pair " x27, x28, [" base ", #64]\n" one    \
         " x29, [" base ", #80]\n" pair " d8, d9, [" base ", #88]\n" pair " d10, d11, [" base      \
         ", #104]\n" pair " d12, d13, [" base ", #120]\n" pair " d14, d15, [" base ", #136]\n"
#define LOAD(base) EACH("ldp", "ldr", base)
#define STORE(base) EACH("stp", "str", base)

/* clang-format off */
__asm__(START "kembench_registers_call:\n"
        ".cfi_startproc\n"
        "sub sp, sp, #176\n"
        ".cfi_def_cfa_offset 176\n"
        STORE("sp")
        "stp x30, x2, [sp, #160]\n"
        ".cfi_offset x29, -96\n"
        ".cfi_offset x30, -16\n"
        LOAD("x2")
        "mov x16, x0\n"
        "ldp x4, x5, [x1, #32]\n"
        "ldp x2, x3, [x1, #16]\n"
        "ldp x0, x1, [x1]\n"
        "blr x16\n"
        "ldp x30, x2, [sp, #160]\n"
        STORE("x2")
        LOAD("sp")
        "add sp, sp, #176\n"
        ".cfi_def_cfa_offset 0\n"
        "ret\n"
        ".cfi_endproc\n");
/* clang-format on */

#elif defined(__arm__) && defined(__ARM_FP)
const char *const saved_registers[] = {
    "r4",  "r5",  "r6",  "r7",  "r8",  "r9",  "r10", "r11", "s16", "s17", "s18", "s19", "s20",
    "s21", "s22", "s23", "s24", "s25", "s26", "s27", "s28", "s29", "s30", "s31", NULL};

/* These instructions exist in both Arm and Thumb-2. The last two arguments go on the stack. */
__attribute__((naked)) int
registers_call(__attribute__((unused)) void (*function)(void),
               __attribute__((unused)) const uintptr_t arguments[CALL_ARGUMENTS],
               __attribute__((unused)) uintptr_t values[MOST_SAVED_REGISTERS]) {
    __asm__("push {r2, r4-r11, lr}\n"
            "vpush {s16-s31}\n"
            "ldr r4, [r1, #16]\n"
            "ldr r5, [r1, #20]\n"
            "push {r4, r5}\n"
            "ldm r2!, {r4-r11}\n"
            "vldm r2, {s16-s31}\n"
            "mov r12, r0\n"
            "ldm r1, {r0-r3}\n"
            "blx r12\n"
            "add sp, sp, #8\n"
            "ldr r2, [sp, #64]\n"
            "stm r2!, {r4-r11}\n"
            "vstm r2, {s16-s31}\n"
            "vpop {s16-s31}\n"
            "pop {r2, r4-r11, pc}\n");
}

#else
#error                                                                                             \
    "kembench runs on x86-64, and on Arm with floating-point registers. Add this architecture here."
#endif
