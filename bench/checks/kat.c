/* The kat command, which prints known-answer records. */
#include <stdlib.h>
#include <string.h>

#include "checks/guarded.h"
#include "core/arguments.h"
#include "core/buffer.h"
#include "core/operations.h"
#include "generator.h"
#include "runner.h"

enum { KAT_MESSAGE_STEP = 33 };

static void print_field(const char *name, const uint8_t *bytes, size_t length) {
    fprintf(results, "%s = ", name);
    for (size_t i = 0; i < length; i++) {
        putc("0123456789ABCDEF"[bytes[i] >> 4], results);
        putc("0123456789ABCDEF"[bytes[i] & 15], results);
    }
    putc('\n', results);
}

static void print_buffers(const struct primitive *primitive, const struct arguments *args) {
    for (size_t i = 0; primitive->buffers[i].name; i++) {
        const struct buffer *buffer = &primitive->buffers[i];
        if (primitive->kat_fields & BUFFER(i)) {
            print_field(buffer->name, args->buffers[i],
                        buffer->length ? buffer->length(args) : *buffer->size);
        }
    }
}

static void read_entropy(uint8_t entropy[KAT_SEED_BYTES]) {
    const char *hex = option_text("entropy", NULL);
    if (hex != NULL && strlen(hex) != 2 * KAT_SEED_BYTES) {
        fail(FAILED_USAGE, "entropy= takes %d bytes in hexadecimal", KAT_SEED_BYTES);
    }
    for (size_t i = 0; i < KAT_SEED_BYTES; i++) {
        entropy[i] = hex ? (uint8_t)number_at((char[]){hex[2 * i], hex[2 * i + 1], 0}, NULL, 16)
                         : (uint8_t)i;
    }
}

struct kat_input {
    uint8_t seed[KAT_SEED_BYTES];
    uint8_t *message;
    size_t message_bytes;
};

/* Give a record its message, in buffers whose guard bytes fit that length. */
static void take_message(const struct kat_input *input, struct arguments *args) {
    const struct primitive *primitive = scheme_primitive();
    arguments_check_guards(args, "an operation");
    primitive->set_message_bytes(input->message_bytes);
    arguments_allocate_guarded(args, ~key_pair_buffers());
    memcpy(args->buffers[primitive->message], input->message, input->message_bytes);
}

/* The kat command follows NIST's procedure: the generator yields a seed for each record, and for a
 * signature an ever longer message. It is then restarted from each seed in turn. */
void command_kat(void) {
    void (*const reseed)(const uint8_t *) = strcmp(option_text("generator", "drbg"), "shake") == 0
                                                ? generator_use_shake
                                                : generator_use_drbg;
    const struct primitive *primitive = scheme_primitive();
    const size_t count = option_number("count", 1);
    uint8_t entropy[KAT_SEED_BYTES];
    struct kat_input *inputs = buffer_new(count * sizeof *inputs);
    read_entropy(entropy);
    reseed(entropy);
    for (size_t i = 0; i < count; i++) {
        generator(inputs[i].seed, KAT_SEED_BYTES);
        if (primitive->set_message_bytes != NULL) {
            inputs[i].message_bytes = KAT_MESSAGE_STEP * (i + 1);
            inputs[i].message = buffer_new(inputs[i].message_bytes);
            generator(inputs[i].message, inputs[i].message_bytes);
        }
    }

    const struct operation *round_trip = operation_named(primitive->round_trip);
    struct arguments args = {0};
    arguments_allocate_guarded(&args, ALL_BUFFERS);
    for (size_t i = 0; i < count; i++) {
        reseed(inputs[i].seed);
        run_guarded(key_generation(), &args, i == 0);
        if (inputs[i].message != NULL) {
            take_message(&inputs[i], &args);
        } else {
            round_trip->prepare(&args);
        }
        run_guarded(round_trip, &args, i == 0);
        if (args.status != 0) {
            operation_check(round_trip, &args);
        }
        fprintf(results, "%scount = %zu\n", i ? "\n" : "", i);
        print_field("seed", inputs[i].seed, KAT_SEED_BYTES);
        print_buffers(primitive, &args);
        check_guarded(round_trip, &args, i == 0);
    }
    arguments_check_guards(&args, "an operation");
}
