/* The cycle counter of Apple silicon, for root: the PMU through the private kperf and kperfdata
 * frameworks. Event numbers differ between chips, so they are looked up by name in the system's own
 * database. */
#include "counter.h"

#if defined(__APPLE__) || defined(KEMBENCH_FRAMEWORKS)
#include <dlfcn.h>
#include <stddef.h>

#ifndef KEMBENCH_FRAMEWORKS
#define KEMBENCH_FRAMEWORKS "/System/Library/PrivateFrameworks"
#endif

enum { MOST_COUNTERS = 32, CLASS_CONFIGURABLE = 2, CYCLES = 0, INSTRUCTIONS = 1 };

/* Each returns 0 on success. Databases, configurations and events are opaque. */
static struct {
    int (*force_all_ctrs_get)(int *forced);
    int (*force_all_ctrs_set)(int forced);
    int (*set_config)(uint32_t classes, uint64_t *registers);
    int (*set_counting)(uint32_t classes);
    int (*set_thread_counting)(uint32_t classes);
    int (*get_thread_counters)(uint32_t thread, uint32_t count, uint64_t *values);
} kpc;

static struct {
    int (*db_create)(const char *cpu, void **database);
    int (*db_event)(void *database, const char *name, void **event);
    int (*config_create)(void *database, void **config);
    int (*config_force_counters)(void *config);
    int (*config_add_event)(void *config, void **event, uint32_t user_only, uint32_t *conflicts);
    int (*config_kpc_classes)(void *config, uint32_t *classes);
    int (*config_kpc_count)(void *config, size_t *count);
    int (*config_kpc_map)(void *config, size_t *positions, size_t size);
    int (*config_kpc)(void *config, uint64_t *registers, size_t size);
} kpep;

static size_t positions[MOST_COUNTERS];

#define LOAD(table, name) ((*(void **)&(table).name = dlsym(table##_library, #table "_" #name)))

static bool load_frameworks(void) {
    void *kpc_library = dlopen(KEMBENCH_FRAMEWORKS "/kperf.framework/kperf", RTLD_LAZY);
    void *kpep_library = dlopen(KEMBENCH_FRAMEWORKS "/kperfdata.framework/kperfdata", RTLD_LAZY);
    return kpc_library && kpep_library && LOAD(kpc, force_all_ctrs_get) &&
           LOAD(kpc, force_all_ctrs_set) && LOAD(kpc, set_config) && LOAD(kpc, set_counting) &&
           LOAD(kpc, set_thread_counting) && LOAD(kpc, get_thread_counters) &&
           LOAD(kpep, db_create) && LOAD(kpep, db_event) && LOAD(kpep, config_create) &&
           LOAD(kpep, config_force_counters) && LOAD(kpep, config_add_event) &&
           LOAD(kpep, config_kpc_classes) && LOAD(kpep, config_kpc_count) &&
           LOAD(kpep, config_kpc_map) && LOAD(kpep, config_kpc);
}

static bool add_event(void *database, void *config, const char *name, const char *other_name) {
    void *event = NULL;
    return (kpep.db_event(database, name, &event) == 0 ||
            kpep.db_event(database, other_name, &event) == 0) &&
           kpep.config_add_event(config, &event, 0, NULL) == 0;
}

static const char *open_kperf(void) {
    int forced = 0;
    if (!load_frameworks()) {
        return "the kperf frameworks cannot be loaded";
    }
    if (kpc.force_all_ctrs_get(&forced) != 0) {
        return "kperf needs root";
    }

    void *database = NULL;
    void *config = NULL;
    if (kpep.db_create(NULL, &database) || kpep.config_create(database, &config) ||
        kpep.config_force_counters(config) ||
        !add_event(database, config, "FIXED_CYCLES", "CORE_ACTIVE_CYCLE") ||
        !add_event(database, config, "FIXED_INSTRUCTIONS", "INST_ALL")) {
        return "kperfdata knows no cycle event for this chip (as in a virtual machine)";
    }

    /* The registers are configured before counting is switched on. */
    uint32_t classes = 0;
    size_t register_count = 0;
    uint64_t registers[MOST_COUNTERS] = {0};
    if (kpep.config_kpc_classes(config, &classes) ||
        kpep.config_kpc_count(config, &register_count) ||
        kpep.config_kpc_map(config, positions, sizeof positions) ||
        kpep.config_kpc(config, registers, sizeof registers) ||
        positions[CYCLES] >= MOST_COUNTERS || positions[INSTRUCTIONS] >= MOST_COUNTERS ||
        kpc.force_all_ctrs_set(1) ||
        ((classes & CLASS_CONFIGURABLE) && register_count && kpc.set_config(classes, registers)) ||
        kpc.set_counting(classes) || kpc.set_thread_counting(classes)) {
        return "kperf refused the counters (is Instruments using them?)";
    }
    return NULL;
}

static void read_kperf(struct reading *reading) {
    static uint64_t failures;
    uint64_t values[MOST_COUNTERS] = {0};
    failures += kpc.get_thread_counters(0, MOST_COUNTERS, values) != 0;
    *reading =
        (struct reading){values[positions[CYCLES]], values[positions[INSTRUCTIONS]], failures};
}

const struct counter counter_kperf = {"kperf", UNIT_CYCLES, false, false, open_kperf, read_kperf};
#endif
