#include "core/buffer.h"

#include <string.h>
#include <sys/mman.h>

#include "runner.h"

#ifndef GUARD_BYTES
#define GUARD_BYTES (1 << 16)
#endif

enum { ALIGNMENT = 64, CHUNK = 1 << 20, MARGIN = GUARD_BYTES, GUARD = 0xC5 };

void *buffer_new(size_t size) {
    static uint8_t *next;
    static size_t left;
    size = (size / ALIGNMENT + 1) * ALIGNMENT;
    if (next == NULL || size > left) {
        left = size > CHUNK ? size : CHUNK;
        next = mmap(NULL, left, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON, -1, 0);
        if (next == MAP_FAILED || next == NULL) {
            fail(FAILED_USAGE, "no memory for a buffer of %zu bytes", size);
        }
    }
    void *buffer = memset(next, 0, size);
    next += size;
    left -= size;
    return buffer;
}

uint8_t *buffer_new_guarded(size_t size) {
    uint8_t *buffer = (uint8_t *)buffer_new(size + 2 * MARGIN) + MARGIN;
    memset(buffer - MARGIN, GUARD, MARGIN);
    memset(buffer + size, GUARD, MARGIN);
    return buffer;
}

void buffer_check(const uint8_t *buffer, size_t size, const char *name, const char *operation) {
    for (size_t distance = MARGIN; distance > 0; distance--) {
        if (buffer[size + distance - 1] != GUARD) {
            fail(FAILED_OVERRUN, "%s wrote %zu byte(s) past the %zu declared for the %s", operation,
                 distance, size, name);
        }
        if (*(buffer - distance) != GUARD) {
            fail(FAILED_OVERRUN, "%s wrote %zu byte(s) before the %s", operation, distance, name);
        }
    }
}
