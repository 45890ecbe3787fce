/* What the runner asks of the operating system. */
#ifndef KEMBENCH_PLATFORM_H
#define KEMBENCH_PLATFORM_H

#include <stdbool.h>
#include <stdint.h>

#if defined(__SANITIZE_ADDRESS__)
#define HAS_ADDRESS_SANITIZER 1
#elif defined(__has_feature)
#define HAS_ADDRESS_SANITIZER __has_feature(address_sanitizer)
#else
#define HAS_ADDRESS_SANITIZER 0
#endif

enum { NOT_PINNED = -1 };

/* Keep the calling thread on this core or, where there is no pinning, on the fast cores. Android
 * may refuse a core, and then another is taken. Returns the core, or NOT_PINNED. */
int platform_pin(unsigned core);

/* Whether the thread is still pinned to this core. Android may undo the pinning at any time. */
bool platform_is_pinned(int core);

/* Give this process's code and constants physical pages of their own, where the system allows it.
 * Some placements collide in the core's caches, and all processes of one file would otherwise have
 * the same placement. */
void platform_move_code(uint64_t seed);

/* A monotonic clock that no time daemon slews. */
uint64_t platform_nanoseconds(void);

#endif
