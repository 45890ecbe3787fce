/* Between the function command and the C text of one entry under `functions` in a META.yml. That
 * text is compiled with the scheme's own flags and headers, so this header needs no other. */
#ifndef KEMBENCH_FUNCTION_H
#define KEMBENCH_FUNCTION_H

/* Run the set-up, and then as many calls as the function below asks for, until it asks for none. */
void kembench_function(void);

/* It also starts and stops the stopwatch. */
unsigned long kembench_next_calls(void);

/* The compiler must assume that this reads and writes the variable, and that any later
 * KEMBENCH_BARRIER does. So it can neither fold a call's inputs nor drop its outputs. */
#define KEMBENCH_KEEP(variable) __asm__ volatile("" : : "r"(&(variable)) : "memory")
#define KEMBENCH_BARRIER() __asm__ volatile("" : : : "memory")

#endif
