/* Operations for a scheme that can parse and expand a key once, and then use it many times. They
 * are the same for every primitive. */
#ifndef KEMBENCH_LOADED_H
#define KEMBENCH_LOADED_H

#include "primitives/primitives.h"

/* import_public and import_secret, which load a key and release it again. */
extern const struct operation import_operations[];

/* The operation loaded_NAME: `base`, on a key that was loaded while its inputs were prepared. */
struct operation loaded_form(const struct operation *base);

#endif
