/* The adapter puts an implementation's API under the names of scheme.h. It is compiled once for
 * each implementation.
 *
 * The build passes the implementation's header with -include. KEMBENCH_FUNCTIONS and
 * KEMBENCH_MACROS are the prefixes, possibly empty, of its functions and of its size macros.
 * KEMBENCH_PKE says that it also has public-key encryption. The header may define KEMBENCH_START as
 * a function for kembench_start to call. */
#include "scheme.h"

#define PASTE(prefix, name) prefix##name
#define JOIN(prefix, name) PASTE(prefix, name)
#define FUNCTION(name) JOIN(KEMBENCH_FUNCTIONS, crypto_##name)
#define SIZE(name) JOIN(KEMBENCH_MACROS, CRYPTO_##name)

const bool kembench_is_kem = true;

const struct scheme_sizes kembench_sizes = {
    .pk = SIZE(PUBLICKEYBYTES),
    .sk = SIZE(SECRETKEYBYTES),
    .ct = SIZE(CIPHERTEXTBYTES),
    .ss = SIZE(BYTES),
#ifdef KEMBENCH_PKE
    .message = SIZE(MESSAGEBYTES),
#endif
};

void kembench_start(void) {
#ifdef KEMBENCH_START
    KEMBENCH_START();
#endif
}

int kembench_keygen(uint8_t *pk, uint8_t *sk) {
    return FUNCTION(kem_keypair)(pk, sk);
}

int kembench_encaps(uint8_t *ct, uint8_t *ss, const uint8_t *pk) {
    return FUNCTION(kem_enc)(ct, ss, pk);
}

int kembench_decaps(uint8_t *ss, const uint8_t *ct, const uint8_t *sk) {
    return FUNCTION(kem_dec)(ss, ct, sk);
}

#ifdef KEMBENCH_PKE
const bool kembench_is_pke = true;

int kembench_encrypt(uint8_t *ct, const uint8_t *m, size_t mlen, const uint8_t *pk) {
    return FUNCTION(pke_encrypt)(ct, m, mlen, pk);
}

int kembench_decrypt(uint8_t *m, size_t *mlen, const uint8_t *ct, const uint8_t *sk) {
    return FUNCTION(pke_decrypt)(m, mlen, ct, sk);
}
#else
const bool kembench_is_pke = false;

int kembench_encrypt(uint8_t *ct, const uint8_t *m, size_t mlen, const uint8_t *pk) {
    (void)ct, (void)m, (void)mlen, (void)pk;
    return -1;
}

int kembench_decrypt(uint8_t *m, size_t *mlen, const uint8_t *ct, const uint8_t *sk) {
    (void)m, (void)mlen, (void)ct, (void)sk;
    return -1;
}
#endif
