/* The faults command calls a scheme as a careless or hostile caller would. Each operation that the
 * options name with =1 is checked, and rejection=1 also asks whether a KEM rejects. */
#include "checks/faults.h"

#include <string.h>

#include "checks/steps.h"
#include "core/arguments.h"
#include "core/functions.h"
#include "core/operations.h"
#include "core/registers.h"
#include "runner.h"
#include "scheme.h"

size_t bytes_in_use(const struct arguments *args, size_t index) {
    const struct buffer *buffer = &scheme_primitive()->buffers[index];
    return buffer->length ? buffer->length(args) : *buffer->size;
}

void copy_arguments(struct arguments *to, const struct arguments *from, buffer_set set) {
    to->output_length = from->output_length;
    for (size_t i = 0; scheme_primitive()->buffers[i].name; i++) {
        if (set & BUFFER(i)) {
            memcpy(to->buffers[i], from->buffers[i], bytes_in_use(from, i));
        }
    }
}

uint64_t digest_result(uint64_t digest, const struct operation *operation,
                       const struct arguments *args) {
    const struct buffer *buffers = scheme_primitive()->buffers;
    digest = digest_more(digest, &(uint8_t){args->status != 0}, 1);
    for (size_t i = 0; args->status == 0 && buffers[i].name; i++) {
        if (operation->writes & BUFFER(i)) {
            const size_t used = bytes_in_use(args, i), recovered = args->recovered_length;
            const bool is_message = buffers[i].is_recovered && !strcmp(buffers[i].name, "message");
            digest = digest_more(digest, args->buffers[i],
                                 is_message && recovered < used ? recovered : used);
        }
    }
    return digest;
}

/* The two names are string constants, so their addresses identify them. */
static void report_register(const char *operation, const char *name) {
    static const char *reported[MOST_OPERATIONS * MOST_SAVED_REGISTERS][2];
    size_t i = 0;
    for (; reported[i][0] != NULL; i++) {
        if (reported[i][0] == operation && reported[i][1] == name) {
            return;
        }
    }
    reported[i][0] = operation;
    reported[i][1] = name;
    step_found("changes-registers", operation, name);
}

static void run_or_fail(const struct operation *operation, struct arguments *args, unsigned seed) {
    steps_reseed(seed);
    operation->prepare(args);
    operation->run(args);
    if (args->status != 0) {
        operation_check(operation, args);
    }
}

static bool is_chosen(const struct operation *operation) {
    return option_number(operation->name, 0) != 0;
}

void command_faults(void) {
    const struct primitive *primitive = scheme_primitive();
    struct arguments valid = {0}, other = {0};
    functions_on_changed_register = report_register;
    arguments_allocate(&valid, ALL_BUFFERS);
    arguments_allocate(&other, ALL_BUFFERS);
    run_or_fail(key_generation(), &valid, 1);
    run_or_fail(operation_named(primitive->round_trip), &valid, 2);
    if (option_number("digests_only", 0) == 0) {
        run_or_fail(key_generation(), &other, 3);
        const size_t key = public_key_index();
        if (memcmp(valid.buffers[key], other.buffers[key], bytes_in_use(&valid, key)) == 0) {
            step_found("wrong", "keygen", "two key pairs have the same public key");
            return;
        }
        for (const struct operation *each = scheme_operations(); each->name; each++) {
            if (is_chosen(each)) {
                check_placements(each, &valid);
            }
        }
        (kembench_is_sign ? check_forgeries : check_rejection)(&valid, &other);
    }
    for (const struct operation *each = scheme_operations(); each->name; each++) {
        if (is_chosen(each) && !each->rejection_of && each->reads & BUFFER(primitive->received)) {
            check_invalid_inputs(each, &valid);
        }
    }
    step_end();
}
