#include "breakpoints.h"

#include "runner.h"

#if defined(__linux__) && (defined(__x86_64__) || defined(__aarch64__))
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/ucontext.h>
#include <unistd.h>

#include "requests.h"

/* NOLINTBEGIN(performance-no-int-to-ptr): registers and the options give addresses as integers. */

enum { COPY_BYTES = 32 };

#ifdef __x86_64__
static const uint8_t trap[] = {0xCC};
#define PROGRAM_COUNTER(context) ((context)->uc_mcontext.gregs[REG_RIP])
#define STACK_POINTER(context) ((context)->uc_mcontext.gregs[REG_RSP] - 128) /* The red zone. */

/* A division leaves the flags undefined, so the test may change them. */
static void write_copy(uint8_t *copy, const uint8_t *code, size_t length, bool is_relative) {
    static const uint8_t test_and_branch[] = {0x84, 0xC0, 0x74, 0x01, 0x90, 0xE9};
    uint8_t *end = mempcpy(copy, code, length);
    int32_t distance;
    if (is_relative) {
        memcpy(&distance, end - sizeof distance, sizeof distance);
        distance += (int32_t)((intptr_t)code - (intptr_t)copy);
        memcpy(end - sizeof distance, &distance, sizeof distance);
    }
    end = mempcpy(end, test_and_branch, sizeof test_and_branch);
    distance = (int32_t)((intptr_t)(code + length) - (intptr_t)(end + sizeof distance));
    memcpy(end, &distance, sizeof distance);
}
#else
static const uint8_t trap[] = {0x00, 0x00, 0x20, 0xD4};
#define PROGRAM_COUNTER(context) ((context)->uc_mcontext.pc)
#define STACK_POINTER(context) ((context)->uc_mcontext.sp)

/* The division; cbz on its result, over a nop; and a branch back. */
static void write_copy(uint8_t *copy, const uint8_t *code, size_t length, bool is_relative) {
    (void)is_relative;
    uint32_t words[4] = {0, 0xB4000040, 0xD503201F, 0x14000000};
    memcpy(words, code, sizeof *words);
    words[1] |= words[0] & 31;
    words[3] |= (uint32_t)(((intptr_t)(code + length) - (intptr_t)(copy + 12)) / 4) & 0x3FFFFFF;
    memcpy(copy, words, sizeof words);
}
#endif

static struct breakpoint {
    uintptr_t address;
    uint8_t replaced[sizeof trap];
    void (*on_entry)(uint8_t *stack); /* Null at a division. */
    struct division division;
} breakpoints[MOST_BREAKPOINTS];
static size_t count;
static uint8_t copies[MOST_BREAKPOINTS][COPY_BYTES]; /* Within a branch's reach of the code. */

static void write_code(uintptr_t address, const uint8_t *bytes, size_t size) {
    const uintptr_t page = address - address % (uintptr_t)sysconf(_SC_PAGESIZE);
    if (mprotect((void *)page, address + size - page, PROT_READ | PROT_WRITE | PROT_EXEC) != 0) {
        fail(FAILED_USAGE, "this system does not let the audit set breakpoints");
    }
    memmove((void *)address, bytes, size);
    valgrind_request(DISCARD_TRANSLATIONS, address, size, 0);
}

static struct breakpoint *find(uintptr_t address) {
    for (size_t i = 0; i < count; i++) {
        if (breakpoints[i].address == address) {
            return &breakpoints[i];
        }
    }
    return NULL;
}

/* NOLINTBEGIN(bugprone-signal-handler,cert-sig30-c): it interrupts only the scheme's own code. */
static void on_trap(int signal_number, siginfo_t *information, void *argument) {
    (void)information;
    ucontext_t *context = argument;
    const uintptr_t reported = (uintptr_t)PROGRAM_COUNTER(context);
    struct breakpoint *found = find(reported - sizeof trap);
    found = found ? found : find(reported);
    if (found == NULL) {
        signal(signal_number, SIG_DFL);
        raise(signal_number);
        return;
    }
    uintptr_t next = found->address;
    if (found->on_entry != NULL) {
        write_code(found->address, found->replaced, sizeof trap);
        found->on_entry((uint8_t *)STACK_POINTER(context));
    } else {
        found->division.was_reached = true;
        next = found->division.copy;
    }
    PROGRAM_COUNTER(context) = (__typeof__(PROGRAM_COUNTER(context)))next;
}
/* NOLINTEND(bugprone-signal-handler,cert-sig30-c) */

static struct breakpoint *add(uintptr_t address) {
    if (count == MOST_BREAKPOINTS) {
        fail(FAILED_USAGE, "the audit has room for %d breakpoints", MOST_BREAKPOINTS);
    }
    sigaction(SIGTRAP, &(struct sigaction){.sa_sigaction = on_trap, .sa_flags = SA_SIGINFO}, NULL);
    breakpoints[count].address = address;
    memcpy(breakpoints[count].replaced, (void *)address, sizeof trap);
    return &breakpoints[count++];
}

const struct division *breakpoints_watch_division(uintptr_t address, size_t length,
                                                  bool is_relative) {
    struct breakpoint *added = add(address);
    uint8_t *copy = copies[added - breakpoints];
    write_copy(copy, (const uint8_t *)address, length, is_relative);
    added->division.copy = (uintptr_t)copy;
    write_code((uintptr_t)copy, copy, COPY_BYTES);
    write_code(address, trap, sizeof trap);
    return &added->division;
}

void breakpoints_stop_once(uintptr_t address, void (*on_entry)(uint8_t *stack)) {
    struct breakpoint *found = find(address);
    if (found == NULL || found->on_entry != NULL) {
        (found ? found : add(address))->on_entry = on_entry;
        write_code(address, trap, sizeof trap);
    }
}

/* NOLINTEND(performance-no-int-to-ptr) */
#else
const struct division *breakpoints_watch_division(uintptr_t address, size_t length,
                                                  bool is_relative) {
    (void)address, (void)length, (void)is_relative;
    fail(FAILED_USAGE, "this system has no breakpoints");
}

void breakpoints_stop_once(uintptr_t address, void (*on_entry)(uint8_t *stack)) {
    (void)address, (void)on_entry;
    fail(FAILED_USAGE, "this system has no breakpoints");
}
#endif
