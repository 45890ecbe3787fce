#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "api.h"
#include "fips202.h"
#include "randombytes.h"

#ifdef BROKEN_SOURCE
#error this scheme does not compile
#endif

#define KEEP(pointer) __asm__ volatile("" : : "r"(pointer) : "memory")

static volatile uint8_t sink;

#ifdef OWN_KECCAK
__attribute__((noinline)) void OWN_KECCAK(void) {
    static const volatile uint64_t round_constant = OWN_CONSTANT;
    sink = (uint8_t)round_constant;
}
#endif

#ifdef HALF_INLINED
static inline __attribute__((always_inline)) void keccakf(void) {
#pragma GCC unroll 40
    for (int i = 0; i < 40; i++) {
        sink = (uint8_t)i;
    }
}
static void (*const volatile permute)(void) = keccakf;
#endif

#ifdef TABLES
static const uint8_t keygen_table[10000] = {1};
static volatile uint8_t encaps_data[3000] = {1};
static volatile uint8_t decaps_zeros[7000];
const uint8_t unused_table[50000] = {1};
#endif

static inline __attribute__((always_inline)) void poly_inlined_work(void) {
    for (int i = 0; i < 20000; i++) {
        sink = (uint8_t)i;
    }
}

__attribute__((noinline)) static void unpack_called_work(void) {
    for (int i = 0; i < 60000; i++) {
        sink = (uint8_t)i;
    }
}

/* With FRAME or BLOCK, key generation is only that much stack or heap, and the keys are counted. */
#ifdef PUBLIC_SEED
__attribute__((noinline)) static void branch_on(const uint8_t *seed) {
    KEEP(seed);
    if (seed[0] & 1) {
        sink = 1;
    }
}
#endif

int crypto_kem_keypair(uint8_t *pk, uint8_t *sk) {
#if defined(FRAME)
    uint8_t frame[FRAME];
    for (size_t i = 0; i < sizeof frame; i += 64) {
        frame[i] = 0;
    }
    KEEP(frame);
#elif defined(BLOCK)
    void *block = malloc(BLOCK);
    KEEP(block);
    free(block);
#endif
#if defined(FRAME) || defined(BLOCK)
    static uint32_t count;
    memset(sk, 1, 32);
    count++;
    memcpy(sk, &count, sizeof count);
#else
    randombytes(sk, 32);
#endif
    for (int i = 0; i < 32; i++) {
        pk[i] = (uint8_t)~sk[i];
    }
#ifdef TABLES
    sink = keygen_table[sink];
#endif
#ifdef WORK
    poly_inlined_work();
    unpack_called_work();
    KEEP(pk);
#endif
#ifdef OWN_KECCAK
    OWN_KECCAK();
#endif
#ifdef HALF_INLINED
    keccakf();
    permute();
#endif
#ifdef LEAKY_KEYGEN
    if (sk[0] & 1) {
        sink = 1;
    }
#endif
#ifdef PUBLIC_SEED
    /* The public key passes through the stack, as the seed of a matrix would. */
    uint8_t seed[32];
    memcpy(seed, pk, sizeof seed);
    KEEP(seed);
    branch_on(seed);
#endif
#ifdef PRINTS_CORE_LIMIT
    struct rlimit limit;
    getrlimit(RLIMIT_CORE, &limit);
    printf("core limit %lld\n", (long long)limit.rlim_max);
#endif
#ifdef CHATTER
    puts("{\"operation\": \"chatter\"}");
#endif
    return 0;
}

static void derive(uint8_t *ss, const uint8_t *pk, const uint8_t *ct) {
    uint8_t both[64];
    memcpy(both, pk, 32);
    memcpy(both + 32, ct, 32);
    shake256(ss, 32, both, sizeof both);
}

int crypto_kem_enc(uint8_t *ct, uint8_t *ss, const uint8_t *pk) {
    randombytes(ct, 32);
#ifdef REMEMBERS_KEY
    static uint8_t last_key[32];
    ct[1] ^= memcmp(last_key, pk, 32) == 0;
    memcpy(last_key, pk, 32);
#endif
#ifdef OWN_RANDOMNESS
    ct[1] ^= (uint8_t)getpid();
#endif
#ifdef WRONG_KAT
    ct[0] ^= 1;
#endif
    derive(ss, pk, ct);
#ifdef CRASH
    abort();
#endif
#ifdef HANG
    pause();
#endif
#ifdef QUIT
    exit(0);
#endif
#ifdef OVERRUN
    ct[40] = 0;
#endif
#ifdef LEAK
    void *lost = malloc(LEAK);
    KEEP(lost);
#endif
#ifdef TABLES
    sink = encaps_data[sink];
#endif
    return 0;
}

int crypto_kem_dec(uint8_t *ss, const uint8_t *ct, const uint8_t *sk) {
    uint8_t pk[32];
    for (int i = 0; i < 32; i++) {
        pk[i] = (uint8_t)~sk[i];
    }
    derive(ss, pk, ct);
#ifdef GOES_WRONG_LATER
    static int calls;
    ss[0] ^= (uint8_t)(++calls > 12);
#endif
#ifdef LEAKY
    static const volatile uint8_t table[256];
    if (sk[0] & 1) { /* The branch. */
        sink = 1;
    }
    sink = table[sk[1]];                   /* The address. */
    sink = (uint8_t)(sk[2] / (ct[0] | 1)); /* The division. */
#endif
#ifdef PUBLIC_BRANCH
    if (ct[0] & 1) {
        sink = 1;
    }
    sink = (uint8_t)(ct[2] / (ct[0] | 1));
    if (sink == ct[2] + 1) {
        sink = (uint8_t)(sk[2] / (ct[1] | 1)); /* No call reaches this. */
    }
#endif
#ifdef BEYOND_VALGRIND
    const char *preloaded = getenv("LD_PRELOAD");
    if (preloaded && strstr(preloaded, "vgpreload")) {
        __builtin_trap();
    }
#endif
#ifdef TABLES
    sink = decaps_zeros[sink];
#endif
    return 0;
}
