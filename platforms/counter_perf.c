/* Linux's perf_event: core cycles and instructions of this thread, in user mode. */
#include "counter.h"
#include "runner.h"

#ifdef __linux__
#include <dirent.h>
#include <errno.h>
#include <linux/perf_event.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

#define DEVICES "/sys/bus/event_source/devices"

enum { ARM_CPU_CYCLES = 0x11, ARM_INST_RETIRED = 0x08 };

static int leader = -1, follower = -1;

static int open_event(uint32_t type, uint64_t config, int group) {
    struct perf_event_attr event = {
        .size = sizeof event,
        .type = type,
        .config = config,
        .exclude_kernel = 1,
        .exclude_hv = 1,
        .exclude_guest = 1, /* Some PMUs, such as Apple's, refuse an event without it. */
        .read_format =
            PERF_FORMAT_GROUP | PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING,
    };
    return (int)syscall(SYS_perf_event_open, &event, 0, -1, group, 0);
}

/* Time enabled runs ahead of time running while the event is multiplexed out, or the thread is on
 * another type of core. Such samples are dropped, never scaled. */
static void read_perf(struct reading *reading) {
    static uint64_t failures;
    struct {
        uint64_t events, enabled, running, values[2];
    } group = {0};
    failures += read(leader, &group, sizeof group) <= 0;
    reading->count = group.values[0];
    reading->instructions = group.values[1];
    reading->missed = group.enabled - group.running + failures;
}

static void close_events(void) {
    close(follower);
    close(leader);
    leader = follower = -1;
}

static bool is_counting(void) {
    struct reading before, after;
    read_perf(&before);
    for (volatile int i = 0; i < 10000; i++) {
    }
    read_perf(&after);
    return after.count > before.count;
}

/* Whether these events count on this core: with instructions if there is room, or else alone. */
static bool try_events(uint32_t type, uint64_t cycles, uint64_t instructions) {
    for (int events = 2; events > 0; events--) {
        leader = open_event(type, cycles, -1);
        if (leader < 0) {
            return false;
        }
        follower = events == 2 ? open_event(type, instructions, leader) : -1;
        if (is_counting()) {
            return true;
        }
        close_events();
    }
    errno = ENOENT;
    return false;
}

/* The perf type of a device that is the PMU of one type of core, or else 0. */
static uint32_t core_pmu_type(const char *device) {
    char path[sizeof DEVICES + 300];
    char text[16] = "0";
    snprintf(path, sizeof path, DEVICES "/%s/cpus", device);
    if (access(path, F_OK) != 0) {
        return 0;
    }
    snprintf(path, sizeof path, DEVICES "/%s/type", device);
    FILE *file = fopen(path, "r");
    if (file == NULL) {
        return 0;
    }
    const bool was_read = fgets(text, sizeof text, file) != NULL;
    fclose(file);
    return was_read ? (uint32_t)number_at(text, NULL, 10) : 0;
}

/* A hybrid chip has a PMU for each type of core, and an event counts on one of them only. */
static bool try_each_pmu(void) {
    DIR *devices = opendir(DEVICES);
    if (devices == NULL) {
        return false;
    }
    bool found = false;
    for (const struct dirent *device; !found && (device = readdir(devices)) != NULL;) {
        const uint32_t type = core_pmu_type(device->d_name);
#ifdef __x86_64__
        const uint64_t pmu = (uint64_t)type << 32;
        found = type && try_events(PERF_TYPE_HARDWARE, pmu | PERF_COUNT_HW_CPU_CYCLES,
                                   pmu | PERF_COUNT_HW_INSTRUCTIONS);
#else
        found = type && try_events(type, ARM_CPU_CYCLES, ARM_INST_RETIRED);
#endif
    }
    closedir(devices);
    return found;
}

static const char *refusal(int error) {
    return error == EACCES || error == EPERM
               ? "perf_event_open is not permitted (see perf_event_paranoid)"
               : "the kernel offers no such event here (virtual machines often have no PMU)";
}

static const char *open_cycles(void) {
    if (try_events(PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES, PERF_COUNT_HW_INSTRUCTIONS)) {
        return NULL;
    }
    const int error = errno;
    return try_each_pmu() ? NULL : refusal(error);
}

static const char *open_task_clock(void) {
    close_events();
    return try_events(PERF_TYPE_SOFTWARE, PERF_COUNT_SW_TASK_CLOCK, PERF_COUNT_SW_DUMMY)
               ? NULL
               : refusal(errno);
}

const struct counter counter_perf = {"perf", UNIT_CYCLES, false, false, open_cycles, read_perf};

/* A software event, which tests this code on machines that have no PMU. */
const struct counter counter_perf_task_clock = {"perf-task-clock", UNIT_NS,  false, true,
                                                open_task_clock,   read_perf};
#endif
