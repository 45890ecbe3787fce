/* The types that describe a primitive, such as a KEM: its buffers, operations and checks.
 *
 * primitives.c holds the descriptions. The runner's commands loop over them, and so name no
 * particular buffer or operation. */
#ifndef KEMBENCH_PRIMITIVES_H
#define KEMBENCH_PRIMITIVES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { MOST_BUFFERS = 7 };

/* A set of a primitive's buffers, with one bit for each index. */
typedef unsigned buffer_set;
#define BUFFER(index) (1U << (index))

struct arguments;

struct buffer {
    const char *name;  /* In KAT records and in the answer of the info command. */
    const char *title; /* In messages. */
    const size_t *size;
    bool in_key_pair;
    bool is_secret;
    /* It is read into the cache before every timed call, as if it had just been received. */
    bool is_preloaded;
    /* It takes what an operation recovers, to be compared with the buffer of the same name. */
    bool is_recovered;
    const size_t *declared_size;                /* In api.h, if that is not `size`. */
    size_t (*length)(const struct arguments *); /* The bytes in use, if they vary. */
};

/* The inputs and outputs of one call. Several of these may share a key pair. */
struct arguments {
    uint8_t *buffers[MOST_BUFFERS]; /* In the order of the primitive's buffers. */
    size_t output_length;           /* Set by an operation whose output varies in length. */
    size_t recovered_length;        /* Of the message that an operation gave back. */
    int status;                     /* What the last call returned. */
    void *loaded[2]; /* The public and the secret key, once loaded.c has loaded them. */
};

struct operation {
    const char *name;
    void (*prepare)(struct arguments *); /* Make the inputs, given a key pair. */
    /* Quickly change the prepared inputs, for loops that must not repeat a call. It may be null. */
    void (*renew)(struct arguments *);
    /* Call the scheme. Its name must be run_OPERATION, which tells the profiler where the scheme's
     * part of a call stack begins. */
    void (*run)(struct arguments *);
    /* The same call on a loaded key, named run_loaded_OPERATION. It may be null. */
    void (*run_loaded)(struct arguments *);
    buffer_set reads, writes;
    bool (*is_right)(struct arguments *); /* Check what `run` left. */
    const char *mismatch;                 /* The message if that check fails. */
    const char *checked_by;               /* The other operations that is_right runs, or null. */
    const char *rejection_of; /* The operation that this one runs on an invalid input, or null. */
};

struct primitive {
    const char *name;
    const bool *is_implemented;         /* By the scheme in this runner. */
    const struct buffer *buffers;       /* Ends with a null name. */
    const struct operation *operations; /* Ends with a null name. */
    /* The operation that follows key generation in a KAT record or a round trip. Its check
     * completes the round trip. */
    const char *round_trip;
    size_t received;       /* The index of the buffer that an attacker can choose. */
    buffer_set kat_fields; /* What a KAT record holds after its count and seed. */

    /* The rest is only for a primitive whose messages have the length that message_bytes= gives. */
    size_t message;                    /* The index of the message's buffer. */
    void (*set_message_bytes)(size_t); /* Sets the sizes of the buffers that are allocated later. */
};

/* Ends with a null name. The first of a scheme's primitives supplies the buffers, the KAT and, as
 * its first operation, key generation. Any later one only adds operations on the same buffers. */
extern const struct primitive primitives[];

#endif
