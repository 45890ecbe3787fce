#include "checks/alterations.h"

#include <stdio.h>

enum { END_BITS = 16, CYCLE = 8, EXTRAS = 176, LEAST_ALTERATIONS = 32, FIRST_PASS_FACTOR = 14 };

size_t from_the_ends(size_t k, size_t length) {
    return k % 2 ? k / 2 : length - 1 - k / 2;
}

static size_t common_divisor(size_t a, size_t b) {
    while (b != 0) {
        const size_t rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

size_t even_stride(size_t length) {
    size_t stride = (size_t)((double)length * 0.6180339887) + 1; /* The golden ratio. */
    while (length > 0 && common_divisor(stride, length) != 1) {
        stride++;
    }
    return stride;
}

/* A bit that does not follow from the byte's place in a word or a coefficient. */
static unsigned bit_of(size_t at) {
    return (uint32_t)at * 0x9E3779B1U >> 29;
}

static bool flip(struct alterations *state, uint8_t *bytes, size_t at, unsigned bit) {
    bytes[at] ^= (uint8_t)(1U << bit);
    state->is_one_bit = true;
    snprintf(state->last, sizeof state->last, "bit %u of byte %zu flipped", bit, at);
    return true;
}

static bool swap(struct alterations *state, uint8_t *bytes, size_t at) {
    const uint8_t first = bytes[at];
    bytes[at] = bytes[at + 1];
    bytes[at + 1] = first;
    snprintf(state->last, sizeof state->last, "bytes %zu and %zu swapped", at, at + 1);
    return first != bytes[at];
}

/* The changes are to low bits, which a lattice scheme is the likeliest to decrypt rightly. */
static bool pair(struct alterations *state, uint8_t *bytes, size_t k) {
    const size_t distance = (size_t)1 << k / 4 % 7;
    if (distance >= state->length) {
        return false;
    }
    const size_t room = state->length - distance;
    const size_t at = k % 4 < 2 ? room - 1 - k / 28 % room : k * state->stride % room;
    bytes[at] = (uint8_t)(k % 2 ? bytes[at] + 1 : bytes[at] ^ 1);
    bytes[at + distance] = (uint8_t)(k % 2 ? bytes[at + distance] - 1 : bytes[at + distance] ^ 1);
    snprintf(state->last, sizeof state->last, "bytes %zu and %zu changed by 1", at, at + distance);
    return true;
}

/* Returns false if this turn has no alteration. */
static bool take_turn(struct alterations *state, uint8_t *bytes, size_t turn) {
    const size_t length = state->length;
    if (turn < END_BITS) {
        return flip(state, bytes, turn % 2 ? 0 : length - 1, (unsigned)turn / 2);
    }
    const size_t k = (turn - END_BITS) / CYCLE, phase = k < EXTRAS ? turn % CYCLE : 0;
    if (phase == 1) {
        return k / 8 + 2 < length && flip(state, bytes, from_the_ends(k / 8 + 2, length), k % 8);
    }
    if (phase == 3) {
        return k + 1 < length && swap(state, bytes, from_the_ends(k, length - 1));
    }
    if (phase == 5) {
        return pair(state, bytes, k);
    }
    if (state->flips == state->bits * length) {
        return false;
    }
    const size_t pass = state->flips / length;
    const size_t at = (size_t)((uint64_t)(state->flips++ % length) * state->stride % length);
    return flip(state, bytes, at, (bit_of(at) + 3 * (unsigned)pass) % 8);
}

struct alterations alterations_start(size_t length, unsigned bits, double share) {
    return (struct alterations){
        .length = length,
        .bits = bits,
        .stride = even_stride(length),
        .for_every_byte = allowance_of(FIRST_PASS_FACTOR * share, LEAST_ALTERATIONS),
        .for_more = allowance_of(share, LEAST_ALTERATIONS),
    };
}

bool alterations_have_time(const struct alterations *state) {
    return allowance_lasts(state->flips < state->length ? state->for_every_byte : state->for_more,
                           state->count);
}

bool alterations_next(struct alterations *state, uint8_t *bytes) {
    while (state->length > 0 && (state->flips < state->bits * state->length ||
                                 state->turn < END_BITS + CYCLE * EXTRAS)) {
        state->is_one_bit = false;
        if (take_turn(state, bytes, state->turn++)) {
            state->count++;
            return true;
        }
    }
    return false;
}

size_t alterations_bytes(const struct alterations *state) {
    return state->flips < state->length ? state->flips : state->length;
}
