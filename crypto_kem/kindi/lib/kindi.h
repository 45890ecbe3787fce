/* libkindi: the KINDI key encapsulation and public-key encryption, in five parameter sets.
 *
 * KINDI is a research scheme that left NIST's process after round 1. Do not protect data with it.
 *
 * Every set has the same functions, shown here without their prefix. Each buffer has the
 * size that the set's constant gives, needs no alignment, and must not overlap another.
 *
 *   keypair(pk, sk)             Makes a key pair.
 *   enc(ct, ss, pk)             Makes a shared secret and the ciphertext that carries it.
 *   dec(ss, ct, sk)             Recovers the shared secret. It never fails: an invalid ciphertext
 *                               gives a pseudorandom secret (implicit rejection).
 *   encrypt(ct, m, mlen, pk)    Encrypts up to MESSAGE_BYTES. IND-CPA only: it does not detect
 *                               tampering. m may be null if mlen is 0.
 *   decrypt(m, &mlen, ct, sk)   Always writes all MESSAGE_BYTES of m: the message, then zeros.
 *
 *   keypair_derand, enc_derand and encrypt_derand take their randomness (COINS_BYTES or S1_BYTES)
 *   from the caller. It must be uniform, secret and used once.
 *
 * A key that is used more than once can be loaded, which expands its matrix and transforms it. The
 * results are the same bytes, in less time.
 *
 *   load_public(&key, pk)       Fills a public_key. pk is not needed afterwards.
 *   load_secret(&key, sk)       Fills a secret_key, which is as secret as sk: wipe it after use.
 *   enc_loaded(ct, ss, &key)    enc on a loaded public key; enc_loaded_derand takes s1 too.
 *   dec_loaded(ss, ct, &key)    dec on a loaded secret key.
 *
 * The caller supplies a loaded key's memory, and has nothing to free. It may be copied, and shared
 * by threads. Its contents depend on the processor and the release, so store and send pk and sk.
 *
 * The functions return KINDI_OK or an error, and after an error every output is zero. They may be
 * called from any number of threads, use no heap, and wipe the stack they used. They need under 24
 * KiB of stack if the library was compiled with optimisation, and under 33 KiB if not.
 */
#ifndef KINDI_H
#define KINDI_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#if defined(__GNUC__)
#define KINDI_API __attribute__((visibility("default")))
#else
#define KINDI_API
#endif

#define KINDI_OK 0
/* The message is too long, or the ciphertext does not decrypt. */
#define KINDI_ERROR_REFUSED (-1)
/* The system's random generator failed; errno says why. */
#define KINDI_ERROR_RANDOM (-2)

/* The code chosen for this processor: "avx2", "aarch64", "aarch64-sha3", "fft" or "clean". It is
 * "small" in a library that was built from that implementation. */
KINDI_API const char *kindi_implementation(void);

/* KINDI-256-3-4-2, claimed for NIST category 3. */
#define KINDI_256_3_4_2_PUBLIC_KEY_BYTES 1184
#define KINDI_256_3_4_2_SECRET_KEY_BYTES 1248
#define KINDI_256_3_4_2_CIPHERTEXT_BYTES 1792
#define KINDI_256_3_4_2_SHARED_SECRET_BYTES 32
#define KINDI_256_3_4_2_MESSAGE_BYTES 383
#define KINDI_256_3_4_2_COINS_BYTES 96
#define KINDI_256_3_4_2_S1_BYTES 32
KINDI_API int kindi_256_3_4_2_keypair(uint8_t *pk, uint8_t *sk);
KINDI_API int kindi_256_3_4_2_keypair_derand(uint8_t *pk, uint8_t *sk, const uint8_t *coins);
KINDI_API int kindi_256_3_4_2_enc(uint8_t *ct, uint8_t *ss, const uint8_t *pk);
KINDI_API int kindi_256_3_4_2_enc_derand(uint8_t *ct, uint8_t *ss, const uint8_t *pk,
                                         const uint8_t *s1);
KINDI_API int kindi_256_3_4_2_dec(uint8_t *ss, const uint8_t *ct, const uint8_t *sk);
KINDI_API int kindi_256_3_4_2_encrypt(uint8_t *ct, const uint8_t *m, size_t mlen,
                                      const uint8_t *pk);
