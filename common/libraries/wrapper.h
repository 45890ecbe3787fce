/* What the wrappers of the libraries define. Each calls its library through the public API alone.
 *
 * A family's api.h gives the sizes and each library's name for the algorithm, and then includes
 * this file. Functions that return an int return 0 on success. */
#ifndef KEMBENCH_WRAPPER_H
#define KEMBENCH_WRAPPER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define KEMBENCH_START wrapper_start
void wrapper_start(void);

/* Make this thread's contexts. Returns false if the library lacks the algorithm. */
bool wrapper_open(void);

/* A loaded key of OpenSSL or AWS-LC: a context that is ready for the key's one operation. */
struct loaded_key {
    void *context;
    uint8_t x25519[32]; /* The classical half of a hybrid that the wrapper joins itself. */
};

#ifndef CRYPTO_LOADEDPUBLICKEYBYTES
#define CRYPTO_LOADEDPUBLICKEYBYTES sizeof(struct loaded_key)
#define CRYPTO_LOADEDSECRETKEYBYTES sizeof(struct loaded_key)
#endif

/* A key must be released even if its import failed. */
int crypto_import_public(void *loaded, const uint8_t *pk);
int crypto_import_secret(void *loaded, const uint8_t *sk);
void crypto_release_public(void *loaded);
void crypto_release_secret(void *loaded);

#ifdef CRYPTO_CIPHERTEXTBYTES
#define WRAPPER_KEM
#define wrapper_keypair crypto_kem_keypair
int crypto_kem_keypair(uint8_t *pk, uint8_t *sk);
int crypto_kem_enc(uint8_t *ct, uint8_t *ss, const uint8_t *pk);
int crypto_kem_dec(uint8_t *ss, const uint8_t *ct, const uint8_t *sk);
int crypto_kem_enc_loaded(uint8_t *ct, uint8_t *ss, const void *loaded);
int crypto_kem_dec_loaded(uint8_t *ss, const uint8_t *ct, const void *loaded);
#else
#define wrapper_keypair crypto_sign_keypair
int crypto_sign_keypair(uint8_t *pk, uint8_t *sk);
int crypto_sign_signature(uint8_t *sig, size_t *siglen, const uint8_t *m, size_t mlen,
                          const uint8_t *sk);
int crypto_sign_verify(const uint8_t *sig, size_t siglen, const uint8_t *m, size_t mlen,
                       const uint8_t *pk);
int crypto_sign_signature_loaded(uint8_t *sig, size_t *siglen, const uint8_t *m, size_t mlen,
                                 const void *loaded);
int crypto_sign_verify_loaded(const uint8_t *sig, size_t siglen, const uint8_t *m, size_t mlen,
                              const void *loaded);

/* For test vectors. Those of signing need random bytes that a library cannot be given. */
#define KEMBENCH_VERIFY_IN_CONTEXT crypto_sign_verify_ctx
int crypto_sign_verify_ctx(const uint8_t *sig, size_t siglen, const uint8_t *m, size_t mlen,
                           const uint8_t *ctx, size_t ctxlen, const uint8_t *pk);
#endif

#endif
