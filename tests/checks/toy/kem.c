/* The secret key is s and z, and the public key is a hash of s. A ciphertext is the message under
 * the public key, and then a tag. As in Kyber, every secret is a hash that takes in the ciphertext,
 * so an altered one gives another secret even if it is accepted. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "api.h"
#include "fips202.h"
#include "randombytes.h"

enum { N = 32, CT = CRYPTO_CIPHERTEXTBYTES };

enum {
    /* These are sound. */
    IMPLICIT,
    EXPLICIT,
    ERROR_AND_SECRET,
    ERROR_AND_TRUE_SECRET,
    RANDOM_SECRET,
    OTHER_DERIVATION,
    CLOSE_CIPHERTEXTS,
    SEED_KEY,
    HYBRID,
    /* These are wrong. */
    NO_COMPARISON,
    SKIPS_LAST_BYTE,
    SKIPS_LAST_BITS,
    SKIPS_ONE_BYTE,
    SKIPS_TOP_BITS,
    COMPARES_BY_XOR,
    COMPARES_BY_SUM,
    EXPLICIT_SKIPS_ONE_BYTE,
    SAME_SECRET,
    KEEPS_A_BIT,
    KEEPS_MOST_BITS,
    NO_Z,
    PUBLIC_Z,
    ERROR_AND_NO_Z,
    NEEDS_NO_KEY,
    SAME_MESSAGE,
    SAME_KEY,
    /* These are unsafe. */
    CRASHES_ON_ZEROS,
    CRASHES_ON_ONES,
    HANGS_ON_ZEROS,
    READS_PAST,
    READS_BEFORE,
    NEEDS_ALIGNMENT,
    FOLLOWS_ALIGNMENT,
    WRITES_TO_INPUT,
    UNWRITTEN_STACK,
    UNWRITTEN_HEAP,
    UNWRITTEN_OUTPUT,
    CHANGES_REGISTERS,
};

#define IS(variant) (VARIANT == (variant))
#define KEEP(pointer) __asm__ volatile("" : : "r"(pointer) : "memory")

static void hash(uint8_t *out, size_t size, const uint8_t *key, const uint8_t *in, size_t length) {
    uint8_t both[N + CT];
    memcpy(both, key, N);
    memcpy(both + N, in, length);
    shake256(out, size, both, N + length);
}

static void encrypt(uint8_t *ct, const uint8_t *m, const uint8_t *pk) {
    for (int i = 0; i < N; i++) {
        ct[i] = m[i] ^ pk[i];
    }
    hash(ct + N, CT - N, pk, m, N);
}

static void derive(uint8_t *ss, const uint8_t *m, const uint8_t *ct) {
    const int hashes_ciphertext =
        !IS(SAME_SECRET) && !IS(KEEPS_A_BIT) && !IS(KEEPS_MOST_BITS) && !IS(ERROR_AND_TRUE_SECRET);
    hash(ss, N, IS(NEEDS_NO_KEY) ? ct : m, ct, hashes_ciphertext ? CT : 0);
}

/* The second half of a hybrid owns the last byte of the ciphertext, and never rejects it. */
static void mix_in(uint8_t *ss, const uint8_t *second_key) {
    if (IS(HYBRID)) {
        hash(ss, N, ss, second_key, N / 2);
    }
}

int crypto_kem_keypair(uint8_t *pk, uint8_t *sk) {
    uint8_t stack[64], *heap = malloc(1);
    KEEP(stack);
    KEEP(heap);
    randombytes(sk, CRYPTO_SECRETKEYBYTES - IS(UNWRITTEN_OUTPUT));
    sk[CRYPTO_SECRETKEYBYTES - 2] ^= IS(UNWRITTEN_STACK)  ? stack[8]
                                     : IS(UNWRITTEN_HEAP) ? *heap
                                                          : 0;
    free(heap);
    if (IS(SAME_KEY)) {
        memset(sk, 7, N);
    }
    shake256(pk, N, sk, N);
    if (IS(PUBLIC_Z)) {
        sha3_256(sk + N, pk, N);
    }
    if (IS(HYBRID)) {
        memcpy(sk + 2 * N, pk + N / 2, N / 2);
    }
    return 0;
}

__attribute__((noinline)) static int encapsulate(uint8_t *ct, uint8_t *ss, const uint8_t *pk) {
    uint8_t m[N] = {0};
    randombytes(m, IS(SAME_MESSAGE) ? 0 : N);
    if (IS(NEEDS_ALIGNMENT) && (uintptr_t)pk % 16 != 0) {
        abort();
    }
    m[0] ^= IS(FOLLOWS_ALIGNMENT) && (uintptr_t)ct % 2 != 0;
    encrypt(ct, m, pk);
    derive(ss, m, ct);
    mix_in(ss, pk + N / 2);
    return 0;
}

