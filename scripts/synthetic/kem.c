/* A KEM with no security, whose operations take a known number of cycles from a known distribution.
 *
 * Each runs the latency probe FAST times. With probability SLOW_PERCENT it runs it SLOW times in
 * all instead, and with probability RETRY_PERCENT, again and again, it runs it FAST times more. The
 * cost of keygen and encapsulation follows their random bytes, and that of decapsulation its key.
 */
#include <string.h>

#include "api.h"
#include "randombytes.h"
#include "timing/probe.h"

static unsigned next_percent(uint64_t *state) {
    *state = *state * 6364136223846793005U + 1442695040888963407U; /* Knuth's MMIX generator. */
    return (unsigned)((*state >> 32) * 100 >> 32);
}

static void work(const uint8_t *bytes) {
    uint64_t state = 0;
    memcpy(&state, bytes, sizeof state);
    uint64_t probes = next_percent(&state) + 1 <= SLOW_PERCENT ? SLOW : FAST;
    while (next_percent(&state) + 1 <= RETRY_PERCENT) {
        probes += FAST;
    }
    probe_latency(probes);
}

static void derive(uint8_t *ss, const uint8_t *ct, const uint8_t *key) {
    for (size_t i = 0; i < CRYPTO_BYTES; i++) {
        ss[i] = ct[i] ^ key[i];
    }
}

int crypto_kem_keypair(uint8_t *pk, uint8_t *sk) {
    randombytes(sk, CRYPTO_SECRETKEYBYTES);
    memcpy(pk, sk, CRYPTO_PUBLICKEYBYTES);
    work(sk);
    return 0;
}

int crypto_kem_enc(uint8_t *ct, uint8_t *ss, const uint8_t *pk) {
    randombytes(ct, CRYPTO_CIPHERTEXTBYTES);
    derive(ss, ct, pk);
    work(ct);
    return 0;
}

int crypto_kem_dec(uint8_t *ss, const uint8_t *ct, const uint8_t *sk) {
    derive(ss, ct, sk);
    work(sk + 8);
    return 0;
}
