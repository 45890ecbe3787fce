/* The library's entry points: choose an implementation, call it, and wipe the stack it used. */
#include "kindi.h"

#include <string.h>

#include "cpu.h"
#include "functions.h"

/* More stack than any operation uses under gcc or clang, as tests/kindi/test_library.py checks.
 * Unoptimised frames vary more between compilers, so they get a wider margin. A library of the
 * small implementation wipes only what each set needs, since the wipe is its deepest frame. */
#if defined(KINDI_SMALL) && defined(__OPTIMIZE__)
#define WIPED_BYTES(small_kib) ((small_kib) * 1024)
#elif defined(KINDI_SMALL)
#define WIPED_BYTES(small_kib) (((small_kib) + 2) * 1024)
#elif defined(__OPTIMIZE__)
#define WIPED_BYTES(small_kib) (24 * 1024 - 256)
#else
#define WIPED_BYTES(small_kib) (32 * 1024)
#endif

/* Zeroes the stack below the caller, and returns `status`. KINDI's functions wipe their own
 * buffers; this also erases spilled registers and Keccak's stack frames. */
#define DEFINE_WIPE(set, small_kib)                                                                \
    __attribute__((noinline)) static int wipe_##set(int status) {                                  \
        enum { STACK_BYTES = WIPED_BYTES(small_kib) };                                             \
        uint8_t used[STACK_BYTES];                                                                 \
        memset(used, 0, sizeof used);                                                              \
        __asm__ volatile("" : : "r"(used) : "memory");                                             \
        return status;                                                                             \
    }

/* The public status of a call that fails only if the random generator does. */
static int random_status(int status) {
    return status == 0 ? KINDI_OK : KINDI_ERROR_RANDOM;
}

const char *kindi_implementation(void) {
    static const char *const names[] = {KINDI_BASE_NAME, KINDI_BEST_NAME};
    return names[kindi_internal_best_runs()];
}

#define PASTE_TABLE(implementation, set) kindi_internal_##implementation##_##set##_functions
#define TABLE(implementation, set) PASTE_TABLE(implementation, set)

#define DEFINE_SET(set, small_kib)                                                                 \
    DEFINE_WIPE(set, small_kib)                                                                    \
    extern const kindi_functions TABLE(KINDI_BASE, set), TABLE(KINDI_BEST, set);                   \
                                                                                                   \
    static const kindi_functions *choose_##set(void) {                                             \
        static const kindi_functions *const tables[] = {&TABLE(KINDI_BASE, set),                   \
                                                        &TABLE(KINDI_BEST, set)};                  \
        return tables[kindi_internal_best_runs()];                                                 \
    }                                                                                              \
    int kindi_##set##_keypair(uint8_t *pk, uint8_t *sk) {                                          \
        return wipe_##set(random_status(choose_##set()->keypair(pk, sk)));                         \
    }                                                                                              \
    int kindi_##set##_keypair_derand(uint8_t *pk, uint8_t *sk, const uint8_t *coins) {             \
        return wipe_##set(choose_##set()->keypair_derand(pk, sk, coins));                          \
    }                                                                                              \
    int kindi_##set##_enc(uint8_t *ct, uint8_t *ss, const uint8_t *pk) {                           \
        return wipe_##set(random_status(choose_##set()->enc(ct, ss, pk)));                         \
    }                                                                                              \
    int kindi_##set##_enc_derand(uint8_t *ct, uint8_t *ss, const uint8_t *pk, const uint8_t *s1) { \
        return wipe_##set(choose_##set()->enc_derand(ct, ss, pk, s1));                             \
    }                                                                                              \
    int kindi_##set##_dec(uint8_t *ss, const uint8_t *ct, const uint8_t *sk) {                     \
        return wipe_##set(choose_##set()->dec(ss, ct, sk));                                        \
    }                                                                                              \
    int kindi_##set##_encrypt(uint8_t *ct, const uint8_t *m, size_t mlen, const uint8_t *pk) {     \
        const int status = choose_##set()->encrypt(ct, m, mlen, pk);                               \
        return wipe_##set(mlen > KINDI_##set##_MESSAGE_BYTES ? KINDI_ERROR_REFUSED                 \
                                                             : random_status(status));             \
    }                                                                                              \
    int kindi_##set##_encrypt_derand(uint8_t *ct, const uint8_t *m, size_t mlen,                   \
                                     const uint8_t *pk, const uint8_t *s1) {                       \
        return wipe_##set(choose_##set()->encrypt_derand(ct, m, mlen, pk, s1));                    \
    }                                                                                              \
    int kindi_##set##_decrypt(uint8_t *m, size_t *mlen, const uint8_t *ct, const uint8_t *sk) {    \
        return wipe_##set(choose_##set()->decrypt(m, mlen, ct, sk));                               \
    }                                                                                              \
    int kindi_##set##_load_public(kindi_##set##_public_key *key, const uint8_t *pk) {              \
        choose_##set()->load_public(key, pk);                                                      \
        return KINDI_OK; /* It has handled no secret. */                                           \
    }                                                                                              \
    int kindi_##set##_load_secret(kindi_##set##_secret_key *key, const uint8_t *sk) {              \
        choose_##set()->load_secret(key, sk);                                                      \
        return wipe_##set(KINDI_OK);                                                               \
    }                                                                                              \
    int kindi_##set##_enc_loaded(uint8_t *ct, uint8_t *ss, const kindi_##set##_public_key *key) {  \
        return wipe_##set(random_status(choose_##set()->enc_loaded(ct, ss, key)));                 \
    }                                                                                              \
    int kindi_##set##_enc_loaded_derand(uint8_t *ct, uint8_t *ss,                                  \
                                        const kindi_##set##_public_key *key, const uint8_t *s1) {  \
        return wipe_##set(choose_##set()->enc_loaded_derand(ct, ss, key, s1));                     \
    }                                                                                              \
    int kindi_##set##_dec_loaded(uint8_t *ss, const uint8_t *ct,                                   \
                                 const kindi_##set##_secret_key *key) {                            \
        return wipe_##set(choose_##set()->dec_loaded(ss, ct, key));                                \
    }

DEFINE_SET(256_3_4_2, 5)
DEFINE_SET(512_2_2_2, 8)
DEFINE_SET(512_2_4_1, 8)
DEFINE_SET(256_5_2_2, 6)
DEFINE_SET(512_3_2_1, 9)