KINDI_API int kindi_256_3_4_2_encrypt_derand(uint8_t *ct, const uint8_t *m, size_t mlen,
                                             const uint8_t *pk, const uint8_t *s1);
KINDI_API int kindi_256_3_4_2_decrypt(uint8_t *m, size_t *mlen, const uint8_t *ct,
                                      const uint8_t *sk);
typedef struct {
    uint64_t opaque[10400 / 8];
} kindi_256_3_4_2_public_key;
typedef struct {
    uint64_t opaque[16608 / 8];
} kindi_256_3_4_2_secret_key;
KINDI_API int kindi_256_3_4_2_load_public(kindi_256_3_4_2_public_key *key, const uint8_t *pk);
KINDI_API int kindi_256_3_4_2_load_secret(kindi_256_3_4_2_secret_key *key, const uint8_t *sk);
KINDI_API int kindi_256_3_4_2_enc_loaded(uint8_t *ct, uint8_t *ss,
                                         const kindi_256_3_4_2_public_key *key);
KINDI_API int kindi_256_3_4_2_enc_loaded_derand(uint8_t *ct, uint8_t *ss,
                                                const kindi_256_3_4_2_public_key *key,
                                                const uint8_t *s1);
KINDI_API int kindi_256_3_4_2_dec_loaded(uint8_t *ss, const uint8_t *ct,
                                         const kindi_256_3_4_2_secret_key *key);

/* KINDI-512-2-2-2, claimed for NIST category 5. */
#define KINDI_512_2_2_2_PUBLIC_KEY_BYTES 1456
#define KINDI_512_2_2_2_SECRET_KEY_BYTES 1584
#define KINDI_512_2_2_2_CIPHERTEXT_BYTES 2496
#define KINDI_512_2_2_2_SHARED_SECRET_BYTES 48
#define KINDI_512_2_2_2_MESSAGE_BYTES 383
#define KINDI_512_2_2_2_COINS_BYTES 176
#define KINDI_512_2_2_2_S1_BYTES 64
KINDI_API int kindi_512_2_2_2_keypair(uint8_t *pk, uint8_t *sk);
KINDI_API int kindi_512_2_2_2_keypair_derand(uint8_t *pk, uint8_t *sk, const uint8_t *coins);
KINDI_API int kindi_512_2_2_2_enc(uint8_t *ct, uint8_t *ss, const uint8_t *pk);
KINDI_API int kindi_512_2_2_2_enc_derand(uint8_t *ct, uint8_t *ss, const uint8_t *pk,
                                         const uint8_t *s1);
KINDI_API int kindi_512_2_2_2_dec(uint8_t *ss, const uint8_t *ct, const uint8_t *sk);
KINDI_API int kindi_512_2_2_2_encrypt(uint8_t *ct, const uint8_t *m, size_t mlen,
                                      const uint8_t *pk);
KINDI_API int kindi_512_2_2_2_encrypt_derand(uint8_t *ct, const uint8_t *m, size_t mlen,
                                             const uint8_t *pk, const uint8_t *s1);
KINDI_API int kindi_512_2_2_2_decrypt(uint8_t *m, size_t *mlen, const uint8_t *ct,
                                      const uint8_t *sk);
typedef struct {
    uint64_t opaque[9664 / 8];
} kindi_512_2_2_2_public_key;
typedef struct {
    uint64_t opaque[17984 / 8];
} kindi_512_2_2_2_secret_key;
KINDI_API int kindi_512_2_2_2_load_public(kindi_512_2_2_2_public_key *key, const uint8_t *pk);
KINDI_API int kindi_512_2_2_2_load_secret(kindi_512_2_2_2_secret_key *key, const uint8_t *sk);
KINDI_API int kindi_512_2_2_2_enc_loaded(uint8_t *ct, uint8_t *ss,
                                         const kindi_512_2_2_2_public_key *key);
KINDI_API int kindi_512_2_2_2_enc_loaded_derand(uint8_t *ct, uint8_t *ss,
                                                const kindi_512_2_2_2_public_key *key,
                                                const uint8_t *s1);
KINDI_API int kindi_512_2_2_2_dec_loaded(uint8_t *ss, const uint8_t *ct,
                                         const kindi_512_2_2_2_secret_key *key);

