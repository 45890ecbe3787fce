/* SUPERCOP's crypto_hash_sha512, mapped onto the common code. */
#include "sha2.h"

#define crypto_hash_sha512_BYTES 64
#define crypto_hash_sha512(...) (sha512(__VA_ARGS__), 0)
