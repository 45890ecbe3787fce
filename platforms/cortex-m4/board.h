/* The system layer for a Cortex-M4 with newlib. Every source of the runner includes this first. */
#ifndef KEMBENCH_BOARD_H
#define KEMBENCH_BOARD_H

#include <sys/types.h> /* Without it, Debian's newlib defines no PRIu64. */

#include <stdint.h>
#include <time.h>

/* A signature's KAT takes new guarded buffers for each record, and the board has little memory. */
#define GUARD_BYTES 4096
#define MOST_LEAKED_BYTES (2 << 20)

#define CLOCK_PROCESS_CPUTIME_ID ((clockid_t)2)
int clock_gettime(clockid_t which, struct timespec *now);

#define BOARD_REGISTER(address) (*(volatile uint32_t *)(address))

/* These addresses come from board.ld. */
extern uint32_t board_stack_start[], board_stack_end[], board_fault_stack_end[];
extern uint8_t board_ram_start[], board_ram_end[];

void board_reset(void);
_Noreturn void board_main(void);
void command_instructions(void);

#endif
