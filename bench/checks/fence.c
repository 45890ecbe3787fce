#include "checks/fence.h"

#include <sys/mman.h>

#include "core/buffer.h"
#include "runner.h"

enum { ALIGNMENT = 64 };

/* The room is a power of two and aligned to its size, as a Cortex-M4's protection needs. */
struct fence fence_new(size_t size) {
    size_t room = GUARD_BYTES;
    while (room < size + 2 * ALIGNMENT) {
        room *= 2;
    }
    uint8_t *all =
        mmap(NULL, 2 * (room + GUARD_BYTES), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON, -1, 0);
    if (all == MAP_FAILED || all == NULL) {
        fail(FAILED_USAGE, "no memory for a buffer of %zu bytes", size);
    }
    all += GUARD_BYTES;
    return (struct fence){all + (room - (uintptr_t)all % room) % room, room};
}

uint8_t *fence_place(struct fence fence, enum placement placement, size_t size) {
    if (placement == AT_END) {
        const size_t offset = fence.room - size;
        return fence.start + offset - (option_number("aligned", 0) ? offset % ALIGNMENT : 0);
    }
    return fence.start + (placement == AT_START ? 0 : ALIGNMENT + (placement == UNALIGNED));
}

static void protect(struct fence fence, enum placement placement, int protection) {
    int error = 0;
    if (placement == AT_START) {
        error = mprotect(fence.start - GUARD_BYTES, GUARD_BYTES, protection);
    } else if (placement == AT_END) {
        error = mprotect(fence.start + fence.room, GUARD_BYTES, protection);
    } else if (placement == READ_ONLY) {
        error = mprotect(fence.start, fence.room, protection | PROT_READ);
    }
    if (error) {
        fail(FAILED_UNSUPPORTED, "this system cannot protect a page of memory");
    }
}

void fence_close(struct fence fence, enum placement placement) {
    protect(fence, placement, PROT_NONE);
}

void fence_open(struct fence fence, enum placement placement) {
    protect(fence, placement, PROT_READ | PROT_WRITE);
}
