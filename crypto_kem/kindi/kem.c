/* The IND-CCA KEM with implicit rejection: KeyGen(coins), Encaps(pk, s1) and Decaps(sk, ct) of
 * docs/kindi.md, on packed keys (api.h) and on loaded ones (loaded.h). */
#include <string.h>

#include "api.h"
#include "block.h"
#include "compiler.h"
#include "hash.h"
#include "loaded.h"
#include "randombytes.h"
#include "trapdoor.h"
#include "verify.h"

int KINDI_NAME(crypto_kem_keypair_derand)(uint8_t *pk, uint8_t *sk, const uint8_t *coins) {
    /* To save stack, sk holds the errors until its copy of pk replaces them. */
    trapdoor_public_key(pk, sk + KINDI_SK_PK, coins, coins + KINDI_SK_PK);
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

static int encapsulate(uint8_t *ct, uint8_t *ss, const uint8_t *pk, const matrix *a,
                       const uint8_t *s1) {
    uint8_t block[KINDI_BLOCK_BYTES];
    hash_confirmation(block, s1);
    block_encrypt(ct, block, pk, a, s1);
    hash_shared_secret(ss, s1, ct);
    wipe(block, sizeof block);
    return 0;
}

static int encapsulate_at_random(uint8_t *ct, uint8_t *ss, const uint8_t *pk, const matrix *a) {
    uint8_t s1[KINDI_SEED_BYTES];
    int status = -1;
    if (randombytes(s1, sizeof s1) == 0) {
        status = encapsulate(ct, ss, pk, a, s1);
    } else {
        memset(ct, 0, KINDI_CT_BYTES);
        memset(ss, 0, KINDI_HASH_BYTES);
    }
    wipe(s1, sizeof s1);
    return status;
}

/* The mask of block == D(s1). Not inlined, so that D(s1) is not on the stack during decryption. */
KINDI_NOINLINE uint32_t is_confirmed(const uint8_t *block, const uint8_t *s1) {
    uint8_t expected[KINDI_BLOCK_BYTES];
    hash_confirmation(expected, s1);
    const uint32_t equal = verify_equal(block, expected, KINDI_BLOCK_BYTES);
    wipe(expected, sizeof expected);
    return equal;
}

static int decapsulate(uint8_t *ss, const uint8_t *ct, const uint8_t *sk, const matrix *a,
                       const trapdoor *r) {
    struct {
        uint8_t block[KINDI_BLOCK_BYTES], s1[KINDI_SEED_BYTES];
    } secret;

    /* Checking the errors' range and comparing the whole block is equivalent to re-encryption. */
    uint32_t valid = block_decrypt(secret.block, secret.s1, ct, sk, a, r);
    valid &= is_confirmed(secret.block, secret.s1);

    verify_select(secret.s1, secret.s1, sk + KINDI_SK_Z, KINDI_SEED_BYTES, valid);
    hash_shared_secret(ss, secret.s1, ct);
    wipe(&secret, sizeof secret);
    return 0;
}

int KINDI_NAME(crypto_kem_enc_derand)(uint8_t *ct, uint8_t *ss, const uint8_t *pk,
                                      const uint8_t *s1) {
    return encapsulate(ct, ss, pk, NULL, s1);
}

int KINDI_NAME(crypto_kem_enc)(uint8_t *ct, uint8_t *ss, const uint8_t *pk) {
    return encapsulate_at_random(ct, ss, pk, NULL);
}

int KINDI_NAME(crypto_kem_dec)(uint8_t *ss, const uint8_t *ct, const uint8_t *sk) {
    return decapsulate(ss, ct, sk, NULL, NULL);
}

void KINDI_NAME(load_public)(loaded_public *key, const uint8_t *pk) {
    matrix_load(&key->a, pk + KINDI_PK_MU);
    memcpy(key->pk, pk, KINDI_PK_BYTES);
}

void KINDI_NAME(load_secret)(loaded_secret *key, const uint8_t *sk) {
    matrix_load(&key->a, sk + KINDI_SK_PK + KINDI_PK_MU);
    trapdoor_load(&key->r, sk);
    memcpy(key->sk, sk, KINDI_SK_BYTES);
}

int KINDI_NAME(enc_loaded_derand)(uint8_t *ct, uint8_t *ss, const loaded_public *key,
                                  const uint8_t *s1) {
    return encapsulate(ct, ss, key->pk, &key->a, s1);
}

int KINDI_NAME(enc_loaded)(uint8_t *ct, uint8_t *ss, const loaded_public *key) {
    return encapsulate_at_random(ct, ss, key->pk, &key->a);
}

int KINDI_NAME(dec_loaded)(uint8_t *ss, const uint8_t *ct, const loaded_secret *key) {
    return decapsulate(ss, ct, key->sk, &key->a, &key->r);
}
