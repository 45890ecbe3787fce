/* Numbered inputs. Any process can make one again, so a measurement can replay the inputs that
 * another has found to matter. */
#ifndef KEMBENCH_INPUTS_H
#define KEMBENCH_INPUTS_H

#include "primitives/primitives.h"

/* Options and answers write it as number:key:invalid. */
struct input {
    uint32_t number;
    uint32_t key;     /* The number of the input of key generation that makes its key pair. */
    uint32_t invalid; /* 0, or a value of invalid_number. */
};

/* Restart randombytes for the call of this operation on the input with this number. */
void input_seed(const struct operation *operation, uint32_t number);

/* What that gives to generator_use_fast. */
uint64_t input_seed_of(const struct operation *operation, uint32_t number);

/* Make the key pair with this number, or fail. */
void input_make_key(struct arguments *args, uint32_t key);

/* Make the rest of a valid input, given its key pair. */
void input_prepare(const struct operation *operation, struct arguments *args, uint32_t number);

/* The invalid forms of a buffer: all zeros, all ones, and then any number of random endings,
 * flipped bits and shorter lengths. */
enum { ALL_ZEROS, ALL_ONES, FIRST_ALTERED };

/* The buffer must be the public key or the one that an attacker can choose. */
uint32_t invalid_number(size_t buffer, uint32_t form);

/* Turn a valid input into the one with this `invalid`. */
void input_spoil(struct arguments *args, uint32_t invalid);

/* Replace the end of some bytes, or all of them if `turn` is a multiple of 4, with random bytes or
 * with ones. Random bytes alone seldom get past a header or a check of the encoding. */
void input_spoil_end(uint8_t *bytes, size_t length, size_t turn);

#endif
