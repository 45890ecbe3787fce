/* The function command: time batches of batch= calls of one inner function, as the operation
 * `function` of calls.h. Every second batch starts only after later= calls.
 *
 * This file is not part of the ordinary runner. It is linked into a runner of its own for each
 * function, with the source that scripts/kembench/measure/functions/source.py writes. */
#include "function/function.h"
#include "runner.h"
#include "timing/calls.h"

static struct measurement *timed; /* Null while the function warms up. */

static unsigned long calls_before; /* Untimed, between the set-up and the batch. */

unsigned long kembench_next_calls(void) {
    static enum { SET_UP, READY, RUNNING } state;
    if (state == RUNNING) {
        if (timed != NULL) {
            measurement_stop(timed);
        }
        state = SET_UP;
        return 0;
    }
    if (state == SET_UP && calls_before > 0) {
        state = READY;
        return calls_before;
    }
    const unsigned long calls = (unsigned long)option_number("batch", 1);
    state = RUNNING;
    if (timed != NULL) {
        measurement_await(timed); /* The set-up has run since the last probes. */
        measurement_start();
    }
    return calls;
}

static void time_batches(struct job *job) {
    for (size_t i = 0; i < job->measured.count; i++) {
        struct call *call = &job->measured.each[i];
        call_begin(job, call);
        timed = &call->measurement;
        calls_before = i % 2 ? (unsigned long)option_number("later", 0) : 0;
        kembench_function();
        timed = NULL;
        calls_before = 0;
    }
}

static void prepare_nothing(struct arguments *args) {
    (void)args;
}

static void run_function(struct arguments *args) {
    (void)args;
    kembench_function();
}

static bool always_right(struct arguments *args) {
    (void)args;
    return true;
}

void command_function(void) {
    static const struct operation function[] = {
        {"function", .prepare = prepare_nothing, .run = run_function, .is_right = always_right},
        {0},
    };
    jobs_run_on(function, time_batches, job_check_and_print);
}
