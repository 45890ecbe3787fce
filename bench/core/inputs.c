#include "core/inputs.h"

#include <string.h>

#include "core/operations.h"
#include "generator.h"

/* Each purpose draws other random bytes. */
enum purpose { FOR_KEY, FOR_PREPARING, FOR_CALL, FOR_SPOILING, PURPOSES };

static void seed(enum purpose purpose, uint32_t number) {
    generator_use_fast((uint64_t)number * PURPOSES + purpose);
}

uint64_t input_seed_of(const struct operation *operation, uint32_t number) {
    return (uint64_t)number * PURPOSES + (operation == key_generation() ? FOR_KEY : FOR_CALL);
}

void input_seed(const struct operation *operation, uint32_t number) {
    generator_use_fast(input_seed_of(operation, number));
}

void input_make_key(struct arguments *args, uint32_t key) {
    seed(FOR_KEY, key);
    key_generation()->run(args);
    if (args->status != 0) {
        operation_check(key_generation(), args);
    }
}

void input_prepare(const struct operation *operation, struct arguments *args, uint32_t number) {
    seed(FOR_PREPARING, number);
    operation->prepare(args);
}

uint32_t invalid_number(size_t buffer, uint32_t form) {
    return 1 + 2 * form + (buffer == public_key_index());
}

void input_spoil_end(uint8_t *bytes, size_t length, size_t turn) {
    uint32_t draws[2];
    generator((uint8_t *)draws, sizeof draws);
    const size_t most = length >> draws[0] % 6;
    const size_t tail = turn % 4 == 0 || most == 0 ? length : 1 + draws[1] % most;
    if (turn % 4 == 3) {
        memset(bytes + length - tail, 0xFF, tail);
    } else {
        generator(bytes + length - tail, tail);
    }
}

/* The first two flips are in the last and the first byte. */
static void flip_bit(uint8_t *bytes, size_t length, uint32_t turn, uint32_t draw) {
    const size_t at = turn == 0 ? length - 1 : draw / 8 % length * (turn > 1);
    bytes[at] ^= (uint8_t)(1U << draw % 8);
}

void input_spoil(struct arguments *args, uint32_t invalid) {
    const struct primitive *primitive = scheme_primitive();
    const size_t index = invalid % 2 ? primitive->received : public_key_index();
    const struct buffer *buffer = &primitive->buffers[index];
    const size_t length = buffer->length ? buffer->length(args) : *buffer->size;
    if (invalid == 0 || length == 0) {
        return;
    }
    const uint32_t form = (invalid - 1) / 2, turn = (form - FIRST_ALTERED) / 2;
    uint32_t draw = 0;
    seed(FOR_SPOILING, invalid);
    generator((uint8_t *)&draw, sizeof draw);
    if (form < FIRST_ALTERED) {
        memset(args->buffers[index], form == ALL_ONES ? 0xFF : 0, length);
    } else if (form % 2 == 0) {
        input_spoil_end(args->buffers[index], length, turn);
    } else if (buffer->length && turn % 4 == 2 && args->output_length > 0) {
        args->output_length = draw % args->output_length;
    } else {
        flip_bit(args->buffers[index], length, turn, draw);
    }
}
