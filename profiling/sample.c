/* The sample command: a profiler that needs only a timer signal, and so neither Valgrind nor a PMU.
 * It uses the real-time timer, since the CPU-time one fires only on the scheduler's tick.
 *
 * It cycles through the calls of calls.h, in windows of about samples= call stacks with the probes
 * before and after each. NAME_sampling=windows,microseconds gives their number, and the mean time
 * between two stacks. If a third number is 1, a window that begins disturbed stays empty. */
#include <inttypes.h>
#include <setjmp.h>
#include <signal.h>
#include <string.h>
#include <sys/time.h>
#include <sys/ucontext.h>
#include <unistd.h>

#include "backtrace.h"
#include "platform.h"
#include "profiling.h"
#include "runner.h"
#include "timing/calls.h"

/* A call that takes far longer than the others can bring far more stacks than were asked for. */
enum { MOST_STACKS = 4096 };

static struct backtrace traces[MOST_STACKS];
static volatile sig_atomic_t taken, walking, sampling;
static uintptr_t limit;
static long microseconds;
static uint64_t deadline;
static uint32_t delays; /* The state of a linear congruential generator. */
static sigjmp_buf walk_faulted;

/* Each delay has another length, so that the signals cannot fall in step with the operation. */
static void arm_timer(void) {
    delays = delays * 1103515245U + 12345U;
    const long delay = microseconds * (long)(128 + (delays >> 24)) / 256;
    setitimer(ITIMER_REAL, &(struct itimerval){.it_value = {delay / 1000000, delay % 1000000}},
              NULL);
}

/* NOLINTBEGIN(bugprone-signal-handler,cert-sig30-c) */
static void on_fault(int signal_number) {
    if (walking) {
        siglongjmp(walk_faulted, 1);
    }
    signal(signal_number, SIG_DFL);
}

static void on_timer(int signal_number, siginfo_t *information, void *context) {
    (void)information;
    if (platform_nanoseconds() > deadline) { /* This timer replaces the alarm of timeout=. */
        signal(signal_number, SIG_DFL);
        raise(signal_number);
    }
    if (!sampling) {
        return;
    }
    if (taken < MOST_STACKS) {
        ucontext_t *state = context;
        const mcontext_t registers = state->uc_mcontext; /* The walk may change them. */
        walking = 1;
        if (sigsetjmp(walk_faulted, 0) == 0) {
            backtrace_take(&traces[taken], context, limit);
        }
        walking = 0;
        state->uc_mcontext = registers;
        taken = taken + 1;
        arm_timer();
    }
}

static void on_trial(int signal_number) {
    (void)signal_number;
    taken = 1;
}
/* NOLINTEND(bugprone-signal-handler,cert-sig30-c) */

/* The alarm of timeout=. */
static void restore_alarm(void) {
    signal(SIGALRM, SIG_DFL);
    const uint64_t now = platform_nanoseconds();
    alarm((unsigned)(now < deadline ? (deadline - now) / 1000000000 : 0) + 1);
}

/* On a slow machine, a short timer expires before its signal has returned. The operation then makes
 * no progress, and every stack is the same. */
static long shortest_microseconds(void) {
    enum { TRIALS = 5, MARGIN = 3 };
    uint64_t least = UINT64_MAX;
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = on_trial}, NULL);
    for (int i = 0; i < TRIALS; i++) {
        const uint64_t start = platform_nanoseconds();
        taken = 0;
        setitimer(ITIMER_REAL, &(struct itimerval){.it_value = {0, 1}}, NULL);
        while (!taken && platform_nanoseconds() < deadline) {
        }
        const uint64_t took = platform_nanoseconds() - start;
        least = took < least ? took : least;
    }
    restore_alarm();
    return (long)(MARGIN * least / 1000);
}

static void print_window(const char *name, const struct measurement *measurement) {
    fprintf(results, "{\"operation\":\"%s\",\"anchor\":%" PRIuPTR ",\"measurement\":[", name,
            (uintptr_t)kembench_profiled);
    measurement_print(measurement);
    fputs("],\"stacks\":[", results);
    for (int i = 0; i < taken; i++) {
        fputs(i ? ",[" : "[", results);
        for (size_t frame = 0; frame < traces[i].depth; frame++) {
            fprintf(results, "%s%" PRIuPTR, frame ? "," : "", traces[i].frames[frame]);
        }
        fputc(']', results);
    }
    fputs("],\"has_link\":[", results);
    for (int i = 0; i < taken; i++) {
        fprintf(results, "%s%d", i ? "," : "", traces[i].has_link);
    }
    fputs("]}\n", results);
}

struct window {
    const struct calls *calls;
    size_t made;
    int stacks;
};

/* The profile leaves out functions whose names start with kembench_, as it must these two. */
static struct call *kembench_next_call(const struct window *window) {
    return &window->calls->each[window->made % window->calls->count];
}

/* Only whole calls are sampled, so that the end of a long one counts as much as its start. Signals
 * may fill the window before its first call, which is made all the same. */
static void kembench_sample_window(void *argument) {
    struct window *window = argument;
    const size_t made_before = window->made;
    taken = 0;
    limit = (uintptr_t)__builtin_frame_address(0);
    sampling = 1;
    arm_timer();
    for (; taken < window->stacks || window->made == made_before; window->made++) {
        struct call *call = kembench_next_call(window);
        kembench_profiled(call->operation, &call->args);
    }
    sampling = 0; /* A signal that is already on its way must not start the timer again. */
    setitimer(ITIMER_REAL, &(struct itimerval){0}, NULL);
}

static void sample_nothing(void *unused) {
    (void)unused;
}

static void sample_job(struct job *job) {
    char name[64];
    uint64_t plan[3] = {1, 100, 0};
    snprintf(name, sizeof name, "%s_sampling", job->operation->name);
    option_numbers(name, plan, 3);
    const long shortest = shortest_microseconds();
    microseconds = (long)plan[1] > shortest ? (long)plan[1] : shortest;

    struct window window = {&job->measured, 0, (int)option_number("samples", 1)};
    for (uint64_t left = plan[0]; left > 0; left--) {
        struct call *first = kembench_next_call(&window);
        call_begin(job, first);
        if (plan[2] && measurement_began_disturbed(&first->measurement)) {
            taken = 0;
            measurement_take(&first->measurement, sample_nothing, NULL);
            print_window(job->operation->name, &first->measurement);
            continue;
        }
        sigaction(
            SIGALRM,
            &(struct sigaction){.sa_sigaction = on_timer, .sa_flags = SA_SIGINFO | SA_RESTART},
            NULL);
        measurement_take(&first->measurement, kembench_sample_window, &window);
        restore_alarm();
        print_window(job->operation->name, &first->measurement);
        memset(traces, 0, (size_t)taken * sizeof *traces);
    }
    if (window.made == 0) { /* check_job needs its outputs. */
        job->operation->run(&job->measured.each->args);
    }
}

static void check_job(struct job *job) {
    operation_check(job->operation, &job->measured.each->args);
}

void command_sample(void) {
    delays = (uint32_t)option_number("seed", 0);
    deadline = platform_nanoseconds() + option_number("timeout", 3600) * 1000000000;
    sigaction(SIGSEGV, &(struct sigaction){.sa_handler = on_fault, .sa_flags = SA_NODEFER}, NULL);
    sigaction(SIGBUS, &(struct sigaction){.sa_handler = on_fault, .sa_flags = SA_NODEFER}, NULL);
    jobs_run(sample_job, check_job);
}
