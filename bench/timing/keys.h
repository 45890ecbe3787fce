/* The file of key pairs that the worker processes of one implementation share. It is named by the
 * option store=. Making the keys once lets every call have its own, however slow key generation is.
 */
#ifndef KEMBENCH_KEYS_H
#define KEMBENCH_KEYS_H

#include "primitives/primitives.h"

enum { MOST_KEYS = 4096 };

/* The keys command appends key pairs to the file. It stops when the file has most= of them, or when
 * it has least= and nanoseconds= have passed. */
void command_keys(void);

/* Arguments that hold only this key pair. The same index always gives the same buffers. */
const struct arguments *keys_get(uint64_t index);

#endif
