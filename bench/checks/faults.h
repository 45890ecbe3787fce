/* The parts of the faults command. docs/checks.md says what each of them looks for. */
#ifndef KEMBENCH_FAULTS_H
#define KEMBENCH_FAULTS_H

#include "primitives/primitives.h"

/* Each of these takes a finished round trip, and another key pair where it needs one. None of them
 * changes what it is given. */

void check_invalid_inputs(const struct operation *operation, const struct arguments *valid);
void check_rejection(const struct arguments *valid, const struct arguments *other);
void check_forgeries(const struct arguments *valid, const struct arguments *other);
void check_placements(const struct operation *operation, const struct arguments *valid);

/* The bytes of a buffer that hold something, when it is a call's input or has been its output. */
size_t bytes_in_use(const struct arguments *args, size_t index);

/* Copy the buffers in `set`, and the lengths that go with them. */
void copy_arguments(struct arguments *to, const struct arguments *from, buffer_set set);

/* Add the result of a call to a digest: whether it failed, and if not its outputs. */
uint64_t digest_result(uint64_t digest, const struct operation *operation,
                       const struct arguments *args);

#endif
