/* The file of key pairs that the timing processes of one implementation share. It is named by the
 * option store=. Making the keys once lets every call have its own, however slow keygen is. */
#ifndef KEMBENCH_KEYS_H
#define KEMBENCH_KEYS_H

#include "operations.h"

enum { MOST_KEYS = 4096 };

/* Append keys to the file until it has most=, or has least= and nanoseconds= have passed. */
void command_keys(void);

/* A slot that holds this key pair. The same index gives the same slot. */
const struct slot *keys_get(uint64_t index);

#endif
