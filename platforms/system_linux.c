/* platform.h on Linux and Android. */
#include "platform.h"

#ifdef __linux__
#include <link.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

static bool pin(int core) {
    cpu_set_t cores;
    CPU_ZERO(&cores);
    CPU_SET(core, &cores);
    return sched_setaffinity(0, sizeof cores, &cores) == 0;
}

/* The fallback is the last permitted core, since phones number their fastest cores last. */
int platform_pin(unsigned core) {
    if (pin((int)core)) {
        return (int)core;
    }
    cpu_set_t permitted;
    CPU_ZERO(&permitted);
    sched_getaffinity(0, sizeof permitted, &permitted);
    for (int other = CPU_SETSIZE - 1; other >= 0; other--) {
        if (CPU_ISSET(other, &permitted) && pin(other)) {
            return other;
        }
    }
    return NOT_PINNED;
}

bool platform_is_pinned(int core) {
    cpu_set_t cores;
    return core != NOT_PINNED && sched_getaffinity(0, sizeof cores, &cores) == 0 &&
           CPU_COUNT(&cores) == 1 && CPU_ISSET(core, &cores);
}

/* Writing to a page makes the kernel copy it. The kernel hands out the physical pages that the last
 * process freed, so the pages are written in a random order. Earlier copies are dropped first, and
 * with them any relocations in the code, which `saved` brings back. */
static void copy_pages(uintptr_t start, uintptr_t end, int protection, uint64_t seed) {
    const size_t page = (size_t)sysconf(_SC_PAGESIZE);
    const size_t size = end - start / page * page, count = (size + page - 1) / page;
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): the loader gives addresses as integers. */
    void *first = (void *)(end - size);
    void *saved = malloc(size);
    if (saved == NULL || mprotect(first, size, protection | PROT_WRITE) != 0) {
        free(saved);
        return;
    }
    memcpy(saved, first, size);
    madvise(first, size, MADV_DONTNEED);
    unsigned short state[3] = {(uint16_t)seed, (uint16_t)(seed >> 16), (uint16_t)(seed >> 32)};
    for (size_t i = 0; i < 2 * count; i++) {
        volatile uint8_t *byte = (uint8_t *)first + (size_t)nrand48(state) % count * page;
        *byte = *byte;
    }
    memcpy(first, saved, size);
    free(saved);
    mprotect(first, size, protection);
}

static bool holds_this_code(const struct dl_phdr_info *object) {
    for (size_t i = 0; i < object->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &object->dlpi_phdr[i];
        const uintptr_t offset = (uintptr_t)holds_this_code - object->dlpi_addr - segment->p_vaddr;
        if (segment->p_type == PT_LOAD && offset < segment->p_filesz) {
            return true;
        }
    }
    return false;
}

static int move_own_segments(struct dl_phdr_info *object, size_t size, void *seed) {
    (void)size;
    if (!holds_this_code(object)) {
        return 0;
    }
    for (size_t i = 0; i < object->dlpi_phnum; i++) {
        const ElfW(Phdr) segment = object->dlpi_phdr[i];
        const uintptr_t start = object->dlpi_addr + segment.p_vaddr;
        if (segment.p_type == PT_LOAD && !(segment.p_flags & PF_W)) {
            const int protection = PROT_READ | (segment.p_flags & PF_X ? PROT_EXEC : 0);
            copy_pages(start, start + segment.p_filesz, protection, *(uint64_t *)seed);
        }
    }
    return 1;
}

void platform_move_code(uint64_t seed) {
    if (!HAS_ADDRESS_SANITIZER) { /* It would take the copy of all constants for an overflow. */
        dl_iterate_phdr(move_own_segments, &seed);
    }
}

uint64_t platform_nanoseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC_RAW, &now);
    return (uint64_t)now.tv_sec * 1000000000U + (uint64_t)now.tv_nsec;
}
#endif
