/* The deterministic generators of known-answer tests. They are never timed. */
#include "generator.h"

#include <string.h>

#include "aes.h"
#include "fips202.h"

/* CTR_DRBG of SP 800-90A with AES-256, no derivation function and no personalisation. */
static struct {
    aes256ctx cipher;
    uint8_t counter[AES_BLOCKBYTES];
} drbg;

static void drbg_stream(uint8_t *out, size_t length) {
    while (length > 0) {
        uint8_t block[AES_BLOCKBYTES];
        const size_t taken = length < sizeof block ? length : sizeof block;
        for (size_t i = sizeof drbg.counter; i > 0 && ++drbg.counter[i - 1] == 0; i--) {
        }
        aes256_ecb(block, drbg.counter, 1, &drbg.cipher);
        memcpy(out, block, taken);
        out += taken;
        length -= taken;
    }
}

static void drbg_update(const uint8_t provided[KAT_SEED_BYTES]) {
    uint8_t next[KAT_SEED_BYTES];
    drbg_stream(next, sizeof next);
    for (size_t i = 0; i < sizeof next; i++) {
        next[i] ^= provided[i];
    }
    aes256_ecb_keyexp(&drbg.cipher, next);
    memcpy(drbg.counter, next + AES256_KEYBYTES, sizeof drbg.counter);
}

static const uint8_t zeros[KAT_SEED_BYTES];

static int randombytes_drbg(uint8_t *out, size_t length) {
    drbg_stream(out, length);
    drbg_update(zeros);
    return 0;
}

void generator_use_drbg(const uint8_t seed[KAT_SEED_BYTES]) {
    aes256_ecb_keyexp(&drbg.cipher, zeros);
    memset(drbg.counter, 0, sizeof drbg.counter);
    drbg_update(seed);
    generator = randombytes_drbg;
    generator_makes_kats = true;
}

static shake256incctx sponge;

static int randombytes_shake(uint8_t *out, size_t length) {
    shake256_inc_squeeze(out, length, &sponge);
    return 0;
}

static void use_shake(const uint8_t seed[KAT_SEED_BYTES], uint8_t domain) {
    shake256_inc_init(&sponge);
    shake256_inc_absorb(&sponge, seed, KAT_SEED_BYTES);
    shake256_inc_absorb(&sponge, &domain, 1);
    shake256_inc_finalize(&sponge);
    generator = randombytes_shake;
}

void generator_use_shake(const uint8_t seed[KAT_SEED_BYTES]) {
    use_shake(seed, 1);
}

void generator_use_shake0(const uint8_t seed[KAT_SEED_BYTES]) {
    use_shake(seed, 0);
}

void generator_use_named(const char *name, const uint8_t seed[KAT_SEED_BYTES]) {
    (strcmp(name, "shake") == 0    ? generator_use_shake
     : strcmp(name, "shake0") == 0 ? generator_use_shake0
                                   : generator_use_drbg)(seed);
}
