/* Which bytes of a call are secret, for the constant-time audit. */
#ifndef KEMBENCH_SECRETS_H
#define KEMBENCH_SECRETS_H

#include "primitives/primitives.h"

typedef void region_fn(uint8_t *start, size_t size);

/* Call `visit` on each run of secret bytes in the operation's inputs. What a secret key holds of
 * the public key, and of its hash, is not secret. */
void secrets_each(const struct operation *operation, const struct arguments *args,
                  region_fn *visit);

/* Remember these bytes as public, in place of any earlier ones. They are copied. */
void secrets_set_public(const uint8_t *bytes, size_t size);

/* Call `visit` on each 16 bytes of the region that also occur in the public bytes. Bytes that
 * repeat too much to be a copy, such as zeros, never count. */
void secrets_find_public(uint8_t *start, size_t size, region_fn *visit);

#endif
