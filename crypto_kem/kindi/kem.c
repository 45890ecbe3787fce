/* The IND-CCA KEM with implicit rejection: KeyGen(coins), Encaps(pk, s1) and Decaps(sk, ct) of
 * docs/kindi.md. */
#include <string.h>

#include "api.h"
#include "block.h"
#include "hash.h"
#include "randombytes.h"
#include "trapdoor.h"
#include "verify.h"

int KINDI_NAME(crypto_kem_keypair_derand)(uint8_t *pk, uint8_t *sk, const uint8_t *coins) {
    trapdoor_public_key(pk, coins, coins + KINDI_SK_PK);
    memcpy(sk, coins, KINDI_SK_PK);
    memcpy(sk + KINDI_SK_PK, pk, KINDI_PK_BYTES);
    return 0;
}

int KINDI_NAME(crypto_kem_keypair)(uint8_t *pk, uint8_t *sk) {
    uint8_t coins[KINDI_COINS_BYTES];
    int status = -1;
    if (randombytes(coins, sizeof coins) == 0) {
        status = KINDI_NAME(crypto_kem_keypair_derand)(pk, sk, coins);
    } else {
        memset(pk, 0, KINDI_PK_BYTES);
        memset(sk, 0, KINDI_SK_BYTES);
    }
    wipe(coins, sizeof coins);
    return status;
}

int KINDI_NAME(crypto_kem_enc_derand)(uint8_t *ct, uint8_t *ss, const uint8_t *pk,
                                      const uint8_t *s1) {
    uint8_t block[KINDI_BLOCK_BYTES];
    hash_confirmation(block, s1);
    block_encrypt(ct, block, pk, s1);
    hash_shared_secret(ss, s1, ct);
    wipe(block, sizeof block);
    return 0;
}

int KINDI_NAME(crypto_kem_enc)(uint8_t *ct, uint8_t *ss, const uint8_t *pk) {
    uint8_t s1[KINDI_SEED_BYTES];
    int status = -1;
    if (randombytes(s1, sizeof s1) == 0) {
        status = KINDI_NAME(crypto_kem_enc_derand)(ct, ss, pk, s1);
    } else {
        memset(ct, 0, KINDI_CT_BYTES);
        memset(ss, 0, KINDI_HASH_BYTES);
    }
    wipe(s1, sizeof s1);
    return status;
}

int KINDI_NAME(crypto_kem_dec)(uint8_t *ss, const uint8_t *ct, const uint8_t *sk) {
    struct {
        uint8_t block[KINDI_BLOCK_BYTES], expected[KINDI_BLOCK_BYTES];
        uint8_t s1[KINDI_SEED_BYTES], seed[KINDI_SEED_BYTES];
    } secret;

    /* Checking the errors' range and comparing the whole block is equivalent to re-encryption. */
    uint32_t valid = block_decrypt(secret.block, secret.s1, ct, sk);
    hash_confirmation(secret.expected, secret.s1);
    valid &= verify_equal(secret.block, secret.expected, KINDI_BLOCK_BYTES);

    verify_select(secret.seed, secret.s1, sk + KINDI_SK_Z, KINDI_SEED_BYTES, valid);
    hash_shared_secret(ss, secret.seed, ct);
    wipe(&secret, sizeof secret);
    return 0;
}
