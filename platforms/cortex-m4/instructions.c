/* The instructions command: count the instructions that each call executes.
 *
 * Under -icount shift=7, QEMU advances the board's clock by 128 ns for each instruction. The FPGA's
 * counter ticks every 40 ns, which is fine enough to give the exact number. */
#include <inttypes.h>

#include "board.h"
#include "generator.h"
#include "profiling.h"
#include "runner.h"

#define HUNDREDTHS BOARD_REGISTER(0x40028014)
#define TICKS BOARD_REGISTER(0x40028018)

enum { INSTRUCTION_NS = 128, TICK_NS = 40, TICKS_PER_HUNDREDTH = 250000, KNOWN_LOOP = 200002 };

/* TICKS wraps after 1.3 billion instructions, and the slower counter shows how often it did. */
__attribute__((noinline)) static uint64_t with_overhead(void (*run)(struct arguments *),
                                                        struct arguments *args) {
    __asm__("" : "+r"(run)); /* Every call must take the same path. */
    const uint32_t first_hundredth = HUNDREDTHS, first_tick = TICKS;
    run(args);
    const uint32_t ticks = TICKS - first_tick;
    const uint64_t roughly = (uint64_t)(HUNDREDTHS - first_hundredth) * TICKS_PER_HUNDREDTH;
    const uint64_t wraps = (roughly + (1U << 31) - ticks) >> 32;
    return (((wraps << 32) + ticks) * TICK_NS + INSTRUCTION_NS / 2) / INSTRUCTION_NS;
}

__attribute__((naked)) static void only_return(__attribute__((unused)) struct arguments *args) {
    __asm__("bx lr");
}

__attribute__((naked)) static void known_loop(__attribute__((unused)) struct arguments *args) {
    __asm__("movw r0, #50000\n"
            "1: nop\n"
            "nop\n"
            "subs r0, #1\n"
            "bne 1b\n"
            "bx lr");
}

static uint64_t instructions_of(void (*run)(struct arguments *), struct arguments *args) {
    return with_overhead(run, args) - with_overhead(only_return, NULL) + 1;
}

static void count(struct prepared *prepared) {
    const uint64_t drawn = generator_drawn;
    const uint64_t instructions = instructions_of(prepared->operation->run, &prepared->args);
    fprintf(results,
            "{\"operation\":\"%s\",\"instructions\":%" PRIu64 ",\"random_bytes\":%" PRIu64 "}\n",
            prepared->operation->name, instructions, generator_drawn - drawn);
    if (prepared->index == 0) {
        operation_check(prepared->operation, &prepared->args);
    }
}

void command_instructions(void) {
    const uint64_t counted = instructions_of(known_loop, NULL);
    if (counted != KNOWN_LOOP) {
        fail(FAILED_COUNTER, "this QEMU counts %" PRIu64 " instructions in a loop of %d", counted,
             KNOWN_LOOP);
    }
    each_prepared(count, false);
}
