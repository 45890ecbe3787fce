/* caches.h has two methods. Linux on x86-64 and aarch64 lets a process flush a line, so there each
 * line of the process is flushed. Elsewhere the lines are displaced by a sweep through other memory
 * and other code. Defining KEMBENCH_SWEEP chooses the sweep anywhere, to compare the two. */
#include "caches.h"

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#include "core/buffer.h"
#include "runner.h"

#if defined(__linux__) && (defined(__x86_64__) || defined(__aarch64__)) && !defined(KEMBENCH_SWEEP)
#include <inttypes.h>
#include <sys/mman.h>
#include <unistd.h>

enum { CACHE_LINE = 64, PAGES_AT_ONCE = 4096 };

#ifdef __x86_64__
#include <cpuid.h>

/* Intel's cores run one clflush at a time, so clflushopt is far quicker where it exists. A
 * hypervisor traps cpuid, which is therefore asked only once. */
static bool has_clflushopt(void) {
    static int known = -1;
    if (known < 0) {
        unsigned a = 0, b = 0, c = 0, d = 0;
        known = __get_cpuid_count(7, 0, &a, &b, &c, &d) && (b & bit_CLFLUSHOPT);
    }
    return known;
}

/* Both instructions reach the instruction caches too. */
static void flush_lines(uintptr_t start, uintptr_t end, bool is_code) {
    (void)is_code;
    const bool is_unordered = has_clflushopt();
    for (uintptr_t line = start; line < end; line += CACHE_LINE) {
        if (is_unordered) {
            __asm__ volatile("clflushopt (%0)" : : "r"(line) : "memory");
        } else {
            __asm__ volatile("clflush (%0)" : : "r"(line) : "memory");
        }
    }
}

static void await_flushes(void) {
    __asm__ volatile("mfence\n lfence" : : : "memory");
}
#else
static void flush_lines(uintptr_t start, uintptr_t end, bool is_code) {
    for (uintptr_t line = start; line < end; line += CACHE_LINE) {
        __asm__ volatile("dc civac, %0" : : "r"(line) : "memory");
        if (is_code) {
            __asm__ volatile("ic ivau, %0" : : "r"(line) : "memory");
        }
    }
}

static void await_flushes(void) {
    __asm__ volatile("dsb sy\n isb" : : : "memory");
}
#endif

struct mapping {
    uintptr_t start, end;
    bool is_code;
};

/* Only resident pages can be in a cache, and flushing any other would make it resident. */
static void flush_mapping(struct mapping mapping, size_t page) {
    for (uintptr_t first = mapping.start; first < mapping.end; first += PAGES_AT_ONCE * page) {
        unsigned char resident[PAGES_AT_ONCE];
        const size_t left = (mapping.end - first) / page;
        const size_t count = left < PAGES_AT_ONCE ? left : PAGES_AT_ONCE;
        /* NOLINTNEXTLINE(performance-no-int-to-ptr): the kernel gives addresses as text. */
        if (mincore((void *)first, count * page, resident) != 0) {
            fail(FAILED_USAGE, "the caches cannot be emptied, since the system refuses mincore");
        }
        for (size_t i = 0; i < count; i++) {
            if (resident[i] & 1) {
                flush_lines(first + i * page, first + (i + 1) * page, mapping.is_code);
            }
        }
    }
}

/* The kernel's own pages, such as [vvar] and a counter's, hold nothing of the scheme's, and some of
 * them fault when touched. */
static bool is_the_kernels(const char *line) {
    return strstr(line, " [v") != NULL || strstr(line, " anon_inode:") != NULL;
}

/* The mappings are listed anew each time, since the heap may have grown. They are all listed before
 * any is flushed, since listing them runs the C library. */
static size_t list_mappings(struct mapping *mappings, size_t most) {
    FILE *maps = fopen("/proc/self/maps", "r");
    if (maps == NULL) {
        fail(FAILED_USAGE, "the caches cannot be emptied, since /proc/self/maps cannot be read");
    }
    size_t count = 0;
    for (char line[8192]; fgets(line, sizeof line, maps) != NULL;) {
        const char *rest = NULL;
        const uintptr_t start = number_at(line, &rest, 16), end = number_at(rest + 1, &rest, 16);
        if (rest[1] == 'r' && !is_the_kernels(line)) {
            if (count == most) {
                fail(FAILED_USAGE, "the scheme has made over %zu memory mappings", most);
            }
            mappings[count++] = (struct mapping){start, end, rest[3] == 'x'};
        }
    }
    fclose(maps);
    return count;
}

void caches_evict(void) {
    struct mapping mappings[4096];
    const size_t count = list_mappings(mappings, sizeof mappings / sizeof *mappings);
    const size_t page = (size_t)sysconf(_SC_PAGESIZE);
    for (size_t i = 0; i < count; i++) {
        flush_mapping(mappings[i], page);
    }
    await_flushes();
}

#else
/* The sweep is larger than all the caches of a Mac, or of a 32-bit board, whose lines may be as
 * short as 32 bytes. */
#define SWEPT_BYTES ((size_t)(sizeof(void *) == 8 ? 128 : 16) << 20)
#define STRIDE (sizeof(void *) == 8 ? 64 : 32)

/* Data does not displace an instruction cache. Apple's, the largest, holds 49,152 instructions. */
__attribute__((noinline)) static void sweep_code(void) {
    __asm__ volatile(".rept 131072\n nop\n .endr");
}

void caches_evict(void) {
    static volatile uint8_t *other;
    if (other == NULL) {
        other = buffer_new(SWEPT_BYTES);
    }
    sweep_code();
    for (size_t at = 0; at < SWEPT_BYTES; at += STRIDE) {
        (void)other[at];
    }
}
#endif
