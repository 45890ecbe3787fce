/* Memory in which a buffer can lie right against an inaccessible page, or be read-only. */
#ifndef KEMBENCH_FENCE_H
#define KEMBENCH_FENCE_H

#include <stddef.h>
#include <stdint.h>

enum placement { PLAIN, UNALIGNED, AT_START, AT_END, READ_ONLY, PLACEMENTS };

struct fence {
    uint8_t *start;
    size_t room;
};

struct fence fence_new(size_t size);

/* Where `size` bytes go. With the option aligned=1, which is for a scheme that needs it, AT_END
 * leaves a gap rather than misalign them. */
uint8_t *fence_place(struct fence fence, enum placement placement, size_t size);

/* Protect what the placement needs, and release it again. A Cortex-M4 allows four at a time. */
void fence_close(struct fence fence, enum placement placement);
void fence_open(struct fence fence, enum placement placement);

#endif
