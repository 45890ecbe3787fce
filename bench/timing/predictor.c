#include "timing/predictor.h"

/* Each round has 64 branches. Zen 4 and Zen 5 have forgotten nearly everything after half of them.
 */
enum { ROUNDS = 2048 };

/* The inline assembly stops the compiler from removing the branch, or merging its copies. */
#define BRANCH                                                                                     \
    if (bits & 1) {                                                                                \
        __asm__ volatile("nop");                                                                   \
    }                                                                                              \
    bits >>= 1;
#define EIGHT(code) code code code code code code code code

void predictor_flood(uint64_t seed) {
    uint64_t state = seed | 1;
    for (unsigned round = 0; round < ROUNDS; round++) {
        state ^= state << 13; /* Marsaglia's xorshift. */
        state ^= state >> 7;
        state ^= state << 17;
        uint64_t bits = state;
        EIGHT(EIGHT(BRANCH))
    }
}
