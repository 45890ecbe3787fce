/* liboqs's generator, mapped onto the runner's randombytes. It is declared here because PQClean's
 * header includes unistd.h, whose encrypt() clashes with BIKE's. */
#include <stddef.h>
#include <stdint.h>

int randombytes(uint8_t *out, size_t length);

#define OQS_randombytes randombytes
