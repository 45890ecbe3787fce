/* PQClean's two-way Keccak for Arm's SHA-3 instructions, hidden from the library's exports. */
#include "keccak2x/feat.S"

#if (__APPLE__ && __ARM_FEATURE_CRYPTO) || __ARM_FEATURE_SHA3
#if defined(__APPLE__)
.private_extern f1600x2
.private_extern _f1600x2
#else
.hidden f1600x2
.hidden _f1600x2
#endif
#endif

#if defined(__ELF__)
.section .note.GNU-stack, "", %progbits
#endif
