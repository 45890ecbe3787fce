#include "core/functions.h"

#include "core/registers.h"
#include "scheme.h"

struct scheme_functions scheme_functions = {
    kembench_keygen,  kembench_encaps, kembench_decaps, kembench_encrypt,
    kembench_decrypt, kembench_sign,   kembench_verify,
};

void (*functions_on_changed_register)(const char *operation, const char *name);

static int call(const char *operation, void (*function)(void), const uintptr_t *arguments) {
    /* No scheme is likely to leave these values by chance. */
    const uintptr_t mark = (uintptr_t)0x9E3779B97F4A7C15U;
    uintptr_t values[MOST_SAVED_REGISTERS];
    for (size_t i = 0; i < MOST_SAVED_REGISTERS; i++) {
        values[i] = mark * (i + 1);
    }
    const int status = registers_call(function, arguments, values);
    for (size_t i = 0; functions_on_changed_register != NULL && saved_registers[i]; i++) {
        if (values[i] != mark * (i + 1)) {
            functions_on_changed_register(operation, saved_registers[i]);
        }
    }
    return status;
}

#define CALL(name, ...)                                                                            \
    call(#name, (void (*)(void))kembench_##name, (uintptr_t[CALL_ARGUMENTS]){__VA_ARGS__})

static int protected_keygen(uint8_t *pk, uint8_t *sk) {
    return CALL(keygen, (uintptr_t)pk, (uintptr_t)sk);
}

static int protected_encaps(uint8_t *ct, uint8_t *ss, const uint8_t *pk) {
    return CALL(encaps, (uintptr_t)ct, (uintptr_t)ss, (uintptr_t)pk);
}

static int protected_decaps(uint8_t *ss, const uint8_t *ct, const uint8_t *sk) {
    return CALL(decaps, (uintptr_t)ss, (uintptr_t)ct, (uintptr_t)sk);
}

static int protected_encrypt(uint8_t *ct, const uint8_t *m, size_t mlen, const uint8_t *pk) {
    return CALL(encrypt, (uintptr_t)ct, (uintptr_t)m, mlen, (uintptr_t)pk);
}

static int protected_decrypt(uint8_t *m, size_t *mlen, const uint8_t *ct, const uint8_t *sk) {
    return CALL(decrypt, (uintptr_t)m, (uintptr_t)mlen, (uintptr_t)ct, (uintptr_t)sk);
}

static int protected_sign(uint8_t *sig, size_t *siglen, const uint8_t *m, size_t mlen,
                          const uint8_t *sk) {
    return CALL(sign, (uintptr_t)sig, (uintptr_t)siglen, (uintptr_t)m, mlen, (uintptr_t)sk);
}

static int protected_verify(uint8_t *opened, size_t *mlen, const uint8_t *sig, size_t siglen,
                            const uint8_t *m, const uint8_t *pk) {
    return CALL(verify, (uintptr_t)opened, (uintptr_t)mlen, (uintptr_t)sig, siglen, (uintptr_t)m,
                (uintptr_t)pk);
}

void functions_protect_registers(void) {
    scheme_functions = (struct scheme_functions){
        protected_keygen,  protected_encaps, protected_decaps, protected_encrypt,
        protected_decrypt, protected_sign,   protected_verify,
    };
}
