/* The throughput command: load count= cores with exchanges for nanoseconds=, and count them.
 *
 * cores= lists the cores. An exchange is the operations that exchange= lists, in turn, each on what
 * the last one left. Each core has a process of its own, so a scheme need not be thread-safe. The
 * probes run on each core before and after the load, which would itself disturb them. */
#include <inttypes.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "core/arguments.h"
#include "core/operations.h"
#include "generator.h"
#include "platform.h"
#include "runner.h"
#include "timing/keys.h"
#include "timing/measurement.h"

/* Exchanges take turns among the keys, since a scheme may remember its last one. */
enum { KEYS = 4, MOST_CORES = 1024, WARM_UP_NANOSECONDS = 5000000 };

struct tally {
    uint64_t exchanges;
    uint64_t wall, running; /* In nanoseconds. */
};

/* In memory that all the processes share. */
struct board {
    atomic_uint ready, done; /* How many processes have warmed up, and how many have a tally. */
    struct tally tallies[MOST_CORES];
};

static const struct operation *steps[MOST_OPERATIONS];
static size_t step_count;
static struct arguments inputs[KEYS];

static void prepare_exchanges(void) {
    for (const char *list = option_text("exchange", ""); step_count < MOST_OPERATIONS; list++) {
        char name[64];
        const size_t length = strcspn(list, ",");
        snprintf(name, sizeof name, "%.*s", (int)length, list);
        steps[step_count++] = operation_named(name);
        list += length;
        if (*list == '\0') {
            break;
        }
    }
    for (size_t i = 0; i < KEYS; i++) {
        inputs[i] = *keys_get(i);
        arguments_allocate(&inputs[i], ~key_pair_buffers());
        steps[0]->prepare(&inputs[i]);
    }
}

/* The last operation's check is a comparison, which costs next to nothing. */
static void exchange(void) {
    static size_t made;
    struct arguments *args = &inputs[made++ % KEYS];
    for (size_t i = 0; i < step_count; i++) {
        if (i == 0) {
            operation_run_anew(steps[i], args);
        } else {
            steps[i]->run(args);
        }
        if (args->status != 0 || i + 1 == step_count) {
            operation_check(steps[i], args);
        }
    }
}

static uint64_t nanoseconds_running(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (uint64_t)now.tv_sec * 1000000000U + (uint64_t)now.tv_nsec;
}

static struct tally exchange_for(uint64_t nanoseconds) {
    const uint64_t running = nanoseconds_running(), start = platform_nanoseconds();
    struct tally tally = {0};
    do {
        exchange();
        tally.exchanges++;
        tally.wall = platform_nanoseconds() - start;
    } while (tally.wall < nanoseconds);
    tally.running = nanoseconds_running() - running;
    return tally;
}

/* A process goes on working while it waits, so every counted exchange runs under the whole load. */
static void wait_for_all(atomic_uint *arrived, unsigned count) {
    atomic_fetch_add(arrived, 1);
    while (atomic_load(arrived) < count) {
        exchange();
    }
}

static _Noreturn void load_core(struct board *board, unsigned index, unsigned count) {
    alarm((unsigned)option_number("timeout", 0));
    generator_use_fast(option_number("seed", 0) + 1 + index);
    exchange_for(WARM_UP_NANOSECONDS);
    wait_for_all(&board->ready, count);
    board->tallies[index] = exchange_for(option_number("nanoseconds", 0));
    wait_for_all(&board->done, count);
    _exit(0);
}

/* If a process ends early, end the others, and then this one in the same way. */
static void await_processes(const struct board *board, pid_t *processes, unsigned count) {
    for (unsigned left = count; left > 0; left--) {
        int status = 0;
        const pid_t ended = wait(&status);
        const bool is_early = status != 0 || atomic_load(&board->done) < count;
        for (unsigned i = 0; i < count; i++) {
            processes[i] = processes[i] == ended ? 0 : processes[i];
            if (is_early && processes[i] > 0) {
                kill(processes[i], SIGKILL);
            }
        }
        if (WIFSIGNALED(status)) {
            raise(WTERMSIG(status));
        }
        if (is_early) {
            exit(WEXITSTATUS(status));
        }
    }
}

static void do_nothing(void *unused) {
    (void)unused;
}

/* A line of JSON, with a row for each core as in the time command. It ends on the first core. */
static void probe_cores(const uint64_t *cores, unsigned count, bool waits) {
    fputs("{\"rows\":[", results);
    for (unsigned i = count; i-- > 0;) {
        struct measurement measurement;
        platform_pin((unsigned)cores[i]);
        measurement_take(&measurement, do_nothing, NULL); /* The probes are cold on this core. */
        while (!measurement_begin(&measurement) && waits) {
        }
        measurement_take(&measurement, do_nothing, NULL);
        fprintf(results, "%s[0,%" PRIu64 ",0,", i + 1 < count ? "," : "", cores[i]);
        measurement_print(&measurement);
        fputc(']', results);
    }
    fputs("]}\n", results);
}

void command_throughput(void) {
    uint64_t cores[MOST_CORES];
    pid_t processes[MOST_CORES];
    const uint64_t wanted = option_number("count", 1);
    if (wanted < 1 || wanted > MOST_CORES || !option_numbers("cores", cores, (size_t)wanted)) {
        fail(FAILED_USAGE, "cores= must list count= cores, from 1 to %d", MOST_CORES);
    }
    const unsigned count = (unsigned)wanted;
    struct board *board =
        mmap(NULL, sizeof *board, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANON, -1, 0);
    if (board == MAP_FAILED) {
        fail(FAILED_USAGE, "no memory to share between processes");
    }
    measurement_open();
    platform_move_code(option_number("seed", 0));
    prepare_exchanges();

    probe_cores(cores, count, true);
    fflush(NULL);
    for (unsigned i = 0; i < count; i++) {
        processes[i] = fork();
        if (processes[i] == 0) {
            platform_pin((unsigned)cores[i]);
            load_core(board, i, count);
        }
        if (processes[i] < 0) {
            fail(FAILED_USAGE, "cannot start %u processes: raise `ulimit -u`", count);
        }
    }
    await_processes(board, processes, count);
    probe_cores(cores, count, false);

    fputs("{\"tallies\":[", results);
    for (unsigned i = 0; i < count; i++) {
        const struct tally tally = board->tallies[i];
        fprintf(results, "%s[%" PRIu64 ",%" PRIu64 ",%" PRIu64 "]", i ? "," : "", tally.exchanges,
                tally.wall, tally.running);
    }
    fputs("]}\n", results);
}
