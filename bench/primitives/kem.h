/* The indices of the buffers of a KEM, and of public-key encryption on its key pairs. */
#ifndef KEMBENCH_KEM_H
#define KEMBENCH_KEM_H

enum { PK, SK, CT, SS, DECAPSULATED, MESSAGE, DECRYPTED, KEM_BUFFERS };

#endif
