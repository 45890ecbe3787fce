/* The one-call functions of the Keccak team's library, mapped onto the common code. */
#include "fips202.h"

#define SHAKE128(...) (shake128(__VA_ARGS__), 0)
#define SHAKE256(...) (shake256(__VA_ARGS__), 0)
#define SHA3_256(...) (sha3_256(__VA_ARGS__), 0)
#define SHA3_384(...) (sha3_384(__VA_ARGS__), 0)
#define SHA3_512(...) (sha3_512(__VA_ARGS__), 0)
