/* The runner's commands for memory, profiles and constant time.
 *
 * Each works on the operations named with =1. `prepare` saves their inputs to files that begin with
 * store=, and the others read them, so that Valgrind and the other tools see nothing of the scheme
 * but the operation. */
#ifndef KEMBENCH_PROFILING_H
#define KEMBENCH_PROFILING_H

#include "core/operations.h"

void command_prepare(void);
void command_paint(void);
void command_massif(void);
void command_callgrind(void);
void command_sample(void);
void command_audit(void);
void command_trace(void);

/* Call `visit` on each chosen operation, with its saved inputs and the same random bytes. */
void each_prepared(void (*visit)(const struct operation *, struct arguments *));

/* Make one call of the operation. The profilers find where it begins by this function's name. */
void kembench_profiled(const struct operation *operation, struct arguments *args);

#endif
