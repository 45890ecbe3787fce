/* A libFuzzer target: clean, fft, small and one vector implementation (-DOTHER=avx2_) must agree
 * on any ciphertext and secret key, in decapsulation and in decryption.
 *
 * Random bytes are always rejected, so an input instead chooses an honest ciphertext to start
 * from, and gives bytes to XOR into it or into the key. */
#include <stdlib.h>
#include <string.h>

#include "api.h"
#include "randombytes.h"

typedef int decapsulation(uint8_t *ss, const uint8_t *ct, const uint8_t *sk);
typedef int decryption(uint8_t *m, size_t *mlen, const uint8_t *ct, const uint8_t *sk);

decapsulation fft_crypto_kem_dec, small_crypto_kem_dec, KINDI_JOIN(OTHER, crypto_kem_dec);
decryption fft_crypto_pke_decrypt, small_crypto_pke_decrypt, KINDI_JOIN(OTHER, crypto_pke_decrypt);

static const struct {
    decapsulation *decapsulate;
    decryption *decrypt;
} others[] = {
    {fft_crypto_kem_dec, fft_crypto_pke_decrypt},
    {small_crypto_kem_dec, small_crypto_pke_decrypt},
    {KINDI_JOIN(OTHER, crypto_kem_dec), KINDI_JOIN(OTHER, crypto_pke_decrypt)},
};

int randombytes(uint8_t *buf, size_t n) {
    memset(buf, 0, n);
    return -1;
}

static void require(int condition) {
    if (!condition) {
        abort();
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    uint8_t pk[CRYPTO_PUBLICKEYBYTES], sk[CRYPTO_SECRETKEYBYTES], ct[CRYPTO_CIPHERTEXTBYTES];
    uint8_t honest[sizeof ct], sent[CRYPTO_BYTES] = {0}, coins[CRYPTO_KEYPAIRCOINBYTES] = {0};
    if (size < 4) {
        return 0;
    }
    const int kem = data[0] & 1, keep_key = data[0] & 2, overwrite = data[0] & 4;
    const size_t length = size % (CRYPTO_MESSAGEBYTES + 1);
    memcpy(coins, data + 1, 3);
    KINDI_NAME(crypto_kem_keypair_derand)(pk, sk, coins);
    coins[3] = 1;
    if (kem) {
        KINDI_NAME(crypto_kem_enc_derand)(honest, sent, pk, coins);
    } else {
        require(KINDI_NAME(crypto_pke_encrypt_derand)(honest, data, length, pk, coins) == 0);
    }

    memcpy(ct, honest, sizeof ct);
    if (overwrite) {
        memcpy(ct, data + 4, size - 4 < sizeof ct ? size - 4 : sizeof ct);
    }
    for (size_t i = 4; !overwrite && i + 3 <= size; i += 3) {
        const size_t at = (data[i] | (size_t)data[i + 1] << 8) % (sizeof ct + sizeof sk);
        if (at < sizeof ct) {
            ct[at] ^= data[i + 2];
        } else if (!keep_key) {
            sk[at - sizeof ct] ^= data[i + 2];
        }
    }

    uint8_t ss[CRYPTO_BYTES], other_ss[sizeof ss], m[CRYPTO_MESSAGEBYTES], other_m[sizeof m];
    size_t mlen = 0, other_mlen = 0;
    KINDI_NAME(crypto_kem_dec)(ss, ct, sk);
    const int status = KINDI_NAME(crypto_pke_decrypt)(m, &mlen, ct, sk);
    for (size_t i = 0; i < sizeof others / sizeof *others; i++) {
        others[i].decapsulate(other_ss, ct, sk);
        require(memcmp(ss, other_ss, sizeof ss) == 0);
        require(status == others[i].decrypt(other_m, &other_mlen, ct, sk));
        require(mlen == other_mlen && mlen <= sizeof m && memcmp(m, other_m, sizeof m) == 0);
    }

    const int untouched = memcmp(ct, honest, sizeof ct) == 0;
    if (keep_key && kem) {
        require(untouched == (memcmp(ss, sent, sizeof ss) == 0));
    } else if (keep_key && untouched) {
        require(status == 0 && mlen == length && memcmp(m, data, length) == 0);
    }
    return 0;
}
