/* mldsa-native's entry points and sizes under NIST's names. It has no length for a signature, so
 * the length is given and checked here. */
#ifndef KEMBENCH_MLDSA_NATIVE_API_H
#define KEMBENCH_MLDSA_NATIVE_API_H

#include "sign.h"

#define CRYPTO_PUBLICKEYBYTES MLDSA_CRYPTO_PUBLICKEYBYTES
#define CRYPTO_SECRETKEYBYTES MLDSA_CRYPTO_SECRETKEYBYTES
#define CRYPTO_BYTES MLDSA_CRYPTO_BYTES

#define crypto_sign_keypair mldsa_keypair

#define KEMBENCH_SIGN_IN_CONTEXT sign_in_context
#define KEMBENCH_VERIFY_IN_CONTEXT verify_in_context

static inline int sign_in_context(uint8_t *sig, size_t *siglen, const uint8_t *m, size_t mlen,
                                  const uint8_t *ctx, size_t ctxlen, const uint8_t *sk) {
    *siglen = CRYPTO_BYTES;
    return mldsa_signature(sig, m, mlen, ctx, ctxlen, sk);
}

static inline int verify_in_context(const uint8_t *sig, size_t siglen, const uint8_t *m,
                                    size_t mlen, const uint8_t *ctx, size_t ctxlen,
                                    const uint8_t *pk) {
    return siglen == CRYPTO_BYTES ? mldsa_verify(sig, m, mlen, ctx, ctxlen, pk) : -1;
}

#define crypto_sign_signature(sig, siglen, m, mlen, sk)                                            \
    sign_in_context(sig, siglen, m, mlen, NULL, 0, sk)
#define crypto_sign_verify(sig, siglen, m, mlen, pk)                                               \
    verify_in_context(sig, siglen, m, mlen, NULL, 0, pk)

#endif
