/* SUPERCOP's crypto_hash_sha3256, mapped onto the common code. */
#include "fips202.h"

#define crypto_hash_sha3256_BYTES 32
#define crypto_hash_sha3256(...) (sha3_256(__VA_ARGS__), 0)
