#include "compare.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_EVENTS = 1 << 27, MOST_REPORTED = 256 };

static uint64_t markers[MODES];
static enum mode mode = STOP;
static uint64_t *events; /* The first address of each block, and the address of each access. */
static size_t recorded, position;
static uint64_t last_instruction; /* Of the block before. */
static uint64_t reported[MOST_REPORTED];
static size_t reported_count;

static void report(const char *kind, uint64_t instruction) {
    for (size_t i = 0; i < reported_count; i++) {
        if (reported[i] == instruction) {
            return;
        }
    }
    if (reported_count < MOST_REPORTED) {
        reported[reported_count++] = instruction;
        fprintf(stderr, "trace %s %" PRIu64 "\n", kind, instruction);
    }
}

/* Returns false if the event differs from the recorded one. */
static bool follow(uint64_t event) {
    if (mode == RECORD && recorded == MOST_EVENTS) {
        fputs("trace full\n", stderr);
        exit(1);
    }
    if (mode == RECORD) {
        events[recorded++] = event;
    }
    if (mode != COMPARE) {
        return true;
    }
    const size_t index = position++;
    return index < recorded && events[index] == event;
}

void compare_block(uint64_t first, uint64_t last) {
    if (!follow(first)) {
        report("branch", last_instruction);
        mode = STOP; /* The rest of the two traces cannot be matched. */
    }
    last_instruction = last;
    if (first == markers[RECORD]) {
        fputs("trace record\n", stderr);
        mode = RECORD;
        recorded = 0;
    } else if (first == markers[COMPARE]) {
        fputs("trace compared\n", stderr);
        mode = COMPARE;
        position = 0;
    } else if (first == markers[STOP]) {
        mode = STOP;
    }
}

void compare_access(uint64_t instruction, uint64_t address) {
    if (!follow(address)) {
        report("address", instruction);
    }
}

bool compare_is_start(uint64_t address) {
    return address == markers[RECORD] || address == markers[COMPARE];
}

bool compare_start(char *const options[MODES]) {
    for (int i = 0; i < MODES; i++) {
        markers[i] = strtoull(strchr(options[i], '=') + 1, NULL, 10);
    }
    events = calloc(MOST_EVENTS, sizeof *events); /* Only the pages that are used take memory. */
    return events != NULL;
}
