/* The commands offer and accept, by which two implementations of one scheme check each other. One
 * runner saves calls of its operations in the files of store=, and the other checks them. */
#include <string.h>

#include "core/arguments.h"
#include "core/buffer.h"
#include "core/operations.h"
#include "runner.h"

/* Each operation that the options name with =1 has a file of count= calls. */
static void each_file(void (*visit)(const struct operation *, const char *, struct arguments *,
                                    size_t, buffer_set)) {
    const size_t count = option_number("count", 1);
    struct arguments *calls = buffer_new(count * sizeof *calls);
    for (size_t i = 0; i < count; i++) {
        arguments_allocate(&calls[i], ALL_BUFFERS);
    }
    for (const struct operation *operation = scheme_operations(); operation->name; operation++) {
        if (option_number(operation->name, 0)) {
            char path[4096];
            snprintf(path, sizeof path, "%s.%s", option_text("store", "calls"), operation->name);
            visit(operation, path, calls, count,
                  scheme_primitive()->kat_fields | operation->writes);
        }
    }
}

static void offer(const struct operation *operation, const char *path, struct arguments *calls,
                  size_t count, buffer_set saved) {
    for (struct arguments *args = calls; args < calls + count; args++) {
        key_generation()->run(args);
        operation->prepare(args);
        operation->run(args);
    }
    arguments_save(path, calls, count, saved);
}

/* An operation that draws no random bytes must give the very outputs that were offered. This also
 * covers the secret of an implicit rejection, which no round trip can check. */
static void repeat(const struct operation *operation, struct arguments *args) {
    const struct buffer *buffers = scheme_primitive()->buffers;
    const struct arguments offered = *args;
    arguments_allocate(args, operation->writes);
    operation->run(args);
    for (size_t i = 0; buffers[i].name; i++) {
        if (memcmp(args->buffers[i], offered.buffers[i], *buffers[i].size) != 0) {
            fail(FAILED_MISMATCH, "%s gives another %s", operation->name, buffers[i].title);
        }
    }
}

static void accept_calls(const struct operation *operation, const char *path,
                         struct arguments *calls, size_t count, buffer_set saved) {
    if (!arguments_load(path, calls, count, saved)) {
        fail(FAILED_MISMATCH, "the calls of %s do not have the same sizes", operation->name);
    }
    for (struct arguments *args = calls; args < calls + count; args++) {
        args->status = 0;
        if (operation->checked_by != NULL) {
            operation_check(operation, args); /* The other's outputs, */
            operation->run(args);             /* and then ours, on the other's keys. */
        } else {
            repeat(operation, args);
        }
        operation_check(operation, args);
    }
}

void command_offer(void) {
    each_file(offer);
}

void command_accept(void) {
    each_file(accept_calls);
}
