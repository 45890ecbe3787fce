#include "generator.h"

#include <string.h>

static uint64_t position;

static uint64_t splitmix_mix(uint64_t x) {
    x = (x ^ (x >> 30)) * 0xBF58476D1CE4E5B9U;
    x = (x ^ (x >> 27)) * 0x94D049BB133111EBU;
    return x ^ (x >> 31);
}

static int randombytes_fast(uint8_t *out, size_t length) {
    const uint64_t gamma = 0x9E3779B97F4A7C15U;
    uint64_t at = position;
    for (; length >= sizeof at; length -= sizeof at, out += sizeof at) {
        const uint64_t word = splitmix_mix(at += gamma);
        memcpy(out, &word, sizeof word);
    }
    uint64_t last = splitmix_mix(at += gamma);
    for (size_t i = 0; i < length; i++, last >>= 8) {
        out[i] = (uint8_t)last;
    }
    position = at;
    return 0;
}

/* This function is linked just ahead of the common code and the scheme. Its alignment keeps their
 * positions within cache lines the same when the runner's code changes, even at -Os, where GCC
 * aligns no function. */
__attribute__((aligned(64))) void generator_use_fast(uint64_t seed) {
    position = splitmix_mix(seed);
    generator = randombytes_fast;
}
