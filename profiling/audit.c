/* The audit command, which runs under Valgrind's memcheck. Memcheck reports each branch and address
 * that depends on undefined bytes. With the secrets marked as undefined, it reports those that
 * depend on a secret. */
#include "profiling.h"
#include "runner.h"

#ifdef KEMBENCH_MEMCHECK
#include <string.h>

#include "fips202.h"
#include "generator.h"

#include KEMBENCH_MEMCHECK

enum { HASH_BYTES = 32 };

static generator_fn *plain_generator;

static int secret_generator(uint8_t *out, size_t length) {
    const int status = plain_generator(out, length);
    VALGRIND_MAKE_MEM_UNDEFINED(out, length);
    return status;
}

/* Mark a secret input as undefined. Many schemes keep a copy of the public key, and its hash, in
 * the secret key, and those stay defined. */
static void mark_secret(const struct arguments *args, size_t index) {
    const struct buffer *buffers = scheme_primitive()->buffers;
    const uint8_t *secret = args->buffers[index], *key = args->buffers[public_key_index()];
    const size_t size = *buffers[index].size, key_size = *buffers[public_key_index()].size;
    const void *key_copy = NULL, *hash_copy = NULL;
    if (buffers[index].in_key_pair) {
        uint8_t hash[HASH_BYTES];
        sha3_256(hash, key, key_size);
        key_copy = key_size < size ? memmem(secret, size, key, key_size) : NULL;
        hash_copy = memmem(secret, size, hash, sizeof hash);
    }
    VALGRIND_MAKE_MEM_UNDEFINED(secret, size);
    if (key_copy != NULL) {
        VALGRIND_MAKE_MEM_DEFINED(key_copy, key_size);
    }
    if (hash_copy != NULL) {
        VALGRIND_MAKE_MEM_DEFINED(hash_copy, HASH_BYTES);
    }
}

static void audit(const struct operation *operation, struct arguments *args) {
    const struct buffer *buffers = scheme_primitive()->buffers;
    for (size_t i = 0; buffers[i].name; i++) {
        if (buffers[i].is_secret && (operation->reads & BUFFER(i))) {
            mark_secret(args, i);
        }
    }
    plain_generator = generator;
    generator = secret_generator;

    /* Without memcheck there would be no findings, so check that it is running. */
    uint8_t mark = 0, undefined = 0;
    VALGRIND_MAKE_MEM_UNDEFINED(&mark, 1);
    const unsigned answer = VALGRIND_GET_VBITS(&mark, &undefined, 1);
    if (answer != 1 || undefined == 0) {
        fail(FAILED_USAGE, "audit must run under Valgrind's memcheck");
    }
    VALGRIND_PRINTF("%s\n", operation->name);
    kembench_profiled(operation, args);
    fprintf(results, "{\"operation\":\"%s\"}\n", operation->name);
}

void command_audit(void) {
    each_prepared(audit);
}
#else
void command_audit(void) {
    fail(FAILED_USAGE, "built without valgrind/memcheck.h: install Valgrind with its headers");
}
#endif
