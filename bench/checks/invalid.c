/* Ciphertexts and signatures that are far from valid. None may crash a scheme, no such signature
 * may verify, and all implementations of a scheme must give the same results. */
#include <inttypes.h>
#include <string.h>

#include "checks/alterations.h"
#include "checks/faults.h"
#include "checks/steps.h"
#include "core/arguments.h"
#include "core/inputs.h"
#include "core/operations.h"
#include "runner.h"
#include "scheme.h"

enum { LEAST_RANDOM = 4, MOST_RANDOM = 256, DIGESTED_ALTERATIONS = 16 };

struct trial {
    const struct operation *operation;
    const struct arguments *valid;
    struct arguments args;
    uint8_t *input;
    size_t length;
    uint64_t digest;
    size_t digested;
};

static uint8_t *valid_input(struct trial *trial) {
    copy_arguments(&trial->args, trial->valid, trial->operation->reads);
    return trial->input;
}

static void run(struct trial *trial, bool is_digested) {
    trial->operation->run(&trial->args);
    if (is_digested) {
        trial->digest = digest_result(trial->digest, trial->operation, &trial->args);
        trial->digested++;
    }
}

static bool begin(const struct trial *trial, const char *kind, char subject[static 64]) {
    const struct primitive *primitive = scheme_primitive();
    snprintf(subject, 64, "%s %s", kind, primitive->buffers[primitive->received].title);
    return step_begin("crashes", trial->operation->name, subject);
}

static void refuse(const struct trial *trial, const char *subject) {
    if (kembench_is_sign && trial->args.status == 0) {
        char text[96];
        snprintf(text, sizeof text, "verify accepts %s", subject);
        step_found("wrong", trial->operation->name, text);
    }
}

static void end(const struct trial *trial, size_t count) {
    arguments_check_guards(&trial->args, trial->operation->name);
    step_count("invalid_inputs", count);
}

static void try_constant(struct trial *trial, uint8_t byte, const char *kind) {
    char subject[64];
    if (begin(trial, kind, subject)) {
        memset(valid_input(trial), byte, trial->length);
        run(trial, true);
        refuse(trial, subject);
        end(trial, 1);
    }
}

static void try_random(struct trial *trial) {
    char subject[64];
    if (!begin(trial, "a random", subject)) {
        return;
    }
    const struct allowance allowance = allowance_of(0.25, LEAST_RANDOM);
    size_t done = 0;
    for (; done < MOST_RANDOM && allowance_lasts(allowance, done); done++) {
        steps_reseed(100 + (unsigned)done);
        input_spoil_end(valid_input(trial), trial->length, done);
        run(trial, done < LEAST_RANDOM);
        if (done % 4 == 0) {
            refuse(trial, subject);
        }
    }
    end(trial, done);
}

static void try_altered(struct trial *trial) {
    char subject[64];
    struct alterations alterations = alterations_start(trial->length, 1, 0);
    if (begin(trial, "an altered", subject)) {
        while (alterations.count < DIGESTED_ALTERATIONS &&
               alterations_next(&alterations, valid_input(trial))) {
            run(trial, true);
        }
        end(trial, 0);
    }
}

static void print_digest(const char *name, uint64_t digest) {
    fprintf(results, ",\"%s\":\"%08" PRIx32 "%08" PRIx32 "\"", name, (uint32_t)(digest >> 32),
            (uint32_t)digest);
}

void check_invalid_inputs(const struct operation *operation, const struct arguments *valid) {
    const struct primitive *primitive = scheme_primitive();
    struct trial trial = {
        .operation = operation,
        .valid = valid,
        .length = bytes_in_use(valid, primitive->received),
        .digest = EMPTY_DIGEST,
    };
    arguments_allocate_guarded(&trial.args, ALL_BUFFERS);
    trial.input = trial.args.buffers[primitive->received];
    try_constant(&trial, 0, "an all-zero");
    try_constant(&trial, 0xFF, "an all-one");
    try_random(&trial);
    try_altered(&trial);
    step_end();
    if (trial.digested == 2 + LEAST_RANDOM + DIGESTED_ALTERATIONS) {
        uint64_t inputs = EMPTY_DIGEST;
        for (size_t i = 0; primitive->buffers[i].name; i++) {
            if (primitive->kat_fields & BUFFER(i)) {
                inputs = digest_more(inputs, valid->buffers[i], bytes_in_use(valid, i));
            }
        }
        fprintf(results, "{\"operation\":\"%s\"", operation->name);
        print_digest("inputs", inputs);
        print_digest("results", trial.digest);
        fputs("}\n", results);
    }
}
