/* The calls that one process makes of each operation, for the commands that depend on time.
 *
 * Each operation is an option, NAME=input:key,input:key,... An input is a number that seeds
 * randombytes, together with input_seed=, and a key is an index into the file of keys.h. Any
 * process can therefore make the same call again. warm_up= lists the untimed calls likewise, and
 * NAME_warm_up=calls,nanoseconds says how many of them to make at least, and for how long. */
#ifndef KEMBENCH_CALLS_H
#define KEMBENCH_CALLS_H

#include "measurement.h"
#include "operations.h"

struct call {
    const struct operation *operation;
    struct slot slot;
    uint64_t input, key;
    struct measurement measurement;
};

struct calls {
    struct call *each;
    size_t count;
};

struct job {
    const struct operation *operation;
    struct calls measured, warm_up;
    uint64_t least_warm_ups, warm_up_nanoseconds, warm_ups_made;
};

/* Prepare a job for each operation that the options name. Then warm up and `measure` each, and
 * finally `report` each. Code, stack and buffers lie at other addresses for every seed=. */
void jobs_run(void (*measure)(struct job *), void (*report)(struct job *));

/* Wait for an undisturbed core and run the probes that precede `call`. The last call before it has
 * used another key. Whether a call starts is decided here, and so never by its cost. */
void call_begin(struct job *job, struct call *call);

/* Make the call. The argument is a struct call. */
void call_run(void *argument);

#endif
