#include "primitives/loaded.h"

#include "core/buffer.h"
#include "runner.h"
#include "scheme.h"

enum { PUBLIC, SECRET }; /* The first two buffers of every primitive. */

static void prepare_nothing(struct arguments *args) {
    (void)args;
}

static void run_import_public(struct arguments *args) {
    args->status = kembench_import_public(args->buffers[PUBLIC]);
}

static void run_import_secret(struct arguments *args) {
    args->status = kembench_import_secret(args->buffers[SECRET]);
}

/* The checks of the loaded forms show that a loaded key is the right one. */
static bool has_succeeded(struct arguments *args) {
    return args->status == 0;
}

const struct operation import_operations[] = {
    {
        .name = "import_public",
        .prepare = prepare_nothing,
        .run = run_import_public,
        .reads = BUFFER(PUBLIC),
        .is_right = has_succeeded,
    },
    {
        .name = "import_secret",
        .prepare = prepare_nothing,
        .run = run_import_secret,
        .reads = BUFFER(SECRET),
        .is_right = has_succeeded,
    },
    {0},
};

/* A primitive has one operation on each key of its pair. */
static const struct operation *bases[2];

static void prepare_loaded(struct arguments *args, size_t which) {
    const struct key_loader *loader = &kembench_key_loaders[which];
    bases[which]->prepare(args);
    if (args->loaded[which] == NULL) {
        args->loaded[which] = buffer_new(loader->size);
    } else {
        loader->release(args->loaded[which]);
    }
    if (loader->import(args->loaded[which], args->buffers[which]) != 0) {
        fail(FAILED_MISMATCH, "it refuses to import the key for %s", bases[which]->name);
    }
}

static void prepare_public(struct arguments *args) {
    prepare_loaded(args, PUBLIC);
}

static void prepare_secret(struct arguments *args) {
    prepare_loaded(args, SECRET);
}

struct operation loaded_form(const struct operation *base) {
    static char names[2][32];
    const size_t which = base->reads & BUFFER(SECRET) ? SECRET : PUBLIC;
    bases[which] = base;
    snprintf(names[which], sizeof names[which], "loaded_%s", base->name);

    struct operation loaded = *base;
    loaded.name = names[which];
    loaded.prepare = which == SECRET ? prepare_secret : prepare_public;
    loaded.run = base->run_loaded;
    return loaded;
}