/* KINDI-512-2-4-1, claimed for NIST category 5. */
#define KINDI_512_2_4_1_PUBLIC_KEY_BYTES 1728
#define KINDI_512_2_4_1_SECRET_KEY_BYTES 1856
#define KINDI_512_2_4_1_CIPHERTEXT_BYTES 2688
#define KINDI_512_2_4_1_SHARED_SECRET_BYTES 64
#define KINDI_512_2_4_1_MESSAGE_BYTES 575
#define KINDI_512_2_4_1_COINS_BYTES 192
#define KINDI_512_2_4_1_S1_BYTES 64
KINDI_API int kindi_512_2_4_1_keypair(uint8_t *pk, uint8_t *sk);
KINDI_API int kindi_512_2_4_1_keypair_derand(uint8_t *pk, uint8_t *sk, const uint8_t *coins);
KINDI_API int kindi_512_2_4_1_enc(uint8_t *ct, uint8_t *ss, const uint8_t *pk);
KINDI_API int kindi_512_2_4_1_enc_derand(uint8_t *ct, uint8_t *ss, const uint8_t *pk,
                                         const uint8_t *s1);
KINDI_API int kindi_512_2_4_1_dec(uint8_t *ss, const uint8_t *ct, const uint8_t *sk);
KINDI_API int kindi_512_2_4_1_encrypt(uint8_t *ct, const uint8_t *m, size_t mlen,
                                      const uint8_t *pk);
KINDI_API int kindi_512_2_4_1_encrypt_derand(uint8_t *ct, const uint8_t *m, size_t mlen,
                                             const uint8_t *pk, const uint8_t *s1);
KINDI_API int kindi_512_2_4_1_decrypt(uint8_t *m, size_t *mlen, const uint8_t *ct,
                                      const uint8_t *sk);
typedef struct {
    uint64_t opaque[9920 / 8];
} kindi_512_2_4_1_public_key;
typedef struct {
    uint64_t opaque[18240 / 8];
} kindi_512_2_4_1_secret_key;
KINDI_API int kindi_512_2_4_1_load_public(kindi_512_2_4_1_public_key *key, const uint8_t *pk);
KINDI_API int kindi_512_2_4_1_load_secret(kindi_512_2_4_1_secret_key *key, const uint8_t *sk);
KINDI_API int kindi_512_2_4_1_enc_loaded(uint8_t *ct, uint8_t *ss,
                                         const kindi_512_2_4_1_public_key *key);
KINDI_API int kindi_512_2_4_1_enc_loaded_derand(uint8_t *ct, uint8_t *ss,
                                                const kindi_512_2_4_1_public_key *key,
                                                const uint8_t *s1);
KINDI_API int kindi_512_2_4_1_dec_loaded(uint8_t *ss, const uint8_t *ct,
                                         const kindi_512_2_4_1_secret_key *key);

/* KINDI-256-5-2-2, claimed for NIST category 5. */
#define KINDI_256_5_2_2_PUBLIC_KEY_BYTES 1984
#define KINDI_256_5_2_2_SECRET_KEY_BYTES 2112
#define KINDI_256_5_2_2_CIPHERTEXT_BYTES 2688
#define KINDI_256_5_2_2_SHARED_SECRET_BYTES 64
#define KINDI_256_5_2_2_MESSAGE_BYTES 383
#define KINDI_256_5_2_2_COINS_BYTES 192
#define KINDI_256_5_2_2_S1_BYTES 64
KINDI_API int kindi_256_5_2_2_keypair(uint8_t *pk, uint8_t *sk);
KINDI_API int kindi_256_5_2_2_keypair_derand(uint8_t *pk, uint8_t *sk, const uint8_t *coins);
KINDI_API int kindi_256_5_2_2_enc(uint8_t *ct, uint8_t *ss, const uint8_t *pk);
KINDI_API int kindi_256_5_2_2_enc_derand(uint8_t *ct, uint8_t *ss, const uint8_t *pk,
                                         const uint8_t *s1);
KINDI_API int kindi_256_5_2_2_dec(uint8_t *ss, const uint8_t *ct, const uint8_t *sk);
KINDI_API int kindi_256_5_2_2_encrypt(uint8_t *ct, const uint8_t *m, size_t mlen,
                                      const uint8_t *pk);
