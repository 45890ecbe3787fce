/* The comparison of SUPERCOP's crypto_verify_16 and crypto_verify_32: 0 if equal, or else -1. */
#ifndef KEMBENCH_VERIFY_BYTES_H
#define KEMBENCH_VERIFY_BYTES_H

#include "integers.h"

static inline int kb_verify(const unsigned char *kb_x, const unsigned char *kb_y, int kb_length) {
    int kb_difference = 0;
    for (int kb_i = 0; kb_i < kb_length; kb_i++) {
        kb_difference |= kb_x[kb_i] ^ kb_y[kb_i];
    }
    return crypto_int32_nonzero_mask(kb_difference);
}

#endif
