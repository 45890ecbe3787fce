/* A scheme's operations as data, so that each measurement is written once for all of them. */
#ifndef KEMBENCH_OPERATIONS_H
#define KEMBENCH_OPERATIONS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The inputs and outputs of one call. Slots may share a key pair. */
struct slot {
    uint8_t *pk, *sk, *ct;
    uint8_t *sent, *received;     /* The two sides' shared secrets. */
    uint8_t *message, *decrypted; /* Of the longest length. */
    size_t decrypted_length;
    int status; /* What the last call returned. */
};

struct operation {
    const char *name;
    void (*prepare)(struct slot *); /* Make its inputs, given the slot's key pair. */
    void (*run)(struct slot *);
    bool (*is_right)(struct slot *);
    bool check_is_costly; /* is_right runs other operations. */
    bool needs_pke;
    bool needs_key;
};

/* Ends with a null name. The first is key generation. */
extern const struct operation operations[];

const struct operation *operation_named(const char *name);
bool operation_exists(const struct operation *operation);

/* Fail unless the slot holds what the operation should have left. */
void operation_check(const struct operation *operation, struct slot *slot);

/* Give the slot its buffers. It shares the key pair of `keys`, if that is not null. */
void slot_init(struct slot *slot, const struct slot *keys);
uint32_t slot_digest(struct slot *slot); /* Of the start of each buffer. Not cryptographic. */
void slot_init_guarded(struct slot *slot);
void slot_check_guards(const struct slot *slot, const char *operation);

/* Key pairs, or whole slots, in a file: for processes that must not make them themselves. */
enum slot_part { SLOT_KEYS = 2, SLOT_WHOLE = 7 };
void slots_save(const char *path, struct slot *slots, size_t count, enum slot_part part);
bool slots_load(const char *path, struct slot *slots, size_t count, enum slot_part part);

#endif
