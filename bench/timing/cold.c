/* The cold command: the time command, with the caches emptied before each call. */
#include "caches.h"
#include "runner.h"
#include "timing/calls.h"

static void do_nothing(void *unused) {
    (void)unused;
}

/* The eviction takes the probes and the stopwatch too. A measurement of nothing brings them back,
 * and none of the scheme. */
static void time_cold_calls(struct job *job) {
    for (size_t i = 0; i < job->measured.count; i++) {
        struct call *call = &job->measured.each[i];
        call_begin(job, call);
        caches_evict();
        measurement_take(&call->measurement, do_nothing, NULL);
        measurement_await(&call->measurement);
        measurement_take(&call->measurement, call_run, call);
    }
}

void command_cold(void) {
    jobs_run(time_cold_calls, job_check_and_print);
}
