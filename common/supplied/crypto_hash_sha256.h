/* SUPERCOP's crypto_hash_sha256, mapped onto the common code. */
#include "sha2.h"

#define crypto_hash_sha256_BYTES 32
#define crypto_hash_sha256(...) (sha256(__VA_ARGS__), 0)
