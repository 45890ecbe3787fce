#include "verify.h"

#include <string.h>

#include "compiler.h"

#if defined(__AVX__)
#define VECTOR_BYTES 32
#else
#define VECTOR_BYTES 16
#endif

uint32_t verify_equal(const uint8_t *a, const uint8_t *b, size_t len) {
    uint8_t difference = 0, parity = 0;
    for (size_t i = 0; i < len; i++) {
        difference |= a[i] ^ b[i];
        parity ^= a[i] ^ b[i];
    }
    /* Once `difference` is 0xFF it cannot change, so a compiler could leave the loop early. It
     * cannot if it must also compute the parity, which depends on every byte. */
    (void)value_barrier(parity);
    return verify_zero(difference);
}

void verify_select(uint8_t *out, const uint8_t *yes, const uint8_t *no, size_t len, uint32_t mask) {
    ASSERT(mask == 0 || mask == UINT32_MAX);
    mask = value_barrier(mask);
    for (size_t i = 0; i < len; i++) {
        out[i] = (uint8_t)(no[i] ^ (mask & (yes[i] ^ no[i])));
    }
}

void wipe(void *secret, size_t len) {
#if defined(__GNUC__)
    /* Pieces of a fixed size become plain stores. One long memset may become a string instruction,
     * which is slow to start and which Valgrind counts once for each byte. */
    typedef uint64_t piece __attribute__((vector_size(VECTOR_BYTES), aligned(1), may_alias));
    uint8_t *next = secret;
    for (; len >= 128; len -= 128, next += 128) {
        KINDI_UNROLL
        for (size_t i = 0; i < 128 / VECTOR_BYTES; i++) {
            ((piece *)next)[i] = (piece){0};
        }
        __asm__ volatile("" : : "r"(next) : "memory");
    }
    memset(next, 0, len);
    __asm__ volatile("" : : "r"(next) : "memory");
#else
    /* The compiler cannot know which function this calls, so it cannot drop the call. */
    static void *(*const volatile fill)(void *, int, size_t) = memset;
    fill(secret, 0, len);
#endif
}
