#include "block.h"

#include "backend.h"
#include "compiler.h"
#include "mask.h"
#include "trapdoor.h"
#include "verify.h"

static void xor_block(uint8_t *restrict a, const uint8_t *restrict b) {
    for (size_t i = 0; i < KINDI_BLOCK_BYTES; i++) {
        a[i] ^= b[i];
    }
}

void block_encrypt(uint8_t *ct, const uint8_t *block, const uint8_t *pk, const uint8_t *s1) {
    block_mask mask;
    poly *y = &mask.work[0], *u = &mask.work[1];

    mask_derive(&mask, pk, s1);
    xor_block(mask.pad, block);
    for (size_t j = 0; j <= KINDI_L; j++) {
        mask_take(y, &mask, j);
        unpack(u, mask.pad + j * KINDI_SMALL_BYTES, KINDI_ETA);
        poly_add(y, u, -KINDI_P);
        pack(ct + j * KINDI_POLY_BYTES, y, KINDI_K);
    }
    wipe(&mask, sizeof mask);
}

/* Steps 3 to 5 of DecryptBlock(sk, ct). Not inlined, so that the mask is not on the stack while
 * s1 is being recovered. */
KINDI_NOINLINE uint32_t block_unmask(uint8_t *block, const uint8_t *ct, const uint8_t *pk,
                                     const uint8_t *s1) {
    block_mask mask;
    poly *c = &mask.work[0], *u = &mask.work[1];
    uint32_t excess = 0;

    mask_derive(&mask, pk, s1);
    for (size_t j = 0; j <= KINDI_L; j++) {
        mask_take(u, &mask, j);
        unpack_centred(c, ct + j * KINDI_POLY_BYTES);
        poly_subtract_from(u, c, KINDI_P);
        excess |= poly_excess(u);
        pack(block + j * KINDI_SMALL_BYTES, u, KINDI_ETA);
    }
    xor_block(block, mask.pad);
    wipe(&mask, sizeof mask);
    return verify_zero(excess);
}

uint32_t block_decrypt(uint8_t *block, uint8_t *s1, const uint8_t *ct, const uint8_t *sk) {
    trapdoor_recover(s1, ct, sk);
    return block_unmask(block, ct, sk + KINDI_SK_PK, s1);
}
