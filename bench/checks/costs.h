/* How much the time of an operation varies with its input, as the round trips show it.
 *
 * They run on a machine that may be busy. So where two calls in a row differ by over a quarter,
 * both are made again in turns, and the difference counts only if it stays. Half the mean square of
 * these differences estimates the variance, whatever the machine's speed does meanwhile. */
#ifndef KEMBENCH_COSTS_H
#define KEMBENCH_COSTS_H

#include <stdbool.h>
#include <stdint.h>

/* In nanoseconds. */
struct duration {
    double wall;
    double running; /* Without the time for which the system ran something else. */
};

/* The caller sets the first three fields, and zeroes the others. */
struct costs {
    const char *name;
    /* Make the call that was last made with the first or the second of two sets of arguments. */
    void (*call)(unsigned set);
    double seconds_left; /* For making calls again. With none, nothing is timed. */

    struct duration last[2];
    uint64_t calls, pairs, confirmed;
    double total, squares, slowest;
    uint64_t unrepeated; /* Slow calls that were not slow again. */
    double unrepeated_excess;
};

void costs_call(struct costs *costs, unsigned set);

/* Compare the latest call of this set with that of the other. It may make both again. */
void costs_compare(struct costs *costs, unsigned set);

/* Print a member of a JSON object: the mean time, its standard deviation in thousandths of that,
 * and whether a slow call is slow again on the same input. It may make further calls. */
void costs_print(struct costs *costs);

#endif
