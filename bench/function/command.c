/* The function command: time batches of batch= calls of one inner function, as the operation
 * `function` of calls.h.
 *
 * This file is not part of the ordinary runner. It is linked into a runner of its own for each
 * function, with the source that scripts/kembench/measure/functions/source.py writes. */
#include "function/function.h"
#include "runner.h"
#include "timing/calls.h"

static struct measurement *timed; /* Null while the function warms up. */

unsigned long kembench_batch_start(void) {
    const unsigned long calls = (unsigned long)option_number("batch", 1);
    if (timed != NULL) {
        measurement_await(timed); /* The set-up has run since the last probes. */
        measurement_start();
    }
    return calls;
}

void kembench_batch_stop(void) {
    if (timed != NULL) {
        measurement_stop(timed);
    }
}

static void time_batches(struct job *job) {
    for (size_t i = 0; i < job->measured.count; i++) {
        struct call *call = &job->measured.each[i];
        call_begin(job, call);
        timed = &call->measurement;
        kembench_function();
        timed = NULL;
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
