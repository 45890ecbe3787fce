/* The code is compiled with GNU's headers, whose macros call names that Android's libc lacks. */
#include <errno.h>
#include <stddef.h>
#include <stdlib.h>

int *__errno(void);
_Noreturn void __assert2(const char *file, int line, const char *function, const char *text);

int *__errno_location(void) {
    return __errno();
}

_Noreturn void __assert_fail(const char *text, const char *file, unsigned line,
                             const char *function) {
    __assert2(file, (int)line, function, text);
}

/* Android has it only from version 9. */
void *aligned_alloc(size_t alignment, size_t size) {
    void *block = NULL;
    const size_t taken = alignment < sizeof block ? sizeof block : alignment;
    return posix_memalign(&block, taken, size) == 0 ? block : NULL;
}
