/* The traces for compare.h, from a QEMU that is linked statically and so can load no plugin. It
 * logs the registers before each instruction, which is far slower.
 *
 *   log record=A compare=B stop=C ACCESSES QEMU ARGUMENT...
 *
 * runs QEMU with its log in a pipe, and ends as QEMU does. The file ACCESSES has a struct access
 * for each instruction that uses memory, in the order of their addresses. */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "compare.h"

enum { REGISTERS = 32, MOST_ACCESSES = 1 << 22, MOST_INSTRUCTIONS = 1 << 28 };
enum { ACCESSES_ARGUMENT = 1 + MODES, QEMU_ARGUMENT };

struct access {
    uint64_t instruction;
    uint32_t registers; /* A bit for each one that goes into the address. */
    uint32_t condition; /* A bit for each value of the flags NZCV under which it executes. */
};

static struct access accesses[MOST_ACCESSES];
static size_t access_count;

/* The text of each register in the last record. Only those of an address are converted. */
static char registers[REGISTERS][17];

static int by_instruction(const void *address, const void *access) {
    const uint64_t own = *(const uint64_t *)address;
    const uint64_t other = ((const struct access *)access)->instruction;
    return (own > other) - (own < other);
}

/* Different registers stand for a different address. The two functions that start a call have
 * different instructions, of which only the first is passed on. */
static void execute(uint64_t at, unsigned flags) {
    static uint64_t in_marker;
    if (!compare_is_start(at) && at - in_marker <= sizeof(uint32_t)) {
        in_marker = at;
        return;
    }
    in_marker = compare_is_start(at) ? at : 0;
    compare_block(at, at);
    const struct access *access =
        bsearch(&at, accesses, access_count, sizeof *accesses, by_instruction);
    if (access != NULL && !in_marker) {
        uint64_t mixed = 0;
        for (int i = 0; i < REGISTERS && access->condition >> flags & 1; i++) {
            if (access->registers >> i & 1) {
                mixed = (mixed + strtoull(registers[i], NULL, 16)) * 0x9E3779B97F4A7C15U;
            }
        }
        compare_access(at, mixed);
    }
}

/* A record has words such as X07=..., SP=... or R13=..., and ends with PSTATE=... or PSR=.... */
static void read_log(FILE *log) {
    uint64_t at = 0, instructions = 0;
    for (char line[256]; fgets(line, sizeof line, log) != NULL;) {
        for (char *sign = line + 2; (sign = strchr(sign, '=')) != NULL; sign++) {
            const char *name = sign - 2, *value = sign + 1;
            if (line[0] == 'P' && line[1] == 'S') {
                execute(at, (unsigned)(strtoul(value, NULL, 16) >> 28));
                instructions++;
                break;
            }
            const int number = name[0] == 'S' ? 31 : 10 * (name[0] - '0') + name[1] - '0';
            if (name[0] == 'P' || (line[0] == 'R' && number == 15)) {
                at = strtoull(value, NULL, 16);
            } else if (number >= 0 && number < REGISTERS) {
                strncpy(registers[number], value, sizeof *registers - 1);
            }
        }
        if (instructions == MOST_INSTRUCTIONS) {
            fputs("trace full\n", stderr);
            exit(1);
        }
    }
}

static _Noreturn void run_qemu(char **words, int log) {
    char file[32];
    snprintf(file, sizeof file, "/dev/fd/%d", log);
    setenv("QEMU_LOG_FILENAME", file, 1);
    setenv("QEMU_LOG", "cpu,nochain", 1);
    setenv("QEMU_ONE_INSN_PER_TB", "1", 1);
    setenv("QEMU_SINGLESTEP", "1", 1); /* Its name before QEMU 8.1. */
    execv(words[0], words);
    _exit(1);
}

int main(int count, char **words) {
    FILE *file = count > QEMU_ARGUMENT ? fopen(words[ACCESSES_ARGUMENT], "rb") : NULL;
    if (file == NULL) {
        return 1;
    }
    access_count = fread(accesses, sizeof *accesses, MOST_ACCESSES, file);
    fclose(file);
    int ends[2], status = 0;
    if (!compare_start(words + 1) || pipe(ends) != 0) {
        return 1;
    }
    const pid_t qemu = fork();
    if (qemu == 0) {
        close(ends[0]);
        run_qemu(words + QEMU_ARGUMENT, ends[1]);
    }
    close(ends[1]);
    FILE *log = fdopen(ends[0], "r");
    if (log == NULL) {
        return 1;
    }
    read_log(log);
    fclose(log);
    if (qemu < 0 || waitpid(qemu, &status, 0) != qemu) {
        return 1;
    }
    return WIFSIGNALED(status) ? raise(WTERMSIG(status)) + 1 : WEXITSTATUS(status);
}
