/* The probes are in assembly, so that no compiler or flag can change the instructions. The operand
 * is a register loaded from memory, since some cores fold immediates away while renaming. */
#include "timing/probe.h"

#if defined(__x86_64__)
#define STEP(instruction, target) #instruction " %[operand], %[" #target "]\n"
#define XOR(target) STEP(xor, target)
#define OR(target) STEP(or, target)
#define COUNT_DOWN "dec %[rounds]\n jnz 1b\n"
#elif defined(__aarch64__) || defined(__arm__)
#define STEP(instruction, target) #instruction " %[" #target "], %[" #target "], %[operand]\n"
#define XOR(target) STEP(eor, target)
#define OR(target) STEP(orr, target)
#define COUNT_DOWN "subs %[rounds], %[rounds], #1\n bne 1b\n"
#else
#error "kembench times on x86-64 and Arm. Add this architecture's instructions here."
#endif

#define ADD(target) STEP(add, target)
#define LOOP(times, body) ".p2align 6\n1:\n.rept " #times "\n" body ".endr\n" COUNT_DOWN
#define CHAIN(name) [name] "+&r"(name)

static const volatile unsigned long operand = 0x9E3779B9;

void probe_latency(uint64_t scale) {
    unsigned long a = 1;
    unsigned long rounds = scale * (LATENCY_PROBE_CYCLES / 64);
    __asm__ volatile(LOOP(32, ADD(a) XOR(a))
                     : CHAIN(a), CHAIN(rounds)
                     : [operand] "r"(operand)
                     : "cc");
}

void probe_throughput(uint64_t scale) {
    unsigned long a = 1, b = 2, c = 3, d = 4, e = 5, f = 6, g = 7, h = 8;
    unsigned long rounds = scale * (THROUGHPUT_PROBE_ADDS / 64);
    __asm__ volatile(LOOP(8, ADD(a) ADD(b) ADD(c) ADD(d) ADD(e) ADD(f) ADD(g) ADD(h))
                     : CHAIN(a), CHAIN(b), CHAIN(c), CHAIN(d), CHAIN(e), CHAIN(f), CHAIN(g),
                       CHAIN(h), CHAIN(rounds)
                     : [operand] "r"(operand)
                     : "cc");
}

void probe_synthetic(void) {
    unsigned long a = 1;
    unsigned long rounds = SYNTHETIC_CYCLES / 96;
    __asm__ volatile(LOOP(48, STEP(sub, a) OR(a))
                     : CHAIN(a), CHAIN(rounds)
                     : [operand] "r"(operand)
                     : "cc");
}
