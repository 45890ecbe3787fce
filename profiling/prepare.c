#include "core/arguments.h"
#include "generator.h"
#include "profiling.h"
#include "runner.h"

static const char *file_of(const struct operation *operation) {
    static char path[4096];
    snprintf(path, sizeof path, "%s.%s", option_text("store", "inputs"), operation->name);
    return path;
}

void command_prepare(void) {
    struct arguments args = {0};
    arguments_allocate(&args, ALL_BUFFERS);
    key_generation()->run(&args);
    for (const struct operation *operation = scheme_operations(); operation->name; operation++) {
        if (option_number(operation->name, 0)) {
            operation->prepare(&args);
            arguments_save(file_of(operation), &args, 1, ALL_BUFFERS);
        }
    }
    fputs("{}\n", results);
}

void each_prepared(void (*visit)(const struct operation *, struct arguments *)) {
    struct arguments args = {0};
    arguments_allocate(&args, ALL_BUFFERS);
    for (const struct operation *operation = scheme_operations(); operation->name; operation++) {
        if (option_number(operation->name, 0)) {
            if (!arguments_load(file_of(operation), &args, 1, ALL_BUFFERS)) {
                fail(FAILED_USAGE, "cannot read %s: run prepare first", file_of(operation));
            }
            generator_use_fast(1);
            visit(operation, &args);
        }
    }
}