int crypto_kem_enc(uint8_t *ct, uint8_t *ss, const uint8_t *pk) {
    const int status = encapsulate(ct, ss, pk);
    if (IS(CHANGES_REGISTERS)) { /* The compiler is not told. */
#if defined(__x86_64__)
        __asm__ volatile("xor %ebx, %ebx; xor %r15d, %r15d");
#elif defined(__aarch64__)
        __asm__ volatile("mov x19, #0; movi d15, #0");
#else
        __asm__ volatile("mov r11, #0; vmov s31, r11");
#endif
    }
    return status;
}

static int differs(const uint8_t *ct, const uint8_t *again) {
    uint8_t any = 0, parity = 0, sum = 0;
    for (int i = 0; i < CT - (IS(SKIPS_LAST_BYTE) || IS(SAME_SECRET) || IS(HYBRID)); i++) {
        const int is_skipped = (IS(SKIPS_ONE_BYTE) || IS(EXPLICIT_SKIPS_ONE_BYTE)) && i == 61;
        uint8_t mask = is_skipped ? 0 : IS(SKIPS_TOP_BITS) ? 0x7F : 0xFF;
        mask &= IS(CLOSE_CIPHERTEXTS) && i >= CT - 3 && ct[CT - i] % 3 != 0 ? 0xFE : 0xFF;
        mask &= IS(SKIPS_LAST_BITS) && i == CT - 1 ? 0x0F : 0xFF;
        any |= (ct[i] ^ again[i]) & mask;
        parity ^= ct[i] ^ again[i];
        sum += ct[i] - again[i];
    }
    /* One sum of 8 bits would let a random ciphertext through, so the first tag bytes count too. */
    const int start = memcmp(ct + N, again + N, 8) != 0;
    return IS(COMPARES_BY_XOR) ? parity || start : IS(COMPARES_BY_SUM) ? sum || start : any != 0;
}

static int is_all(const uint8_t *ct, uint8_t byte) {
    return ct[0] == byte && memcmp(ct, ct + 1, CT - 1) == 0;
}

static void misbehave(const uint8_t *ct, const uint8_t *sk) {
    if ((IS(CRASHES_ON_ZEROS) && is_all(ct, 0)) || (IS(CRASHES_ON_ONES) && is_all(ct, 0xFF))) {
        abort();
    }
    while (IS(HANGS_ON_ZEROS) && is_all(ct, 0)) {
        sleep(1);
    }
    if (IS(READS_PAST) || IS(READS_BEFORE)) {
        (void)*(const volatile uint8_t *)(IS(READS_PAST) ? ct + CT : sk - 1);
    }
    if (IS(WRITES_TO_INPUT)) { /* It leaves the input as it was. */
        *(volatile uint8_t *)sk = *sk;
    }
}

int crypto_kem_dec(uint8_t *ss, const uint8_t *ct, const uint8_t *sk) {
    uint8_t pk[N], m[N], again[CT], z[N] = {0}, rejected[N];
    misbehave(ct, sk);
    shake256(pk, N, sk, N);
    for (int i = 0; i < N; i++) {
        m[i] = ct[i] ^ pk[i];
    }
    encrypt(again, m, pk);
    derive(ss, m, ct);
    mix_in(ss, sk + 2 * N);
    if (IS(NO_COMPARISON) || IS(NEEDS_NO_KEY) || !differs(ct, again)) {
        return 0;
    }
    if (IS(ERROR_AND_TRUE_SECRET)) {
        return -1;
    }
    if (IS(EXPLICIT) || IS(EXPLICIT_SKIPS_ONE_BYTE)) {
        memset(ss, 0, N);
        return -1;
    }
    if (IS(SEED_KEY)) {
        sha3_256(z, sk, N);
    } else if (IS(RANDOM_SECRET)) {
        randombytes(z, N);
    } else if (!IS(NO_Z) && !IS(ERROR_AND_NO_Z)) {
        memcpy(z, sk + N, N);
    }
    z[0] ^= IS(OTHER_DERIVATION);
    hash(rejected, N, z, ct, CT);
    for (int i = 0; i < N; i++) {
        const uint8_t kept = IS(KEEPS_MOST_BITS) ? 0xFE : IS(KEEPS_A_BIT) && i == N - 1 ? 0x80 : 0;
        ss[i] = (ss[i] & kept) | (rejected[i] & ~kept);
    }
    return IS(ERROR_AND_SECRET) || IS(ERROR_AND_NO_Z) ? -1 : 0;
}
