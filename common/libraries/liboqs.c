/* liboqs. Its API takes keys as bytes in every call, so it has no loaded keys. */
#include <oqs/oqs.h>

#include "api.h"
#include "counted_heap.h"

__attribute__((constructor)) static void start_liboqs(void) {
    count_heap_of_libcrypto(); /* By default liboqs allocates through OpenSSL. */
    OQS_init();
}

#ifdef WRAPPER_KEM
static _Thread_local const OQS_KEM *algorithm;

bool wrapper_open(void) {
    algorithm = OQS_KEM_new(WRAPPER_NAME);
    return algorithm != NULL;
}

int crypto_kem_keypair(uint8_t *pk, uint8_t *sk) {
    return OQS_KEM_keypair(algorithm, pk, sk);
}

int crypto_kem_enc(uint8_t *ct, uint8_t *ss, const uint8_t *pk) {
    return OQS_KEM_encaps(algorithm, ct, ss, pk);
}

int crypto_kem_dec(uint8_t *ss, const uint8_t *ct, const uint8_t *sk) {
    return OQS_KEM_decaps(algorithm, ss, ct, sk);
}
#else
static _Thread_local const OQS_SIG *algorithm;

bool wrapper_open(void) {
    algorithm = OQS_SIG_new(WRAPPER_NAME);
    return algorithm != NULL;
}

int crypto_sign_keypair(uint8_t *pk, uint8_t *sk) {
    return OQS_SIG_keypair(algorithm, pk, sk);
}

int crypto_sign_signature(uint8_t *sig, size_t *siglen, const uint8_t *m, size_t mlen,
                          const uint8_t *sk) {
    return OQS_SIG_sign(algorithm, sig, siglen, m, mlen, sk);
}

int crypto_sign_verify(const uint8_t *sig, size_t siglen, const uint8_t *m, size_t mlen,
                       const uint8_t *pk) {
    return OQS_SIG_verify(algorithm, m, mlen, sig, siglen, pk);
}

int crypto_sign_verify_ctx(const uint8_t *sig, size_t siglen, const uint8_t *m, size_t mlen,
                           const uint8_t *ctx, size_t ctxlen, const uint8_t *pk) {
    return OQS_SIG_verify_with_ctx_str(algorithm, m, mlen, sig, siglen, ctx, ctxlen, pk);
}
#endif
