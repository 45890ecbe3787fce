/* The commands that describe the runner: info gives the scheme's sizes, and primitives gives the
 * contents of primitives.c. */
#include "core/operations.h"
#include "runner.h"

void command_info(void) {
    const struct buffer *buffers = scheme_primitive()->buffers;
    for (size_t i = 0; buffers[i].name; i++) {
        if (!buffers[i].is_recovered) {
            const size_t *size =
                buffers[i].declared_size ? buffers[i].declared_size : buffers[i].size;
            fprintf(results, "%s\"%s\":%zu", i ? "," : "{", buffers[i].name, *size);
        }
    }
    fputs("}\n", results);
}

static void print_names(const char *key, const struct buffer *buffers, buffer_set set) {
    const char *separator = "";
    fprintf(results, ",\"%s\":[", key);
    for (size_t i = 0; buffers[i].name; i++) {
        if (set & BUFFER(i)) {
            fprintf(results, "%s\"%s\"", separator, buffers[i].name);
            separator = ",";
        }
    }
    fputc(']', results);
}

/* One line for each primitive, whether or not this scheme implements it. */
void command_primitives(void) {
    for (const struct primitive *primitive = primitives; primitive->name; primitive++) {
        fprintf(results, "{\"name\":\"%s\",\"is_implemented\":%d", primitive->name,
                *primitive->is_implemented);
        print_names("kat_fields", primitive->buffers, primitive->kat_fields);
        fputs(",\"operations\":[", results);
        for (size_t i = 0; primitive->operations[i].name; i++) {
            const struct operation *operation = &primitive->operations[i];
            fprintf(results, "%s{\"name\":\"%s\",\"rejection_of\":\"%s\"", i ? "," : "",
                    operation->name, operation->rejection_of ? operation->rejection_of : "");
            print_names("reads", primitive->buffers, operation->reads);
            print_names("writes", primitive->buffers, operation->writes);
            fputc('}', results);
        }
        fputs("]}\n", results);
    }
}
