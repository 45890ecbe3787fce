/* As much of mman.h as the runner's buffers need: anonymous memory that is never given back. */
#ifndef KEMBENCH_SYS_MMAN_H
#define KEMBENCH_SYS_MMAN_H

#include <sys/types.h>

enum { PROT_NONE = 0, PROT_READ = 1, PROT_WRITE = 2, MAP_PRIVATE = 2, MAP_ANON = 32 };
#define MAP_FAILED NULL

void *mmap(void *address, size_t size, int protection, int flags, int file, off_t offset);

/* The size must be a power of two, and the address a multiple of it. Four ranges can be protected
 * at a time, and PROT_READ | PROT_WRITE releases one. */
int mprotect(void *address, size_t size, int protection);

#endif
