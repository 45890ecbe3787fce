/* Allocating, checking, saving and loading the arguments of a call. */
#ifndef KEMBENCH_ARGUMENTS_H
#define KEMBENCH_ARGUMENTS_H

#include <stdio.h>

#include "primitives/primitives.h"

#define ALL_BUFFERS (~(buffer_set)0)

/* Allocate the buffers in `set`, and leave the others as they are. */
void arguments_allocate(struct arguments *args, buffer_set set);

/* The same, each between guard bytes, which arguments_check_guards inspects. */
void arguments_allocate_guarded(struct arguments *args, buffer_set set);

/* Fail, blaming `operation`, if anything was written outside a buffer. */
void arguments_check_guards(const struct arguments *args, const char *operation);

/* A hash of the start of each buffer, or of all that is in use if its length varies. It is not
 * cryptographic. */
uint32_t arguments_digest(const struct arguments *args);

/* Write or read the buffers in `set`, at the file's position. Each returns false on an error. */
bool arguments_write(FILE *file, const struct arguments *args, buffer_set set);
bool arguments_read(FILE *file, struct arguments *args, buffer_set set);

/* The same for a whole file that holds `count` of them with their output_length, so that one
 * process can make the inputs of another. Saving fails on an error, and loading returns false. */
void arguments_save(const char *path, const struct arguments *args, size_t count, buffer_set set);
bool arguments_load(const char *path, struct arguments *args, size_t count, buffer_set set);

#endif
