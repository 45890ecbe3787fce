/* The scheme's functions, as the operations call them. */
#ifndef KEMBENCH_FUNCTIONS_H
#define KEMBENCH_FUNCTIONS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* They start as those of scheme.h, with nothing between. */
extern struct scheme_functions {
    int (*keygen)(uint8_t *pk, uint8_t *sk);
    int (*encaps)(uint8_t *ct, uint8_t *ss, const uint8_t *pk);
    int (*decaps)(uint8_t *ss, const uint8_t *ct, const uint8_t *sk);
    int (*encrypt)(uint8_t *ct, const uint8_t *m, size_t mlen, const uint8_t *pk);
    int (*decrypt)(uint8_t *m, size_t *mlen, const uint8_t *ct, const uint8_t *sk);
    int (*sign)(uint8_t *sig, size_t *siglen, const uint8_t *m, size_t mlen, const uint8_t *sk);
    int (*verify)(uint8_t *opened, size_t *mlen, const uint8_t *sig, size_t siglen,
                  const uint8_t *m, const uint8_t *pk);
} scheme_functions;

/* From now on, restore the callee-saved registers after each call. Commands that check a scheme
 * always do this, and those that measure it only with protect=1. */
void functions_protect_registers(void);

/* If this is set, it is told of each register that had to be restored. */
extern void (*functions_on_changed_register)(const char *operation, const char *name);

#endif
