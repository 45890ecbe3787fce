#include <stdarg.h>
#include <stdlib.h>

#include "runner.h"

_Noreturn void fail(enum failure status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fflush(stdout);
    fputs("\nrunner: ", stderr);
    vfprintf(stderr, format, arguments); /* NOLINT(clang-analyzer-valist.Uninitialized) */
    fputc('\n', stderr);
    va_end(arguments);
    exit((int)status);
}
