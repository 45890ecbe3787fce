/* The vectors command makes the calls that the file of cases= lists, each as one step, and prints
 * what they give. scripts/kembench/measure/conformance/calls.py writes the file and judges them.
 *
 * A call is a series of fields, each a length of 4 bytes, low byte first, and then its bytes: the
 * operation's name, its random bytes, a context string, and each buffer that it reads. */
#include <string.h>

#include "checks/faults.h"
#include "checks/steps.h"
#include "core/buffer.h"
#include "core/operations.h"
#include "generator.h"
#include "runner.h"
#include "scheme.h"

enum { FIELD_BYTES = 1 << 16 };

struct field {
    uint8_t *bytes;
    size_t length;
};

static struct field coins, context;
static size_t drawn;

/* Beyond the given bytes come zeros, and the count shows the caller that they were too few. */
static int given_random_bytes(uint8_t *out, size_t length) {
    for (size_t i = 0; i < length; i++, drawn++) {
        out[i] = drawn < coins.length ? coins.bytes[drawn] : 0;
    }
    return 0;
}

static bool read_field(FILE *file, struct field *field) {
    uint8_t size[4];
    if (fread(size, 1, sizeof size, file) != sizeof size) {
        return false;
    }
    field->bytes = field->bytes ? field->bytes : buffer_new(FIELD_BYTES);
    field->length = size[0] | (size_t)size[1] << 8;
    if (size[2] != 0 || size[3] != 0 ||
        fread(field->bytes, 1, field->length, file) != field->length) {
        fail(FAILED_USAGE, "the file of test vectors is damaged");
    }
    field->bytes[field->length] = 0;
    return true;
}

/* Returns false if the scheme has no function that takes a context string. */
static bool run_in_context(const struct operation *operation, struct arguments *args, size_t mlen) {
    const struct primitive *primitive = scheme_primitive();
    uint8_t *sig = args->buffers[primitive->received], *m = args->buffers[primitive->message];
    const size_t key = public_key_index();
    const bool signs = operation->writes & BUFFER(primitive->received);
    if (signs && kembench_in_context.sign != NULL) {
        args->status = kembench_in_context.sign(sig, &args->output_length, m, mlen, context.bytes,
                                                context.length, args->buffers[key + 1]);
        return true;
    }
    if (!signs && kembench_in_context.verify != NULL) {
        args->status = kembench_in_context.verify(sig, args->output_length, m, mlen, context.bytes,
                                                  context.length, args->buffers[key]);
        return true;
    }
    return false;
}

static void print_hex(const char *name, const uint8_t *bytes, size_t length) {
    fprintf(results, ",\"%s\":\"", name);
    for (size_t at = 0; bytes != NULL && at < length; at++) {
        putc("0123456789abcdef"[bytes[at] >> 4], results);
        putc("0123456789abcdef"[bytes[at] & 15], results);
    }
    putc('"', results);
}

static void print_outputs(const struct operation *operation, const struct arguments *args) {
    const struct buffer *buffers = scheme_primitive()->buffers;
    fprintf(results, "{\"status\":%d,\"drawn\":%zu,\"recovered\":%zu", args->status, drawn,
            args->recovered_length);
    for (size_t i = 0; buffers[i].name; i++) {
        if (operation->writes & BUFFER(i) && (args->status == 0 || !buffers[i].length)) {
            print_hex(buffers[i].name, args->buffers[i], bytes_in_use(args, i));
        }
    }
    fputs("}\n", results);
}

void command_vectors(void) {
    const struct primitive *primitive = scheme_primitive();
    static struct field name, fields[MOST_BUFFERS];
    struct arguments args = {0};
    FILE *file = fopen(option_text("cases", "cases"), "rb");
    if (file == NULL) {
        fail(FAILED_USAGE, "cannot read the file of test vectors");
    }
    for (size_t i = 0; primitive->buffers[i].name; i++) {
        args.buffers[i] = fields[i].bytes =
            buffer_new(2 * FIELD_BYTES + *primitive->buffers[i].size);
    }
    generator = given_random_bytes;
    while (read_field(file, &name) && read_field(file, &coins) && read_field(file, &context)) {
        const struct operation *operation = operation_named((const char *)name.bytes);
        for (size_t i = 0; primitive->buffers[i].name; i++) {
            if (operation->reads & BUFFER(i) && !read_field(file, &fields[i])) {
                fail(FAILED_USAGE, "the file of test vectors is cut short");
            }
        }
        const size_t mlen = fields[primitive->message].length;
        if (primitive->set_message_bytes != NULL) {
            primitive->set_message_bytes(mlen);
            args.output_length =
                fields[primitive->received].length - (kembench_is_attached ? mlen : 0);
        }
        drawn = 0;
        if (!step_begin("crashes", operation->name, "")) {
            continue;
        }
        if (context.length == 0) {
            operation->run(&args);
        } else if (!run_in_context(operation, &args, mlen) || args.status == TAKES_NO_CONTEXT) {
            continue;
        }
        print_outputs(operation, &args);
    }
    step_end();
    fclose(file);
}
