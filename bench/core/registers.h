/* Calling a function that may not keep the registers which the calling convention says it must. */
#ifndef KEMBENCH_REGISTERS_H
#define KEMBENCH_REGISTERS_H

#include <stdint.h>

enum { CALL_ARGUMENTS = 6, MOST_SAVED_REGISTERS = 24 };

/* The names of the callee-saved registers. The list ends with a null. */
extern const char *const saved_registers[];

/* Load those registers from `values`, call the function, and store them there again. The caller's
 * own are then restored. Returns what the function returns. */
int registers_call(void (*function)(void), const uintptr_t arguments[CALL_ARGUMENTS],
                   uintptr_t values[MOST_SAVED_REGISTERS]) __asm__("kembench_registers_call");

#endif
