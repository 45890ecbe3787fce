#include <stdlib.h>
#include <string.h>

#include "core/arguments.h"
#include "profiling.h"
#include "runner.h"

#define NO_KEY UINT32_MAX

/* The inputs that the options give for one operation. */
struct chosen {
    const char *list;
    uint64_t count, keys;
};

static struct chosen chosen_for(const struct operation *operation) {
    char name[64];
    uint64_t numbers[2] = {0, 0};
    snprintf(name, sizeof name, "%s_calls", operation->name);
    option_numbers(name, numbers, 2);
    struct chosen chosen = {option_text(operation->name, NULL), numbers[0], numbers[1]};
    for (const char *at = chosen.list; at != NULL; at = strchr(at + 1, ',')) {
        chosen.count++;
    }
    return chosen;
}

static struct input next_input(struct chosen *chosen, size_t index) {
    if (chosen->list == NULL) {
        return (struct input){(uint32_t)index, (uint32_t)(index * chosen->keys / chosen->count), 0};
    }
    uint32_t parts[3];
    for (size_t i = 0; i < 3; i++) {
        const char *end = NULL;
        parts[i] = (uint32_t)number_at(chosen->list, &end, 10);
        if (i < 2 && *end != ':') {
            fail(FAILED_USAGE, "an operation takes a list of inputs, such as 7:0:0,8:1:0");
        }
        chosen->list = end + 1;
    }
    return (struct input){parts[0], parts[1], parts[2]};
}

static FILE *open_store(const struct operation *operation, const char *mode) {
    static char path[4096], buffer[4096];
    snprintf(path, sizeof path, "%s.%s", option_text("store", "inputs"), operation->name);
    FILE *file = fopen(path, mode);
    if (file == NULL) {
        fail(FAILED_RUNNER, "cannot open %s", path);
    }
    setvbuf(file, buffer, _IOFBF, sizeof buffer); /* Massif would see one from malloc. */
    return file;
}

/* A key pair is made again only if the buffers no longer hold it. */
static void make(struct prepared *prepared) {
    static uint32_t held = NO_KEY;
    const bool needs_key = prepared->operation != key_generation();
    if (needs_key && held != prepared->input.key) {
        input_make_key(&prepared->args, prepared->input.key);
    }
    held = needs_key && !prepared->input.invalid ? prepared->input.key : NO_KEY;
    input_prepare(prepared->operation, &prepared->args, prepared->input.number);
    input_spoil(&prepared->args, prepared->input.invalid);
}

static void load(FILE *file, struct prepared *prepared) {
    if (!arguments_read(file, &prepared->args, ALL_BUFFERS) ||
        fread(&prepared->args.output_length, sizeof(size_t), 1, file) != 1) {
        fail(FAILED_RUNNER, "cannot read the inputs of %s", prepared->operation->name);
    }
}

static void visit_all(void (*visit)(struct prepared *), bool is_stored, bool is_kept) {
    struct prepared each = {0};
    for (each.operation = scheme_operations(); each.operation->name; each.operation++) {
        struct chosen chosen = chosen_for(each.operation);
        FILE *file = is_stored && chosen.count ? open_store(each.operation, "rb") : NULL;
        each.count = (size_t)chosen.count;
        for (each.index = 0; each.index < each.count; each.index++) {
            if (is_kept || each.args.buffers[0] == NULL) {
                arguments_allocate(&each.args, ALL_BUFFERS);
            }
            each.input = next_input(&chosen, each.index);
            if (file != NULL) {
                load(file, &each);
            } else {
                make(&each);
            }
            input_seed(each.operation, each.input.number);
            visit(&each);
        }
        if (file != NULL) {
            fclose(file);
        }
    }
}

void each_prepared(void (*visit)(struct prepared *), bool is_kept) {
    const bool is_stored = option_text("store", NULL) != NULL;
    if (is_kept && !is_stored) {
        fail(FAILED_USAGE, "this command needs store=");
    }
    visit_all(visit, is_stored, is_kept);
}

static void save(struct prepared *prepared) {
    static FILE *file;
    file = prepared->index == 0 ? open_store(prepared->operation, "wb") : file;
    if (file == NULL || !arguments_write(file, &prepared->args, ALL_BUFFERS) ||
        fwrite(&prepared->args.output_length, sizeof(size_t), 1, file) != 1 ||
        (prepared->index + 1 == prepared->count && fclose(file) != 0)) {
        fail(FAILED_RUNNER, "cannot save the inputs: is the disk full?");
    }
}

void command_prepare(void) {
    visit_all(save, false, false);
}
