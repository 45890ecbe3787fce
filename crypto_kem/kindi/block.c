#include "block.h"

#include "backend.h"
#include "compiler.h"
#include "mask.h"
#include "packed.h"
#include "verify.h"

void block_encrypt(uint8_t *ct, uint8_t *block, const uint8_t *pk, const matrix *a,
                   const uint8_t *s1) {
    block_mask mask;
    mask_start(&mask, block, pk, a, s1);
    for (size_t j = 0; j <= KINDI_L; j++) {
        poly *y = mask_take(&mask, j);
        packed_add_error(y, block + j * KINDI_SMALL_BYTES);
        pack(ct + j * KINDI_POLY_BYTES, y, KINDI_K);
    }
    wipe(&mask.secret, sizeof mask.secret);
}

/* out = out XOR pack(u, eta) */
KINDI_NOINLINE void xor_low_bits(uint8_t *out, const poly *u) {
    uint8_t packed[KINDI_SMALL_BYTES];
    pack(packed, u, KINDI_ETA);
    poly_xor_packed(out, packed);
    wipe(packed, sizeof packed);
}

/* Steps 3 to 5 of DecryptBlock(sk, ct). Not inlined, so that the mask is not on the stack while
 * s1 is being recovered. */
KINDI_NOINLINE uint32_t block_unmask(uint8_t *block, const uint8_t *ct, const uint8_t *pk,
                                     const matrix *a, const uint8_t *s1) {
    block_mask mask;
    uint32_t excess = 0;

    wipe(block, KINDI_BLOCK_BYTES);
    mask_start(&mask, block, pk, a, s1);
    for (size_t j = 0; j <= KINDI_L; j++) {
        poly *u = mask_take(&mask, j);
        excess |= packed_subtract_from(u, ct + j * KINDI_POLY_BYTES, KINDI_P);
        xor_low_bits(block + j * KINDI_SMALL_BYTES, u);
    }
    wipe(&mask.secret, sizeof mask.secret);
    return verify_zero(excess);
}

uint32_t block_decrypt(uint8_t *block, uint8_t *s1, const uint8_t *ct, const uint8_t *sk,
                       const matrix *a, const trapdoor *r) {
    trapdoor_recover(s1, ct, sk, r);
    return block_unmask(block, ct, sk + KINDI_SK_PK, a, s1);
}
