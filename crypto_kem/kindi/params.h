/* The parameter set chosen by -DKINDI_SET, and the sizes that follow from it (docs/kindi.md). */
#ifndef KINDI_PARAMS_H
#define KINDI_PARAMS_H

#if !defined(KINDI_SET) || !defined(KINDI_NAMESPACE)
#error "Define KINDI_SET (such as 256342) and KINDI_NAMESPACE (a prefix for external symbols)"
#endif

#define KINDI_PASTE(a, b) a##b
#define KINDI_JOIN(a, b) KINDI_PASTE(a, b)
#define KINDI_NAME(name) KINDI_JOIN(KINDI_NAMESPACE, name)

#if KINDI_SET == 256342
#define KINDI_ALGNAME "KINDI-256-3-4-2"
#define KINDI_N 256         /* n: coefficients in a polynomial */
#define KINDI_L 3           /* L: rank of the module */
#define KINDI_ETA 3         /* eta: bits in a coefficient of a secret or an error */
#define KINDI_T 2           /* t: bits dropped from a coefficient of the public key */
#define KINDI_K 14          /* k: bits in the modulus */
#define KINDI_M 1           /* m: bits of the seed s1 that a coefficient carries */
#define KINDI_SHAKE 128     /* the XOF is SHAKE128 or SHAKE256 */
#define KINDI_HASH_BYTES 32 /* S: bytes in a hash, the matrix seed mu and the shared secret */
#elif KINDI_SET == 512222
#define KINDI_ALGNAME "KINDI-512-2-2-2"
#define KINDI_N 512
#define KINDI_L 2
#define KINDI_ETA 2
#define KINDI_T 2
#define KINDI_K 13
#define KINDI_M 1
#define KINDI_SHAKE 256
#define KINDI_HASH_BYTES 48
#elif KINDI_SET == 512241
#define KINDI_ALGNAME "KINDI-512-2-4-1"
#define KINDI_N 512
#define KINDI_L 2
#define KINDI_ETA 3
#define KINDI_T 1
#define KINDI_K 14
#define KINDI_M 1
#define KINDI_SHAKE 256
#define KINDI_HASH_BYTES 64
#elif KINDI_SET == 256522
#define KINDI_ALGNAME "KINDI-256-5-2-2"
#define KINDI_N 256
#define KINDI_L 5
#define KINDI_ETA 2
#define KINDI_T 2
#define KINDI_K 14
#define KINDI_M 2
#define KINDI_SHAKE 256
#define KINDI_HASH_BYTES 64
#elif KINDI_SET == 512321
#define KINDI_ALGNAME "KINDI-512-3-2-1"
#define KINDI_N 512
#define KINDI_L 3
#define KINDI_ETA 2
#define KINDI_T 1
#define KINDI_K 13
#define KINDI_M 1
#define KINDI_SHAKE 256
#define KINDI_HASH_BYTES 64
#else
#error "KINDI_SET must be 256342, 512222, 512241, 256522 or 512321"
#endif

#define KINDI_Q (1 << KINDI_K)             /* q: the modulus */
#define KINDI_P (1 << (KINDI_ETA - 1))     /* p: secrets and errors lie in [-p, p) */
#define KINDI_G (1 << (KINDI_K - KINDI_M)) /* g: the factor by which s1 is scaled */

/* The largest magnitude of a coefficient in a sum of L products, each of a polynomial with
 * coefficients in [-q/2, q/2] and one with coefficients in [-p, p]. */
#define KINDI_SUM_BOUND (1LL * KINDI_L * KINDI_N * (KINDI_Q / 2) * KINDI_P)

/* Bytes in a polynomial packed with `bits` bits for each coefficient. */
#define KINDI_PACKED(bits) (KINDI_N / 8UL * (bits))

#define KINDI_SEED_BYTES KINDI_PACKED(KINDI_M) /* C: bytes in the seeds s1, gamma and z */
#define KINDI_SMALL_BYTES KINDI_PACKED(KINDI_ETA)
#define KINDI_POLY_BYTES KINDI_PACKED(KINDI_K)
#define KINDI_KEY_POLY_BYTES KINDI_PACKED(KINDI_K - KINDI_T)
#define KINDI_BLOCK_BYTES ((KINDI_L + 1) * KINDI_SMALL_BYTES)
#define KINDI_CT_BYTES ((KINDI_L + 1) * KINDI_POLY_BYTES)

/* pk = pack(b >> t) || mu */
#define KINDI_PK_MU (KINDI_L * KINDI_KEY_POLY_BYTES)
#define KINDI_PK_BYTES (KINDI_PK_MU + KINDI_HASH_BYTES)

/* sk = gamma || z || pk, from the coins gamma || z || mu */
#define KINDI_SK_Z KINDI_SEED_BYTES
#define KINDI_SK_PK (2 * KINDI_SEED_BYTES)
#define KINDI_SK_BYTES (KINDI_SK_PK + KINDI_PK_BYTES)
#define KINDI_COINS_BYTES (KINDI_SK_PK + KINDI_HASH_BYTES)

#endif
