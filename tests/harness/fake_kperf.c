/* A mock of Apple's kperf and kperfdata frameworks, for a chip that counts cycles in counter 3.
 * With -DCLIENT, this file is instead a program that reads the kperf counter through them. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef CLIENT
#include "counter.h"

int main(void) {
    struct reading reading;
    const char *refusal = counter_kperf.open();
    if (refusal) {
        return puts(refusal) < 0;
    }
    counter_kperf.read(&reading);
    printf("%d %d %d\n", (int)reading.count, (int)reading.instructions, (int)reading.missed);
}
#else
static int configured, counting;

int kpc_force_all_ctrs_get(int *forced) {
    *forced = 0;
    return getenv("NOT_ROOT") != NULL;
}

int kpc_set_config(uint32_t classes, uint64_t *registers) {
    configured = !counting && classes == 3 && registers[0] == 0x11;
    return 0;
}

int kpc_set_thread_counting(uint32_t classes) {
    counting = classes == 3;
    return 0;
}

int kpc_get_thread_counters(uint32_t thread, uint32_t count, uint64_t *values) {
    values[3] = 1000;
    values[1] = 2500;
    return thread != 0 || count < 4 || !configured || !counting;
}

int kpep_db_event(void *database, const char *name, void **event) {
    *event = database;
    return getenv("NO_EVENTS") || (strcmp(name, "CORE_ACTIVE_CYCLE") && strcmp(name, "INST_ALL"));
}

#define SUCCEEDS(name, parameters, effect)                                                         \
    int name parameters {                                                                          \
        effect;                                                                                    \
        return 0;                                                                                  \
    }

SUCCEEDS(kpc_force_all_ctrs_set, (int forced), )
SUCCEEDS(kpc_set_counting, (uint32_t classes), )
SUCCEEDS(kpep_db_create, (const char *cpu, void **database), )
SUCCEEDS(kpep_config_create, (void *database, void **config), )
SUCCEEDS(kpep_config_force_counters, (void *config), )
SUCCEEDS(kpep_config_add_event, (void *config, void **event, uint32_t flag, uint32_t *error), )
SUCCEEDS(kpep_config_kpc_classes, (void *config, uint32_t *classes), *classes = 3)
SUCCEEDS(kpep_config_kpc_count, (void *config, size_t *count), *count = 1)
SUCCEEDS(kpep_config_kpc_map, (void *config, size_t *map, size_t size), (map[0] = 3, map[1] = 1))
SUCCEEDS(kpep_config_kpc, (void *config, uint64_t *registers, size_t size), registers[0] = 0x11)
#endif
