#include "checks/costs.h"

#include <inttypes.h>
#include <math.h>
#include <time.h>

#include "checks/steps.h"
#include "platform.h"
#include "runner.h"

enum {
    FIRST_COMPARED = 8, /* Earlier calls run on cold caches, or set something up. */
    ENOUGH_CONFIRMED = 8,
    LEAST_UNREPEATED = 6,
    CLOCK_NANOSECONDS = 200,
};

static double nanoseconds_running(void) {
    struct timespec now;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

static struct duration time_call(const struct costs *costs, unsigned set) {
    const double running = nanoseconds_running();
    const uint64_t start = platform_nanoseconds();
    costs->call(set);
    const double wall = (double)(platform_nanoseconds() - start);
    return (struct duration){wall, fmin(wall, nanoseconds_running() - running)};
}

static double time_again(struct costs *costs, unsigned set) {
    steps_made_progress();
    const struct duration taken = time_call(costs, set);
    costs->seconds_left -= fmax(taken.running, taken.wall / WALL_TIME_FACTOR) / 1e9;
    return taken.wall;
}

static bool is_slower(double first, double second) {
    return first > 1.25 * second + CLOCK_NANOSECONDS;
}

void costs_call(struct costs *costs, unsigned set) {
    if (costs->calls == 0 && costs->seconds_left <= 0) {
        costs->call(set);
    } else {
        costs->last[set] = time_call(costs, set);
    }
}

/* Returns whether the call of `set` stays slower than the other, and corrects their times. */
static bool stays_slower(struct costs *costs, unsigned set) {
    struct duration *slow = &costs->last[set], *fast = &costs->last[!set];
    double slow_again = slow->wall, fast_again = fast->wall;
    for (int left = slow->wall > 4 * fast->wall ? 2 : 4; left > 0; left--) {
        const double taken = time_again(costs, set);
        if (!is_slower(taken, fast_again)) {
            if (slow->running > 2 * fast->wall + CLOCK_NANOSECONDS) {
                costs->unrepeated++;
                costs->unrepeated_excess += slow->running - fast->wall;
            }
            *slow = *fast;
            return false;
        }
        fast_again = time_again(costs, !set);
        if (!is_slower(taken, fast_again)) { /* The machine has slowed down. */
            *slow = *fast = (struct duration){taken, 0};
            return false;
        }
        slow_again = fmin(slow_again, taken);
    }
    slow->wall = slow_again;
    costs->confirmed++;
    costs->slowest = fmax(costs->slowest, slow_again);
    return true;
}

void costs_compare(struct costs *costs, unsigned set) {
    if (costs->seconds_left <= 0) {
        return;
    }
    const unsigned slow = costs->last[1].wall > costs->last[0].wall;
    const struct duration *last = costs->last;
    if (costs->calls++ >= FIRST_COMPARED) {
        const bool is_known =
            costs->confirmed >= ENOUGH_CONFIRMED && !is_slower(last[slow].wall, costs->slowest);
        if (is_slower(last[slow].wall, last[!slow].wall) &&
            (is_known || stays_slower(costs, slow))) {
            costs->squares += pow(last[slow].wall - last[!slow].wall, 2);
        }
        costs->pairs++;
    }
    costs->total += last[set].wall;
}

/* How long a wait of this length takes. It is longer if the machine interrupts it. */
static double time_waiting(double nanoseconds) {
    const uint64_t start = platform_nanoseconds();
    double waited = 0;
    while (waited < nanoseconds) {
        waited = (double)(platform_nanoseconds() - start);
    }
    return waited;
}

/* A scheme's own randomness or state may make a call slow, and so may an interrupt. To tell which,
 * calls take turns with waits of the same length. Returns the share of the calls that the scheme
 * makes slow. */
static double share_of_unrepeated(struct costs *costs, double usual, double excess) {
    uint64_t made = 0, slow_calls = 0, slow_waits = 0;
    for (; made < costs->calls && costs->seconds_left > 0; made++) {
        slow_calls += time_again(costs, made % 2) > usual + excess / 2;
        slow_waits += time_waiting(usual) > usual + excess / 2;
    }
    return slow_calls >= LEAST_UNREPEATED + 4 * slow_waits ? (double)slow_calls / (double)made : 0;
}

void costs_print(struct costs *costs) {
    double mean = costs->total / fmax(1, (double)costs->calls), share = 0;
    double variance = costs->squares / fmax(1, 2 * (double)costs->pairs);
    if (costs->unrepeated >= LEAST_UNREPEATED && costs->unrepeated_excess > costs->total / 50) {
        const double excess = costs->unrepeated_excess / (double)costs->unrepeated;
        costs->seconds_left = fmax(costs->seconds_left, costs->unrepeated_excess / 1e9);
        share = share_of_unrepeated(costs, fmax(mean, costs->slowest), excess);
        mean += share * excess;
        variance += share * (1 - share) * excess * excess;
    }
    fprintf(results, "\"%s\":{\"nanoseconds\":%" PRIu64 ",\"spread\":%" PRIu64 ",\"repeats\":%d}",
            costs->name, (uint64_t)mean, (uint64_t)(1000 * sqrt(variance) / fmax(1, mean)),
            share == 0);
}
