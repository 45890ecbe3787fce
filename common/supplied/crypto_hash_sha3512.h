/* SUPERCOP's crypto_hash_sha3512, mapped onto the common code. */
#include "fips202.h"

#define crypto_hash_sha3512_BYTES 64
#define crypto_hash_sha3512(...) (sha3_512(__VA_ARGS__), 0)
