/* A signature is a salt, and then a hash of the public key, the salt and the message. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "api.h"
#include "fips202.h"
#include "randombytes.h"

enum { SALT = 16 };

/* FAULT names the one thing that this build does wrong. */
enum {
    NONE,
    ACCEPTS_ALL,
    REFUSES_ALL,
    IGNORES_MESSAGE,
    IGNORES_END_OF_MESSAGE,
    IGNORES_END_OF_SIGNATURE,
    IGNORES_LENGTH,
    TRUSTS_LENGTH,
    IGNORES_KEY,
    OVERRUNS,
    OVERSTATES_LENGTH,
    FAILS_TO_SIGN,
    OPENS_NOTHING,
    CRASHES_ON_FORGERY,
    WRONG_KAT,
    IGNORES_A_BYTE_OF_MESSAGE,
    IGNORES_MESSAGE_PAST_64K,
    IGNORES_PADDING,
    ACCEPTS_LONGER,
    CRASHES_WHEN_EMPTY,
    READS_BEFORE_CHECKING_LENGTH,
    COPIES_MESSAGE_LAST,
    REFUSES_LONG_MESSAGES,
};
#ifndef FAULT
#define FAULT NONE
#endif

int crypto_sign_keypair(uint8_t *pk, uint8_t *sk) {
    randombytes(sk, 32);
    for (int i = 0; i < 32; i++) {
        pk[i] = (uint8_t)~sk[i];
    }
    return 0;
}

static size_t length_of(const uint8_t *salt) {
#ifdef VARIES
    return CRYPTO_BYTES - salt[0] % 16;
#else
    (void)salt;
    return CRYPTO_BYTES;
#endif
}

static void hash(uint8_t *out, const uint8_t *pk, const uint8_t *salt, const uint8_t *m,
                 size_t mlen) {
    shake256incctx sponge;
    shake256_inc_init(&sponge);
    shake256_inc_absorb(&sponge, pk, FAULT == IGNORES_KEY ? 0 : 32);
    shake256_inc_absorb(&sponge, salt, SALT);
    mlen = FAULT == IGNORES_END_OF_MESSAGE && mlen > 32 ? 32 : mlen;
    mlen = FAULT == IGNORES_MESSAGE_PAST_64K ? (uint16_t)mlen : mlen;
    if (FAULT == IGNORES_A_BYTE_OF_MESSAGE && mlen > 544) {
        shake256_inc_absorb(&sponge, m, 544);
        m += 545;
        mlen -= 545;
    }
    shake256_inc_absorb(&sponge, m, FAULT == IGNORES_MESSAGE ? 0 : mlen);
    shake256_inc_finalize(&sponge);
    shake256_inc_squeeze(out, length_of(salt) - SALT, &sponge);
}

/* Append a line about this call to the file that the variable TOY_LOG names. */
static void log_call(const char *name, const uint8_t *m, size_t mlen) {
    const char *path = getenv("TOY_LOG");
    FILE *file = path ? fopen(path, "a") : NULL;
    if (file != NULL) {
        uint64_t digest;
        shake256((uint8_t *)&digest, sizeof digest, m, mlen);
        fprintf(file, "%s %zu %llx\n", name, mlen, (unsigned long long)digest);
        fclose(file);
    }
}

/* Go deep into the stack, if this build has RARE_FRAME. */
__attribute__((noinline)) static void take_rare_path(void) {
#ifdef RARE_FRAME
    volatile uint8_t frame[RARE_FRAME];
    frame[0] = 0;
    (void)frame[0];
#endif
}

