/* Wrappers of malloc and its relatives. The linker directs calls to them: by --wrap in ELF, and in
 * Mach-O because a program's own definitions come first. Unless counting is on, each call only
 * passes through. */
#include "heap.h"

#include <errno.h>
#include <stdint.h>
#include <string.h>

#include "core/buffer.h"

#ifdef __APPLE__
#include <malloc/malloc.h>
#define HOOK(name) name
#define ZONE_OF(block) ((block) ? malloc_zone_from_ptr(block) : malloc_default_zone())
#define __real_malloc(size) malloc_zone_malloc(malloc_default_zone(), size)
#define __real_calloc(count, size) malloc_zone_calloc(malloc_default_zone(), count, size)
#define __real_realloc(block, size) malloc_zone_realloc(ZONE_OF(block), block, size)
#define __real_free(block) malloc_zone_free(ZONE_OF(block), block)

static int __real_posix_memalign(void **block, size_t alignment, size_t size) {
    *block = malloc_zone_memalign(malloc_default_zone(), alignment, size);
    return *block ? 0 : ENOMEM;
}
#else
#define HOOK(name) __wrap_##name
void *__real_malloc(size_t size);
void *__real_calloc(size_t count, size_t size);
void *__real_realloc(void *block, size_t size);
int __real_posix_memalign(void **block, size_t alignment, size_t size);
void __real_free(void *block);
#endif

enum { MOST_BLOCKS = 1 << 16, MOST_EARLIER_BLOCKS = 256 };

static struct block {
    uintptr_t address;
    size_t size;
    bool is_earlier; /* An earlier count ended while it was held. */
} *blocks;
static size_t block_count, earlier_bytes_freed;
static bool counting, filling;
static unsigned char filler;
static struct heap_use use;

static bool has_started;
static size_t taken_at_start;

size_t heap_taken_at_start(void) {
    has_started = true;
    return taken_at_start;
}

static void *remember(void *address, size_t size) {
    if (!has_started) {
        taken_at_start += size;
    }
    if (!counting || address == NULL) {
        return address;
    }
    use.calls++;
    if (block_count == MOST_BLOCKS) {
        use.overflowed = true;
        return address;
    }
    blocks[block_count++] = (struct block){(uintptr_t)address, size, false};
    use.leaked += size;
    if (use.leaked > use.peak) {
        use.peak = use.leaked;
    }
    return address;
}

static void *remember_unwritten(void *address, size_t size) {
    return remember(filling && address != NULL ? memset(address, filler, size) : address, size);
}

/* The search starts from the newest block, which is the likeliest to be freed. Between two counts,
 * it is made only if the blocks will be kept. */
static void forget(uintptr_t address) {
    for (size_t i = counting || block_count <= MOST_EARLIER_BLOCKS ? block_count : 0; i > 0; i--) {
        if (blocks[i - 1].address == address) {
            earlier_bytes_freed += blocks[i - 1].is_earlier ? blocks[i - 1].size : 0;
            use.leaked -= blocks[i - 1].is_earlier ? 0 : blocks[i - 1].size;
            blocks[i - 1] = blocks[--block_count];
            return;
        }
    }
}

void heap_count_start(void) {
    if (blocks == NULL) {
        blocks = buffer_new(MOST_BLOCKS * sizeof *blocks);
    }
    block_count = block_count <= MOST_EARLIER_BLOCKS ? block_count : 0;
    for (size_t i = 0; i < block_count; i++) {
        blocks[i].is_earlier = true;
    }
    earlier_bytes_freed = 0;
    use = (struct heap_use){0};
    counting = true;
}

void heap_fill_start(unsigned char byte) {
    heap_count_start();
    filling = true;
    filler = byte;
}

struct heap_use heap_count_stop(void) {
    counting = filling = false;
    use.leaked -= earlier_bytes_freed < use.leaked ? earlier_bytes_freed : use.leaked;
    return use;
}

void *HOOK(malloc)(size_t size) {
    return remember_unwritten(__real_malloc(size), size);
}

void *HOOK(calloc)(size_t count, size_t size) {
    return remember(__real_calloc(count, size), count * size);
}

void *HOOK(realloc)(void *block, size_t size) {
    const uintptr_t old = (uintptr_t)block;
    void *moved = __real_realloc(block, size);
    if (moved != NULL || size == 0) {
        forget(old);
    }
    return remember(moved, size);
}

int HOOK(posix_memalign)(void **block, size_t alignment, size_t size) {
    const int error = __real_posix_memalign(block, alignment, size);
    remember_unwritten(error ? NULL : *block, size);
    return error;
}

void *HOOK(aligned_alloc)(size_t alignment, size_t size) {
    void *block = NULL;
    const size_t at_least = alignment < sizeof block ? sizeof block : alignment;
    const int error = HOOK(posix_memalign)(&block, at_least, size);
    if (error) {
        errno = error;
    }
    return error ? NULL : block;
}

void HOOK(free)(void *block) {
    forget((uintptr_t)block);
    __real_free(block);
}
