/* The part of liboqs's common header that BIKE uses. */
#ifndef KEMBENCH_OQS_COMMON_H
#define KEMBENCH_OQS_COMMON_H

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define OQS_API
#define OQS_SUCCESS 0
#define OQS_ERROR (-1)

static inline void OQS_MEM_cleanse(void *secret, size_t length) {
    memset(secret, 0, length);
    __asm__ volatile("" : : "r"(secret) : "memory"); /* Keeps the stores. */
}

#endif
