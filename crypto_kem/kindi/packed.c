#include "packed.h"

#include "verify.h"

void packed_transform(ntt_operand *out, const uint8_t *in) {
    poly a;
    unpack_centred(&a, in);
    ntt_transform(out, &a);
}

void packed_prepare(ntt_secret *out, const uint8_t *in) {
    poly s;
    unpack_secret(&s, in);
    ntt_prepare(out, &s);
    wipe(&s, sizeof s);
}

void packed_add_error(poly *a, const uint8_t *in) {
    poly error;
    unpack(&error, in, KINDI_ETA);
    poly_add(a, &error, -KINDI_P);
    wipe(&error, sizeof error);
}

uint32_t packed_subtract_from(poly *a, const uint8_t *in, int constant) {
    poly b;
    unpack_centred(&b, in);
    return poly_subtract_from(a, &b, constant);
}
