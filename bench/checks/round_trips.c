/* The check command makes round trips, such as an encapsulation with fresh random bytes and its
 * decapsulation. It makes count= of them, or stops once they have taken ms=. The first least= are
 * made however long they take, each with a new key pair and the other operations.
 *
 * The answer has the sum and the sum of squares of the round trips' output_length. With costs=1 it
 * also has what costs.h finds of their three operations. */
#include <inttypes.h>
#include <math.h>

#include "checks/costs.h"
#include "checks/guarded.h"
#include "checks/steps.h"
#include "core/inputs.h"
#include "runner.h"

enum { TRIPS_BETWEEN_OTHER_OPERATIONS = 64 };
enum { KEYS, SENDING, RECEIVING, STAGES };

/* Round trips take turns between two sets of arguments, so that the last two can be made again. */
static struct trip {
    struct arguments args;
    struct input input;
    bool has_sent; /* With its present key pair. */
    bool agrees;
} trips[2];
static const struct operation *sender;

static void make_key(unsigned set) {
    input_seed(key_generation(), trips[set].input.key);
    key_generation()->run(&trips[set].args);
    trips[set].has_sent = false;
}

static void send(unsigned set) {
    input_seed(sender, trips[set].input.number);
    sender->run(&trips[set].args);
    trips[set].has_sent = true;
}

static void receive(unsigned set) {
    struct trip *trip = &trips[set];
    if (!trip->has_sent) {
        send(set);
    }
    trip->agrees = sender->is_right(&trip->args);
}

/* Run and check each operation that the options name with =1, on new inputs and the same key pair.
 * They may replace what was sent. */
static void check_operations(struct trip *trip, bool scan) {
    for (const struct operation *operation = scheme_operations(); operation->name; operation++) {
        if (operation != key_generation() && option_number(operation->name, 0)) {
            operation->prepare(&trip->args);
            run_guarded(operation, &trip->args, scan);
            check_guarded(operation, &trip->args, scan);
        }
    }
    trip->args.status = 0;
    trip->has_sent = false;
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
static bool can_afford_key(struct tally keys, struct tally made, uint64_t goal, double allowance) {
    const double done = fmax((double)made.count / (double)goal, made.seconds / allowance);
    return keys.seconds <= fmax(done * allowance - made.seconds, done * allowance / 4);
}

static void check_all_guards(void) {
    arguments_check_guards(&trips[0].args, "an operation");
    arguments_check_guards(&trips[1].args, "an operation");
}

static void renew_key(struct costs *costs, unsigned set, bool scan) {
    struct trip *trip = &trips[set];
    trip->input.key = trip->input.number;
    costs_call(costs, set);
    if (scan) {
        arguments_check_guards(&trip->args, key_generation()->name);
    }
    if (trip->args.status != 0) {
        operation_check(key_generation(), &trip->args);
    }
}

static void print_costs(struct costs *costs) {
    fputs(",\"costs\":{", results);
    for (size_t stage = 0; costs[KEYS].calls > 0 && stage < STAGES; stage++) {
        fputs(stage ? "," : "", results);
        costs_print(&costs[stage]);
    }
    fputs("}}\n", results);
}

void command_check(void) {
    sender = operation_named(scheme_primitive()->round_trip);
    const uint64_t goal = option_number("count", 1), least = option_number("least", 2);
    const double allowance = (double)option_number("ms", 2000) / 1000;
    /* Calls that are made again take nothing from the allowance. */
    const double again = (double)option_number("costs", 0) * fmax(allowance / 8, 0.02);
    struct costs costs[STAGES] = {
        {key_generation()->name, make_key, .seconds_left = again},
        {sender->name, send, .seconds_left = again},
        {sender->checked_by, receive, .seconds_left = again},
    };
    struct tally keys = {0}, made = {0};
    uint64_t lengths = 0, squares = 0;
    arguments_allocate_guarded(&trips[0].args, ALL_BUFFERS);
    arguments_allocate_guarded(&trips[1].args, ALL_BUFFERS);
    while (made.count < 2 || made.count < least ||
           (made.count < goal && made.seconds < allowance)) {
        const bool is_early = made.count < 2 || made.count < least;
        const unsigned set = made.count % 2;
        struct trip *trip = &trips[set];
        trip->input.number = (uint32_t)made.count;
        seconds_elapsed();
        if (is_early || can_afford_key(keys, made, goal, allowance)) {
            renew_key(&costs[KEYS], set, is_early);
            keys = (struct tally){keys.count + 1, keys.seconds + seconds_elapsed()};
            costs_compare(&costs[KEYS], set);
            seconds_elapsed();
        }
        input_prepare(sender, &trip->args, trip->input.number);
        costs_call(&costs[SENDING], set);
        costs_call(&costs[RECEIVING], set);
        made = (struct tally){made.count + 1, made.seconds + seconds_elapsed()};
        if (!trip->agrees) {
            check_all_guards();
            fail(FAILED_MISMATCH, "round trip %" PRIu64 ", with key pair %" PRIu64 ": %s",
                 made.count, keys.count,
                 trip->args.status ? "a call did not return 0" : sender->mismatch);
        }
        lengths += trip->args.output_length;
        squares += (uint64_t)trip->args.output_length * trip->args.output_length;
        costs_compare(&costs[SENDING], set);
        costs_compare(&costs[RECEIVING], set);
        if (is_early || made.count % TRIPS_BETWEEN_OTHER_OPERATIONS == 0) {
            check_operations(trip, is_early);
        }
    }
    check_all_guards();
    fprintf(results,
            "{\"round_trips\":%" PRIu64 ",\"key_pairs\":%" PRIu64 ",\"lengths\":%" PRIu64
            ",\"squares\":%" PRIu64,
            made.count, keys.count, lengths, squares);
    print_costs(costs);
}
