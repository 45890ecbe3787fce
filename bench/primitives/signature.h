/* The parts of the signature primitive, which primitives.c lists with the others. */
#ifndef KEMBENCH_SIGNATURE_H
#define KEMBENCH_SIGNATURE_H

#include "primitives/primitives.h"

/* The indices of its buffers. OPENED takes the message that crypto_sign_open gives back. */
enum { SIGN_PK, SIGN_SK, SIGN_SIG, SIGN_MESSAGE, SIGN_OPENED, SIGN_BUFFERS };

extern const struct buffer signature_buffers[];
extern const struct operation signature_operations[];

void signature_set_message_bytes(size_t bytes);

#endif
