/* The outputs command: a digest of what each operation gives for fixed random bytes. Stored runs
 * are compared by these, so the seeds and the order of the calls must never change. */
#include "core/arguments.h"
#include "core/operations.h"
#include "fips202.h"
#include "generator.h"
#include "runner.h"

enum { DIGEST_BYTES = 32, PRINTED_BYTES = 8 };

static void print_digest(const struct operation *operation, const struct arguments *args) {
    const struct buffer *buffers = scheme_primitive()->buffers;
    uint8_t each[MOST_BUFFERS][DIGEST_BYTES] = {{0}}, all[DIGEST_BYTES];
    size_t count = 0;
    for (size_t i = 0; buffers[i].name; i++) {
        if (operation->writes & BUFFER(i)) {
            const size_t size = buffers[i].length ? buffers[i].length(args) : *buffers[i].size;
            sha3_256(each[count++], args->buffers[i], size);
        }
    }
    sha3_256(all, (const uint8_t *)each, count * DIGEST_BYTES);
    fprintf(results, "%s\"%s\":\"", operation == key_generation() ? "" : ",", operation->name);
    for (size_t i = 0; i < PRINTED_BYTES; i++) {
        fprintf(results, "%02x", all[i]);
    }
    fputc('"', results);
}

void command_outputs(void) {
    struct arguments args = {0};
    arguments_allocate(&args, ALL_BUFFERS);
    fputc('{', results);
    for (const struct operation *operation = scheme_operations(); operation->name; operation++) {
        if (operation->writes && option_number(operation->name, operation == key_generation())) {
            generator_use_fast(operation == key_generation() ? 1 : 2);
            operation->prepare(&args);
            operation->run(&args);
            print_digest(operation, &args);
        }
    }
    fputs("}\n", results);
}
