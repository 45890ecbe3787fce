/* The commands that show a binary to be correct: info, kat and check. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "buffer.h"
#include "generator.h"
#include "operations.h"
#include "platform.h"
#include "runner.h"
#include "scheme.h"

enum { TRIPS_BETWEEN_OTHER_OPERATIONS = 64, WALL_TIME_FACTOR = 4 };

static double larger(double a, double b) {
    return a > b ? a : b;
}

void command_info(void) {
    fprintf(results, "{\"pk\":%zu,\"sk\":%zu,\"ct\":%zu,\"ss\":%zu,\"message\":%zu}\n",
            kembench_sizes.pk, kembench_sizes.sk, kembench_sizes.ct, kembench_sizes.ss,
            kembench_sizes.message);
}

static void print_field(const char *name, const uint8_t *bytes, size_t length) {
    fprintf(results, "%s = ", name);
    for (size_t i = 0; i < length; i++) {
        putc("0123456789ABCDEF"[bytes[i] >> 4], results);
        putc("0123456789ABCDEF"[bytes[i] & 15], results);
    }
    putc('\n', results);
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

/* A scan of the guard bytes takes longer than most operations. So only the first calls have one
 * each, which names the operation. A later overrun leaves its mark for the scan at the end. */
static void run_guarded(const struct operation *operation, struct slot *slot, bool scan) {
    operation->run(slot);
    if (scan) {
        slot_check_guards(slot, operation->name);
    }
}

static void check_guarded(const struct operation *operation, struct slot *slot, bool scan) {
    operation_check(operation, slot);
    if (scan) {
        slot_check_guards(slot, "decapsulation or decryption");
    }
}

/* NIST's procedure: one generator yields a seed for each record, which starts another. */
void command_kat(void) {
    void (*const reseed)(const uint8_t *) = strcmp(option_text("generator", "drbg"), "shake") == 0
                                                ? generator_use_shake
                                                : generator_use_drbg;
    const size_t count = option_number("count", 1);
    uint8_t entropy[KAT_SEED_BYTES];
    uint8_t(*seeds)[KAT_SEED_BYTES] = buffer_new(count * KAT_SEED_BYTES);
    read_entropy(entropy);
    reseed(entropy);
    for (size_t i = 0; i < count; i++) {
        generator(seeds[i], KAT_SEED_BYTES);
    }

    struct slot slot;
    slot_init_guarded(&slot);
    for (size_t i = 0; i < count; i++) {
        reseed(seeds[i]);
        run_guarded(operation_named("keygen"), &slot, i == 0);
        run_guarded(operation_named("encaps"), &slot, i == 0);
        fprintf(results, "%scount = %zu\n", i ? "\n" : "", i);
        print_field("seed", seeds[i], KAT_SEED_BYTES);
        print_field("pk", slot.pk, kembench_sizes.pk);
        print_field("sk", slot.sk, kembench_sizes.sk);
        print_field("ct", slot.ct, kembench_sizes.ct);
        print_field("ss", slot.sent, kembench_sizes.ss);
        check_guarded(operation_named("encaps"), &slot, i == 0);
    }
    slot_check_guards(&slot, "an operation");
}

/* Every operation that is named with =1, each on inputs of its own. */
static void check_operations(struct slot *slot, bool scan) {
    for (const struct operation *operation = operations + 1; operation->name; operation++) {
        if (option_number(operation->name, 0)) {
            operation->prepare(slot);
            run_guarded(operation, slot, scan);
            check_guarded(operation, slot, scan);
        }
    }
}

/* Seconds of processor time since the last call, so that a busy machine checks no less. A quarter
 * of the wall time counts if that is more, so that a scheme which sleeps still ends. */
static double lap(void) {
    static double last_used, last_wall;
    struct timespec now;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    const double used = (double)now.tv_sec + (double)now.tv_nsec / 1e9;
    const double wall = (double)platform_nanoseconds() / 1e9;
    const double seconds = larger(used - last_used, (wall - last_wall) / WALL_TIME_FACTOR);
    last_used = used;
    last_wall = wall;
    return seconds;
}

struct tally {
    uint64_t count;
    double seconds;
};

/* Key generation gets the time that the round trips will leave over, and at least a quarter of the
 * allowance. It is spread evenly, so that every key pair has as many round trips. */
static bool can_afford_key(struct tally keys, struct tally trips, uint64_t goal, double allowance) {
    const double done = larger((double)trips.count / (double)goal, trips.seconds / allowance);
    return keys.seconds <= larger(done * allowance - trips.seconds, done * allowance / 4);
}

/* Round trips: an encapsulation with fresh random bytes, and its decapsulation. It makes `count` of
 * them, or stops once they have taken `ms`. The first `least` are made however long they take, each
 * with a new key pair and with the other operations. */
void command_check(void) {
    const struct operation *encaps = operation_named("encaps");
    const uint64_t goal = option_number("count", 1), least = option_number("least", 1);
    const double allowance = (double)option_number("ms", 2000) / 1000;
    struct tally keys = {0}, trips = {0};
    struct slot slot;
    slot_init_guarded(&slot);
    while (trips.count < least || (trips.count < goal && trips.seconds < allowance)) {
        const bool is_early = trips.count < least;
        lap();
        if (is_early || can_afford_key(keys, trips, goal, allowance)) {
            run_guarded(operations, &slot, is_early);
            if (slot.status != 0) {
                operation_check(operations, &slot);
            }
            keys = (struct tally){keys.count + 1, keys.seconds + lap()};
        }
        encaps->run(&slot);
        const bool agree = encaps->is_right(&slot);
        trips = (struct tally){trips.count + 1, trips.seconds + lap()};
        if (!agree) {
            slot_check_guards(&slot, "an operation");
            fail(FAILED_MISMATCH, "round trip %" PRIu64 ", with key pair %" PRIu64 ": %s",
                 trips.count, keys.count,
                 slot.status ? "a call did not return 0" : "the two shared secrets differ");
        }
        if (is_early || trips.count % TRIPS_BETWEEN_OTHER_OPERATIONS == 0) {
            check_operations(&slot, is_early);
        }
    }
    slot_check_guards(&slot, "an operation");
    fprintf(results, "{\"round_trips\":%" PRIu64 ",\"key_pairs\":%" PRIu64 "}\n", trips.count,
            keys.count);
}
