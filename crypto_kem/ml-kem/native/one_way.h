/* mlkem-native's FIPS 202 functions, mapped onto the common code. */
#include "fips202.h"

#define mlk_sha3_256 sha3_256
#define mlk_sha3_512 sha3_512
#define mlk_shake256 shake256

#define mlk_shake128ctx shake128ctx
#define mlk_shake128_init(state) ((void)(state))
#define mlk_shake128_absorb_once shake128_absorb
#define mlk_shake128_squeezeblocks shake128_squeezeblocks
#define mlk_shake128_release shake128_ctx_release
