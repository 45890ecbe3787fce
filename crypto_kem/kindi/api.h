/* KINDI's NIST/PQClean interface for one parameter set: the steps KeyGen, Encaps, Decaps, Encrypt
 * and Decrypt of docs/kindi.md. KINDI_NAME puts the prefix KINDI_NAMESPACE on every name.
 *
 * Functions return 0 on success and -1 on failure. Buffers must not overlap. A function that
 * draws randomness fails, with its outputs zeroed, if randombytes does. Its _derand form takes
 * that randomness from the caller. */
#ifndef KINDI_API_H
#define KINDI_API_H

#include <stddef.h>
#include <stdint.h>

#include "params.h"

#define CRYPTO_ALGNAME KINDI_ALGNAME
#define CRYPTO_PUBLICKEYBYTES KINDI_PK_BYTES
#define CRYPTO_SECRETKEYBYTES KINDI_SK_BYTES
#define CRYPTO_CIPHERTEXTBYTES KINDI_CT_BYTES
#define CRYPTO_BYTES KINDI_HASH_BYTES
#define CRYPTO_MESSAGEBYTES (KINDI_BLOCK_BYTES - 1) /* the longest message */
#define CRYPTO_KEYPAIRCOINBYTES KINDI_COINS_BYTES
#define CRYPTO_ENCCOINBYTES KINDI_SEED_BYTES /* the seed s1 */

int KINDI_NAME(crypto_kem_keypair)(uint8_t *pk, uint8_t *sk);
int KINDI_NAME(crypto_kem_keypair_derand)(uint8_t *pk, uint8_t *sk, const uint8_t *coins);

int KINDI_NAME(crypto_kem_enc)(uint8_t *ct, uint8_t *ss, const uint8_t *pk);
int KINDI_NAME(crypto_kem_enc_derand)(uint8_t *ct, uint8_t *ss, const uint8_t *pk,
                                      const uint8_t *s1);

/* Always succeeds: an invalid ciphertext gives a pseudorandom secret (implicit rejection). */
int KINDI_NAME(crypto_kem_dec)(uint8_t *ss, const uint8_t *ct, const uint8_t *sk);

/* IND-CPA encryption. Fails, with ct zeroed, if mlen > CRYPTO_MESSAGEBYTES. */
int KINDI_NAME(crypto_pke_encrypt)(uint8_t *ct, const uint8_t *m, size_t mlen, const uint8_t *pk);
int KINDI_NAME(crypto_pke_encrypt_derand)(uint8_t *ct, const uint8_t *m, size_t mlen,
                                          const uint8_t *pk, const uint8_t *s1);

/* Writes all CRYPTO_MESSAGEBYTES of m: the message, then zeros. On failure m and *mlen are zero. */
int KINDI_NAME(crypto_pke_decrypt)(uint8_t *m, size_t *mlen, const uint8_t *ct, const uint8_t *sk);

#endif
