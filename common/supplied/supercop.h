/* The macros that SUPERCOP defines on the command line. A scheme's own definitions replace them. */
#ifndef CRYPTO_NAMESPACE
#define CRYPTO_NAMESPACETOP supercop
#define CRYPTO_NAMESPACE(name) supercop_##name
#define _CRYPTO_NAMESPACE(name) _supercop_##name
#endif
#define CRYPTO_SHARED_NAMESPACETOP supercop_shared
#define CRYPTO_SHARED_NAMESPACE(name) supercop_shared_##name
#define _CRYPTO_SHARED_NAMESPACE(name) _supercop_shared_##name
#define CRYPTO_ALIGN(bytes) __attribute__((aligned(bytes)))
