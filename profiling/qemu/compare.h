/* Compare the traces of instructions and memory addresses that a program leaves under qemu-user.
 * plugin.c or log.c supplies the traces, and ../trace.c makes the calls. These files are compiled
 * for the machine that runs QEMU.
 *
 * Each event is a line on standard error:
 *   trace record           a new operation begins
 *   trace compared         a comparison begins
 *   trace branch ADDRESS   after this instruction, the two calls went different ways
 *   trace address ADDRESS  this instruction used different addresses
 *   trace full             the call was too long to record */
#ifndef KEMBENCH_COMPARE_H
#define KEMBENCH_COMPARE_H

#include <stdbool.h>
#include <stdint.h>

enum mode { RECORD, COMPARE, STOP, MODES };

/* `options` are record=, compare= and stop=: the addresses of the runner's three marker functions.
 * Returns false if there is no memory for a trace. */
bool compare_start(char *const options[MODES]);

/* Whether a traced call begins with the function at this address. */
bool compare_is_start(uint64_t address);

void compare_block(uint64_t first, uint64_t last);
void compare_access(uint64_t instruction, uint64_t address);

#endif
