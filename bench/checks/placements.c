/* An operation must give the same outputs wherever its buffers lie, and whatever the stack, new
 * blocks of heap and its output buffers held before. */
#include <string.h>

#include "checks/faults.h"
#include "checks/fence.h"
#include "checks/steps.h"
#include "core/arguments.h"
#include "core/operations.h"
#include "heap.h"
#include "runner.h"
#include "scheme.h"

enum { FILLED_STACK_BYTES = 1 << 20, SEED = 4 };
enum { STACK, HEAP, OUTPUTS, MEMORIES };

static const char *const memories[MEMORIES] = {"the stack", "the heap", "its output buffers"};

/* What a crash in each placement means. */
static const char *const kinds[PLACEMENTS] = {
    [UNALIGNED] = "needs-alignment",
    [AT_START] = "reads-before-buffer",
    [AT_END] = "reads-past-buffer",
    [READ_ONLY] = "writes-to-input",
};

struct call {
    enum placement placement;
    buffer_set placed; /* The other buffers are PLAIN. */
    uint8_t fill[MEMORIES];
};

struct trial {
    const struct operation *operation;
    struct arguments inputs;
    uint64_t expected;
    bool is_explained; /* Why its outputs differ has been reported. */
};

static struct fence fences[MOST_BUFFERS];

__attribute__((noinline, no_sanitize_address)) static void fill_stack(uint8_t byte) {
    volatile uintptr_t words[FILLED_STACK_BYTES / sizeof(uintptr_t)];
    for (size_t i = sizeof words / sizeof *words; i > 0; i--) {
        words[i - 1] = UINTPTR_MAX / 0xFF * byte;
    }
}

static uint64_t digest_of(const struct trial *trial, struct call call) {
    const struct operation *operation = trial->operation;
    const struct buffer *buffers = scheme_primitive()->buffers;
    struct arguments args = trial->inputs;
    enum placement placements[MOST_BUFFERS] = {PLAIN};
    for (size_t i = 0; buffers[i].name; i++) {
        const bool is_input = operation->reads & BUFFER(i);
        if (is_input || operation->writes & BUFFER(i)) {
            const size_t size = is_input ? bytes_in_use(&args, i) : *buffers[i].size;
            fences[i] = fences[i].start ? fences[i] : fence_new(*buffers[i].size);
            placements[i] = call.placed & BUFFER(i) ? call.placement : PLAIN;
            args.buffers[i] = fence_place(fences[i], placements[i], size);
            if (is_input) {
                memcpy(args.buffers[i], trial->inputs.buffers[i], size);
            } else {
                memset(args.buffers[i], call.fill[OUTPUTS], size);
            }
            fence_close(fences[i], placements[i]);
        }
    }
    steps_reseed(SEED);
    heap_fill_start(call.fill[HEAP]);
    fill_stack(call.fill[STACK]);
    operation->run(&args);
    heap_count_stop();
    for (size_t i = 0; buffers[i].name; i++) {
        fence_open(fences[i], placements[i]);
    }
    return digest_result(EMPTY_DIGEST, operation, &args);
}

/* Change one thing at a time, to learn why a call gave other outputs. A cause counts only if it
 * gives the same other outputs twice, and the plain call then gives the expected ones again. */
static bool is_cause(const struct trial *trial, struct call call) {
    const uint64_t digest = digest_of(trial, call);
    return digest != trial->expected && digest_of(trial, call) == digest &&
           digest_of(trial, (struct call){0}) == trial->expected;
}

static void explain(struct trial *trial, struct call call) {
    const char *name = trial->operation->name;
    trial->is_explained = true;
    for (size_t memory = 0; memory < MEMORIES; memory++) {
        struct call only = {0};
        only.fill[memory] = call.fill[memory];
        if (is_cause(trial, only)) {
            step_found("reads-unwritten-memory", name, memories[memory]);
            return;
        }
    }
    const bool is_placement = is_cause(trial, (struct call){call.placement, call.placed, {0}});
    step_found(is_placement ? "depends-on-address" : "varies", name, "");
}

/* Returns whether the step was taken. */
static bool try_call(struct trial *trial, struct call call, const char *subject) {
    if (!step_begin(kinds[call.placement], trial->operation->name, subject)) {
        return false;
    }
    if (digest_of(trial, call) != trial->expected && !trial->is_explained) {
        explain(trial, call);
    }
    step_count("placements", 1);
    return true;
}

/* All buffers are placed at once. Only if that crashed, and so was skipped, is each placed alone.
 */
static void try_placement(struct trial *trial, enum placement placement, buffer_set placed) {
    const struct buffer *buffers = scheme_primitive()->buffers;
    const bool has_passed = try_call(trial, (struct call){placement, placed, {0}}, "");
    for (size_t i = 0; buffers[i].name; i++) {
        if (placed & BUFFER(i) && has_passed) {
            step_skip();
        } else if (placed & BUFFER(i)) {
            try_call(trial, (struct call){placement, BUFFER(i), {0}}, buffers[i].title);
        }
    }
}

/* A crash here may come from a pointer or a length that was never written. */
static void try_fill(struct trial *trial, uint8_t byte) {
    if (step_begin("reads-unwritten-memory", trial->operation->name, "")) {
        const struct call call = {.fill = {byte, byte, byte}};
        if (digest_of(trial, call) != trial->expected && !trial->is_explained) {
            explain(trial, call);
        }
        step_count("fills", 1);
    }
}

void check_placements(const struct operation *operation, const struct arguments *valid) {
    static struct arguments inputs;
    if (inputs.buffers[0] == NULL) {
        arguments_allocate(&inputs, ALL_BUFFERS);
    }
    step_end();
    copy_arguments(&inputs, valid, ALL_BUFFERS);
    if (!kembench_is_sign) { /* A signature is there already, and may be slow to make. */
        steps_reseed(SEED + 1);
        operation->prepare(&inputs);
    }
    struct trial trial = {operation, inputs, 0, false};
    trial.expected = digest_of(&trial, (struct call){0});
    try_fill(&trial, 0xFF);
    for (enum placement placement = UNALIGNED; placement < PLACEMENTS; placement++) {
        const buffer_set placed =
            operation->reads | (placement == READ_ONLY ? 0 : operation->writes);
        if (placed != 0) {
            try_placement(&trial, placement, placed);
        }
    }
}
