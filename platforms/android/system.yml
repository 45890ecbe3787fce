# The names that a KEM's library may take from Android. Android 7 has each of them, and its types
# are those of the GNU headers that the code is compiled with. The link refuses any other name.
libc.so:
  functions: >-
    __assert2 __errno __memcpy_chk __memmove_chk __memset_chk __stack_chk_fail abort abs atoi
    bsearch calloc clock_gettime close exit fflush fprintf fputc fputs free fwrite getenv labs ldexp
    llabs malloc memalign memchr memcmp memcpy memmove memset open perror posix_memalign printf putc
    putchar puts qsort read realloc sched_getcpu snprintf sprintf strchr strcmp strcpy strlen
    strncmp strncpy syscall
  variables: __stack_chk_guard stderr stdout
libm.so:
  functions: >-
    ceil ceilf cos cosf erf exp exp2 expf floor floorf fmod llrint llround log log10 log2 log2f
    logf lrint lround pow powf rint round roundf sin sincos sinf sqrt sqrtf trunc
