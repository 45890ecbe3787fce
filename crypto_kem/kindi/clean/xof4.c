/* Four SHAKE streams, computed one after another by PQClean's SHAKE. */
#include "backend.h"
#include "shake.h"

void xof4_absorb(xof4 *xof, const uint8_t *in, size_t len) {
    for (size_t i = 0; i < 4; i++) {
        xof_absorb(&xof->stream[i], in + i * len, len);
    }
    xof->used = XOF_RATE;
}

static void xof4_refill(xof4 *xof) {
    for (size_t i = 0; i < 4; i++) {
        xof_squeezeblocks(xof->block[i], 1, &xof->stream[i]);
    }
}

#include "xof4_buffered.h"
