/* crypto_declassify tells SUPERCOP's constant-time checker that a value is public. Here it does
 * nothing. */
#define crypto_declassify(address, length) ((void)(address), (void)(length))