static int sign(uint8_t *sig, size_t *siglen, const uint8_t *m, size_t mlen, const uint8_t *sk) {
    uint8_t pk[32];
    for (int i = 0; i < 32; i++) {
        pk[i] = (uint8_t)~sk[i];
    }
#ifdef FRAME
    volatile uint8_t frame[FRAME];
    for (size_t i = sizeof frame; i > 0; i -= 4096) {
        frame[i - 1] = 0;
    }
#endif
#ifdef SLEEPS
    usleep(SLEEPS);
#endif
#ifdef RETRIES /* One attempt in four succeeds, and each is one Keccak permutation. */
    uint8_t state[32];
    memcpy(state, m, sizeof state);
    do {
        shake256(state, sizeof state, state, sizeof state);
    } while (state[0] % 4 != 0);
#endif
    if (FAULT == REFUSES_LONG_MESSAGES && mlen > 10000) {
        return -1;
    }
    randombytes(sig, SALT);
    if (sig[0] < 4) {
        take_rare_path();
    }
    sig[1] ^= FAULT == WRONG_KAT;
    hash(sig + SALT, pk, sig, m, mlen);
    if (FAULT == IGNORES_PADDING) {
        memset(sig + CRYPTO_BYTES - 8, 0, 8);
    }
    *siglen = length_of(sig) + (FAULT == OVERSTATES_LENGTH);
    if (FAULT == OVERRUNS) {
        sig[CRYPTO_BYTES] = 0;
    }
    log_call("sign", m, mlen);
    return FAULT == FAILS_TO_SIGN;
}

static int verify(const uint8_t *sig, size_t siglen, const uint8_t *m, size_t mlen,
                  const uint8_t *pk) {
    uint8_t right[CRYPTO_BYTES];
    if (FAULT == CRASHES_WHEN_EMPTY && siglen == 0) {
        abort();
    }
    if (siglen < SALT || siglen > CRYPTO_BYTES + 8 * (FAULT == ACCEPTS_LONGER)) {
        return -1;
    }
    const size_t length = FAULT == TRUSTS_LENGTH ? siglen : length_of(sig);
    const size_t compared =
        FAULT == IGNORES_END_OF_SIGNATURE ? 32 : length - SALT - 8 * (FAULT == IGNORES_PADDING);
    const int has_length =
        siglen == length || FAULT == IGNORES_LENGTH || (FAULT == ACCEPTS_LONGER && siglen > length);
    hash(right, pk, sig, m, mlen);
    if (FAULT == READS_BEFORE_CHECKING_LENGTH) {
        (void)*(const volatile uint8_t *)(sig + length - 1);
    }
    const int differs = !has_length || memcmp(right, sig + SALT, compared) != 0;
    if (differs) {
        take_rare_path();
    }
    if (differs && FAULT == CRASHES_ON_FORGERY) {
        abort();
    }
    log_call("verify", m, mlen);
    return FAULT == REFUSES_ALL || (differs && FAULT != ACCEPTS_ALL) ? -1 : 0;
}

#ifdef CONTEXT
#define HAS_CONTEXT (ctx == NULL || ctxlen != 0)
#else
#define HAS_CONTEXT 0
#endif

#ifdef ATTACHED /* The message comes first. */
int crypto_sign(uint8_t *sm, unsigned long long *smlen, const uint8_t *m, unsigned long long mlen,
                KEY) {
    size_t length = 0;
    if (FAULT == COPIES_MESSAGE_LAST) {
        memset(sm, 0, mlen);
    }
    const int status = sign(sm + mlen, &length, m, mlen, key);
    memmove(sm, m, mlen);
    *smlen = mlen + length;
    return status || HAS_CONTEXT;
}

int crypto_sign_open(uint8_t *m, unsigned long long *mlen, const uint8_t *sm,
                     unsigned long long smlen, KEY) {
    if (smlen < CRYPTO_BYTES) {
        return -1;
    }
    *mlen = smlen - CRYPTO_BYTES;
    if (FAULT != OPENS_NOTHING) {
        memcpy(m, sm, smlen); /* Some schemes use this much of `m` as scratch space. */
    }
    return verify(sm + *mlen, CRYPTO_BYTES, sm, *mlen, key) || HAS_CONTEXT;
}
#else
int crypto_sign_signature(uint8_t *sig, size_t *siglen, const uint8_t *m, size_t mlen, KEY) {
    return sign(sig, siglen, m, mlen, key) || HAS_CONTEXT;
}

int crypto_sign_verify(const uint8_t *sig, size_t siglen, const uint8_t *m, size_t mlen, KEY) {
    return verify(sig, siglen, m, mlen, key) || HAS_CONTEXT;
}
#endif
