/* Counting what a scheme allocates, without Valgrind. */
#ifndef KEMBENCH_HEAP_H
#define KEMBENCH_HEAP_H

#include <stdbool.h>
#include <stddef.h>

struct heap_use {
    size_t peak;   /* The most bytes held at once, as requested. */
    size_t leaked; /* Bytes still held at the end, less those freed of what earlier counts left. */
    size_t calls;
    bool overflowed; /* There were more live blocks than can be tracked. */
};

void heap_count_start(void);
struct heap_use heap_count_stop(void);

/* The bytes that were allocated before the first call of this function, which main makes. */
size_t heap_taken_at_start(void);

/* Count, and also fill each new block with this byte, unless calloc has zeroed it. */
void heap_fill_start(unsigned char byte);

#endif
