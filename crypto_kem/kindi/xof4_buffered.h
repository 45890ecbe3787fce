/* Defines xof4_squeeze for a back end whose xof4 holds one `block` of output for each stream.
 * Its xof4.c includes this after defining xof4_refill, which squeezes the next four blocks. */
#ifndef KINDI_XOF4_BUFFERED_H
#define KINDI_XOF4_BUFFERED_H

#include <string.h>

#include "backend.h"
#include "debug.h"
#include "shake.h"

void xof4_squeeze(xof4 *xof, uint8_t *out, size_t len) {
    ASSERT(len % 8 == 0);
    for (size_t done = 0; done < len;) {
        if (xof->used == XOF_RATE) {
            xof4_refill(xof);
            xof->used = 0;
        }
        const size_t ready = XOF_RATE - xof->used;
        const size_t take = len - done < ready ? len - done : ready;
        for (size_t i = 0; i < 4; i++) {
            memcpy(out + i * len + done, xof->block[i] + xof->used, take);
        }
        xof->used += take;
        done += take;
    }
}

#endif
