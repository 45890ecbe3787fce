#include "core/buffer.h"

#include <string.h>
#include <sys/mman.h>

#include "platform.h"
#include "runner.h"

/* AddressSanitizer is told that the bytes between buffers belong to none. */
#if HAS_ADDRESS_SANITIZER
void __asan_poison_memory_region(const volatile void *address, size_t size);
#define FORBID __asan_poison_memory_region
enum { GAP = 256 };
#else
#define FORBID(address, size) ((void)0)
enum { GAP = 0 };
#endif

enum { ALIGNMENT = 64, CHUNK = 1 << 20, MARGIN = GUARD_BYTES, GUARD = 0xC5 };

void *buffer_new(size_t size) {
    static uint8_t *next;
    static size_t left;
    const size_t taken = (size / ALIGNMENT + 1) * ALIGNMENT + 2 * GAP;
    if (next == NULL || taken > left) {
        left = taken > CHUNK ? taken : CHUNK;
        next = mmap(NULL, left, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON, -1, 0);
        if (next == MAP_FAILED || next == NULL) {
            fail(FAILED_RUNNER,
                 "the runner has no memory for a buffer of %zu bytes: raise the limit on memory",
                 size);
        }
    }
    uint8_t *buffer = (uint8_t *)memset(next, 0, taken) + GAP;
    FORBID(next, GAP);
    FORBID(buffer + size, taken - GAP - size);
    next += taken;
    left -= taken;
    return buffer;
}

uint8_t *buffer_new_guarded(size_t size) {
    uint8_t *buffer = (uint8_t *)buffer_new(size + 2 * MARGIN) + MARGIN;
    memset(buffer - MARGIN, GUARD, MARGIN);
    memset(buffer + size, GUARD, MARGIN);
    FORBID(buffer - MARGIN, MARGIN);
    FORBID(buffer + size, MARGIN);
    return buffer;
}

__attribute__((no_sanitize_address)) void buffer_check(const uint8_t *buffer, size_t size,
                                                       const char *name, const char *operation) {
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
