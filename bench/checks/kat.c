/* The kat command, which prints known-answer records. */
#include <stdlib.h>
#include <string.h>

#include "checks/guarded.h"
#include "core/arguments.h"
#include "core/buffer.h"
#include "core/operations.h"
#include "generator.h"
#include "runner.h"
#include "scheme.h"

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

struct kat_input {
    uint8_t *seed, *message;
    size_t seed_bytes, message_bytes;
};

/* Give a record its message, in buffers whose guard bytes fit that length. */
static void take_message(const struct kat_input *input, struct arguments *args) {
    const struct primitive *primitive = scheme_primitive();
    arguments_check_guards(args, "an operation");
    primitive->set_message_bytes(input->message_bytes);
    arguments_allocate_guarded(args, ~key_pair_buffers());
    memcpy(args->buffers[primitive->message], input->message, input->message_bytes);
}

static void reseed(const uint8_t *seed, size_t length) {
    if (option_text("own_seed", NULL) != NULL && kembench_reseed != NULL) {
        kembench_reseed(seed, length);
    } else if (length != KAT_SEED_BYTES) {
        fail(FAILED_USAGE, "a seed takes %d bytes in hexadecimal", KAT_SEED_BYTES);
    } else {
        generator_use_named(option_text("generator", "drbg"), seed);
    }
}

/* NIST's procedure: the generator yields a seed for each record, and for a signature an ever longer
 * message. */
static void draw_inputs(struct kat_input *inputs, size_t count) {
    size_t length = 0;
    uint8_t *entropy = option_bytes("entropy", KAT_SEED_BYTES, &length);
    for (const bool is_given = length > 0; !is_given && length < KAT_SEED_BYTES; length++) {
        entropy[length] = (uint8_t)length;
    }
    reseed(entropy, length);
    for (size_t i = 0; i < count; i++) {
        inputs[i].seed = buffer_new(inputs[i].seed_bytes = KAT_SEED_BYTES);
        generator(inputs[i].seed, KAT_SEED_BYTES);
        if (scheme_primitive()->set_message_bytes != NULL) {
            inputs[i].message_bytes = KAT_MESSAGE_STEP * (i + 1);
            inputs[i].message = buffer_new(inputs[i].message_bytes);
            generator(inputs[i].message, inputs[i].message_bytes);
        }
    }
}

/* The generator is restarted for each record. own_seed= and message= give one record's inputs, for
 * the generator that came with the scheme. */
void command_kat(void) {
    const struct primitive *primitive = scheme_primitive();
    const size_t count = option_number("count", 1);
    struct kat_input *inputs = buffer_new(count * sizeof *inputs);
    if (option_text("own_seed", NULL) == NULL) {
        draw_inputs(inputs, count);
    } else {
        inputs->seed = option_bytes("own_seed", 1, &inputs->seed_bytes);
        if (primitive->set_message_bytes != NULL) {
            inputs->message = option_bytes("message", 1, &inputs->message_bytes);
        }
    }

    const struct operation *round_trip = operation_named(primitive->round_trip);
    struct arguments args = {0};
    arguments_allocate_guarded(&args, ALL_BUFFERS);
    for (size_t i = 0; i < count; i++) {
        reseed(inputs[i].seed, inputs[i].seed_bytes);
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
        print_field("seed", inputs[i].seed, inputs[i].seed_bytes);
        print_buffers(primitive, &args);
        check_guarded(round_trip, &args, i == 0);
    }
    arguments_check_guards(&args, "an operation");
}
