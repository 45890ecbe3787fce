/* AWS-LC, through EVP.
 *
 * Its libssl offers X25519MLKEM768 only inside a TLS handshake. With WRAPPER_HYBRID, this file
 * makes the same calls of libcrypto as libssl does, and appends X25519's 32 bytes to each value. */
#include <openssl/curve25519.h>
#include <openssl/evp.h>
#include <openssl/mem.h>
#include <string.h>

#include "../scheme.h"
#include "api.h"

#ifdef WRAPPER_HYBRID
enum { X25519_BYTES = 32 };
#else
enum { X25519_BYTES = 0 };
#endif

enum {
    PK_BYTES = CRYPTO_PUBLICKEYBYTES - X25519_BYTES,
    SK_BYTES = CRYPTO_SECRETKEYBYTES - X25519_BYTES,
};

static _Thread_local EVP_PKEY_CTX *key_generator;

int wrapper_keypair(uint8_t *pk, uint8_t *sk) {
    EVP_PKEY *key = NULL;
    size_t pk_length = PK_BYTES, sk_length = SK_BYTES;
    const bool done = EVP_PKEY_keygen(key_generator, &key) &&
                      EVP_PKEY_get_raw_public_key(key, pk, &pk_length) &&
                      EVP_PKEY_get_raw_private_key(key, sk, &sk_length);
    EVP_PKEY_free(key);
#ifdef WRAPPER_HYBRID
    X25519_keypair(pk + PK_BYTES, sk + SK_BYTES);
#endif
    return !done;
}

#ifdef WRAPPER_KEM
enum { CT_BYTES = CRYPTO_CIPHERTEXTBYTES - X25519_BYTES, SS_BYTES = CRYPTO_BYTES - X25519_BYTES };

bool wrapper_open(void) {
    key_generator = EVP_PKEY_CTX_new_id(EVP_PKEY_KEM, NULL);
    return key_generator != NULL && EVP_PKEY_CTX_kem_set_params(key_generator, WRAPPER_NID) &&
           EVP_PKEY_keygen_init(key_generator);
}

static int import(struct loaded_key *loaded, EVP_PKEY *key, const uint8_t *x25519) {
    loaded->context = key ? EVP_PKEY_CTX_new(key, NULL) : NULL;
    EVP_PKEY_free(key); /* The context holds a reference. */
    memcpy(loaded->x25519, x25519, X25519_BYTES);
    return loaded->context == NULL;
}

int crypto_import_public(void *loaded, const uint8_t *pk) {
    EVP_PKEY *key = EVP_PKEY_kem_new_raw_public_key(WRAPPER_NID, pk, PK_BYTES);
    return import(loaded, key, pk + PK_BYTES);
}

int crypto_import_secret(void *loaded, const uint8_t *sk) {
    EVP_PKEY *key = EVP_PKEY_kem_new_raw_secret_key(WRAPPER_NID, sk, SK_BYTES);
    return import(loaded, key, sk + SK_BYTES);
}

void crypto_release_public(void *loaded) {
    EVP_PKEY_CTX_free(((struct loaded_key *)loaded)->context);
}

int crypto_kem_enc_loaded(uint8_t *ct, uint8_t *ss, const void *loaded) {
    const struct loaded_key *key = loaded;
    size_t ct_length = CT_BYTES, ss_length = SS_BYTES;
    int done = EVP_PKEY_encapsulate(key->context, ct, &ct_length, ss, &ss_length);
#ifdef WRAPPER_HYBRID
    uint8_t ephemeral[X25519_BYTES];
    X25519_keypair(ct + CT_BYTES, ephemeral);
    done &= X25519(ss + SS_BYTES, ephemeral, key->x25519);
    OPENSSL_cleanse(ephemeral, sizeof ephemeral);
#endif
    return !done;
}

int crypto_kem_dec_loaded(uint8_t *ss, const uint8_t *ct, const void *loaded) {
    const struct loaded_key *key = loaded;
    size_t length = SS_BYTES;
    int done = EVP_PKEY_decapsulate(key->context, ss, &length, ct, CT_BYTES);
#ifdef WRAPPER_HYBRID
    done &= X25519(ss + SS_BYTES, key->x25519, ct + CT_BYTES);
#endif
    return !done;
}
#else
bool wrapper_open(void) {
    key_generator = EVP_PKEY_CTX_new_id(EVP_PKEY_PQDSA, NULL);
    return key_generator != NULL && EVP_PKEY_CTX_pqdsa_set_params(key_generator, WRAPPER_NID) &&
           EVP_PKEY_keygen_init(key_generator);
}

typedef int initialiser(EVP_MD_CTX *, EVP_PKEY_CTX **, const EVP_MD *, ENGINE *, EVP_PKEY *);

static int import(struct loaded_key *loaded, EVP_PKEY *key, initialiser *initialise) {
    loaded->context = key ? EVP_MD_CTX_new() : NULL;
    const bool done = loaded->context != NULL && initialise(loaded->context, NULL, NULL, NULL, key);
    EVP_PKEY_free(key); /* The context holds a reference. */
    return !done;
}

int crypto_import_public(void *loaded, const uint8_t *pk) {
    EVP_PKEY *key = EVP_PKEY_pqdsa_new_raw_public_key(WRAPPER_NID, pk, PK_BYTES);
    return import(loaded, key, EVP_DigestVerifyInit);
}

int crypto_import_secret(void *loaded, const uint8_t *sk) {
    EVP_PKEY *key = EVP_PKEY_pqdsa_new_raw_private_key(WRAPPER_NID, sk, SK_BYTES);
    return import(loaded, key, EVP_DigestSignInit);
}

void crypto_release_public(void *loaded) {
    EVP_MD_CTX_free(((struct loaded_key *)loaded)->context);
}

int crypto_sign_signature_loaded(uint8_t *sig, size_t *siglen, const uint8_t *m, size_t mlen,
                                 const void *loaded) {
    const struct loaded_key *key = loaded;
    *siglen = CRYPTO_BYTES;
    return !EVP_DigestSign(key->context, sig, siglen, m, mlen);
}

int crypto_sign_verify_loaded(const uint8_t *sig, size_t siglen, const uint8_t *m, size_t mlen,
                              const void *loaded) {
    const struct loaded_key *key = loaded;
    return !EVP_DigestVerify(key->context, sig, siglen, m, mlen);
}

/* Older releases take no context string, or take one only for Ed25519. */
static bool set_context(const struct loaded_key *key, const uint8_t *ctx, size_t ctxlen) {
#ifdef EVP_PKEY_ED25519PH
    return EVP_PKEY_CTX_set_signature_context(EVP_MD_CTX_get_pkey_ctx(key->context), ctx, ctxlen);
#else
    (void)key, (void)ctx, (void)ctxlen;
    return false;
#endif
}

int crypto_sign_verify_ctx(const uint8_t *sig, size_t siglen, const uint8_t *m, size_t mlen,
                           const uint8_t *ctx, size_t ctxlen, const uint8_t *pk) {
    struct loaded_key key;
    int status = crypto_import_public(&key, pk);
    if (status == 0 && !set_context(&key, ctx, 1)) {
        status = TAKES_NO_CONTEXT;
    } else if (status == 0) {
        status = !set_context(&key, ctx, ctxlen) ||
                 crypto_sign_verify_loaded(sig, siglen, m, mlen, &key);
    }
    crypto_release_public(&key);
    return status;
}
#endif

void crypto_release_secret(void *loaded) {
    crypto_release_public(loaded);
    OPENSSL_cleanse(((struct loaded_key *)loaded)->x25519, X25519_BYTES);
}
