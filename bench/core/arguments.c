#include "core/arguments.h"

#include "core/buffer.h"
#include "core/operations.h"
#include "runner.h"

enum { DIGESTED_BYTES = 64 };

void arguments_allocate(struct arguments *args, buffer_set set) {
    const struct buffer *buffers = scheme_primitive()->buffers;
    for (size_t i = 0; buffers[i].name; i++) {
        if (set & BUFFER(i)) {
            args->buffers[i] = buffer_new(*buffers[i].size);
        }
    }
}

void arguments_allocate_guarded(struct arguments *args, buffer_set set) {
    const struct buffer *buffers = scheme_primitive()->buffers;
    for (size_t i = 0; buffers[i].name; i++) {
        if (set & BUFFER(i)) {
            args->buffers[i] = buffer_new_guarded(*buffers[i].size);
        }
    }
}

void arguments_check_guards(const struct arguments *args, const char *operation) {
    const struct buffer *buffers = scheme_primitive()->buffers;
    for (size_t i = 0; buffers[i].name; i++) {
        buffer_check(args->buffers[i], *buffers[i].size, buffers[i].title, operation);
    }
}

uint32_t arguments_digest(const struct arguments *args) {
    const struct buffer *buffers = scheme_primitive()->buffers;
    uint32_t digest = 2166136261U; /* FNV-1a. */
    for (size_t i = 0; buffers[i].name; i++) {
        const size_t most = buffers[i].length ? buffers[i].length(args) : DIGESTED_BYTES;
        for (size_t at = 0; at < *buffers[i].size && at < most; at++) {
            digest = (digest ^ args->buffers[i][at]) * 16777619U;
        }
    }
    return digest;
}

bool arguments_write(FILE *file, const struct arguments *args, buffer_set set) {
    const struct buffer *buffers = scheme_primitive()->buffers;
    for (size_t i = 0; buffers[i].name; i++) {
        const size_t size = *buffers[i].size;
        if ((set & BUFFER(i)) && fwrite(args->buffers[i], 1, size, file) != size) {
            return false;
        }
    }
    return true;
}

bool arguments_read(FILE *file, struct arguments *args, buffer_set set) {
    const struct buffer *buffers = scheme_primitive()->buffers;
    for (size_t i = 0; buffers[i].name; i++) {
        const size_t size = *buffers[i].size;
        if ((set & BUFFER(i)) && fread(args->buffers[i], 1, size, file) != size) {
            return false;
        }
    }
    return true;
}

void arguments_save(const char *path, const struct arguments *args, size_t count, buffer_set set) {
    FILE *file = fopen(path, "wb");
    bool whole = file != NULL;
    for (size_t i = 0; whole && i < count; i++) {
        whole = arguments_write(file, &args[i], set) &&
                fwrite(&args[i].output_length, sizeof(size_t), 1, file) == 1;
    }
    if (file == NULL || fclose(file) != 0 || !whole) {
        fail(FAILED_RUNNER, "cannot write %s: is the disk full?", path);
    }
}

bool arguments_load(const char *path, struct arguments *args, size_t count, buffer_set set) {
    FILE *file = fopen(path, "rb");
    bool whole = file != NULL;
    for (size_t i = 0; whole && i < count; i++) {
        whole = arguments_read(file, &args[i], set) &&
                fread(&args[i].output_length, sizeof(size_t), 1, file) == 1;
    }
    return file != NULL && fclose(file) == 0 && whole;
}