KINDI_API int kindi_256_5_2_2_encrypt_derand(uint8_t *ct, const uint8_t *m, size_t mlen,
                                             const uint8_t *pk, const uint8_t *s1);
KINDI_API int kindi_256_5_2_2_decrypt(uint8_t *m, size_t *mlen, const uint8_t *ct,
                                      const uint8_t *sk);
typedef struct {
    uint64_t opaque[27584 / 8];
} kindi_256_5_2_2_public_key;
typedef struct {
    uint64_t opaque[37952 / 8];
} kindi_256_5_2_2_secret_key;
KINDI_API int kindi_256_5_2_2_load_public(kindi_256_5_2_2_public_key *key, const uint8_t *pk);
KINDI_API int kindi_256_5_2_2_load_secret(kindi_256_5_2_2_secret_key *key, const uint8_t *sk);
KINDI_API int kindi_256_5_2_2_enc_loaded(uint8_t *ct, uint8_t *ss,
                                         const kindi_256_5_2_2_public_key *key);
KINDI_API int kindi_256_5_2_2_enc_loaded_derand(uint8_t *ct, uint8_t *ss,
                                                const kindi_256_5_2_2_public_key *key,
                                                const uint8_t *s1);
KINDI_API int kindi_256_5_2_2_dec_loaded(uint8_t *ss, const uint8_t *ct,
                                         const kindi_256_5_2_2_secret_key *key);

/* KINDI-512-3-2-1, claimed for NIST category 5. */
#define KINDI_512_3_2_1_PUBLIC_KEY_BYTES 2368
#define KINDI_512_3_2_1_SECRET_KEY_BYTES 2496
#define KINDI_512_3_2_1_CIPHERTEXT_BYTES 3328
#define KINDI_512_3_2_1_SHARED_SECRET_BYTES 64
#define KINDI_512_3_2_1_MESSAGE_BYTES 511
#define KINDI_512_3_2_1_COINS_BYTES 192
#define KINDI_512_3_2_1_S1_BYTES 64
KINDI_API int kindi_512_3_2_1_keypair(uint8_t *pk, uint8_t *sk);
KINDI_API int kindi_512_3_2_1_keypair_derand(uint8_t *pk, uint8_t *sk, const uint8_t *coins);
KINDI_API int kindi_512_3_2_1_enc(uint8_t *ct, uint8_t *ss, const uint8_t *pk);
KINDI_API int kindi_512_3_2_1_enc_derand(uint8_t *ct, uint8_t *ss, const uint8_t *pk,
                                         const uint8_t *s1);
KINDI_API int kindi_512_3_2_1_dec(uint8_t *ss, const uint8_t *ct, const uint8_t *sk);
KINDI_API int kindi_512_3_2_1_encrypt(uint8_t *ct, const uint8_t *m, size_t mlen,
                                      const uint8_t *pk);
KINDI_API int kindi_512_3_2_1_encrypt_derand(uint8_t *ct, const uint8_t *m, size_t mlen,
                                             const uint8_t *pk, const uint8_t *s1);
KINDI_API int kindi_512_3_2_1_decrypt(uint8_t *m, size_t *mlen, const uint8_t *ct,
                                      const uint8_t *sk);
typedef struct {
    uint64_t opaque[20800 / 8];
} kindi_512_3_2_1_public_key;
typedef struct {
    uint64_t opaque[33216 / 8];
} kindi_512_3_2_1_secret_key;
KINDI_API int kindi_512_3_2_1_load_public(kindi_512_3_2_1_public_key *key, const uint8_t *pk);
KINDI_API int kindi_512_3_2_1_load_secret(kindi_512_3_2_1_secret_key *key, const uint8_t *sk);
KINDI_API int kindi_512_3_2_1_enc_loaded(uint8_t *ct, uint8_t *ss,
                                         const kindi_512_3_2_1_public_key *key);
KINDI_API int kindi_512_3_2_1_enc_loaded_derand(uint8_t *ct, uint8_t *ss,
                                                const kindi_512_3_2_1_public_key *key,
                                                const uint8_t *s1);
KINDI_API int kindi_512_3_2_1_dec_loaded(uint8_t *ss, const uint8_t *ct,
                                         const kindi_512_3_2_1_secret_key *key);

#ifdef __cplusplus
}
#endif

#endif
