/* The runner's own memory. It comes from mmap, so that only the scheme uses the heap. */
#ifndef KEMBENCH_BUFFER_H
#define KEMBENCH_BUFFER_H

#include <stddef.h>
#include <stdint.h>

/* This is also a whole number of pages on every system. */
#ifndef GUARD_BYTES
#define GUARD_BYTES (1 << 16)
#endif

/* A buffer that is zeroed, resident and 64-byte aligned. It lasts until the process ends. */
void *buffer_new(size_t size);

/* The same, with 64 KiB of guard bytes before and after it. */
uint8_t *buffer_new_guarded(size_t size);

/* Fail, naming the buffer and the operation, if a guard byte has been overwritten. */
void buffer_check(const uint8_t *buffer, size_t size, const char *name, const char *operation);

#endif
