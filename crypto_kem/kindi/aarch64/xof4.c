/* Four SHAKE streams, computed as two pairs by PQClean's two-way SHAKE. */
#include "backend.h"
#include "keccak2x/fips202x2.h"
#include "shake.h"

static keccakx2_state *xof4_pair(xof4 *xof, size_t i) {
    _Static_assert(sizeof xof->pair[0] == sizeof(keccakx2_state), "the state must fit");
    return (keccakx2_state *)xof->pair[i];
}

void xof4_absorb(xof4 *xof, const uint8_t *in, size_t len) {
    xof2_absorb(xof4_pair(xof, 0), in, in + len, len);
    xof2_absorb(xof4_pair(xof, 1), in + 2 * len, in + 3 * len, len);
    xof->used = XOF_RATE;
}

static void xof4_refill(xof4 *xof) {
    xof2_squeezeblocks(xof->block[0], xof->block[1], 1, xof4_pair(xof, 0));
    xof2_squeezeblocks(xof->block[2], xof->block[3], 1, xof4_pair(xof, 1));
}

#include "xof4_buffered.h"
