/* The audit command, which runs under Valgrind's memcheck. Memcheck reports each branch and address
 * that depends on undefined bytes. With the secrets marked as undefined, it reports those that
 * depend on a secret.
 *
 * These options hold addresses in the program's file:
 *   anchor=     that of kembench_profiled
 *   divisions=  for each division to watch: its address, its length, and whether it is relative
 *   functions=  those of the functions that the scheme calls
 * division_count= and function_count= give the lengths of the two lists. */
#include <inttypes.h>
#include <stdarg.h>

#include "breakpoints.h"
#include "generator.h"
#include "profiling.h"
#include "requests.h"
#include "runner.h"
#include "secrets.h"

static generator_fn *plain_generator;

static void mark_secret(uint8_t *start, size_t size) {
    valgrind_request(MARK_UNDEFINED, (uintptr_t)start, size, 0);
}

static int secret_generator(uint8_t *out, size_t length) {
    const int status = plain_generator(out, length);
    mark_secret(out, length);
    return status;
}

static const struct division *divisions[MOST_BREAKPOINTS];
static size_t division_count;
static uint64_t numbers[3 * MOST_BREAKPOINTS];

/* The call that is being audited, if it has a public output, and where its stack begins. */
static const struct operation *current;
static struct arguments *current_args;
static uint8_t *stack_top;

/* Read the option NAME=, whose length the option COUNT= gives in entries of `width` numbers. */
static size_t read_list(const char *name, const char *count_name, size_t width) {
    const size_t count = (size_t)option_number(count_name, 0);
    if (count > MOST_BREAKPOINTS) {
        fail(FAILED_USAGE, "the audit has room for %d breakpoints", MOST_BREAKPOINTS);
    }
    option_numbers(name, numbers, count * width);
    return count;
}

static uintptr_t in_process(uint64_t address) {
    return (uintptr_t)kembench_profiled + (uintptr_t)(address - option_number("anchor", 0));
}

static void watch_divisions(void) {
    division_count = read_list("divisions", "division_count", 3);
    for (size_t i = 0; i < division_count; i++) {
        const uint64_t *each = &numbers[3 * i];
        divisions[i] = breakpoints_watch_division(in_process(each[0]), each[1], each[2]);
    }
}

static void print_divisions(void) {
    for (size_t i = 0; i < division_count; i++) {
        fprintf(results, "{\"copy\":%" PRIuPTR ",\"reached\":%d}\n", divisions[i]->copy,
                divisions[i]->was_reached);
    }
}

static void mark_public(uint8_t *start, size_t size) {
    valgrind_request(MARK_DEFINED, (uintptr_t)start, size, 0);
}

static void declassify(uint8_t *stack) {
    if (current == NULL) {
        return;
    }
    const struct buffer *buffers = scheme_primitive()->buffers;
    valgrind_request(CHANGE_SILENCED_DEPTH, 1, 0, 0);
    secrets_find_public(stack, (size_t)(stack_top - stack), mark_public);
    for (size_t i = 0; buffers[i].name; i++) {
        if (current->writes & BUFFER(i)) {
            secrets_find_public(current_args->buffers[i], *buffers[i].size, mark_public);
        }
    }
    valgrind_request(CHANGE_SILENCED_DEPTH, UINTPTR_MAX, 0, 0);
}

/* What ends up in a public output is public, such as the seed of a matrix in the public key. A
 * first call, without secrets, shows what that will be. Returns false if there is no such output.
 */
static bool learn_public_output(struct prepared *prepared) {
    const struct operation *operation = prepared->operation;
    struct arguments *args = &prepared->args;
    const struct buffer *buffers = scheme_primitive()->buffers;
    for (size_t i = 0; buffers[i].name; i++) {
        if ((operation->writes & BUFFER(i)) && !buffers[i].is_secret && !buffers[i].is_recovered) {
            operation->run(args);
            input_seed(operation, prepared->input.number);
            secrets_set_public(args->buffers[i], *buffers[i].size);
            return true;
        }
    }
    return false;
}

/* Copies of the public output are looked for whenever a function is entered for the first time, so
 * nothing needs to be known of how the scheme derives them. */
static void start_declassifying(const struct operation *operation, struct arguments *args) {
    const size_t count = read_list("functions", "function_count", 1);
    for (size_t i = 0; i < count; i++) {
        breakpoints_stop_once(in_process(numbers[i]), declassify);
    }
    current = operation;
    current_args = args;
}

static void print_to_log(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    valgrind_request(PRINT_WITH_ARGUMENTS, (uintptr_t)format, (uintptr_t)&arguments, 0);
    va_end(arguments);
}

static void audit(struct prepared *prepared) {
    const struct operation *operation = prepared->operation;
    struct arguments *args = &prepared->args;
    const bool has_public_output = learn_public_output(prepared);
    secrets_each(operation, args, mark_secret);
    stack_top = __builtin_frame_address(0);
    if (has_public_output) {
        start_declassifying(operation, args);
    }
    plain_generator = generator;
    generator = secret_generator;
    print_to_log("%s\n", operation->name);
    kembench_profiled(operation, args);
    current = NULL;
}

void command_audit(void) {
    /* Without memcheck there would be no findings, so check that it is running. */
    uint8_t mark = 0, undefined = 0;
    mark_secret(&mark, 1);
    const uintptr_t answer =
        valgrind_request(COPY_VALIDITY, (uintptr_t)&mark, (uintptr_t)&undefined, 1);
    if (answer != 1 || undefined == 0) {
        fail(FAILED_USAGE, "audit must run under Valgrind's memcheck");
    }
    watch_divisions();
    each_prepared(audit, false);
    print_divisions();
}
