/* Small changes to a valid input, in an order that suits a check which may stop at any point. */
#ifndef KEMBENCH_ALTERATIONS_H
#define KEMBENCH_ALTERATIONS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "checks/steps.h"

/* First comes each bit of the last and the first byte. Then one bit of every byte, in an order that
 * is spread evenly, and then a second bit of every byte, and so on. Between the early ones come all
 * bits of the bytes near each end, swaps of neighbours, and pairs of changes that cancel in a sum
 * or an XOR. */
struct alterations {
    size_t length;
    unsigned bits; /* How many bits of each byte to flip in turn, from 1 to 8. */
    struct allowance for_every_byte, for_more;
    size_t count; /* Made so far. */
    size_t turn, flips, stride;
    char last[80]; /* The latest, in words. */
    bool is_one_bit;
};

/* There is time for `share` of the option ms=, and for 14 times that until every byte has had a bit
 * flipped. A few alterations are made however long they take. */
struct alterations alterations_start(size_t length, unsigned bits, double share);
bool alterations_have_time(const struct alterations *state);

/* Make the next alteration to a new copy of the valid input. Returns false after the last. */
bool alterations_next(struct alterations *state, uint8_t *bytes);

/* How many of the bytes are sure to have had a bit flipped. */
size_t alterations_bytes(const struct alterations *state);

/* The k-th of the numbers below `length`, taken from its two ends in turn. */
size_t from_the_ends(size_t k, size_t length);

/* A step that visits every number below `length` once, and spreads the first visits evenly. */
size_t even_stride(size_t length);

#endif
