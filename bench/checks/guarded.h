/* Calls on buffers with guard bytes. A scan of those takes longer than most operations. So only the
 * first calls are each followed by a scan, which can name the operation at fault. A later overrun
 * is found by a scan at the end. */
#ifndef KEMBENCH_GUARDED_H
#define KEMBENCH_GUARDED_H

#include "core/arguments.h"
#include "core/operations.h"

static inline void run_guarded(const struct operation *operation, struct arguments *args,
                               bool scan) {
    operation->run(args);
    if (scan) {
        arguments_check_guards(args, operation->name);
    }
}

static inline void check_guarded(const struct operation *operation, struct arguments *args,
                                 bool scan) {
    operation_check(operation, args);
    if (scan && operation->checked_by != NULL) {
        arguments_check_guards(args, operation->checked_by);
    }
}

#endif
