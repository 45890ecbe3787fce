/* The commands that show a binary to be correct: kat and check. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "checks/steps.h"
#include "core/arguments.h"
#include "core/buffer.h"
#include "core/operations.h"
#include "generator.h"
#include "runner.h"

enum { TRIPS_BETWEEN_OTHER_OPERATIONS = 64, KAT_MESSAGE_STEP = 33 };

static double larger(double a, double b) {
    return a > b ? a : b;
}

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
        entropy[i] =
            hex ? (uint8_t)strtoul((char[]){hex[2 * i], hex[2 * i + 1], 0}, NULL, 16) : (uint8_t)i;
    }
}

/* A scan of the guard bytes takes longer than most operations. So only the first calls are each
 * followed by a scan, which can name the operation at fault. A later overrun is found by the scan
 * at the end. */
static void run_guarded(const struct operation *operation, struct arguments *args, bool scan) {
    operation->run(args);
    if (scan) {
        arguments_check_guards(args, operation->name);
    }
}

static void check_guarded(const struct operation *operation, struct arguments *args, bool scan) {
    operation_check(operation, args);
    if (scan && operation->checked_by != NULL) {
        arguments_check_guards(args, operation->checked_by);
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

/* Run and check each operation that the options name with =1, on new inputs and the same key pair.
 */
static void check_operations(struct arguments *args, bool scan) {
    for (const struct operation *operation = scheme_operations(); operation->name; operation++) {
        if (operation != key_generation() && option_number(operation->name, 0)) {
            operation->prepare(args);
            run_guarded(operation, args, scan);
            check_guarded(operation, args, scan);
        }
    }
}

/* Seconds since the last call. */
static double seconds_elapsed(void) {
    static double last;
    const double before = last;
    last = steps_seconds();
    return last - before;
}

struct tally {
    uint64_t count;
    double seconds;
};

/* Key generation gets the time that the round trips will leave over, and at least a quarter of the
 * allowance. That time is spread evenly, so that all key pairs get about as many round trips. */
static bool can_afford_key(struct tally keys, struct tally trips, uint64_t goal, double allowance) {
    const double done = larger((double)trips.count / (double)goal, trips.seconds / allowance);
    return keys.seconds <= larger(done * allowance - trips.seconds, done * allowance / 4);
}

/* The check command makes round trips, such as an encapsulation with fresh random bytes and its
 * decapsulation. It makes count= of them, or stops once they have taken ms=. The first least= are
 * made however long they take, each with a new key pair and the other operations.
 * The answer has the sum and the sum of squares of the round trips' output_length. */
void command_check(void) {
    const struct operation *round_trip = operation_named(scheme_primitive()->round_trip);
    const uint64_t goal = option_number("count", 1), least = option_number("least", 1);
    const double allowance = (double)option_number("ms", 2000) / 1000;
    struct tally keys = {0}, trips = {0};
    uint64_t lengths = 0, squares = 0;
    struct arguments args = {0};
    arguments_allocate_guarded(&args, ALL_BUFFERS);
    while (trips.count < least || (trips.count < goal && trips.seconds < allowance)) {
        const bool is_early = trips.count < least;
        seconds_elapsed();
        if (is_early || can_afford_key(keys, trips, goal, allowance)) {
            run_guarded(key_generation(), &args, is_early);
            if (args.status != 0) {
                operation_check(key_generation(), &args);
            }
            keys = (struct tally){keys.count + 1, keys.seconds + seconds_elapsed()};
        }
        round_trip->prepare(&args);
        round_trip->run(&args);
        const bool agree = round_trip->is_right(&args);
        trips = (struct tally){trips.count + 1, trips.seconds + seconds_elapsed()};
        if (!agree) {
            arguments_check_guards(&args, "an operation");
            fail(FAILED_MISMATCH, "round trip %" PRIu64 ", with key pair %" PRIu64 ": %s",
                 trips.count, keys.count,
                 args.status ? "a call did not return 0" : round_trip->mismatch);
        }
        lengths += args.output_length;
        squares += (uint64_t)args.output_length * args.output_length;
        if (is_early || trips.count % TRIPS_BETWEEN_OTHER_OPERATIONS == 0) {
            check_operations(&args, is_early);
        }
    }
    arguments_check_guards(&args, "an operation");
    fprintf(results,
            "{\"round_trips\":%" PRIu64 ",\"key_pairs\":%" PRIu64 ",\"lengths\":%" PRIu64
            ",\"squares\":%" PRIu64 "}\n",
            trips.count, keys.count, lengths, squares);
}
