/* The random generators from which randombytes, the same in every runner, can draw. */
#ifndef KEMBENCH_GENERATOR_H
#define KEMBENCH_GENERATOR_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define KAT_SEED_BYTES 48

typedef int generator_fn(uint8_t *out, size_t length);

/* What randombytes calls. It starts as PQClean's system generator. */
extern generator_fn *generator;

/* Bytes drawn through randombytes so far. */
extern uint64_t generator_drawn;

/* Whether NIST's generator has been started. A scheme's header reads this if its authors' KATs
 * depart from NIST's procedure. */
extern bool generator_makes_kats;

/* The function in PQClean's randombytes.c, which the build renames to this. */
int kembench_system_randombytes(uint8_t *out, size_t length);

/* SplitMix64, for timing: a fraction of a cycle a byte, no system call, and no security. */
void generator_use_fast(uint64_t seed);

/* NIST's AES-256 CTR_DRBG, for KATs. */
void generator_use_drbg(const uint8_t seed[KAT_SEED_BYTES]);

/* SHAKE256 of the seed and a domain byte, for HQC's KATs. That was 1 until 2025, and is now 0. */
void generator_use_shake(const uint8_t seed[KAT_SEED_BYTES]);
void generator_use_shake0(const uint8_t seed[KAT_SEED_BYTES]);

/* One of those three, by its name in META.yml: drbg, shake or shake0. */
void generator_use_named(const char *name, const uint8_t seed[KAT_SEED_BYTES]);

#endif
