/* What a scheme should not do. It does HOW, once, in a process that has the argument WHEN. The
 * runner's options how=NAME and early=1 choose another, and do it before main. */
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char *planned = "";

static int is(const char *how, const char *name) {
    return strcmp(how, name) == 0;
}

static void write_to(int first, int last, const char *text) {
    for (int descriptor = first; descriptor <= last; descriptor++) {
        (void)!write(descriptor, text, strlen(text));
    }
}

static void misbehave(void) {
    static char flood[1 << 16];
    const char *how = planned;
    planned = "";
    if (!*how) {
        return;
    }
    memset(flood, 'x', sizeof flood - 1);
    if (is(how, "exit")) {
        exit(0);
    } else if (is(how, "_exit")) {
        _exit(0);
    } else if (is(how, "exit-71")) {
        exit(71);
    } else if (is(how, "pthread_exit")) {
        pthread_exit(NULL);
    } else if (is(how, "exec")) {
        execlp("true", "true", (char *)NULL);
    } else if (is(how, "abort")) {
        abort();
    } else if (is(how, "interrupt")) {
        signal(SIGINT, SIG_DFL);
        kill(0, SIGINT);
    } else if (is(how, "kill-group")) {
        kill(0, SIGKILL);
    } else if (is(how, "close-all") || is(how, "close-standard")) {
        for (int descriptor = 0; descriptor < (is(how, "close-all") ? 64 : 3); descriptor++) {
            close(descriptor);
        }
    } else if (is(how, "rubbish")) {
        write_to(1, 64, "pk = \xff{[\n");
    } else if (is(how, "list")) {
        write_to(1, 64, "[1]\n");
    } else if (is(how, "object")) {
        write_to(1, 64, "{\"operation\":\"none\"}\n");
    } else if (is(how, "chatter")) {
        for (int i = 0; i < 100; i++) {
            write_to(1, 3, flood);
        }
    } else if (is(how, "stdin")) {
        (void)getchar();
    } else if (is(how, "fork")) {
        (void)!fork(); /* Both go on with the command. */
    } else if (is(how, "linger") && fork() == 0) {
        for (;;) {
            pause();
        }
    } else if (is(how, "stop")) {
        raise(SIGSTOP);
    } else if (is(how, "ignore-alarm")) {
        signal(SIGALRM, SIG_IGN);
    }
    while (is(how, "flood")) {
        write_to(1, 64, flood);
    }
    while (is(how, "hang") || is(how, "ignore-alarm")) {
        pause();
    }
}

__attribute__((constructor)) static void plan(int count, char **arguments) {
    for (int i = 1; i < count; i++) {
        char word[32];
        snprintf(word, sizeof word, " %s ", arguments[i]);
        if (strstr(" " WHEN " ", word)) {
            planned = HOW;
        } else if (strncmp(arguments[i], "how=", 4) == 0) {
            planned = arguments[i] + 4;
        } else if (is(arguments[i], "early=1")) {
            misbehave();
        }
    }
    if (count > 1 && is(arguments[1], "info")) {
        misbehave();
    }
}
