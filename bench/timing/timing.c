/* The time command: time each call of calls.h separately, with the probes before and after. */
#include <inttypes.h>

#include "core/arguments.h"
#include "runner.h"
#include "timing/calls.h"

static void time_calls(struct job *job) {
    for (size_t i = 0; i < job->measured.count; i++) {
        struct call *call = &job->measured.each[i];
        call_begin(job, call);
        measurement_take(&call->measurement, call_run, call);
    }
}

/* One line of JSON, with a row for each call. The digest of a call's buffers tells whether another
 * process really made the same call. */
void job_check_and_print(struct job *job) {
    fprintf(results, "{\"operation\":\"%s\",\"rows\":[", job->operation->name);
    for (size_t i = 0; i < job->measured.count; i++) {
        struct call *call = &job->measured.each[i];
        fprintf(results, "%s[%" PRIu64 ",%" PRIu64 ",%" PRIu32 ",", i ? "," : "", call->input,
                call->key, arguments_digest(&call->args));
        measurement_print(&call->measurement);
        fputc(']', results);
        /* A check that runs other operations is slow, so only the last call has it, and with
         * NAME_checked=0 none does. */
        const bool is_last =
            i + 1 == job->measured.count && operation_option(job->operation, "checked", 1);
        if (job->operation->checked_by == NULL || is_last || call->args.status != 0) {
            operation_check(job->operation, &call->args);
        }
    }
    fputs("]}\n", results);
}

void command_time(void) {
    jobs_run(time_calls, job_check_and_print);
}
